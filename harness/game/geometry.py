"""A board's lines as the arrays that kernels read, and how a line's marks are counted.

A line's *code* is one uint16: its crosses, plus 256 times its noughts. A row of codes is padded
to whole uint64 words, so that a move can be counted in four lines at once.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from harness.game.board import MAX_SIDE, Board
from harness.kernels import Array, inlined

CODES_PER_WORD = 4


class Geometry(NamedTuple):
    """The lines through cell c are `through[first[c]:first[c + 1]]`. Cells count from 0.

    drop: with gravity, what leads from a cell to the one below it; otherwise 0
    line_cells: (lines, k) uint16
    first: (cells + 1,) uint32
    through: (lines * k,) uint16
    """

    k: int
    drop: int
    line_cells: Array
    first: Array
    through: Array


@lru_cache(maxsize=64)
def geometry(board: Board) -> Geometry:
    k = min(board.k, MAX_SIDE + 1)  # any larger k has no lines either, and this one fits a code
    line_cells = np.array(board.lines, np.uint16).reshape(-1, k) - np.uint16(1)
    members = line_cells.ravel()
    first = np.zeros(board.cells + 1, np.uint32)
    first[1:] = np.bincount(members, minlength=board.cells).cumsum()
    through = (np.argsort(members, kind="stable") // k).astype(np.uint16)
    return Geometry(k, board.width * board.gravity, line_cells, first, through)


class WordSteps(NamedTuple):
    """What an X in each cell adds to a row of codes, seen as uint64 words.

    words: (cells, most) uint16, the words that change
    steps: (cells, most) uint64, by how much. Cells that change fewer words end in steps of 0,
        because a loop of fixed length is quicker than one whose end can't be predicted.
    """

    words: Array
    steps: Array


@lru_cache(maxsize=64)
def word_steps(board: Board) -> WordSteps:
    marks = np.zeros((board.cells, code_width(board)), np.uint16)
    marks[geometry(board).line_cells.T, np.arange(len(board.lines))] = 1
    steps = marks.view(np.uint64)
    most = (steps != 0).sum(axis=1).max()
    words = np.argsort(steps == 0, axis=1, kind="stable")[:, :most]
    return WordSteps(words.astype(np.uint16), np.take_along_axis(steps, words, axis=1))


def code_width(board: Board) -> int:
    """How long a row of codes is."""
    return CODES_PER_WORD * max(1, -(-len(board.lines) // CODES_PER_WORD))


@inlined
def mark_of(side: int) -> int:
    """What one mark of a side (0 for X, 1 for O) adds to a line's code."""
    return 1 + 255 * side


@inlined
def add_to_lines(lines: Geometry, codes: Array, row: int, cell: int, amount: int) -> None:
    """Add a mark to the lines through a cell, or take it back with a negative amount.

    codes: (games, lines) uint16
    """
    for index in range(lines.first[cell], lines.first[cell + 1]):
        codes[row, lines.through[index]] += amount
