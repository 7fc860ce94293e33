"""The strongest player here: exact on small boards, and a selective search on the others."""

from typing import Annotated

import numpy as np

from harness.entrants.budgets import metered
from harness.entrants.options import TIME, work_budget
from harness.game import Batch, Board, Turns
from harness.kernels import Array, cellsets
from harness.players.scorer import Scorer
from harness.search.scores import Scores
from harness.solver.tablebase import JUST_LOST, has_tablebase, random_games, tablebase_of

from . import deepening

_WINS_NOW = 4.0


class Ultimate(Scorer):
    """Plays perfectly and sets traps on up to 16 cells, and searches ahead on larger boards."""

    def __init__(
        self,
        board: Board,
        nodes: Annotated[int | None, work_budget(10**9)] = 10_000,
        time: Annotated[float | None, TIME] = None,
    ) -> None:
        super().__init__(board)
        self._nodes, self._seconds = nodes, time
        self._seconds_per_node = 2e-7 + 3e-9 * board.cells
        self._is_exact = has_tablebase(board)

    def score(self, batch: Batch, candidates: Array, exact: bool) -> Scores:
        scores = Scores.zeros(batch)
        self.depths = depths = np.zeros(len(batch), np.int64)
        if self._is_exact:
            scores.values[:] = self._exact_scores(batch)
            depths[cellsets.rows_with_a_choice(candidates, exact)] = self.board.cells - batch.ply
            return scores
        all_turns = Turns.of(batch, candidates, exact)
        for turns, meter in metered(all_turns, self._seconds, self._seconds_per_node):
            deepening.score_moves(self.board, turns, self._nodes, meter, scores.values, depths)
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

    def merit(self, score: float, label: str) -> str:
        if not self._is_exact or score == _WINS_NOW:
            return super().merit(score, label)
        if score > 1:
            return "wins with best play"
        result = "draws" if score >= 0 else "loses"
        return f"{result} with best play and beats random play {score % 2:.1%} of the time"

    def seconds_per_move(self) -> float:
        if self._is_exact:
            return 3e-7
        return self._seconds or (self._nodes or 0) * self._seconds_per_node
