"""The kinds of object that can be a strategy: what options each has, and how it is set to work."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

from harness.entrants.adapters.adapted import Adapted
from harness.entrants.definitions import LineHeuristic
from harness.entrants.kinds.bot import BotScorer
from harness.entrants.kinds.evaluation import EvaluationScorer
from harness.entrants.kinds.learner import LearnerScorer
from harness.entrants.kinds.line import LineScorer
from harness.entrants.python.methods import Method, construct, describe_class, seeded_instance
from harness.entrants.python.scorers import BatchScorer, FunctionScorer
from harness.entrants.python.signatures import signature_of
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
    if isinstance(strategy, Adapted):
        return strategy.declaration, ("board",)
    if isinstance(strategy, Method):
        return strategy.declaration, ("position", "move")
    if is_compiled(strategy):
        return strategy, ("board",)
    if inspect.isclass(strategy):
        is_function = any("__call__" in vars(base) for base in strategy.__mro__)
        if is_learner(strategy) and not is_function:
            raise InputError("a learner needs `__call__(self, position, move)` beside `learn`")
        if not is_function and not hasattr(strategy, "score"):
            raise InputError(
                "the class needs `score(self, turn)` or `__call__(self, position, move)`. "
                f"Or add `as`, and {describe_class(strategy)}"
            )
        return strategy, ()
    if hasattr(strategy, "learn"):
        raise InputError("give a learner's class, not an instance: each series gets a fresh one")
    if hasattr(strategy, "score"):
        return lambda: None, ()
    if callable(strategy):
        return strategy, ("position", "move")
    raise InputError(f"{shown(strategy)} isn't a strategy: give a name, a function or a class")


def takes(function: Callable[..., Any], parameter: str) -> bool:
    return parameter in signature_of(function).parameters


def make_scorer(strategy: Any, board: Board, options: dict[str, Any]) -> Scorer:
    if isinstance(strategy, LineHeuristic):
        depth = options.pop("depth")
        beam = None if takes(strategy.function, "beam") else options.pop("beam")
        return LineScorer(board, partial(strategy.function, **options), depth, beam)
    if isinstance(strategy, Adapted):
        kind = BotScorer if strategy.form.role == "bot" else EvaluationScorer
        return kind(board, strategy, options)
    if is_compiled(strategy):
        scorer: Scorer = strategy(board, **options)
        return scorer
    if is_learner(strategy):
        return LearnerScorer(board, strategy.__name__, partial(construct, strategy, options))
    if inspect.isclass(strategy):
        strategy, options = seeded_instance(strategy, options), {}
    elif isinstance(strategy, Method):
        strategy = strategy.bind()
    if hasattr(strategy, "score"):
        return BatchScorer(board, strategy)
    return FunctionScorer(board, partial(strategy, **options))
