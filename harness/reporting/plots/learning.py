"""Learning curves: each strategy's score through a series, with 95% bands."""

import math
from collections.abc import Set
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from harness.kernels import Array
from harness.reporting import palette
from harness.reporting.plots import style
from harness.stats.intervals import Estimate
from harness.tournament.results.leaderboard import Leaderboard

_MOST_POINTS = 25
_MOST_PANELS = 12
_PANELS_ACROSS = 3


def learning_plot(leaderboard: Leaderboard, learners: Set[str]) -> Figure:
    """A panel for each learner's pairings; where there are many, for those that gain the most."""
    pairings = [(each.a, each.b) for each in leaderboard.comparisons]
    curves = {}
    for a, b in [pair for pair in pairings if learners & set(pair)] or pairings:
        name, other = (b, a) if b in learners and a not in learners else (a, b)
        curves[name, other] = _curve(leaderboard.totals[a, b].series_points(name))
    shown = sorted(curves, key=lambda pair: curves[pair][1, 0] - curves[pair][1, -1])[:_MOST_PANELS]
    across = min(len(shown), _PANELS_ACROSS)
    down = math.ceil(len(shown) / across)
    some = f": the {len(shown)} pairings that gain most" if len(shown) < len(curves) else ""
    title = f"Score through a series on {leaderboard.board}{some}"
    figure = style.new_figure(max(6.5, 3.4 * across), 0.9 + 2.7 * down, title)
    for index, (a, b) in enumerate(shown, start=1):
        axes = figure.add_subplot(down, across, index)
        _draw(axes, curves[a, b])
        against = style.wrapped(f"against {style.legible(b)}")
        axes.set_title(f"{style.label(a)}\n{against}", size=10)
    figure.supxlabel("Game in the series. Bands are 95% intervals.", size=9)
    return figure


def _curve(points: Array) -> Array:
    """(series, games) half points -> (4, stretches): middle game, score, low and high."""
    pairs = points.shape[1] // 2
    edges = 2 * np.linspace(0, pairs, min(pairs, _MOST_POINTS) + 1).round().astype(int)
    rows = []
    for start, stop in pairwise(edges):
        stretch = points[:, start:stop]
        estimate = Estimate.of(stretch.mean(axis=1) / 2, 2 * len(stretch))
        rows.append(((start + stop + 1) / 2, estimate.mean, *estimate.interval()))
    return np.array(rows).T


def _draw(axes: Axes, curve: Array) -> None:
    games, score, low, high = curve
    axes.axhline(0.5, color=palette.FAINT, lw=0.8, ls=":")
    axes.fill_between(games, low, high, color=palette.WIN, alpha=0.2, lw=0)
    axes.plot(games, score, color=palette.WIN, marker=".")
    axes.set(ylim=(-0.03, 1.03), yticks=[0, 0.25, 0.5, 0.75, 1])
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y")
