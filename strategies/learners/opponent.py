"""The learner that finds out how to beat one opponent, and then does it again."""

from typing import Annotated

import numpy as np

from harness.entrants.options import Option
from harness.entrants.spec import Spec
from harness.errors import InputError
from harness.game import Batch, Board, streams
from harness.kernels import Array, cellsets
from harness.players import choice
from harness.players.position_cache import PositionCache
from harness.players.scorer import Scorer
from harness.search.scores import Scores

from .reply_memory import ReplyMemory

Strategy = Annotated[Spec, Option(names="strategy")]


class OpponentModel(Scorer):
    """Learns this opponent's replies, replays its wins, and tries new moves until it has some.

    The memory narrows the moves down and `base` picks among them, so where it knows nothing it
    plays as `base`. The moves that remain score 1 and the others 0.
    """

    learns = True

    def __init__(self, board: Board, base: Strategy = "two_ply") -> None:  # type: ignore[assignment]
        super().__init__(board)
        if base.learns:
            raise InputError(f"the base {base.name} learns; give it `learn: false`")
        self._base = base.player(board)
        # A tie in the scores can stand for an even choice among moves, but for no other.
        self._base_is_uneven = bool(base.options["epsilon"] or base.options["temperature"])
        self._cache = PositionCache(board)
        self.memory = self._replies = ReplyMemory(board)
        self.uses_chance = self._base_uses_chance()
        self.follows_games = self.depends_on_history = self._base.scorer.depends_on_history

    def score(self, batch: Batch, candidates: Array, exact: bool) -> Scores:
        advised = self._replies.advice(batch, candidates)
        chosen = advised.copy()
        rows = np.flatnonzero(cellsets.sizes(advised) > 1)
        if len(rows):
            chosen[rows] = self._base_picks(batch.take(rows), advised[rows])
        self.uses_chance = self._base_uses_chance()
        values = cellsets.to_masks(chosen, self.board.cells).astype(np.float64)
        return Scores(values, np.zeros(len(batch)))

    def seconds_per_move(self) -> float:
        return self._base.scorer.seconds_per_move() + 5e-7

    def close(self) -> None:
        self._base.close()

    def _base_uses_chance(self) -> bool:
        return self._base.scorer.uses_chance or self._base_is_uneven

    def _base_picks(self, batch: Batch, advised: Array) -> Array:
        """The advised cells that the base would play, or else those that it scores highest."""
        # Numbers of its own, so that the base's epsilon is independent of the model's.
        batch.keys = streams.draws(batch.keys, batch.ply, streams.FOR_SCORER)
        picks: Array = self._base_moves(batch) & advised
        rows = np.flatnonzero(cellsets.sizes(picks) == 0)
        if len(rows):
            picks[rows] = choice.best_of(advised[rows], self._base.scores(batch.take(rows)))
        return picks

    def _base_moves(self, batch: Batch) -> Array:
        """(games, words): every cell that the base may play, or one draw if it uses chance."""
        if not (self._base_uses_chance() or self.depends_on_history):
            moves = self._cache.look_up(
                batch, lambda new: cellsets.from_masks(self._base.probabilities(new) > 0)
            )
            if not self._base_uses_chance():  # it may just have been caught using chance
                return moves
        drawn = self._base.choose(batch)
        return cellsets.from_masks(drawn[:, None] == np.arange(self.board.cells))
