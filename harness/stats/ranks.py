"""The places in a field that the games leave open to each entry.

An entry's best place is one more than the number of entries that are shown to be ahead of it, and
its worst place likewise. Holm's correction over its own comparisons makes that range hold at 95%.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from harness.kernels import Array
from harness.stats.intervals import ALPHA, Estimate, holm


class Rank(NamedTuple):
    """The best and the worst place, from 1."""

    low: int
    high: int


@dataclass(frozen=True)
class Field:
    """The entries' scores, best first, and how they vary together.

    covariance: (entries, entries) of the scores, measured over rounds
    overlap: (entries, entries) for two that met, the product of the shares that their pairing has
        in their scores, divided by its independent games
    """

    scores: Sequence[Estimate]
    covariance: Array
    overlap: Array

    def lead(self, a: int, b: int) -> Estimate:
        """The mean of a's score and of what b gave away: above 50% if a is ahead.

        In a field of two, this is their head-to-head score.
        """
        own, other, covariance = self.scores[a], self.scores[b], self.covariance
        variance = covariance[a, a] + covariance[b, b] - 2 * covariance[a, b]
        games = 4 / (1 / own.games + 1 / other.games + 2 * self.overlap[a, b])
        (own_down, own_up), (other_down, other_up) = own.rooms, other.rooms
        return Estimate(
            0.5 + (own.mean - other.mean) / 2,
            max(float(variance), 0.0) / 4,
            min(own.units, other.units),
            round(games),
            rare=(max(own_down, other_up), max(own_up, other_down)),
        )

    def p_values(self) -> Array:
        """(entries, entries): above the diagonal, each lead's `p_ahead`."""
        p_values = np.ones_like(self.covariance)
        for upper, lower in combinations(range(len(self.scores)), 2):
            p_values[upper, lower] = p_ahead(self.lead(upper, lower))
        return p_values


def p_ahead(score: Estimate) -> float:
    """The two-sided p-value of a score above 50%, and 1 for any other or where there is no test."""
    p_value = score.p_value()
    return 1.0 if score.mean <= 0.5 or math.isnan(p_value) else p_value


def rank_ranges(p_values: Array) -> list[Rank]:
    """p_values: (entries, entries), best entry first. Only those above the diagonal are read."""
    count = len(p_values)
    both_ways = np.triu(p_values, 1) + np.triu(p_values, 1).T + np.diag(np.full(count, np.nan))
    passes = np.array([holm(own) for own in both_ways]) < ALPHA
    # A lead must pass for both entries, or one could be first while the other still may be.
    shown = np.triu(passes & passes.T)
    ahead, behind = shown.sum(axis=0).tolist(), shown.sum(axis=1).tolist()
    return [Rank(1 + above, count - below) for above, below in zip(ahead, behind, strict=True)]
