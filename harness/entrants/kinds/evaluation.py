"""An evaluation: code that is shown a board and returns its value."""

import numbers
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np

from harness.entrants import budgets
from harness.entrants.adapters import advice
from harness.entrants.adapters.adapted import Adapted, Caller, grids_of, position_of
from harness.entrants.adapters.compiled import CompiledFunction
from harness.entrants.kinds import Kind, Settings
from harness.entrants.kinds.bot import options_after_the_board
from harness.entrants.options import Option, search_options
from harness.entrants.python import user_code
from harness.entrants.python.signatures import signature_of
from harness.entrants.python.user_scorer import UserScorer, seeds_of
from harness.errors import IllegalAnswer, InputError, RunError
from harness.game import Batch, Board
from harness.inputs.values import shown
from harness.kernels import Array, cellsets
from harness.kernels.meter import Meter
from harness.players.scorer import Scorer
from harness.search.called_evaluation import (
    INFINITY,
    SIDE_TO_MOVE,
    Callback,
    NoValue,
    score_by_callback,
    score_by_calling,
)
from harness.search.evaluation import Horizon
from harness.search.lookahead import Lookahead, Search
from harness.search.scores import TIE_TOLERANCE, Scores

_WIN_UNIT = 1e300  # a win that the search has seen outranks any value
_SECONDS_A_BATCH = 1e-3  # for watching chance and making grids, with cold caches


class EvaluationKind(Kind):
    def accepts(self, strategy: Any) -> bool:
        return isinstance(strategy, Adapted) and strategy.form.role == "evaluation"

    def options(self, strategy: Adapted) -> dict[str, Option]:
        own = options_after_the_board(strategy)
        return own | search_options([*own, *signature_of(strategy.declaration).parameters])

    def scorer(self, strategy: Adapted, board: Board, settings: Settings) -> Scorer:
        return EvaluationScorer(board, strategy, settings.options, **settings.search)


class EvaluationScorer(UserScorer):
    lookahead: Lookahead

    def __init__(
        self, board: Board, evaluation: Adapted, options: dict[str, Any], **search: Any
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
        a_call = (5e-6 + 1e-6 * board.cells) / (200 if form.compiled else 1)
        self.lookahead = budgets.lookahead(_WIN_UNIT, a_call, **search)
        # By grid, since some rows are asked again to check for chance.
        self._depth_reached: dict[bytes, int] = {}
        seated = self._caller.seated.values() if form.compiled else ()
        # One serves both sides, unless glue has made one for each.
        self._compiled = [CompiledFunction(made, board, left) for made, left in seated]

    def score(self, batch: Batch, candidates: Array, exact: bool) -> Scores:
        self._depth_reached.clear()
        self.lookahead.overhead = _SECONDS_A_BATCH / max(len(batch), 1)
        scores = super().score(batch, candidates, exact)
        self.depths = self._depths(batch, candidates, exact)
        # Wins and infinities are exact, so their size says nothing about rounding.
        scores.tolerance[scores.tolerance >= INFINITY * TIE_TOLERANCE] = TIE_TOLERANCE
        return scores

    def label(self, score: float) -> str | None:
        if abs(score) == INFINITY:
            return "inf" if score > 0 else "-inf"
        return self.lookahead.latest.label(score)

    def seconds_per_move(self) -> float:
        return self.lookahead.seconds_per_move(self.board)

    def _suggestion(self) -> str:
        return advice.suggestion(self._caller.function, self.board, self._form, self._options)

    def _depths(self, batch: Batch, candidates: Array, exact: bool) -> Array:
        rows = cellsets.rows_with_a_choice(candidates, exact)
        depths = np.zeros(len(batch), np.int64)
        if self.lookahead.has_budget:
            depths[rows] = [self._depth_reached[it.tobytes()] for it in grids_of(batch)[rows]]
        else:
            depths[rows] = self.lookahead.deepest.depth
        return depths

    def _ask(self, batch: Batch, candidates: Array, exact: bool) -> Array:
        if self._compiled:
            return self._ask_compiled(batch, candidates, exact)
        values = np.zeros((len(batch), self.board.cells))
        try:
            for row, seed in enumerate(seeds_of(batch)):
                with self._caller.one_move(batch.side, seed) as ask:
                    search = partial(self._search_plain, partial(self._value, ask))
                    root = batch.take(np.array([row]))
                    values[row] = self._look_ahead(search, root, candidates[row : row + 1], exact)
        finally:
            self.uses_chance |= self._caller.used_rng
        return values

    def _ask_compiled(self, batch: Batch, candidates: Array, exact: bool) -> Array:
        compiled = self._compiled[-batch.side]
        callback, parts = compiled.callback(batch.side, self._favoured(batch.side)), []
        search = partial(_search_compiled, callback)
        # Where moves are timed, each is a search of its own.
        for rows in np.split(np.arange(len(batch)), len(batch) if user_code.on_each_move else 1):
            user_code.begin_move()
            try:
                parts.append(self._look_ahead(search, batch.take(rows), candidates[rows], exact))
            except NoValue:
                grid = callback.grid.tobytes()
                self._value(compiled.ask_again, grid)
                raise RunError(f"failed {self._place(grid)}, but not when asked again") from None
        return np.concatenate(parts)

    def _look_ahead(self, search: Search, roots: Batch, candidates: Array, exact: bool) -> Array:
        """(games, cells) scores. Every row has a choice to make."""
        if not self.lookahead.has_budget:
            return search(roots, candidates, exact, self.lookahead.deepest, None).values
        scores, depths = self.lookahead.score(search, roots, candidates, exact)
        self._depth_reached.update(zip(map(bytes, grids_of(roots)), depths.tolist(), strict=True))
        return scores.values

    def _search_plain(
        self,
        value_of: Callable[[bytes], float],
        root: Batch,
        candidates: Array,
        exact: bool,
        horizon: Horizon,
        meter: Meter | None,
    ) -> Scores:
        """For a batch of one game."""
        grids, scores, favoured = grids_of(root), Scores.zeros(root), self._favoured(root.side)
        if horizon.depth > 1:
            scores.values[:] = score_by_calling(
                root, candidates, grids, value_of, favoured, horizon, exact, meter
            )
            return scores
        # As with a line heuristic, one ply takes even a finished board at its value.
        grid, mark, values = grids.tobytes(), bytes([root.side]), scores.values[0]
        for cell in np.flatnonzero(cellsets.to_masks(candidates, self.board.cells)).tolist():
            values[cell] = value_of(grid[:cell] + mark + grid[cell + 1 :])
        if favoured != root.side:
            values *= -1
        return scores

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


def _search_compiled(
    callback: Callback,
    roots: Batch,
    candidates: Array,
    exact: bool,
    horizon: Horizon,
    meter: Meter | None,
) -> Scores:
    values = score_by_callback(roots, candidates, grids_of(roots), callback, horizon, exact, meter)
    return Scores(values, np.zeros(len(roots)))
