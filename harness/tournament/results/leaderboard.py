"""One board's standings and head-to-head comparisons, with their uncertainty."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from harness.entrants.chance import config_shows_chance
from harness.game import Board
from harness.kernels import Array
from harness.players.activity import Activity
from harness.stats.cycles import shortest_cycles
from harness.stats.intervals import ALPHA, Estimate, expected_score
from harness.stats.ranks import Field, Rank
from harness.stats.ratings import Meeting, Rating, RatingFit, fit_ratings
from harness.tournament.config.plan import Pairing, Plan
from harness.tournament.config.sweeps import Sweeps
from harness.tournament.results.comparison import (
    Comparison,
    Performance,
    compare_pairings,
    interval_around,
    total,
)
from harness.tournament.results.pairing_totals import PairingTotals
from harness.tournament.results.places import best_first, ranks_of
from harness.tournament.results.rounds import measure_spread
from harness.tournament.storage.manifest import Manifest


@dataclass(frozen=True)
class Standing(Performance):
    name: str
    rating: Rating
    estimate: Estimate
    forfeits: int
    rank: Rank


class Leaderboard:
    """`standings` are ranked, and `comparisons` in the config's order. Self-play is in neither.

    `field` has the standings' scores, in their order. `first_move` is X's score. `with_chance`
    names strategies that are known to use chance, whether or not the games record it.
    """

    def __init__(
        self,
        plan: Plan,
        board: Board,
        all_totals: Mapping[Pairing, PairingTotals],
        with_chance: Set[str],
        sweeps: Sweeps | None = None,
    ) -> None:
        self.plan, self.board, self.sweeps = plan, board, sweeps or {}
        self.totals = {(a, b): all_totals[Pairing.of(board, a, b)] for a, b in plan.meetings}
        self.comparisons: list[Comparison] = []
        self.standings: list[Standing] = []
        self.field = Field([], np.zeros((0, 0)), np.zeros((0, 0)))
        self.first_move: Estimate | None = None
        # Over the whole board, since which shard catches a player using chance depends on workers.
        with_chance |= {name for name, done in self.activity.items() if done.used_chance}
        played = {
            pair: each.evidence(used_chance=not with_chance.isdisjoint(pair))
            for pair, each in self.totals.items()
            if len(set(pair)) == 2 and each.played
        }
        if played:
            # Sorted, so that the config's order can't reach even the last digit.
            names = sorted({name for pair in played for name in pair})
            ordered = sorted(played, key=sorted)
            spread = measure_spread([played[pair] for pair in ordered], names)
            self.comparisons = compare_pairings(
                played, dict(zip(ordered, spread.pairings, strict=True))
            )
            met = [self._by_names[min(pair), max(pair)] for pair in ordered]
            meetings = [
                Meeting(names.index(each.a), names.index(each.b), each.estimate, each.counts.games)
                for each in met
            ]
            self._rated_names, self._rated = names, (meetings, spread.covariance[:-1, :-1])
            self._rank(names, fit_ratings(*self._rated), spread.covariance)
            as_x = total([each.as_x for each in self.standings])
            # How far the pairings' scores can move says nothing of how far X's can.
            pooled = self._pooled(met, spread.covariance[-1, -1])
            self.first_move = replace(pooled, mean=as_x.score, rare=None)

    @cached_property
    def _by_names(self) -> dict[tuple[str, str], Comparison]:
        both_ways = self.comparisons + [each.turned for each in self.comparisons]
        return {(each.a, each.b): each for each in both_ways}

    def between(self, a: str, b: str) -> Comparison | None:
        """Their comparison from a's side, if they met."""
        return self._by_names.get((a, b))

    def totals_of(self, a: str, b: str) -> PairingTotals:
        """Whichever of the two the config lists first."""
        return self.totals.get((a, b)) or self.totals[b, a]

    def rating_gap(self, weights: Mapping[str, float], alpha: float = ALPHA) -> Rating | None:
        """A sum of standings' ratings, by weights that add up to 0, if the games can bound it."""
        by_player = np.array([weights.get(name, 0.0) for name in self._rated_names])
        return self._rating_fit.gap(by_player, alpha)

    @cached_property
    def _rating_fit(self) -> RatingFit:
        return RatingFit(*self._rated)

    @property
    def cycles(self) -> list[list[str]]:
        """Circles of significant wins."""
        return shortest_cycles(
            pair
            for pair, each in self._by_names.items()
            if each.is_significant and each.estimate.mean > 0.5
        )

    def misfits(self, margin: float) -> list[tuple[Comparison, float]]:
        """Pairings with the score that the ratings expect, the worst first, where that is more
        than `margin` off and chance can't explain it.
        """
        ratings, found = {each.name: each.rating for each in self.standings}, []
        for each in self.comparisons:
            a, b = ratings[each.a], ratings[each.b]
            if each.is_tested and all(it.has_floor and it.has_ceiling for it in (a, b)):
                expected = expected_score(a.elo - b.elo)
                low, high = each.estimate.interval(ALPHA / each.tests)
                if abs(expected - each.estimate.mean) > margin and not low <= expected <= high:
                    found.append((each, expected))
        return sorted(found, key=lambda misfit: -abs(misfit[0].estimate.mean - misfit[1]))

    @cached_property
    def activity(self) -> dict[str, Activity]:
        activity = {name: Activity() for name in self.plan.names}
        for totals in self.totals.values():
            for name, done in totals.activity.items():
                activity[name].add(done)
        return activity

    @cached_property
    def first_moves(self) -> dict[str, Array]:
        """For each strategy, (cells,): how often its first own move as X was each cell."""
        counts = {name: np.zeros(self.board.cells, int) for name in self.plan.names}
        for pair, totals in self.totals.items():
            for name in set(pair):
                counts[name] += (
                    totals.stats.first_moves[totals.seat_of(name)] if totals.stats else 0
                )
        return counts

    @property
    def has_position_times(self) -> bool:
        """Games of format 1 have only the time for a move, cached ones included."""
        return all(done.positions for done in self.activity.values() if done.moves)

    def blunder_rates(self) -> dict[str, float]:
        """The share of each strategy's moves that gave up game value, where the board is solved."""
        by_name: dict[str, Array] = {}
        for totals in self.totals.values():
            for name, counts in totals.stats.blunders.items() if totals.stats else ():
                by_name[name] = by_name.get(name, 0) + counts
        return {name: blunders / moves for name, (blunders, moves) in by_name.items() if moves}

    def _rank(self, names: list[str], ratings: list[Rating], covariance: Array) -> None:
        standings, anywhere = [], Rank(1, len(names))
        for index, name in enumerate(names):
            met = [each for other in names if (each := self.between(name, other))]
            as_x, as_o = total([each.as_x for each in met]), total([each.as_o for each in met])
            estimate = self._pooled(met, covariance[index, index])
            ends = interval_around(total([as_x, as_o]), estimate)
            series = total([each.series for each in met])
            rating = ratings[index]
            forfeits = sum(self.totals_of(name, each.b).forfeits(name) for each in met)
            standings.append(
                Standing(as_x, as_o, series, *ends, name, rating, estimate, forfeits, anywhere)
            )
        rated = dict(zip(names, ratings, strict=True))
        ranked = best_first(self.plan, {it.name: it.counts.score for it in standings}, rated)
        order = [names.index(name) for name in ranked]
        standings = [standings[index] for index in order]
        self.field = self._field(standings, covariance[np.ix_(order, order)])
        ranks = ranks_of(self.plan, ranked, self.field, rated, self._head_to_head)
        self.standings = [
            replace(each, rank=rank) for each, rank in zip(standings, ranks, strict=True)
        ]

    def _head_to_head(self, a: str, b: str) -> Estimate | None:
        return duel.estimate if (duel := self.between(a, b)) else None

    def _field(self, standings: Sequence[Standing], covariance_of_totals: Array) -> Field:
        places = {each.name: place for place, each in enumerate(standings)}
        overlap = np.zeros_like(covariance_of_totals)
        for each in self.comparisons:
            overlap[places[each.a], places[each.b]] = each.counts.games**2 / self._evidence(each)
        games = np.array([each.counts.games for each in standings], float)
        scale = np.outer(games, games)
        scores = [each.estimate for each in standings]
        return Field(scores, covariance_of_totals / scale, (overlap + overlap.T) / scale)

    def _pooled(self, met: Sequence[Comparison], variance_of_total: float) -> Estimate:
        """The score over several pairings."""
        games = np.array([each.counts.games for each in met], float)
        return Estimate.weighted(
            games / games.sum(),
            np.array([each.estimate.mean for each in met]),
            np.array([self._evidence(each) for each in met]),
            np.array([each.estimate.rooms for each in met]),
            float(variance_of_total / games.sum() ** 2),
            max(each.estimate.units for each in met),
        )

    def _evidence(self, met: Comparison) -> float:
        """How many independent games a pairing counts as. One without a test is taken as exact."""
        if met.is_tested:
            return met.estimate.games
        return met.counts.games / self.plan.conditions.unit_pairs


def leaderboards_of(
    manifest: Manifest, totals: Mapping[Pairing, PairingTotals]
) -> list[Leaderboard]:
    plan, specs = manifest.plan, manifest.config["strategies"]
    with_chance = frozenset(name for name in specs if config_shows_chance(specs[name]))
    return [Leaderboard(plan, board, totals, with_chance, manifest.sweeps) for board in plan.boards]
