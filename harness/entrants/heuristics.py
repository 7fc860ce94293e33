"""Any strategy as a function, so that users can build their own from ours."""

from functools import lru_cache
from typing import Any

import numpy as np

from harness.entrants.loading import load_spec, with_options
from harness.entrants.python.turn import Turn
from harness.entrants.spec import Spec
from harness.errors import InputError
from harness.game import Batch, Position, streams
from harness.game.cells import CellLike, read_cell
from harness.kernels import Array, cellsets


class Heuristic:
    """A strategy's scores: call it with `(position, move)`, or use `scores(turn)` for a batch.

    Rules, ties, epsilon and temperature choose among scores, so they don't show here.
    """

    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self._player = lru_cache(maxsize=16)(spec.player)
        self._scores_of = lru_cache(maxsize=4096)(self._score_position)

    def __reduce__(self) -> tuple[type["Heuristic"], tuple[Spec]]:
        return Heuristic, (self._spec,)

    def __repr__(self) -> str:
        return f"heuristic({self._spec.plain()})"

    def __call__(self, position: Position, move: CellLike) -> float:
        scores = self._scores_of(position)
        cell = read_cell(move, position.board) if isinstance(move, str) else move.__index__()
        if cell not in scores:
            raise InputError(f"{cell} isn't a legal move in {position}")
        return scores[cell]

    def scores(self, turn: Turn) -> Array:
        """(games, cells): the score of each legal move, and 0 for the others."""
        batch, player = turn._batch, self._player(turn.board)
        values = player.scores(batch).values
        turn._numbers_drawn += player.scorer.uses_chance
        return np.where(cellsets.to_masks(batch.legal, turn.board.cells), values, 0.0)

    def _score_position(self, position: Position) -> dict[int, float]:
        if position.result:
            return {}
        # A strategy that samples does so once for each position, which keeps this a function.
        key = np.array([streams.stream(position.crosses, position.noughts)], np.uint64)
        values = self._player(position.board).scores(Batch.of([position], key)).values[0]
        return {move.cell: float(values[move.cell - 1]) for move in position.legal_moves}


def heuristic(spec: Any, **options: Any) -> Heuristic:
    """A strategy, such as "available", as a function of `(position, move)`."""
    return Heuristic(with_options(load_spec(spec), options))
