"""A line heuristic, whose function is turned into tables for the kernels."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from harness.entrants import budgets
from harness.entrants.definitions import LineHeuristic
from harness.entrants.kinds import Kind, Settings
from harness.entrants.options import Option, parameters_after, search_options
from harness.entrants.python import global_chance, user_code
from harness.errors import InputError
from harness.game import Batch, Board
from harness.kernels import Array
from harness.kernels.meter import Meter
from harness.players.scorer import LooksAhead, Scorer
from harness.search.alpha_beta import score_by_search
from harness.search.evaluation import Horizon, win_unit_above
from harness.search.line_evaluation import line_evaluation, score_one_ply
from harness.search.scores import Scores

TOO_LARGE = 1e300
_SECONDS_PER_NODE = 3e-8


class LineKind(Kind):
    def accepts(self, strategy: Any) -> bool:
        return isinstance(strategy, LineHeuristic)

    def options(self, strategy: LineHeuristic) -> dict[str, Option]:
        """The function's own parameters win, but `depth` is always the search's."""
        own = parameters_after(strategy.function, "mine", "theirs", "k")
        return own | search_options(own.keys() - {"depth"})

    def scorer(self, strategy: LineHeuristic, board: Board, settings: Settings) -> Scorer:
        return LineScorer(board, partial(strategy.function, **settings.options), **settings.search)


class LineScorer(LooksAhead):
    def __init__(self, board: Board, value_of: Callable[..., float], **search: Any) -> None:
        super().__init__(board)
        values = _line_values(board, value_of)
        most = float(np.abs(values).max()) * len(board.lines)
        if most > TOO_LARGE:
            raise InputError(f"its line values overflow on {board}; use smaller numbers")
        self.lookahead = budgets.lookahead(win_unit_above(most), _SECONDS_PER_NODE, **search)
        self._evaluation = cache(partial(line_evaluation, values))

    def _search(
        self, batch: Batch, candidates: Array, exact: bool, horizon: Horizon, meter: Meter | None
    ) -> Scores:
        evaluation = self._evaluation(batch.side, horizon.depth, sees_wins=horizon.depth > 1)
        if horizon.depth == 1:
            return score_one_ply(batch, candidates, evaluation)
        return score_by_search(batch, candidates, evaluation, horizon, exact, meter)


def _line_values(board: Board, value_of: Callable[[int, int, int], float]) -> Array:
    """(k + 1, k + 1): a line's value by [mine, theirs], 0 where they don't fit in a line."""
    if not board.lines:
        return np.zeros((2, 2))
    k = board.k
    counts = [(mine, theirs) for mine in range(k + 1) for theirs in range(k + 1 - mine)]
    values = np.zeros((k + 1, k + 1))
    twice = global_chance.unless_chance(
        lambda: [_line_value(value_of, *at, k) for at in 2 * counts]
    )
    if twice is None or twice[: len(counts)] != twice[len(counts) :]:
        raise InputError(
            "a line heuristic is evaluated once into a table, so it can't use chance. Use "
            "`epsilon` or `temperature`, or write a function of (position, move, rng)"
        )
    for at, value in zip(counts, twice, strict=False):
        values[at] = value
    return values


def _line_value(value_of: Callable[[int, int, int], float], *line: int) -> float:
    at = "for mine={}, theirs={}, k={}".format(*line)
    try:
        value = value_of(*line)
    except OverflowError:
        raise InputError(f"its value overflows {at}; use smaller numbers") from None
    except user_code.FAILURES as error:
        raise InputError(user_code.describe_failure(error, at)) from None
    if not user_code.is_score(value):
        raise InputError(user_code.describe_answer(value, at, value_of))
    return float(value)
