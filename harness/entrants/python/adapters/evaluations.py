"""The scorer behind every evaluation: code that is shown a board and returns its value."""

import inspect
import numbers
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np

from harness.entrants.python import user_code
from harness.entrants.python.adapters import advice
from harness.entrants.python.adapters.adapted import Adapted, Caller, grids_of, position_of
from harness.entrants.python.line_heuristics import nodes_searched
from harness.entrants.python.scorers import UserScorer, seeds_of
from harness.errors import IllegalAnswer, InputError, RunError
from harness.game import Batch, Board
from harness.inputs.values import shown
from harness.kernels import Array, cellsets
from harness.search.called_evaluation import score_by_calling
from harness.search.evaluation import Horizon
from harness.search.scores import TIE_TOLERANCE, Scores

# Scores are finite, and a win that the search has seen outranks any value.
_INFINITY = 1e299
_WIN_UNIT = 1e300


class EvaluationScorer(UserScorer):
    def __init__(self, board: Board, evaluation: Adapted, options: dict[str, Any]) -> None:
        super().__init__(board)
        self._form = form = evaluation.form
        if not (form.view or form.sides or evaluation.mark_parameter):
            raise InputError(
                "the evaluation isn't told which side it plays, so say in `as` whom a high value "
                "favours: `view: x`, or `view: mover` for the side to move. If it always favours "
                'one mark, such as O, give `sides: [O, X, " "]` and no `marks`'
            )
        has_own_depth = "depth" in inspect.signature(evaluation.declaration).parameters
        if "beam" not in inspect.signature(evaluation.declaration).parameters:
            options.pop("beam")
        self._horizon = Horizon(1 if has_own_depth else options.pop("depth"), _WIN_UNIT)
        self._caller = Caller(evaluation, board, options)

    def score(self, batch: Batch, candidates: Array, exact: bool) -> Scores:
        scores = super().score(batch, candidates, exact)
        # Wins and infinities are exact, so their size says nothing about rounding.
        scores.tolerance[scores.tolerance >= _INFINITY * TIE_TOLERANCE] = TIE_TOLERANCE
        return scores

    def label(self, score: float) -> str | None:
        if abs(score) == _INFINITY:
            return "inf" if score > 0 else "-inf"
        return self._horizon.label(score)

    def seconds_per_move(self) -> float:
        return (5e-6 + 1e-6 * self.board.cells) * nodes_searched(self.board, self._horizon.depth)

    def _ask(self, batch: Batch, candidates: Array, exact: bool) -> Array:
        values = np.zeros((len(batch), self.board.cells))
        try:
            for row, seed in enumerate(seeds_of(batch)):
                with self._caller.one_move(batch.side, seed) as ask:
                    value_of = partial(self._value, ask, self._sign(batch.side))
                    root = batch.take(np.array([row]))
                    values[row] = self._search(root, candidates[row : row + 1], value_of, exact)
        finally:
            self.uses_chance |= self._caller.used_rng
        return values

    def _search(
        self, root: Batch, candidates: Array, value_of: Callable[[bytes], float], exact: bool
    ) -> Array:
        """(cells,) scores for a batch of one game."""
        grids, values = grids_of(root), np.zeros(self.board.cells)
        if self._horizon.depth > 1:
            scores = score_by_calling(root, candidates, grids, value_of, self._horizon, exact)
            return scores.values.ravel()
        # As with a line heuristic, one ply takes even a finished board at its value.
        grid, mark = grids.tobytes(), bytes([root.side])
        for cell in np.flatnonzero(cellsets.to_masks(candidates, self.board.cells)).tolist():
            values[cell] = value_of(grid[:cell] + mark + grid[cell + 1 :])
        return values

    def _sign(self, side: int) -> int:
        """1 if a high value at the horizon favours the strategy, and otherwise −1."""
        favoured = {"x": 0, "mover": (side + self._horizon.depth) % 2}
        return 1 if favoured.get(self._form.view or "player", side) == side else -1

    def _value(self, ask: Callable[[bytes], Any], sign: int, grid: bytes) -> float:
        function = self._caller.function
        try:
            value = ask(grid)
        except user_code.FAILURES as error:
            failure = user_code.describe_failure(error, self._place(grid))
            raise RunError(failure + advice.after_failure(function, error, self._form)) from None
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float | int | numbers.Real | Decimal) and value == value:
            return sign * float(max(-_INFINITY, min(_INFINITY, value)))
        reason = "An evaluation must return a number"
        if value is None:
            reason += "; is a `return` missing? It is also asked about unfinished games"
        elif isinstance(value, tuple | list):
            reason += "; if this is a move, set `role: bot`"
        returned = "None" if value is None else shown(value)
        where = user_code.where_defined(function)
        raise IllegalAnswer(f"returned {returned} {self._place(grid)}. {reason}{where}")

    def _place(self, grid: bytes) -> str:
        return f"for {position_of(self.board, grid)} on {self.board}"
