"""An evaluation that the search calls through a pointer, with the whole board, at each leaf."""

import ctypes
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np

from harness.game import Batch
from harness.game.rule_kernels import Node, wins_at
from harness.kernels import Array
from harness.search.alpha_beta import score_by_search
from harness.search.evaluation import Horizon
from harness.search.scores import TIE_TOLERANCE, Scores

# A grid has an int8 for each cell: 0 for X, 1 for O, or this.
EMPTY = 2
_CALLBACK = ctypes.CFUNCTYPE(None)


class _NoValue(Exception):
    """Leaves the kernel when the callback has failed."""


class CalledEvaluation(NamedTuple):
    """`callback` reads `grid`, and puts its finite value to the side `chooser` in `answer`.

    roots: (games, cells) int8, the grids that the searches begin from
    grid: (cells,) int8
    answer: (1,) float64
    plies_left: (1,) int64, until the horizon
    """

    callback: Any
    chooser: int
    roots: Array
    grid: Array
    answer: Array
    plies_left: Array

    def take_up(self, node: Node) -> tuple[float, float]:
        for cell in range(len(self.grid)):
            self.grid[cell] = self.roots[node.row, cell]
        return 0.0, TIE_TOLERANCE

    def value_after(self, node: Node, mover: int, cell: int, before: float) -> float:
        if wins_at(node.lines, node.codes, node.row, mover, cell):
            return np.inf
        if self.plies_left[0] > 1:
            return 0.0  # only a leaf's value is read
        self.grid[cell], self.answer[0] = mover, np.nan
        self.callback()
        self.grid[cell], value = EMPTY, self.answer[0]
        if np.isnan(value):
            raise _NoValue
        return value if mover == self.chooser else -value  # type: ignore[no-any-return]

    def promise_of(self, node: Node, cell: int) -> float:
        """Cells in fuller open lines come first, which costs no call."""
        lines, promise = node.lines, 0.0
        for index in range(lines.first[cell], lines.first[cell + 1]):
            code = node.codes[node.row, lines.through[index]]
            crosses, noughts = code & 255, code >> 8
            if crosses == 0 or noughts == 0:
                promise += 4.0 ** (crosses + noughts)
        return promise

    def follow(self, mover: int, cell: int, sign: int) -> None:
        self.grid[cell] = mover if sign > 0 else EMPTY
        self.plies_left[0] -= sign


def score_by_calling(
    batch: Batch,
    candidates: Array,
    grids: Array,
    value_of: Callable[[bytes], float],
    horizon: Horizon,
    exact: bool,
) -> Scores:
    """Search with a Python function of a grid. What it raises is raised here, and spoils the batch.

    grids: (games, cells) int8
    """
    grid, answer, failures = np.empty_like(grids[0]), np.empty(1), list[BaseException]()

    # No exception can pass through a callback, and Ctrl-C may strike a function before its `try`
    # begins. A generator resumes inside its `try`.
    def answers() -> Generator[None, None, None]:
        try:
            while True:
                yield
                cells = grid.tobytes()
                answer[0] = value_of(cells) if EMPTY in cells else 0.0
        except GeneratorExit:
            raise
        except BaseException as failure:
            answer[0] = np.nan
            failures.append(failure)
            yield

    with closing(answers()) as answering:
        next(answering)
        callback, plies_left = _CALLBACK(answering.__next__), np.array([horizon.depth], np.int64)
        evaluation = CalledEvaluation(callback, batch.side, grids, grid, answer, plies_left)
        try:
            scores = score_by_search(batch, candidates, evaluation, horizon, exact)
        except _NoValue:
            if not failures:
                raise KeyboardInterrupt from None  # it struck while a failure was being noted
    if failures:
        raise failures[0]
    return scores
