"""The kinds of object that can be a strategy: what options each has, and how it is set to work."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

from harness.entrants.definitions import LineHeuristic
from harness.entrants.python import global_chance, user_code
from harness.entrants.python.learners import LearnerScorer
from harness.entrants.python.line_heuristics import LineScorer
from harness.entrants.python.scorers import BatchScorer, FunctionScorer
from harness.errors import InputError
from harness.game import Board
from harness.inputs.values import shown
from harness.players.scorer import Scorer


def is_compiled(strategy: Any) -> bool:
    return inspect.isclass(strategy) and issubclass(strategy, Scorer)


def is_learner(strategy: Any) -> bool:
    if is_compiled(strategy):
        return bool(strategy.learns)
    return inspect.isclass(strategy) and hasattr(strategy, "learn")


def option_taker(strategy: Any) -> tuple[Callable[..., Any], tuple[str, ...]]:
    """The callable that takes the strategy's options, and the parameters that come before them."""
    if isinstance(strategy, LineHeuristic):
        return strategy.function, ("mine", "theirs", "k")
    if is_compiled(strategy):
        return strategy, ("board",)
    if inspect.isclass(strategy):
        is_function = any("__call__" in vars(base) for base in strategy.__mro__)
        if is_learner(strategy) and not is_function:
            raise InputError("a learner needs `__call__(self, position, move)` beside `learn`")
        if not is_function and not hasattr(strategy, "score"):
            raise InputError(
                "the class needs `score(self, turn)` or `__call__(self, position, move)`"
            )
        return strategy, ()
    if hasattr(strategy, "learn"):
        raise InputError("give a learner's class, not an instance: each series gets a fresh one")
    if hasattr(strategy, "score"):
        return lambda: None, ()
    if callable(strategy):
        return strategy, ("position", "move")
    raise InputError(f"{shown(strategy)} isn't a strategy: give a name, a function or a class")


def make_scorer(strategy: Any, board: Board, options: dict[str, Any]) -> Scorer:
    if isinstance(strategy, LineHeuristic):
        depth = options.pop("depth")
        return LineScorer(board, partial(strategy.function, **options), depth)
    if is_compiled(strategy):
        scorer: Scorer = strategy(board, **options)
        return scorer
    if is_learner(strategy):
        return LearnerScorer(board, strategy.__name__, partial(_construct, strategy, options))
    if inspect.isclass(strategy):
        with global_chance.global_generators_lent():
            global_chance.seed_global_generators(0)
            strategy, options = _construct(strategy, options), {}
    if hasattr(strategy, "score"):
        return BatchScorer(board, strategy)
    return FunctionScorer(board, partial(strategy, **options))


def _construct(strategy: type, options: dict[str, Any]) -> Any:
    try:
        return strategy(**options)
    except user_code.FAILURES as error:
        raise InputError(user_code.describe_failure(error, "when it was created")) from None
