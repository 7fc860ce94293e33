"""An evaluation: code that is shown a board and returns its value."""

import numbers
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np

from harness.entrants.adapters import advice
from harness.entrants.adapters.adapted import Adapted, Caller, grids_of, position_of
from harness.entrants.adapters.compiled import CompiledFunction
from harness.entrants.kinds import Kind, Settings
from harness.entrants.kinds.bot import options_after_the_board
from harness.entrants.kinds.line import nodes_searched
from harness.entrants.options import FOR_SEARCH, Option
from harness.entrants.python import user_code
from harness.entrants.python.signatures import signature_of
from harness.entrants.python.user_scorer import UserScorer, seeds_of
from harness.errors import IllegalAnswer, InputError, RunError
from harness.game import Batch, Board
from harness.inputs.values import shown
from harness.kernels import Array, cellsets
from harness.players.scorer import Scorer
from harness.search.called_evaluation import (
    INFINITY,
    SIDE_TO_MOVE,
    NoValue,
    score_by_callback,
    score_by_calling,
)
from harness.search.evaluation import Horizon
from harness.search.scores import TIE_TOLERANCE, Scores, fixed_depths

_WIN_UNIT = 1e300  # a win that the search has seen outranks any value


class EvaluationKind(Kind):
    def accepts(self, strategy: Any) -> bool:
        return isinstance(strategy, Adapted) and strategy.form.role == "evaluation"

    def options(self, strategy: Adapted) -> dict[str, Option]:
        own = signature_of(strategy.declaration).parameters
        search = {name: option for name, option in FOR_SEARCH.items() if name not in own}
        return options_after_the_board(strategy) | search

    def scorer(self, strategy: Adapted, board: Board, settings: Settings) -> Scorer:
        return EvaluationScorer(board, strategy, settings.options, **settings.search)


class EvaluationScorer(UserScorer):
    def __init__(
        self,
        board: Board,
        evaluation: Adapted,
        options: dict[str, Any],
        depth: int = 1,
        beam: int | None = None,
    ) -> None:
        super().__init__(board)
        self._form = form = evaluation.form
        self._caller, self._options = Caller(evaluation, board, options), options
        if not (form.view or form.sides or self._caller.takes_mark):
            raise InputError(
                "the evaluation isn't told which side it plays, so say in `as` whom a high value "
                "favours: `view: x`, or `view: mover` for the side to move. If it always favours "
                'one mark, such as O, give `sides: [O, X, " "]` and no `marks`'
            )
        self._horizon = Horizon(depth, _WIN_UNIT, beam or 0)
        seated = self._caller.seated.values() if form.compiled else ()
        # One serves both sides, unless glue has made one for each.
        self._compiled = [CompiledFunction(made, board, left) for made, left in seated]

    def score(self, batch: Batch, candidates: Array, exact: bool) -> Scores:
        self.depths = fixed_depths(candidates, exact, self._horizon.depth)
        scores = super().score(batch, candidates, exact)
        # Wins and infinities are exact, so their size says nothing about rounding.
        scores.tolerance[scores.tolerance >= INFINITY * TIE_TOLERANCE] = TIE_TOLERANCE
        return scores

    def label(self, score: float) -> str | None:
        if abs(score) == INFINITY:
            return "inf" if score > 0 else "-inf"
        return self._horizon.label(score)

    def seconds_per_move(self) -> float:
        a_call = (5e-6 + 1e-6 * self.board.cells) / (200 if self._compiled else 1)
        return a_call * nodes_searched(self.board, self._horizon.depth, self._horizon.beam)

    def _suggestion(self) -> str:
        return advice.suggestion(self._caller.function, self.board, self._form, self._options)

    def _ask(self, batch: Batch, candidates: Array, exact: bool) -> Array:
        if self._compiled:
            compiled = self._compiled[-batch.side]
            return self._ask_compiled(compiled, batch, candidates, exact)
        values = np.zeros((len(batch), self.board.cells))
        try:
            for row, seed in enumerate(seeds_of(batch)):
                with self._caller.one_move(batch.side, seed) as ask:
                    value_of = partial(self._value, ask)
                    root = batch.take(np.array([row]))
                    values[row] = self._search(root, candidates[row : row + 1], value_of, exact)
        finally:
            self.uses_chance |= self._caller.used_rng
        return values

    def _ask_compiled(
        self, compiled: CompiledFunction, batch: Batch, candidates: Array, exact: bool
    ) -> Array:
        callback, parts = compiled.callback(batch.side, self._favoured(batch.side)), []
        # Where moves are timed, each is a search of its own.
        for rows in np.split(np.arange(len(batch)), len(batch) if user_code.on_each_move else 1):
            user_code.begin_move()
            roots = batch.take(rows)
            search = (roots, candidates[rows], grids_of(roots), callback, self._horizon, exact)
            try:
                parts.append(score_by_callback(*search))
            except NoValue:
                grid = callback.grid.tobytes()
                self._value(compiled.ask_again, grid)
                raise RunError(f"failed {self._place(grid)}, but not when asked again") from None
        return np.concatenate(parts)

    def _search(
        self, root: Batch, candidates: Array, value_of: Callable[[bytes], float], exact: bool
    ) -> Array:
        """(cells,) scores for a batch of one game."""
        grids, values = grids_of(root), np.zeros(self.board.cells)
        favoured, horizon = self._favoured(root.side), self._horizon
        if horizon.depth > 1:
            scores = score_by_calling(root, candidates, grids, value_of, favoured, horizon, exact)
            return scores.ravel()
        # As with a line heuristic, one ply takes even a finished board at its value.
        grid, mark = grids.tobytes(), bytes([root.side])
        for cell in np.flatnonzero(cellsets.to_masks(candidates, self.board.cells)).tolist():
            values[cell] = value_of(grid[:cell] + mark + grid[cell + 1 :])
        return values if favoured == root.side else -values

    def _favoured(self, side: int) -> int:
        """Whom a high value favours when the strategy is X (0) or O (1)."""
        return {"x": 0, "mover": SIDE_TO_MOVE}.get(self._form.view or "player", side)

    def _value(self, ask: Callable[[bytes], Any], grid: bytes) -> float:
        function = self._caller.function
        try:
            value = ask(grid)
        except user_code.FAILURES as error:
            self._doubts_form = isinstance(error, advice.MISREADINGS) and not self._compiled
            raise RunError(user_code.describe_failure(error, self._place(grid))) from None
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float | int | numbers.Real | Decimal) and value == value:
            return float(max(-INFINITY, min(INFINITY, value)))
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
