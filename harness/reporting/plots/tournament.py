"""A tournament's plots."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import repeat
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, PercentFormatter

from harness.reporting import palette
from harness.reporting.plots import style
from harness.reporting.plots.budgets import budget_plots
from harness.reporting.plots.drawings import Drawing
from harness.reporting.plots.learning import learning_plot
from harness.reporting.plots.placing import label_places, rating_axis
from harness.reporting.plots.sweeps import sweep_plots
from harness.stats import wording
from harness.tournament.results.comparison import Counts
from harness.tournament.results.leaderboard import Leaderboard
from harness.tournament.storage.manifest import Manifest

_OUTCOMES = {"Wins": palette.WIN, "Draws": palette.DRAW, "Losses": palette.LOSS}
_MOST_NUMBERED_CELLS = 25
_MOST_CURVES = 8
_MOST_ROWS_WITHOUT_A_SCALE = 12
_MOST_NAMED_POINTS = 14
_DISC_POINTS = 17
_BAR_CORNERS = (-0.39, 0.39, 0.39, -0.39)  # from the middle of its row


def tournament_plots(boards: Sequence[Leaderboard], manifest: Manifest) -> Iterator[Drawing]:
    learners = {name for name, spec in manifest.config["strategies"].items() if spec.get("learn")}
    ranked = [leaderboard for leaderboard in boards if leaderboard.standings]
    for leaderboard in boards:
        if any(totals.played for totals in leaderboard.totals.values()):
            yield Drawing("results", str(leaderboard.board), partial(_results, leaderboard))
    for leaderboard in ranked:
        board = str(leaderboard.board)
        yield Drawing("head_to_head", board, partial(_head_to_head, leaderboard))
        yield Drawing("sides", board, partial(_sides, leaderboard))
        yield Drawing("speed", board, partial(_speed, leaderboard))
        if leaderboard.plan.conditions.series > 1:
            yield Drawing("learning", board, partial(learning_plot, leaderboard, learners))
    if len(ranked) > 1:
        yield Drawing("boards", None, partial(_across_boards, ranked))
    yield from sweep_plots(boards, manifest.sweeps)
    yield from budget_plots(ranked)


def _bar_figure(names: Sequence[str], width: float, title: str) -> Figure:
    figure = style.new_figure(
        width + style.label_inches(names), 1.4 + len(names) * style.row_inches(names), title
    )
    handles = [Patch(color=colour, label=label) for label, colour in _OUTCOMES.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=3)
    return figure


def _stacked_bars(axes: Axes, counts: Sequence[Counts], narrowest_label: float) -> None:
    shares = np.array(counts) / np.array([each.games for each in counts])[:, None]
    lefts = shares.cumsum(axis=1) - shares
    rows, has_numbers = np.arange(len(counts)), len(counts) <= _MOST_NUMBERED_CELLS
    for colour, left, share in zip(_OUTCOMES.values(), lefts.T, shares.T, strict=True):
        xs, ys = left[:, None] + share[:, None] * [0, 0, 1, 1], rows[:, None] + _BAR_CORNERS
        axes.add_collection(PolyCollection(list(np.dstack([xs, ys])), facecolors=colour, lw=0))
        wide = (share >= narrowest_label) & has_numbers
        style.write_numbers(
            axes,
            np.column_stack([left + share / 2, rows])[wide],
            [wording.percent(each, digits=0) for each in share[wide]],
            repeat("white" if colour == palette.WIN else palette.INK),
        )
    scale = [] if has_numbers else [0.25, 0.5, 0.75]
    axes.set(xlim=(0, 1), ylim=(len(counts) - 0.5, -0.5), xticks=scale, yticks=[])
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(not has_numbers, axis="x")
    axes.set_axisbelow(False)
    axes.spines[:].set_visible(False)


def _results(leaderboard: Leaderboard) -> Figure:
    names = [each.name for each in leaderboard.standings]
    counts = [each.counts for each in leaderboard.standings]
    title = f"Wins, draws and losses on {leaderboard.board}"
    if not names:
        played = {a: totals for (a, _), totals in leaderboard.totals.items() if totals.played}
        names, title = list(played), f"X's results in self-play on {leaderboard.board}"
        counts = [Counts(*totals.results(name)[::-1]) for name, totals in played.items()]
    names = list(map(style.legible, names))
    figure = _bar_figure(names, 6.6, title)
    axes = figure.add_subplot()
    _stacked_bars(axes, counts, narrowest_label=0.06)
    style.name_rows(axes, names)
    for row, each in enumerate(counts):
        axes.text(1.11, row, wording.percent(each.score), ha="right", va="center", weight="bold")
    axes.text(1.11, -0.5, "Score", ha="right", va="bottom", color=palette.FAINT)
    return figure


def _sides(leaderboard: Leaderboard) -> Figure:
    names = [style.legible(each.name) for each in leaderboard.standings]
    figure = _bar_figure(names, 8, f"Results by side on {leaderboard.board}")
    first, second = figure.subplots(1, 2)
    _stacked_bars(first, [each.as_x for each in leaderboard.standings], narrowest_label=0.1)
    _stacked_bars(second, [each.as_o for each in leaderboard.standings], narrowest_label=0.1)
    first.set_title("As X, moving first")
    second.set_title("As O, moving second")
    style.name_rows(first, names)
    return figure


def _heat_map(names: Sequence[str], scores: np.ndarray, column_inches: float, title: str) -> Figure:
    """A row of scores for each name; NaN where there is none."""
    has_scale = max(scores.shape) > _MOST_ROWS_WITHOUT_A_SCALE
    width = style.label_inches(names) + scores.shape[1] * column_inches + 0.6 + 1.1 * has_scale
    height = 1.5 + len(names) * max(style.row_inches(names), min(column_inches, 0.6) * 0.8)
    figure = style.new_figure(max(width, 5.6), height, title)
    axes = figure.add_subplot()
    rows, columns = (np.arange(size + 1) - 0.5 for size in scores.shape)
    mesh = axes.pcolormesh(
        columns, rows, scores, cmap=style.LOSS_TO_WIN, vmin=0, vmax=1, ec="white", lw=1
    )
    if has_scale:
        figure.colorbar(mesh, format=PercentFormatter(1), label="Score", shrink=0.6, pad=0.02)
    if scores.shape[1] <= _MOST_NUMBERED_CELLS:
        known, digits = ~np.isnan(scores), int(column_inches > 0.45)
        style.write_numbers(
            axes,
            np.argwhere(known)[:, ::-1],
            [f"{100 * score:.{digits}f}" for score in scores[known]],
            map(palette.ink_on, style.LOSS_TO_WIN(scores[known])),
        )
    axes.invert_yaxis()
    axes.xaxis.tick_top()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    style.name_rows(axes, names)
    return figure


def _head_to_head(leaderboard: Leaderboard) -> Figure:
    names = [each.name for each in leaderboard.standings]
    met = [[leaderboard.between(a, b) for b in names] for a in names]
    scores = np.array([[each.counts.score if each else math.nan for each in row] for row in met])
    numbered = [f"{row}. {style.legible(name)}" for row, name in enumerate(names, start=1)]
    inches = 0.62 if len(names) <= 12 else 0.42 if len(names) <= _MOST_NUMBERED_CELLS else 0.26
    figure = _heat_map(numbered, scores, inches, f"Head to head on {leaderboard.board}")
    figure.axes[0].set_xticks(range(len(names)), map(str, range(1, len(names) + 1)))
    figure.supxlabel("The row's score against the column, in %: blue ahead, orange behind", size=9)
    return figure


def _across_boards(boards: Sequence[Leaderboard]) -> Figure:
    by_board = [{each.name: each for each in leaderboard.standings} for leaderboard in boards]
    names = [name for name in boards[0].plan.names if any(name in each for each in by_board)]
    scores = np.array(
        [[each[n].counts.score if n in each else math.nan for each in by_board] for n in names]
    )
    order = np.argsort(-np.nanmean(scores, axis=1), kind="stable")
    names, scores = [style.legible(names[index]) for index in order], scores[order]
    labels, title = [str(leaderboard.board) for leaderboard in boards], "Score on each board"
    if len(names) > _MOST_CURVES:  # more curves than that can't be told apart
        figure = _heat_map(names, scores, 0.9, f"{title}, in %")
        figure.axes[0].set_xticks(range(len(boards)), labels)
        return figure
    width = max(5.5, 0.9 * len(boards)) + style.label_inches(names)
    figure = style.new_figure(width, max(4.2, 1 + len(names) * style.row_inches(names)), title)
    axes = figure.add_subplot()
    curves = [axes.plot(row, **style.line_style(index))[0] for index, row in enumerate(scores)]
    axes.set_xticks(range(len(boards)), labels)
    axes.set(ylim=(-0.03, 1.03), ylabel="Score against the other strategies")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y")
    figure.legend(curves, map(style.wrapped, names), loc="outside right center")
    return figure


def _speed(leaderboard: Leaderboard) -> Figure:
    """Points carry a number, and a key gives the names, which would overlap in the plot.

    In a large field only the strategies that no quicker one outrates are numbered.
    """
    standings = leaderboard.standings
    activity = [leaderboard.activity[each.name] for each in standings]
    if leaderboard.has_position_times:
        seconds = [each.seconds_per_position for each in activity]
        label = "Time to work out a position, on average"
    else:
        seconds = [each.seconds / max(each.moves, 1) for each in activity]
        label = "Time for a move, on average, cached ones included"
    ratings = [each.rating for each in standings]
    elos = np.array([each.elo for each in ratings])
    # Powers of ten on a plain axis: a log axis costs more to draw than the rest of the plot.
    powers = np.log10(np.fmax(seconds, 1e-9))
    named = _worth_naming(powers, elos)
    names = [f"{row + 1}. {style.legible(standings[row].name)}" for row in named]
    key = "\n".join(style.wrapped(name).replace("\n", "\n    ") for name in names).split("\n")
    if len(named) < len(standings):
        key = ["Numbered: the strongest", "for their speed", "", *key]
    height = max(3.8, 1.1 + 0.2 * len(key))
    title = f"Strength against thinking time on {leaderboard.board}"
    figure = style.new_figure(6 + style.label_inches(key), height, title)
    axes = figure.add_subplot()
    least, most = rating_axis(ratings)
    lows, highs = np.clip([(each.low, each.high) for each in ratings], least, most).T
    axes.vlines(powers, lows, highs, palette.WIN, alpha=0.45)
    axes.plot(powers, elos, "o", color=palette.WIN, ms=4)
    for x, rating in zip(powers, ratings, strict=True):
        if not rating.has_floor:
            axes.plot(x, least, "v", color=palette.WIN)
        if not rating.has_ceiling:
            axes.plot(x, most, "^", color=palette.WIN)
    axes.set_xticks(range(math.floor(powers.min() - 0.1), math.ceil(powers.max() + 0.1) + 1))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda power, _: wording.duration(10.0**power)))
    axes.set(xlabel=label, ylabel="Rating (Elo)")
    axes.margins(y=0.08)
    axes.grid()
    for row, line in enumerate(key):  # a text each, as lines in other scripts are higher
        below = (12, -9 - 14 * row)
        axes.annotate(line, (1, 1), below, "axes fraction", "offset points", size=9)
    _number_points(axes, np.column_stack([powers, elos])[named], named + 1, (5.0, height - 1.0))
    return figure


def _worth_naming(times: np.ndarray, elos: np.ndarray) -> np.ndarray:
    if len(elos) <= _MOST_NAMED_POINTS:
        return np.arange(len(elos))
    is_outdone = ((times < times[:, None]) & (elos >= elos[:, None])).any(axis=1)
    return np.flatnonzero(~is_outdone)[:_MOST_NAMED_POINTS]


def _number_points(
    axes: Axes, points: np.ndarray, numbers: np.ndarray, least_inches: tuple[float, float]
) -> None:
    """Put each point's number near it, on a thread. The axes will be at least that large."""
    low, high = np.array([axes.get_xlim(), axes.get_ylim()]).T
    size = 72 * np.array(least_inches)
    places = label_places((points - low) / (high - low) * size, tuple(size), _DISC_POINTS)
    axes.set_autoscale_on(False)
    disc = {"boxstyle": "circle,pad=0.2", "facecolor": "white", "edgecolor": palette.WIN}
    centred: dict[str, Any] = {"ha": "center", "va": "center", "in_layout": False}
    for number, point, place in zip(
        numbers, points, low + places / size * (high - low), strict=True
    ):
        axes.plot(*zip(point, place, strict=True), color=palette.INK, lw=0.6)
        axes.text(place[0], place[1], str(number), size=8, color=palette.INK, bbox=disc, **centred)
