"""A function of (position, move), a method, or a class whose instances can be called so."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from harness.entrants.adapters import advice
from harness.entrants.kinds import Kind, Settings
from harness.entrants.options import Misfit, Option, parameters_after
from harness.entrants.python import user_code
from harness.entrants.python.flat_scores import FlatScores
from harness.entrants.python.methods import (
    Method,
    describe_class,
    is_callable_class,
    seeded_instance,
)
from harness.entrants.python.signatures import signature_of
from harness.entrants.python.user_scorer import UserScorer, seeds_of
from harness.errors import IllegalAnswer, InputError, RunError
from harness.game import MARKS, Batch, Board
from harness.game.position import Move, all_moves
from harness.kernels import Array, cellsets
from harness.players.scorer import Scorer


class FunctionKind(Kind):
    order = 4

    def accepts(self, strategy: Any) -> bool:
        return callable(strategy) or isinstance(strategy, Method)

    def options(self, strategy: Any) -> dict[str, Option]:
        if inspect.isclass(strategy):
            if not is_callable_class(strategy):
                raise InputError(
                    "the class needs `score(self, turn)` or `__call__(self, position, move)`. "
                    f"Or add `as`, and {describe_class(strategy)}"
                )
            return parameters_after(strategy)
        function = _declaration(strategy)
        try:
            options = parameters_after(function, "position", "move")
        except Misfit as misfit:
            raise InputError(f"{misfit}{advice.on_misfit(function, strategy)}") from None
        if list(signature_of(function).parameters)[:2] == ["mine", "theirs"]:
            raise InputError(
                "a function of (mine, theirs, k) needs @harness.line_heuristic above it"
            )
        return options

    def scorer(self, strategy: Any, board: Board, settings: Settings) -> Scorer:
        if inspect.isclass(strategy):
            return FunctionScorer(board, partial(seeded_instance(strategy, settings.options)))
        function = strategy.bind() if isinstance(strategy, Method) else strategy
        return FunctionScorer(board, partial(function, **settings.options))

    def advice_on_missing(self, strategy: Any) -> str:
        """The parameter may be no option at all."""
        function = _declaration(strategy)
        if inspect.isclass(function) or list(signature_of(function).parameters)[1:2] == ["move"]:
            return ""
        return ". It is called with (position, move). Code that takes a board needs `as`"


def _declaration(strategy: Any) -> Any:
    return strategy.declaration if isinstance(strategy, Method) else strategy


class FunctionScorer(UserScorer):
    """A function of (position, move), with its options already bound."""

    def __init__(self, board: Board, function: Callable[..., Any]) -> None:
        super().__init__(board)
        self._function = function
        self._takes_rng = "rng" in signature_of(function).parameters
        self._flat_scores = FlatScores()

    def seconds_per_move(self) -> float:
        return 2e-5 * self.board.cells

    def _suggestion(self) -> str:
        if self.learns or self._calls:  # it has scored moves before
            return ""
        called = "\n  It was called with (position, move). Code that takes a board needs `as`"
        return called + advice.suggestion(self._function, self.board)

    def _function_for(self, series: int) -> Callable[..., Any]:
        return self._function

    def _ask(self, batch: Batch, candidates: Array, exact: bool) -> Array:
        values = np.zeros((len(batch), self.board.cells))
        allowed = cellsets.to_masks(candidates, self.board.cells)
        moves = all_moves(self.board, MARKS[batch.side])
        seeds = seeds_of(batch)
        for row, position in enumerate(batch.positions()):
            user_code.begin_move()
            function = self._function_for(batch.ids[row])
            extras = {"rng": np.random.default_rng(seeds[row])} if self._takes_rng else {}
            unused = extras and extras["rng"].bit_generator.state
            try:
                for cell in allowed[row].nonzero()[0].tolist():
                    values[row, cell] = self._call(function, position, moves[cell], extras)
            finally:
                if extras and extras["rng"].bit_generator.state != unused:
                    self.uses_chance = True
        if not (self.warning or self.learns):
            self.warning = self._flat_scores.warning_after(batch, allowed, values)
        return values

    def _call(
        self, function: Callable[..., Any], position: Any, move: Any, extras: dict[str, Any]
    ) -> Any:
        def circumstances() -> str:
            return f"for move {move.cell} in {position} on {position.board}"

        try:
            value = function(position, move, **extras)
        except user_code.FAILURES as error:
            self._doubts_form = isinstance(error, advice.MISREADINGS)
            raise RunError(user_code.describe_failure(error, circumstances())) from None
        if not user_code.is_score(value):
            self._doubts_form = isinstance(value, Move | tuple | list)
            raise IllegalAnswer(user_code.describe_answer(value, circumstances(), function))
        return value
