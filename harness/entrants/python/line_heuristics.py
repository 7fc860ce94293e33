"""The scorer behind every line heuristic: it turns the function into tables for the kernels."""

import math
from collections.abc import Callable

import numpy as np

from harness.entrants.python import global_chance, user_code
from harness.errors import InputError
from harness.game import Batch, Board
from harness.kernels import Array
from harness.players.scorer import Scorer
from harness.search.alpha_beta import Horizon, score_by_search
from harness.search.line_evaluation import LineEvaluation, score_one_ply
from harness.search.scores import Scores
from harness.search.two_plies import score_two_plies

MAX_DEPTH = 64
_SMALLEST_WIN_UNIT = 1e6
_TOO_LARGE = 1e300


class LineScorer(Scorer):
    def __init__(self, board: Board, value_of: Callable[[int, int, int], float], depth: int):
        super().__init__(board)
        values = _line_values(board, value_of)
        most = float(np.abs(values).max()) * len(board.lines)
        if most > _TOO_LARGE:
            raise InputError(f"its line values overflow on {board}; use smaller numbers")
        win_unit = max(_SMALLEST_WIN_UNIT, 10.0 ** math.ceil(math.log10(2 * most + 1)))
        self._horizon = Horizon(depth, win_unit)
        self._evaluations = [_evaluation(values, side, depth) for side in (0, 1)]

    def score(self, batch: Batch, candidates: Array, exact: bool) -> Scores:
        evaluation, horizon = self._evaluations[batch.side], self._horizon
        if horizon.depth == 1:
            return score_one_ply(batch, candidates, evaluation)
        if horizon.depth == 2:
            return score_two_plies(batch, candidates, evaluation, horizon.win_unit, exact)
        return score_by_search(batch, candidates, evaluation, horizon, exact)

    def label(self, score: float) -> str | None:
        return self._horizon.label(score)

    def seconds_per_move(self) -> float:
        return 3e-8 * nodes_searched(self.board, self._horizon.depth)


def nodes_searched(board: Board, depth: int) -> float:
    """A rough guess for one move."""
    # Good move ordering brings the replies down to a few, but not one's own moves.
    moves = range(board.cells, 0, -1)[:depth]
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


def _evaluation(values: Array, side: int, depth: int) -> LineEvaluation:
    k = len(values) - 1
    my_gain = np.diff(values, axis=0, append=0.0)
    their_gain = -np.diff(values, axis=1, append=0.0)
    size = np.abs(values)
    if depth > 1:
        my_gain[k - 1, 0] = their_gain[0, k - 1] = np.inf
        size[k, 0] = size[0, k] = 0.0
    for ply in reversed(range(depth)):
        onward = size if ply % 2 == 0 else size.T
        onward[:-1] = np.maximum(onward[:-1], onward[1:])

    def by_code(table: Array) -> Array:
        spread = np.zeros((k + 1, 256))
        spread[:, : k + 1] = table if side else table.T
        return spread.ravel()

    gains = (their_gain, my_gain) if side else (my_gain, their_gain)
    gain = np.stack([by_code(table) for table in gains])
    return LineEvaluation(by_code(values), gain, by_code(size))
