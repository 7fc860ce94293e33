"""Two strategies head to head: their counts, the test and its verdict."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from harness.stats import wording
from harness.stats.intervals import ALPHA, Estimate, holm
from harness.tournament.results.pairing_totals import Evidence, PairingTotals

# Leads and misses in score that are large enough to matter.
NOTABLE = 0.05
_LARGE = 0.1
# It is a slow search, and many short pairings have the same estimate.
_units_to_show = lru_cache(maxsize=4096)(Estimate.units_to_show)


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
    """Strategy `a` against `b`, among `tests` tested pairings of the board.

    A `repetition` played some units more than once, and its `estimate` counts each only once.
    `half_points` are a's and b's in those units.
    """

    a: str
    b: str
    half_points: tuple[int, int]
    estimate: Estimate
    p_value: float
    p_holm: float
    tests: int
    repetition: bool

    @property
    def turned(self) -> "Comparison":
        sides = replace(self, a=self.b, b=self.a, as_x=self.as_o.turned, as_o=self.as_x.turned)
        ends = replace(sides, series=self.series.turned, low=1 - self.high, high=1 - self.low)
        own, other = self.half_points
        estimate = replace(self.estimate, mean=other / (own + other))  # 1 − mean would round
        return replace(ends, half_points=(other, own), estimate=estimate)

    @property
    def is_tested(self) -> bool:
        return not math.isnan(self.p_value)

    @property
    def is_significant(self) -> bool:
        return self.p_holm < ALPHA

    @property
    def verdict(self) -> str:
        figures = (self.estimate.mean, self.low, self.high)
        if not self.is_tested:
            why = "they repeated the same few games" if self.repetition else "too few games"
            score = wording.percent(self.counts.score)
            return f"{self.a} scored {score} against {self.b}; no test: {why}"
        if self.is_significant and self.estimate.mean < 0.5:
            return self.turned.verdict
        quoted = wording.score_with_interval(*figures)
        if self.repetition:
            kind = "series" if self.series.games else "pairs"
            quoted += f" over the {self.estimate.units:,} distinct {kind}"
        if self.is_significant:
            return f"{self.a} beats {self.b}: {quoted}, {wording.elo_phrase(*figures)}"
        who = f"{self.a} and {self.b}"
        if self.p_value < ALPHA:
            who += ", once the board's other comparisons are allowed for"
        return f"no difference shown between {who}: {quoted}; {self._what_is_left_open()}"

    def _what_is_left_open(self) -> str:
        lead, farthest = abs(self.estimate.mean - 0.5), max(self.high, 1 - self.low)
        if lead < NOTABLE and farthest < 0.5 + _LARGE:
            size = f"{math.ceil(1e4 * (farthest - 0.5)) / 100:g} points"
            elo = wording.elo_phrase(farthest, 0, 1).removeprefix("+")
            return f"the data rule out a lead of more than {size} ({elo}) for either"
        needed = _units_to_show(self.estimate, max(lead, NOTABLE), ALPHA / self.tests)
        if not self.repetition:
            needed *= self.counts.games // self.estimate.units
        what = "openings" if self.repetition else "games"
        size = "this size" if lead >= NOTABLE else f"{100 * NOTABLE:g} points"
        return f"too few {what}: about {wording.roughly(needed)} would settle a lead of {size}"


def interval_around(counts: Counts, estimate: Estimate) -> tuple[float, float]:
    """The interval, stretched to the score of all games if uneven repeats moved that outside."""
    low, high = estimate.interval()
    return min(low, counts.score), max(high, counts.score)


def compare_pairings(
    played: dict[tuple[str, str], Evidence], variances: dict[tuple[str, str], float]
) -> list[Comparison]:
    sides, p_values = [], []
    for (a, b), evidence in played.items():
        totals = evidence.totals
        as_x = Counts(*totals.results(x=a)[::-1].tolist())
        as_o = Counts(*totals.results(x=b).tolist())
        counts = total([as_x, as_o])
        variance = variances[a, b] / counts.games**2
        points = (evidence.half_points(a), evidence.half_points(b))
        estimate = Estimate(points[0] / sum(points), variance, evidence.units, 2 * evidence.units)
        ends = interval_around(counts, estimate)
        sides.append((as_x, as_o, _series_results(totals, a), *ends, a, b, points, estimate))
        p_values.append(estimate.p_value())
    tests = int(np.isfinite(p_values).sum())
    return [
        Comparison(*who, p, corrected, tests, evidence.repetition)
        for who, p, corrected, evidence in zip(
            sides, p_values, holm(p_values), played.values(), strict=True
        )
    ]


def _series_results(totals: PairingTotals, name: str) -> Counts:
    """A series is won by whoever takes more of its points."""
    if totals.conditions.series == 1:
        return Counts()
    lead = totals.series_points(name).sum(axis=1, dtype=int) - 2 * totals.conditions.unit_pairs
    return Counts(int((lead > 0).sum()), int((lead == 0).sum()), int((lead < 0).sum()))
