"""All that is kept in memory of one pairing: a byte for each pair, and its games' statistics."""

from typing import NamedTuple

import numpy as np

from harness.entrants.chance import met_without_chance
from harness.kernels import Array
from harness.players.activity import Activity
from harness.tournament.config.plan import Conditions, Pairing
from harness.tournament.matches.outcomes import UNPLAYED, half_points, in_order_played, swapped
from harness.tournament.results.game_stats import GameStats


class PairingTotals:
    def __init__(self, pairing: Pairing, conditions: Conditions, pairs: int) -> None:
        self.pairing, self.conditions = pairing, conditions
        self.outcomes = np.full(pairs, UNPLAYED, np.uint8)
        self.played = 0
        self.stats: GameStats | None = None
        self.distinct_games = [0] * len(pairing.seatings)
        self.by_outcome = np.zeros(UNPLAYED, np.int64)

    def add(self, start: int, outcomes: Array, stats: GameStats) -> None:
        self.outcomes[start : start + len(outcomes)] = outcomes
        self.played += len(outcomes)
        self.by_outcome += np.bincount(outcomes, minlength=UNPLAYED)
        if self.stats is None:
            self.stats = stats
        else:
            self.stats.add(stats, self.conditions)
        self.distinct_games = [len(hashes) for hashes in self.stats.game_hashes]
        if self.played == len(self.outcomes):
            self.stats.game_hashes = []  # the only part that is large

    def outcomes_for(self, name: str) -> Array:
        """(pairs,): the outcomes with that strategy as the first."""
        return self.outcomes if name == self.pairing.first else swapped(self.outcomes)

    def series_points(self, name: str) -> Array:
        """(series, games in a series): the strategy's half points in each finished series."""
        unit, outcomes = self.conditions.unit_pairs, self.outcomes_for(name)
        points = in_order_played(outcomes, unit, begins_first=name == self.pairing.first)
        return points.compress(outcomes[::unit] != UNPLAYED, axis=0)

    def results(self, x: str) -> Array:
        """(3,): how many games with that strategy as X ended in O_WINS, DRAW and X_WINS."""
        counts: Array = self.by_outcome.reshape(3, 3).sum(axis=1 if x == self.pairing.first else 0)
        return counts

    def seat_of(self, x: str) -> int:
        return int(x != self.pairing.first)

    def forfeits(self, name: str) -> int:
        return sum(each.games for each in self.activity.get(name, Activity()).forfeits.values())

    @property
    def activity(self) -> dict[str, Activity]:
        return self.stats.activity if self.stats else {}

    @property
    def games(self) -> int:
        return self.played * len(self.pairing.seatings)

    @property
    def units(self) -> int:
        return self.played // self.conditions.unit_pairs

    def evidence(self, used_chance: bool) -> "Evidence":
        """`used_chance` says that a player had chance of its own, however seldom that showed."""
        firsts = list(self.stats.first_units.values()) if self.stats else []
        openings, series = self.conditions.openings, self.conditions.series
        if used_chance or not met_without_chance(openings, series, self.units, len(firsts)):
            return Evidence(self, self.outcomes, self.by_outcome, self.units, repetition=False)
        by_unit = self.outcomes.reshape(-1, self.conditions.unit_pairs)
        kept = np.full_like(by_unit[: max(firsts) + 1], UNPLAYED)
        kept[firsts] = by_unit[firsts]
        by_outcome = np.bincount(by_unit[firsts].ravel(), minlength=UNPLAYED)
        # From one opening, series differ only in who begins, which is no sample of anything.
        units = len(firsts) if openings.count(self.pairing.board) > 1 else 1
        return Evidence(self, kept.ravel(), by_outcome, units, repetition=True)


class Evidence(NamedTuple):
    """A pairing's independent units: all of them or, in a `repetition`, the first of each kind.

    outcomes: (up to pairs,) UNPLAYED for those that are left out
    by_outcome: (UNPLAYED,) how many pairs had each
    """

    totals: PairingTotals
    outcomes: Array
    by_outcome: Array
    units: int
    repetition: bool

    def half_points(self, name: str) -> int:
        points = half_points(np.arange(UNPLAYED)).sum(axis=1)
        return int(self.by_outcome @ (points if name == self.totals.pairing.first else 4 - points))
