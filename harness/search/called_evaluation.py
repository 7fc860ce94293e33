"""An evaluation that the search calls through a pointer, with the whole board, at each leaf."""

import ctypes
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np

from harness.game import Batch
from harness.game.rule_kernels import Node, wins_at
from harness.kernels import Array, cellsets, inlined, kernel
from harness.kernels.meter import Meter
from harness.search.alpha_beta import score_by_search
from harness.search.evaluation import Horizon
from harness.search.scores import TIE_TOLERANCE

# A grid has an int8 for each cell: 0 for X, 1 for O, or this.
EMPTY = 2
# Scores are finite, so a value counts as at most this.
INFINITY = 1e299
# In place of X (0) or O (1), where a high value favours the side to move.
SIDE_TO_MOVE = -1
CALLBACK = ctypes.CFUNCTYPE(None, ctypes.c_void_p)


class NoValue(Exception):
    """The callback has failed. Its grid is still as it was shown."""


class Callback(NamedTuple):
    """`function` is given the address of `answer`, and puts there the value of `grid`, or NaN.

    grid: (cells,) int8
    answer: (1,) float64
    """

    function: Any
    grid: Array
    answer: Array
    favoured: int


class CalledEvaluation(NamedTuple):
    """Only leaves are valued, unless a beam needs the values on the way there.

    roots: (games, cells) int8, the grids that the searches begin from
    plies_left: (2,) int64, until the horizon and until the board is full
    """

    callback: Callback
    roots: Array
    plies_left: Array
    only_leaves: bool

    def start_search(self, node: Node) -> tuple[float, float]:
        _copy_grid(self.roots, node.row, self.callback.grid)
        return 0.0, TIE_TOLERANCE

    def value_after(self, node: Node, mover: int, cell: int, before: float) -> float:
        if wins_at(node, mover, cell):
            return np.inf
        if self.plies_left[1] == 1 or (self.only_leaves and self.plies_left[0] > 1):
            return 0.0
        return _value_to_mover(self.callback, mover, cell)

    def rate_priority(self, node: Node, cell: int) -> float:
        """Cells in fuller open lines come first, which costs no call."""
        lines, priority = node.lines, 0.0
        for index in range(lines.first[cell], lines.first[cell + 1]):
            code = node.codes[node.row, lines.through[index]]
            crosses, noughts = code & 255, code >> 8
            if crosses == 0 or noughts == 0:
                priority += 4.0 ** (crosses + noughts)
        return priority

    def follow(self, mover: int, cell: int, sign: int) -> None:
        self.callback.grid[cell] = mover if sign > 0 else EMPTY
        self.plies_left[0] -= sign
        self.plies_left[1] -= sign


@inlined
def _copy_grid(roots: Array, row: int, grid: Array) -> None:
    for cell in range(len(grid)):
        grid[cell] = roots[row, cell]


@inlined
def _value_to_mover(callback: Callback, mover: int, cell: int) -> float:
    callback.grid[cell], callback.answer[0] = mover, np.nan
    callback.function(callback.answer.ctypes)
    if np.isnan(callback.answer[0]):
        raise NoValue
    callback.grid[cell] = EMPTY
    value: float = max(-INFINITY, min(INFINITY, callback.answer[0]))
    return value if mover == callback.favoured else -value


@kernel
def _value_moves(callback: Callback, side: int, roots: Array, moves: Array, values: Array) -> None:
    """roots, moves, values: (games, cells) int8, bool and float64."""
    for row in range(len(roots)):
        _copy_grid(roots, row, callback.grid)
        for cell in range(len(callback.grid)):
            if moves[row, cell]:
                values[row, cell] = _value_to_mover(callback, side, cell)


def score_by_callback(
    batch: Batch,
    candidates: Array,
    grids: Array,
    callback: Callback,
    horizon: Horizon,
    exact: bool,
    meter: Meter | None,
) -> Array:
    """(games, cells) scores. NoValue spoils the batch.

    grids: (games, cells) int8
    """
    if horizon.depth == 1:
        values, moves = np.zeros(grids.shape), cellsets.to_masks(candidates, batch.board.cells)
        _value_moves(callback, batch.side, grids, np.ascontiguousarray(moves), values)
        return values
    plies_left = np.array([horizon.depth, batch.board.cells - batch.ply], np.int64)
    evaluation = CalledEvaluation(callback, grids, plies_left, not horizon.beam)
    return score_by_search(batch, candidates, evaluation, horizon, exact, meter).values


def score_by_calling(
    batch: Batch,
    candidates: Array,
    grids: Array,
    value_of: Callable[[bytes], float],
    favoured: int,
    horizon: Horizon,
    exact: bool,
    meter: Meter | None,
) -> Array:
    """The same with a Python function of a grid. What it raises is raised here."""
    grid, answer, failures = np.empty_like(grids[0]), np.empty(1), list[BaseException]()

    # No exception can pass through a callback, and Ctrl-C may strike a function before its `try`
    # begins. A generator resumes inside its `try`.
    def answers() -> Generator[None, int, None]:
        try:
            while True:
                yield
                answer[0] = value_of(grid.tobytes())
        except GeneratorExit:
            raise
        except BaseException as failure:
            answer[0] = np.nan
            failures.append(failure)
            yield

    with closing(answers()) as answering:
        next(answering)
        callback = Callback(CALLBACK(answering.send), grid, answer, favoured)
        try:
            scores = score_by_callback(batch, candidates, grids, callback, horizon, exact, meter)
        except NoValue:
            if not failures:
                raise KeyboardInterrupt from None  # it struck while a failure was being noted
    if failures:
        raise failures[0]
    return scores
