"""What all scorers of a user's Python share: they find its chance, and seed it."""

from abc import abstractmethod
from contextlib import AbstractContextManager, nullcontext

import numpy as np

from harness.entrants.python import global_chance
from harness.game import Batch, Board, streams
from harness.kernels import Array, cellsets
from harness.players.scorer import Scorer
from harness.search.scores import Scores

_FIRST_CALLS_CHECKED = 16
_THEN_ONE_IN = 8


class UserScorer(Scorer):
    """Watches a user's code for chance. It counts as having none until some is seen."""

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self._uses_global_generators = self._uses_numpy = False
        self._calls = 0
        self._doubts_form = False  # whether its latest failure may be down to a wrong `as`

    @abstractmethod
    def _ask(self, batch: Batch, candidates: Array, exact: bool) -> Array:
        """(games, cells) finite scores from the user's code. See `Scorer.score` for `exact`."""

    def _suggestion(self) -> str:
        return ""

    def advice(self) -> str:
        return self._suggestion() if self._doubts_form else ""

    def seed_always(self) -> None:
        """For a few positions, seeding is quicker than watching, and asks nothing twice."""
        self._uses_global_generators = self._uses_numpy = True

    def score(self, batch: Batch, candidates: Array, exact: bool) -> Scores:
        scores = Scores.zeros(batch)
        rows = cellsets.rows_with_a_choice(candidates, exact)
        if len(rows):
            scores.values[rows] = self._ask_reproducibly(batch.take(rows), candidates[rows], exact)
        allowed = cellsets.to_masks(candidates, self.board.cells)
        return Scores.of_unknown_terms(scores.values, allowed)

    def _ask_reproducibly(self, batch: Batch, candidates: Array, exact: bool) -> Array:
        if not self._uses_global_generators:
            values = global_chance.unless_chance(lambda: self._ask(batch, candidates, exact))
            if values is not None:
                self._spot_check(batch, candidates, exact, values)
                return values
            self._uses_global_generators = self.uses_chance = True
        with generators_kept():
            if not self._uses_numpy:  # seeding NumPy takes longer than a quick bot's move
                values = global_chance.unless_numpy(
                    lambda: self._ask_seeded(batch, candidates, exact)
                )
                if values is not None:
                    return values
                self._uses_numpy = True
            return self._ask_seeded(batch, candidates, exact)

    def _ask_seeded(self, batch: Batch, candidates: Array, exact: bool) -> Array:
        """`_ask`, with the global generators seeded afresh for each game."""
        values = np.empty((len(batch), self.board.cells))
        for row, seed in enumerate(seeds_of(batch)):
            global_chance.seed_global_generators(seed, self._uses_numpy)
            game = batch.take(np.array([row]))
            values[row] = self._ask(game, candidates[row : row + 1], exact)[0]
        return values

    def _spot_check(self, batch: Batch, candidates: Array, exact: bool, values: Array) -> None:
        self._calls += 1
        if not self.repeats or (self._calls > _FIRST_CALLS_CHECKED and self._calls % _THEN_ONE_IN):
            return
        # np.unique would import numpy.ma, and the entry would be charged those 15 ms.
        rows = np.array(sorted({0, len(batch) // 2, len(batch) - 1}))
        with generators_kept():
            again = self._ask(batch.take(rows), candidates[rows], exact)
        # A matrix product may round differently in a batch of another size.
        if not np.allclose(again, values[rows], rtol=1e-13, atol=1e-13 * np.abs(again).max()):
            self.uses_chance, self.repeats = True, False
            self.warning = (
                "gave two different answers for one position, so the seed can't reproduce its "
                "games. If it uses chance, give it a parameter named `rng` and draw from that "
                "(a batch-scoring class calls `turn.random()`). Only a bot can keep track of a "
                "game between calls, with `state: game` in `as`"
            )


def generators_kept() -> AbstractContextManager[object]:
    return global_chance.global_generators_lent() if global_chance.are_shared else nullcontext()


def seeds_of(batch: Batch) -> list[int]:
    seeds: list[int] = streams.draws(batch.keys, batch.ply, streams.FOR_SCORER).tolist()
    return seeds
