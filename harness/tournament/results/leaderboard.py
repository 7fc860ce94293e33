"""One board's standings and head-to-head comparisons, with their uncertainty."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from harness.game import Board
from harness.kernels import Array
from harness.players.activity import Activity
from harness.stats import wording
from harness.stats.cycles import shortest_cycles
from harness.stats.intervals import ALPHA, Estimate, holm, t_quantile
from harness.stats.ratings import Ratings, fit_ratings
from harness.tournament.config.plan import Pairing, Plan
from harness.tournament.matches.outcomes import UNPLAYED, half_points
from harness.tournament.results.pairing_totals import PairingTotals
from harness.tournament.results.rounds import measure_spread


class Counts(NamedTuple):
    wins: int = 0
    draws: int = 0
    losses: int = 0

    @property
    def games(self) -> int:
        return sum(self)

    @property
    def score(self) -> float:
        return (self.wins + self.draws / 2) / self.games if self.games else math.nan

    @property
    def turned(self) -> "Counts":
        """As the other side sees them."""
        return Counts(self.losses, self.draws, self.wins)


def total(counts: list[Counts]) -> Counts:
    return Counts(*map(sum, zip(*counts, strict=True)))


@dataclass(frozen=True)
class Performance:
    """One strategy's games and series, and the interval of its score."""

    as_x: Counts
    as_o: Counts
    series: Counts
    low: float
    high: float

    @property
    def counts(self) -> Counts:
        return total([self.as_x, self.as_o])


@dataclass(frozen=True)
class Comparison(Performance):
    """Strategy `a` against `b`. A `repetition` is the same few games over and over."""

    a: str
    b: str
    p_value: float
    p_holm: float
    units: int
    repetition: bool

    @property
    def turned(self) -> "Comparison":
        sides = replace(self, a=self.b, b=self.a, as_x=self.as_o.turned, as_o=self.as_x.turned)
        return replace(sides, series=self.series.turned, low=1 - self.high, high=1 - self.low)

    @property
    def is_tested(self) -> bool:
        return not math.isnan(self.p_value)

    @property
    def is_significant(self) -> bool:
        return self.p_holm < ALPHA

    @property
    def verdict(self) -> str:
        score, figures = self.counts.score, (self.counts.score, self.low, self.high)
        if not self.is_tested:
            why = "they repeated the same few games" if self.repetition else "too few games"
            return f"{self.a} scored {wording.percent(score)} against {self.b}; no test: {why}"
        if self.is_significant and score < 0.5:
            return self.turned.verdict
        quoted = wording.score_with_interval(*figures)
        if self.is_significant:
            return f"{self.a} beats {self.b}: {quoted}, {wording.elo_phrase(*figures)}"
        farthest = max(self.high, 1 - self.low)
        ruled_out = "too few games to rule out any difference"
        if farthest < 1:
            size = f"{math.ceil(1e4 * (farthest - 0.5)) / 100:g} points"
            elo = wording.elo_phrase(farthest, 0, 1).removeprefix("+")
            ruled_out = f"the data rule out a lead of more than {size} ({elo}) for either"
        who = f"{self.a} and {self.b}"
        if self.p_value < ALPHA:
            who += ", once the board's other comparisons are allowed for"
        return f"no difference shown between {who}: {quoted}; {ruled_out}"


@dataclass(frozen=True)
class Standing(Performance):
    name: str
    elo: float
    elo_low: float
    elo_high: float


class Leaderboard:
    """`standings` are ranked, and `comparisons` in the config's order. Self-play is in neither."""

    def __init__(
        self, plan: Plan, board: Board, all_totals: Mapping[Pairing, PairingTotals]
    ) -> None:
        self.plan, self.board = plan, board
        self.totals = {(a, b): all_totals[Pairing.of(board, a, b)] for a, b in plan.meetings}
        self.comparisons: list[Comparison] = []
        self.standings: list[Standing] = []
        self.ratings: Ratings | None = None
        played = {
            pair: each for pair, each in self.totals.items() if len(set(pair)) == 2 and each.played
        }
        if played:
            # Sorted, so that the config's order can't reach even the last digit.
            names = sorted({name for pair in played for name in pair})
            ordered = sorted(played, key=sorted)
            spread = measure_spread([played[pair] for pair in ordered], names)
            self.comparisons = _compare(played, dict(zip(ordered, spread.pairings, strict=True)))
            varied = [played[pair] for pair in ordered if self._by_names[pair].is_tested]
            if 0 < len(varied) < len(ordered):
                self.ratings = self._fit(names, measure_spread(varied, names).covariance)
            else:
                self.ratings = self._fit(names, spread.covariance * bool(varied))
            self._rank(names, self.ratings, spread.covariance)

    @cached_property
    def _by_names(self) -> dict[tuple[str, str], Comparison]:
        both_ways = self.comparisons + [each.turned for each in self.comparisons]
        return {(each.a, each.b): each for each in both_ways}

    def between(self, a: str, b: str) -> Comparison | None:
        """Their comparison from a's side, if they met."""
        return self._by_names.get((a, b))

    @property
    def cycles(self) -> list[list[str]]:
        """Circles of significant wins."""
        return shortest_cycles(
            pair
            for pair, each in self._by_names.items()
            if each.is_significant and each.counts.score > 0.5
        )

    @cached_property
    def activity(self) -> dict[str, Activity]:
        activity = {name: Activity() for name in self.plan.names}
        for totals in self.totals.values():
            for name, done in totals.stats.activity.items() if totals.stats else ():
                activity[name].add(done)
        return activity

    def blunder_rates(self) -> dict[str, float]:
        """The share of each strategy's moves that gave up game value, where the board is solved."""
        by_name: dict[str, Array] = {}
        for totals in self.totals.values():
            for name, counts in totals.stats.blunders.items() if totals.stats else ():
                by_name[name] = by_name.get(name, 0) + counts
        return {name: blunders / moves for name, (blunders, moves) in by_name.items() if moves}

    def _rank(self, names: list[str], ratings: Ratings, covariance: Array) -> None:
        for index, name in enumerate(names):
            met = [each for other in names if (each := self.between(name, other))]
            as_x, as_o = total([each.as_x for each in met]), total([each.as_o for each in met])
            counts, units = total([as_x, as_o]), _independent_units(met)
            variance = covariance[index, index] / counts.games**2
            games = counts.games // self.plan.conditions.unit_pairs
            low, high = Estimate(counts.score, variance, units, games).interval()
            quantile = t_quantile(units if units > 1 else 10**9)
            elo, reach = ratings.elo[index], quantile * ratings.errors[index]
            elos = (round(float(value), 4) + 0.0 for value in (elo, elo - reach, elo + reach))
            series = total([each.series for each in met])
            self.standings.append(Standing(as_x, as_o, series, low, high, name, *elos))
        self.standings.sort(
            key=lambda each: (
                -(each.elo if self.plan.gauntlet else each.counts.score),
                self.plan.names.index(each.name),
            )
        )

    def _fit(self, names: list[str], covariance: Array) -> Ratings:
        """`covariance` is that of the tested pairings. Any other is evidence only once."""
        seatings = sorted(self._by_names)
        seats = np.array([(names.index(x), names.index(o)) for x, o in seatings])
        games = np.array([self._by_names[each].as_x.turned for each in seatings])
        tested = games * np.array([[self._by_names[each].is_tested] for each in seatings])
        lone = (games - tested) / games.sum(axis=1, keepdims=True)
        ratings = fit_ratings(len(names), seats, tested, covariance, lone)
        if tested.any() and lone.any():
            # For the ratings themselves every opponent weighs the same, as in the standings.
            evenly = fit_ratings(len(names), seats, games, covariance, 0 * lone)
            return replace(evenly, errors=ratings.errors)
        return ratings


def _independent_units(comparisons: list[Comparison]) -> int:
    return max(1 if each.repetition else each.units for each in comparisons)


def _compare(
    all_totals: dict[tuple[str, str], PairingTotals], variances: dict[tuple[str, str], float]
) -> list[Comparison]:
    sides, estimates = [], []
    for (a, b), totals in all_totals.items():
        as_x = Counts(*totals.results(x=a)[::-1].tolist())
        as_o = Counts(*totals.results(x=b).tolist())
        counts = total([as_x, as_o])
        units = 1 if totals.is_repetition else totals.units
        variance = variances[a, b] / counts.games**2
        estimates.append(Estimate(counts.score, variance, units, 2 * totals.units))
        sides.append((as_x, as_o, _series_results(totals, a), *estimates[-1].interval(), a, b))
    p_values = [estimate.p_value() for estimate in estimates]
    return [
        Comparison(*who, p, corrected, totals.units, totals.is_repetition)
        for who, p, corrected, totals in zip(
            sides, p_values, holm(p_values), all_totals.values(), strict=True
        )
    ]


def _series_results(totals: PairingTotals, name: str) -> Counts:
    """A series is won by whoever takes more of its points."""
    if totals.conditions.series == 1:
        return Counts()
    unit = totals.conditions.unit_pairs
    by_series = totals.outcomes_for(name).reshape(-1, unit)
    lead = (
        half_points(by_series[by_series[:, 0] != UNPLAYED]).sum(axis=(1, 2), dtype=int) - 2 * unit
    )
    return Counts(int((lead > 0).sum()), int((lead == 0).sum()), int((lead < 0).sum()))
