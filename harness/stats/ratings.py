"""Ratings fitted to scores, a draw being half a point: a gap of d expects 1 / (1 + 10^(−d/400)).

Where one group took every point from another, no finite gap fits. So each group is fitted by
itself, and the groups are then set as far apart as the games show that they must at least be.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from harness.kernels import Array
from harness.stats.intervals import ALPHA, Estimate

NO_LIMIT = 9999.0  # an interval's open end, as a number that JSON and spreadsheets can hold
_ELO_PER_NAT = 400 / math.log(10)
_MAX_STEPS = 200
_LONGEST_STEP = 2.0
_UNPROVEN_SWEEP = 0.75  # it only puts the winner first, and is never quoted as a bound


class Rating(NamedTuple):
    elo: float
    low: float
    high: float

    @property
    def has_floor(self) -> bool:
        return self.low > -NO_LIMIT

    @property
    def has_ceiling(self) -> bool:
        return self.high < NO_LIMIT


@dataclass(frozen=True)
class Meeting:
    """Player `a`'s score against `b`, and how many games it stands for in the fit."""

    a: int
    b: int
    score: Estimate
    weight: float


class RatingFit:
    """The ratings within each group of players that took points from one another.

    covariance: (players, players) of the players' points, measured over independent units
    """

    def __init__(self, meetings: Sequence[Meeting], covariance: Array) -> None:
        took_points = np.eye(len(covariance), dtype=bool)
        for each in meetings:
            took_points[each.a, each.b] |= each.score.mean > 0
            took_points[each.b, each.a] |= each.score.mean < 1
        reaches = _closure(took_points)
        self.together = reaches & reaches.T
        if inside := [each for each in meetings if self.together[each.a, each.b]]:
            self._fit(inside, covariance)

    def gap(self, weights: Array, alpha: float = ALPHA) -> Rating | None:
        """A sum of ratings by weights, (players,), that add up to 0, such as a slope.

        None if the games can't bound it.
        """
        among = np.flatnonzero(weights)
        if len(among) < 2 or not self.together[among[0], among].all():
            return None
        ends = _ELO_PER_NAT * self.log_odds(weights, alpha)
        return Rating(*ends.tolist()) if np.isfinite(ends).all() else None

    def log_odds(self, weights: Array, alpha: float = ALPHA) -> Array:
        """(3,): a weighted sum of ratings, each around its own group's mean, and its interval."""
        among = np.flatnonzero(weights)
        weights = weights[among]
        # Near the fit a rating is a weighted mean of scores, and so can have a score's interval.
        slopes = weights @ self._slopes[among]
        slope = np.abs(slopes).sum()
        means = np.where(slopes > 0, self._scores, 1 - self._scores)
        rooms = np.column_stack([means, 1 - means])
        variance = max(weights @ self._covariance[np.ix_(among, among)] @ weights, 0) / slope**2
        most_units = int(self._units[self._design[:, among].any(axis=1)].max())
        shares = np.abs(slopes) / slope
        score = Estimate.weighted(shares, means, self._games, rooms, variance, most_units)
        mean = score.mean
        reach = special.logit([mean, *score.interval(alpha)]) - special.logit(mean)
        ends: Array = weights @ self._ratings[among] + slope * mean * (1 - mean) * reach
        return ends

    def _fit(self, meetings: Sequence[Meeting], covariance: Array) -> None:
        self._design = design = _design([(each.a, each.b) for each in meetings], len(covariance))
        self._scores, weights, self._units, games = np.array(
            [(it.score.mean, it.weight, it.score.units, it.score.games) for it in meetings]
        ).T
        self._ratings, inverse = _solve(design, self._scores, weights, np.zeros(len(meetings)))
        self._slopes = inverse @ design.T * weights
        self._covariance = inverse @ covariance @ inverse
        # A lone unit counts as exact beside others, but by itself it bounds no rating.
        games[self._units < 2] = weights[self._units < 2]
        self._games = games


def fit_ratings(meetings: Sequence[Meeting], covariance: Array) -> list[Rating]:
    """The ratings at which each player's expected points are those that it took."""
    fit = RatingFit(meetings, covariance)
    together = fit.together
    groups, sizes = together.argmax(axis=1), together.sum(axis=1)
    sweeps = [each for each in meetings if not together[each.a, each.b]]
    ends = np.zeros((len(groups), 3))
    for player, itself in enumerate(np.eye(len(groups))):
        if sizes[player] > 1:
            ends[player] = fit.log_odds(itself)
    offsets, proven = _between_groups(sweeps, groups, ends[:, 0])
    anchor = sizes == sizes.max()  # the largest group has a mean of 0
    ends += offsets[:, None] - offsets[anchor].mean()
    not_below = _closure(together | proven)
    ends *= _ELO_PER_NAT
    ends[~not_below[:, anchor].all(axis=1), 1] = -NO_LIMIT
    ends[~not_below[anchor].all(axis=0), 2] = NO_LIMIT
    return [Rating(*row) for row in (ends.clip(-NO_LIMIT, NO_LIMIT).round(4) + 0.0).tolist()]


def mean_rating(ratings: Sequence[Rating]) -> Rating:
    """Of independent ratings, such as an entry's on several boards."""
    elos, lows, highs = np.array(ratings).T
    down, up = (math.hypot(*(ends - elos)) / len(elos) for ends in (lows, highs))
    elo = float(elos.mean())
    low = elo - down if all(each.has_floor for each in ratings) else -NO_LIMIT
    return Rating(elo, low, elo + up if all(each.has_ceiling for each in ratings) else NO_LIMIT)


def p_rated_higher(upper: Rating, lower: Rating) -> float:
    """The gap's two-sided p-value, from the intervals' facing ends; NaN if one of them is open."""
    if not (upper.has_floor and lower.has_ceiling):
        return math.nan
    reach = math.hypot(upper.elo - upper.low, lower.high - lower.elo)
    if not reach:
        return math.nan
    return float(2 * special.ndtr(special.ndtri(ALPHA / 2) * (upper.elo - lower.elo) / reach))


def _between_groups(sweeps: Sequence[Meeting], groups: Array, within: Array) -> tuple[Array, Array]:
    """What to add to each player's rating, (players,), and who surely swept whom, (players²)."""
    proven = np.zeros((len(groups), len(groups)), bool)
    if not sweeps:
        return np.zeros(len(groups)), proven
    winners, losers = np.array([(m.a, m.b) if m.score.mean else (m.b, m.a) for m in sweeps]).T
    between = list(zip(groups[winners], groups[losers], strict=True))
    pooled: dict[tuple[int, int], Estimate] = {}
    for pair, each in zip(between, sweeps, strict=True):
        before = pooled.get(pair, Estimate(1.0, 0.0, 0, 0))
        units, games = max(before.units, each.score.units), before.games + each.score.games
        pooled[pair] = Estimate(1.0, 0.0, units, games)
    least = np.array([pooled[pair].interval()[0] for pair in between])
    proven[winners, losers] = least > 0.5
    offsets, _ = _solve(
        _design(between, len(groups)),
        np.where(least > 0.5, least, _UNPROVEN_SWEEP),
        np.array([each.weight for each in sweeps]),
        within[winners] - within[losers],
    )
    return offsets[groups], proven


def _design(pairs: Sequence[tuple[int, int]], players: int) -> Array:
    """(pairs, players): 1 for the first of each pair and −1 for the second."""
    first, second = np.array(pairs).T
    design: Array = np.eye(players)[first] - np.eye(players)[second]
    return design


def _solve(design: Array, scores: Array, weights: Array, leads: Array) -> tuple[Array, Array]:
    """Newton's method. Returns ratings that sum to 0, and the inverse of their information.

    design: (pairs, players); scores, weights, leads: (pairs,), the last being fixed head starts
    """
    ratings = np.zeros(design.shape[1])
    for _ in range(_MAX_STEPS):
        expected = special.expit(design @ ratings + leads)
        information = design.T * (weights * expected * (1 - expected)) @ design
        inverse = np.linalg.pinv(information, 1e-13, hermitian=True)
        step = inverse @ (design.T @ (weights * (scores - expected)))
        longest = np.abs(step).max()
        ratings += step * _LONGEST_STEP / max(longest, _LONGEST_STEP)
        if longest < 1e-9:
            break
    return ratings, inverse


def _closure(edges: Array) -> Array:
    """(players, players): who leads to whom by any number of steps."""
    reaches = edges.copy()
    for via in range(len(reaches)):
        reaches |= np.outer(reaches[:, via], reaches[via])
    return reaches
