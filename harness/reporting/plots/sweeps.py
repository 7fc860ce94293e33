"""Score against each swept option."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from harness.reporting.plots import style
from harness.reporting.plots.drawings import Drawing
from harness.tournament.config.sweeps import Sweeps, curve_name, value_text
from harness.tournament.results.leaderboard import Leaderboard, Standing

_MOST_NAMED_CURVES = 12
_MOST_TICKS = 12
_MOST_PANELS = 24
_WIDE_RATIO = 30

Points = Mapping[str, Mapping[str, Any]]


def sweep_plots(boards: Sequence[Leaderboard], sweeps: Sweeps) -> Iterator[Drawing]:
    """For each board, a panel for each option of each sweep."""
    for leaderboard in boards:
        standings = {each.name: each for each in leaderboard.standings}
        panels: dict[tuple[str, str], dict[str, Mapping[str, Any]]] = {}
        for sweep, points in sweeps.items():
            for name, point in points.items():
                for option in point if name in standings else ():
                    panels.setdefault((sweep, option), {})[name] = point
        if panels:
            board = str(leaderboard.board)
            yield Drawing("sweep", board, partial(_figure, board, panels, standings))


def _figure(
    board: str, panels: Mapping[tuple[str, str], Points], standings: Mapping[str, Standing]
) -> Figure:
    shown = list(panels.items())[:_MOST_PANELS]
    title = f"Score against each swept option on {board}"
    figure = style.new_figure(9, 0.6 + 3.2 * len(shown), title)
    grid = figure.subplots(len(shown), squeeze=False)
    for axes, ((sweep, option), ranked) in zip(grid.flat, shown, strict=True):
        _panel(axes, sweep, option, ranked, standings)
    left_out = len(panels) - len(shown)
    more = f" Another {left_out} are only in standings.csv." if left_out else ""
    figure.supxlabel(f"Bars are 95% intervals.{more}", size=9)
    return figure


def _panel(
    axes: Axes, sweep: str, option: str, points: Points, standings: Mapping[str, Standing]
) -> None:
    """A curve joins the entries that differ only in this option."""
    places = _lay_out(axes, [point[option] for point in points.values()])
    curves: dict[str, list[tuple[float, Standing]]] = {}
    for name, point in points.items():
        label = curve_name(name, point, option).removeprefix(f"{sweep} ")
        curves.setdefault(label, []).append((places[value_text(point[option])], standings[name]))
    is_named, handles = len(curves) <= _MOST_NAMED_CURVES, []
    for index, curve in enumerate(curves.values()):
        at, ranked = zip(*sorted(curve, key=lambda each: each[0]), strict=True)
        looks = style.line_style(index) if is_named else style.line_style(0, alpha=0.4)
        handles += axes.plot(at, [each.counts.score for each in ranked], **looks)
        lows, highs = [each.low for each in ranked], [each.high for each in ranked]
        axes.vlines(at, lows, highs, looks["color"], alpha=0.5)
    if is_named and len(curves) > 1:
        labels = map(style.label, curves)
        axes.legend(handles, labels, loc="upper left", bbox_to_anchor=(1, 1), fontsize=9)
    axes.set(title=style.label(sweep), xlabel=style.legible(option), ylabel="Score")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y")


def _lay_out(axes: Axes, values: Sequence[Any]) -> dict[str, float]:
    """Mark the values on the x axis, and return their places by their text."""
    places = {value_text(value): value for value in values}
    if not all(type(value) in (int, float) for value in values):
        places = {text: index for index, text in enumerate(places)}
        axes.set_xticks(range(len(places)), map(style.label, places))
        if sum(map(len, places)) > 60:
            axes.tick_params(axis="x", labelrotation=45, labelsize=8)
        return places
    if 0 < _WIDE_RATIO * min(values) <= max(values):
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.minorticks_off()
    if len(places) <= _MOST_TICKS:
        axes.set_xticks(list(places.values()), [f"{value:g}" for value in places.values()])
    return places
