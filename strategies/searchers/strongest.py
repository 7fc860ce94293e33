"""The strongest player here: exact on small boards, and a selective search on the others."""

from typing import Annotated

import numpy as np

from harness.game import Batch, Board, Turns
from harness.inputs.values import Range
from harness.kernels import Array
from harness.players.scorer import Scorer
from harness.search.scores import Scores
from harness.solver.tablebase import JUST_LOST, has_tablebase, random_games, tablebase_of

from . import deepening

_WINS_NOW = 4.0


class Ultimate(Scorer):
    """Plays perfectly and sets traps on up to 16 cells, and searches ahead on larger boards."""

    def __init__(self, board: Board, nodes: Annotated[int, Range(1, 10**9)] = 10_000) -> None:
        super().__init__(board)
        self._nodes = nodes
        self._is_exact = has_tablebase(board)

    def score(self, batch: Batch, candidates: Array, exact: bool) -> Scores:
        scores = Scores.zeros(batch)
        if self._is_exact:
            scores.values[:] = self._exact_scores(batch)
        else:
            turns = Turns.of(batch, candidates, exact)
            deepening.score_moves(self.board, turns, self._nodes, scores.values)
        return scores

    def _exact_scores(self, batch: Batch) -> Array:
        """Twice the result under perfect play, plus the chance of beating a random opponent."""
        tablebase = tablebase_of(self.board)
        entries = tablebase.entries_after(batch)
        chances = tablebase.wins_against_random[entries] / random_games(
            self.board.cells - batch.ply - 1
        )
        scores = 2 * tablebase.results(entries) + chances
        return np.where(tablebase.values[entries] == JUST_LOST, _WINS_NOW, scores)

    def label(self, score: float) -> str | None:
        if not self._is_exact:
            return deepening.label(score)
        if score > 1:
            return "win in 1" if score == _WINS_NOW else "win"
        return f"{'draw' if score >= 0 else 'loss'} {score % 2:.1%}"

    def seconds_per_move(self) -> float:
        return 3e-7 if self._is_exact else self._nodes * (2e-7 + 3e-9 * self.board.cells)
