"""All that is kept in memory of one pairing: a byte for each pair, and its games' statistics."""

import numpy as np

from harness.entrants.chance import met_without_chance
from harness.kernels import Array
from harness.tournament.config.plan import Conditions, Pairing
from harness.tournament.matches.outcomes import UNPLAYED, swapped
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

    def results(self, x: str) -> Array:
        """(3,): how many games with that strategy as X ended in O_WINS, DRAW and X_WINS."""
        counts: Array = self.by_outcome.reshape(3, 3).sum(axis=1 if x == self.pairing.first else 0)
        return counts

    def seat_of(self, x: str) -> int:
        return int(x != self.pairing.first)

    @property
    def games(self) -> int:
        return self.played * len(self.pairing.seatings)

    @property
    def units(self) -> int:
        return self.played // self.conditions.unit_pairs

    @property
    def is_repetition(self) -> bool:
        """Whether chance had no part, so that the same few games were played over and over."""
        distinct = len(self.stats.unit_hashes) if self.stats else 0
        openings, series = self.conditions.openings, self.conditions.series
        return met_without_chance(openings, series, self.units, distinct)
