"""Rating against processor time, for the sweeps over a budget."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from harness.reporting.plots import style
from harness.reporting.plots.drawings import Drawing
from harness.reporting.plots.placing import rating_axis
from harness.stats.wording import duration
from harness.tournament.results.findings.budget_curves import Curve, budget_curves
from harness.tournament.results.leaderboard import Leaderboard

_MOST_CURVES = 12
_WIDE_RATIO = 300


def budget_plots(boards: Sequence[Leaderboard]) -> Iterator[Drawing]:
    for leaderboard in boards:
        if curves := budget_curves(leaderboard):
            board = str(leaderboard.board)
            yield Drawing("budget", board, partial(_figure, board, curves))


def _figure(board: str, curves: Sequence[Curve]) -> Figure:
    shown = curves[:_MOST_CURVES]
    names = [style.legible(curve.name) for curve in shown]
    title = f"Strength against time, as the budget grows, on {board}"
    figure = style.new_figure(6.8 + style.label_inches(names), 4.4, title)
    axes, handles = figure.add_subplot(xscale="log"), []
    points = [point for curve in shown for point in curve.points]
    least, most = rating_axis([it.rating for it in points])
    for index, curve in enumerate(shown):
        looks = style.line_style(index)
        seconds, elos, lows, highs = np.array(
            sorted((it.seconds, *it.rating) for it in curve.points)
        ).T
        handles += axes.plot(seconds, elos, **looks)
        axes.vlines(seconds, lows.clip(least), highs.clip(max=most), looks["color"], alpha=0.5)
        for it in curve.points:
            label = duration(it.budget) if curve.option == "time" else f"{it.budget:,.0f} nodes"
            # Every other curve has its labels below, since curves often run close together.
            axes.annotate(
                label,
                (it.seconds, it.rating.elo),
                (4, -10 if index % 2 else 4),
                textcoords="offset points",
                color=looks["color"],
                size=8,
            )
        for is_open, end, arrow in ((lows < least, least, "v"), (highs > most, most, "^")):
            axes.plot(seconds[is_open], [end] * is_open.sum(), arrow, color=looks["color"])
    times = [it.seconds for it in points]
    axes.set_xlim(min(times) / 1.6, max(times) * 1.6)
    is_wide = max(times) > _WIDE_RATIO * min(times)
    axes.xaxis.set_major_locator(LogLocator(subs=(1,) if is_wide else (1, 2, 5)))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter(FuncFormatter(lambda seconds, _: duration(seconds)))
    axes.set(xlabel="Processor time for a move, on average", ylabel="Rating (Elo)")
    axes.grid()
    figure.legend(handles, map(style.wrapped, names), loc="outside right center")
    left_out = len(curves) - len(shown)
    more = f" The {left_out} weakest curves are left out." if left_out else ""
    figure.supxlabel(f"Labels are budgets, and bars are 95% intervals.{more}", size=9)
    return figure
