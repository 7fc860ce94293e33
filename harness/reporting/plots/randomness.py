"""The plots of the study of randomness: a forest plot, and curves through a series."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from harness.reporting import palette
from harness.reporting.plots import style
from harness.reporting.plots.drawings import Drawing
from harness.studies.randomness.verdicts import RandomnessStudy

_PANELS_ACROSS = 3


def randomness_plots(study: RandomnessStudy) -> Iterator[Drawing]:
    for board, rows in study.findings.groupby("board", sort=False):
        yield Drawing("randomness", board, partial(_forest, board, rows, study.margin))
        series = study.series[study.series.board == board]
        yield Drawing("series", board, partial(_curves, board, series))


def _forest(board: str, rows: pd.DataFrame, margin: float) -> Figure:
    """A band for each subject and opponent, with a point and interval for each kind of chance."""
    variants = list(rows.variant.unique())
    cases = list(dict.fromkeys(zip(rows.strategy, rows.opponent, strict=True)))
    names = [" v ".join(map(style.legible, case)) for case in cases]
    row_inches = max(style.row_inches(names), 0.12 * len(variants) + 0.1)
    title = f"What chance does to the score on {board}"
    figure = style.new_figure(6.8 + style.label_inches(names), 1.7 + len(cases) * row_inches, title)
    axes = figure.add_subplot()
    for row in range(0, len(cases), 2):
        axes.axhspan(row - 0.5, row + 0.5, color="#F5F5F5", lw=0, zorder=0)
    axes.axvspan(-100 * margin, 100 * margin, color=palette.DRAW, lw=0, label="Too small to count")
    axes.axvline(0, color=palette.FAINT, lw=0.8)
    for index, variant in enumerate(variants):
        own, looks = rows[rows.variant == variant], style.line_style(index, linestyle="none")
        heights = np.array(
            [cases.index(case) for case in zip(own.strategy, own.opponent, strict=True)]
        )
        heights = heights + 0.8 * ((index + 0.5) / len(variants) - 0.5)
        axes.hlines(heights, 100 * own.low, 100 * own.high, looks["color"])
        axes.plot(100 * own.difference, heights, ms=5, label=variant, **looks)
    style.name_rows(axes, names)
    axes.set(
        ylim=(len(cases) - 0.5, -0.5),
        xlabel="← hurts      Points of score, against fixed ties      helps →",
    )
    axes.grid(axis="x")
    figure.legend(loc="outside lower center", ncols=min(5, len(variants) + 1))
    return figure


def _curves(board: str, series: pd.DataFrame) -> Figure:
    subjects = list(series.strategy.unique())
    across, down = min(len(subjects), _PANELS_ACROSS), -(-len(subjects) // _PANELS_ACROSS)
    title = f"Against an opponent that learns, on {board}"
    figure = style.new_figure(max(7.5, 4.3 * across), 1 + 3.3 * down, title)
    for number, subject in enumerate(subjects, start=1):
        axes = figure.add_subplot(down, across, number)
        by_variant = series[series.strategy == subject].groupby("variant", sort=False)
        for index, (variant, curve) in enumerate(by_variant):
            looks, places = style.line_style(index), np.log(curve.games)
            axes.fill_between(
                places, 100 * curve.low, 100 * curve.high, color=looks["color"], alpha=0.13, lw=0
            )
            axes.plot(places, 100 * curve.difference, ms=4, label=variant, **looks)
        axes.axhline(0, color=palette.INK, lw=0.8)
        axes.set_xticks(places, [f"{games:,}" for games in curve.games], size=8)
        axes.set(title=style.label(subject), xlabel="Length of the series, in games")
        axes.set_ylabel("Points gained over fixed ties")
        axes.grid(axis="y")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure
