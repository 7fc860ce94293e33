"""A line heuristic, whose function is turned into tables for the kernels."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from harness.entrants.definitions import LineHeuristic
from harness.entrants.kinds import Kind, Settings
from harness.entrants.options import FOR_SEARCH, Option, parameters_after
from harness.entrants.python import global_chance, user_code
from harness.errors import InputError
from harness.game import Batch, Board
from harness.game.rules import most_moves
from harness.kernels import Array
from harness.players.scorer import Scorer
from harness.search.alpha_beta import score_by_search
from harness.search.evaluation import Horizon
from harness.search.line_evaluation import line_evaluation, score_one_ply
from harness.search.scores import Scores, fixed_depths

TOO_LARGE = 1e300


class LineKind(Kind):
    def accepts(self, strategy: Any) -> bool:
        return isinstance(strategy, LineHeuristic)

    def options(self, strategy: LineHeuristic) -> dict[str, Option]:
        """The function's own parameters win, but `depth` is always the search's."""
        own = parameters_after(strategy.function, "mine", "theirs", "k")
        return own | {
            name: option
            for name, option in FOR_SEARCH.items()
            if name == "depth" or name not in own
        }

    def scorer(self, strategy: LineHeuristic, board: Board, settings: Settings) -> Scorer:
        return LineScorer(board, partial(strategy.function, **settings.options), **settings.search)


class LineScorer(Scorer):
    def __init__(
        self, board: Board, value_of: Callable[..., float], depth: int, beam: int | None = None
    ):
        super().__init__(board)
        values = _line_values(board, value_of)
        most = float(np.abs(values).max()) * len(board.lines)
        if most > TOO_LARGE:
            raise InputError(f"its line values overflow on {board}; use smaller numbers")
        self._horizon = Horizon.above(most, depth, beam)
        self._evaluations = [line_evaluation(values, side, depth, depth > 1) for side in (0, 1)]

    def score(self, batch: Batch, candidates: Array, exact: bool) -> Scores:
        self.depths = fixed_depths(candidates, exact, self._horizon.depth)
        evaluation, horizon = self._evaluations[batch.side], self._horizon
        if horizon.depth == 1:
            return score_one_ply(batch, candidates, evaluation)
        return score_by_search(batch, candidates, evaluation, horizon, exact)

    def label(self, score: float) -> str | None:
        return self._horizon.label(score)

    def seconds_per_move(self) -> float:
        return 3e-8 * nodes_searched(self.board, self._horizon.depth, self._horizon.beam)


def nodes_searched(board: Board, depth: int, beam: int = 0) -> float:
    """A rough guess for one move."""
    # Good move ordering brings the replies down to a few, but not one's own moves.
    moves = [min(count, beam or count) for count in range(board.cells, 0, -1)[:depth]]
    moves[-1] = board.cells - len(moves) + 1
    moves = [min(count, most_moves(board)) for count in moves]
    nodes: float = math.prod(count**0.35 if ply % 2 else count for ply, count in enumerate(moves))
    return min(nodes, 3.0 ** min(board.cells, 100))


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
