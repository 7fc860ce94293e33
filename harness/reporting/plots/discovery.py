"""A discovery's plots: the score as learning went on, and the most important shapes."""

from functools import partial

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from harness.reporting import palette
from harness.reporting.plots import style
from harness.reporting.plots.drawings import Drawing
from harness.reporting.views.discovery import SHAPES_DRAWN
from harness.studies.discovery.verdict import Discovery

_SIGN_COLOURS = {".": "#EEEEEE", "X": palette.WIN, "B": palette.INK, " ": "white"}


def discovery_plots(found: Discovery) -> list[Drawing]:
    return [
        Drawing("learning", None, partial(_learning, found)),
        Drawing("shapes", None, partial(_shapes, found)),
    ]


def _learning(found: Discovery) -> Figure:
    figure = style.new_figure(5.5, 4, f"The score on {found.board} as learning went on")
    axes = figure.subplots()
    for index, (opponent, rows) in enumerate(found.learning.groupby("opponent", sort=False)):
        looks = style.line_style(index)
        band = rows.learnt_from, rows.score_low, rows.score_high
        axes.fill_between(*band, color=looks["color"], alpha=0.15, lw=0)
        axes.plot(rows.learnt_from, rows.score, label=f"Against {opponent}", **looks)
    axes.axhline(0.5, color=palette.FAINT, lw=0.8, ls=":")
    axes.axvline(found.chosen_at, color=palette.INK, lw=1, ls="--", label="The table that was kept")
    axes.set(xlabel="Games of self-play. Bands are 95% intervals.", ylabel="Score", xlim=(0, None))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(axis="y")
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def _shapes(found: Discovery) -> Figure:
    top = found.weights.head(SHAPES_DRAWN)
    title = f"The shapes that matter most on {found.board}"
    figure = style.new_figure(8, 1.3 + 0.3 * len(top), title)
    drawn, bars = figure.subplots(1, 2, sharey=True, width_ratios=(found.board.k + 1, 14))
    # A shape that is a word, such as `playable`, has only its name.
    spelt = [" " * (found.board.k + 1) if it.islower() else it for it in top["shape"]]
    signs = np.array([[list(_SIGN_COLOURS).index(sign) for sign in it] for it in spelt])
    colours = ListedColormap(list(_SIGN_COLOURS.values()))
    drawn.pcolormesh(signs, cmap=colours, vmin=0, vmax=3, edgecolors="white", lw=2)
    marks = np.argwhere(signs == 1)[:, ::-1] + 0.5
    style.write_numbers(drawn, marks, "X" * len(marks), ["white"] * len(marks))
    rows = np.arange(len(top)) + 0.5
    drawn.set_yticks(rows, list(top["name"]))
    drawn.set(xticks=[], xlabel="Dark: blocked", frame_on=False, ylim=(len(top), 0))
    bars.barh(rows, top.importance, height=0.6, color=palette.WIN)
    bars.set(xlabel="Importance for the moves chosen", xlim=(0, None))
    bars.xaxis.set_major_formatter(PercentFormatter(1))
    bars.grid(axis="x")
    for axes in (drawn, bars):
        axes.tick_params(axis="y", length=0)
    return figure
