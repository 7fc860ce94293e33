"""Strength against time, for the sweeps over `time` or `nodes`."""

from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from harness.stats.intervals import ALPHA
from harness.stats.ratings import Rating
from harness.tournament.config.sweeps import curve_name
from harness.tournament.results.leaderboard import Leaderboard

_BUDGETS = ("time", "nodes")


class Point(NamedTuple):
    """An entry, and the processor `seconds` that it took for a position."""

    budget: float
    seconds: float
    name: str
    rating: Rating


class Curve(NamedTuple):
    """Entries that differ only in the budget `option`, the least budget first."""

    name: str
    option: str
    points: list[Point]

    @property
    def rated(self) -> list[Point]:
        """Without those that took all the points or none, whose rating is only a bound."""
        return [it for it in self.points if it.rating.has_floor and it.rating.has_ceiling]


class Crossing(NamedTuple):
    """`early` is shown to lead at `before` seconds a move, and `late` at `after`."""

    early: str
    late: str
    before: float
    seconds: float
    after: float


def budget_curves(leaderboard: Leaderboard) -> list[Curve]:
    """The curve with the best entry comes first."""
    swept = {name: it for sweep in leaderboard.sweeps.values() for name, it in sweep.items()}
    curves: dict[tuple[str, str], list[Point]] = {}
    for each in leaderboard.standings:
        values = swept.get(each.name, {})
        seconds = leaderboard.activity[each.name].processor_seconds_per_position
        for option in _BUDGETS:
            budget = values.get(option, 0)
            if type(budget) in (int, float) and budget > 0 and seconds > 0:
                points = curves.setdefault((curve_name(each.name, values, option), option), [])
                points.append(Point(budget, seconds, each.name, each.rating))
    return [Curve(*key, sorted(points)) for key, points in curves.items() if len(points) > 1]


def doubling_worth(leaderboard: Leaderboard, curve: Curve) -> Rating | None:
    """The slope of the least-squares line through the ratings, for a doubling of the budget."""
    doublings = np.log2([it.budget for it in curve.rated])
    if len(set(doublings)) < 2:
        return None
    doublings -= doublings.mean()
    weights = doublings / (doublings @ doublings)
    names = [it.name for it in curve.rated]
    return leaderboard.rating_gap(dict(zip(names, weights.tolist(), strict=True)))


def crossings(leaderboard: Leaderboard, curves: list[Curve]) -> Iterator[Crossing]:
    """Where one curve is significantly above another, and at a longer time significantly below.

    Curves run straight from point to point, in the logarithm of time, so they are compared at
    each point's time. Bonferroni's correction covers all those comparisons.
    """
    pairs = [(a, b, _shared_times(a, b)) for a, b in combinations(curves, 2)]
    alpha = ALPHA / max(1, sum(len(times) for _, _, times in pairs))
    for a, b, times in pairs:
        gaps = {time: _gap_at(leaderboard, a, b, time, alpha) for time in times}
        leads = {time: gap.elo for time, gap in gaps.items() if gap}
        shown = [time for time, gap in gaps.items() if gap and not gap.low <= 0 <= gap.high]
        for before, after in pairwise(shown):
            if leads[before] * leads[after] < 0:
                between = {time: lead for time, lead in leads.items() if before <= time <= after}
                early, late = (a, b) if leads[before] > 0 else (b, a)
                yield Crossing(early.name, late.name, before, _first_zero(between), after)


def _shared_times(a: Curve, b: Curve) -> list[float]:
    """The times of their points, as far as both curves reach."""
    own, others = ([it.seconds for it in curve.rated] for curve in (a, b))
    if not (own and others):
        return []
    least, most = max(min(own), min(others)), min(max(own), max(others))
    return sorted({time for time in own + others if least <= time <= most})


def _gap_at(
    leaderboard: Leaderboard, a: Curve, b: Curve, seconds: float, alpha: float
) -> Rating | None:
    weights = _weights_at(a, seconds)
    for name, weight in _weights_at(b, seconds).items():
        weights[name] = weights.get(name, 0.0) - weight
    return leaderboard.rating_gap(weights, alpha)


def _weights_at(curve: Curve, seconds: float) -> dict[str, float]:
    """Each entry's share in the curve's height at that time."""
    points = sorted(curve.rated, key=lambda it: it.seconds)
    places = np.log([it.seconds for it in points])
    return {
        point.name: float(np.interp(np.log(seconds), places, itself))
        for point, itself in zip(points, np.eye(len(points)), strict=True)
    }


def _first_zero(leads: dict[float, float]) -> float:
    """The time at which a lead, given by time, first changes its sign."""
    places, heights = np.log(list(leads)), np.array(list(leads.values()))
    after = int(np.argmax(heights * heights[0] <= 0))
    share = heights[after - 1] / (heights[after - 1] - heights[after])
    return float(np.exp(places[after - 1] + share * (places[after] - places[after - 1])))
