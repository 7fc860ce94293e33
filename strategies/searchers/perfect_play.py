"""Perfect play: from a tablebase on small boards, and from the solver on larger ones."""

from functools import cached_property, lru_cache
from typing import Annotated

import numpy as np

from harness.errors import InputError, RunError
from harness.game import Batch, Board, Position
from harness.inputs.values import Range
from harness.kernels import Array, cellsets
from harness.players.scorer import Scorer
from harness.search.scores import Scores
from harness.solver.solving import SHORT_SEARCH, OverBudget, Solver, pace
from harness.solver.tablebase import has_tablebase, tablebase_of

_REMEMBERED_POSITIONS = 1 << 21
_SLACK_IN_PLAY = 100  # poor moves can lead to positions that are harder than the empty board


class Perfect(Scorer):
    """Scores a move 1, 0 or −1: its result under perfect play. Refuses a board it can't solve."""

    def __init__(
        self, board: Board, max_positions: Annotated[int, Range(1, 10**12)] = SHORT_SEARCH
    ) -> None:
        super().__init__(board)
        self._budget = max(1, max_positions * pace(board) // cellsets.words_for(board.cells))
        if not has_tablebase(board) and not _is_solvable(board, self._budget):
            raise InputError(
                f"perfect can't solve {board} within its budget of {self._budget:,} positions. "
                "Use `ultimate`, which plays on any board, or raise the option `max_positions`"
            )

    def score(self, batch: Batch, candidates: Array, exact: bool) -> Scores:
        scores = Scores.zeros(batch)
        if has_tablebase(self.board):
            tablebase = tablebase_of(self.board)
            scores.values[:] = tablebase.results(tablebase.entries_after(batch))
            return scores
        asked = cellsets.to_masks(candidates, self.board.cells)
        solver, budget = self._solver, _SLACK_IN_PLAY * self._budget
        for row in cellsets.rows_with_a_choice(candidates, exact).tolist():
            try:
                scores.values[row] = solver.results(batch, row, asked[row], exact, budget)
            except OverBudget:
                raise RunError(
                    f"couldn't solve {batch.positions()[row]} within {budget:,} positions. "
                    "Use `ultimate`, or raise the option `max_positions`"
                ) from None
        return scores

    @cached_property
    def _solver(self) -> Solver:
        """Its own, since a search's state can't be shared between threads."""
        return Solver(self.board, _REMEMBERED_POSITIONS)

    def merit(self, score: float, label: str) -> str:
        return f"{'wins' if score > 0 else 'loses' if score else 'draws'} with best play"

    def seconds_per_move(self) -> float:
        return 2e-7 if has_tablebase(self.board) else 5e-3


@lru_cache(maxsize=64)
def _is_solvable(board: Board, budget: int) -> bool:
    """Judged by a solver that knows nothing yet, so that every process gives the same answer."""
    solver = Solver(board, min(budget, _REMEMBERED_POSITIONS))
    try:
        solver.results(Batch.of([Position(board)]), 0, np.ones(board.cells, np.bool_), True, budget)
    except OverBudget:
        return False
    return True
