"""Short stretches of a board's rows, columns and diagonals, and the shapes that fit them.

A *window* begins at each cell in each direction, and at the places just beyond the edge. Its
*code* has two bits for each of its places, the first lowest: empty, X, O or edge.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from harness.game import Board, Position
from harness.game.board import tracks
from harness.kernels import Array

EMPTY, CROSS, NOUGHT, EDGE = range(4)
LONGEST_SHAPE = 8


class Windows(NamedTuple):
    """Cell c lies in the windows `through[first[c]:first[c + 1]]`, at the bits `shifts[...]`.

    cells: (windows, length) uint16; 0 at an edge, where no mark changes the code
    blank: (windows,) uint16, the codes on the empty board
    first: (cells + 1,) uint32
    through: (memberships,) uint16
    shifts: (memberships,) uint16
    """

    cells: Array
    blank: Array
    first: Array
    through: Array
    shifts: Array


@lru_cache(maxsize=32)
def windows_of(board: Board, length: int) -> Windows:
    rows = []
    for track in tracks(board):
        padded = [-1, *track, *[-1] * length]
        rows += [padded[start : start + length] for start in range(len(track) + 2)]
    cells = np.array(rows)
    blank = (EDGE * (cells < 0) << 2 * np.arange(length)).sum(axis=1)
    window, place = np.nonzero(cells >= 0)
    by_cell = np.argsort(cells[window, place], kind="stable")
    first = np.append(0, np.bincount(cells[window, place]).cumsum()).astype(np.uint32)
    cells, blank, through, shifts = (
        each.astype(np.uint16)
        for each in (cells.clip(0), blank, window[by_cell], 2 * place[by_cell])
    )
    return Windows(cells, blank, first, through, shifts)


def window_codes(windows: Windows, position: Position) -> Array:
    """(windows,)"""
    digit_of = {None: EMPTY, "x": CROSS, "o": NOUGHT}
    digits = np.array([digit_of[position.mark_at(it + 1)] for it in range(position.board.cells)])
    marks = (digits[windows.cells] << 2 * np.arange(windows.cells.shape[1])).sum(axis=1)
    return np.asarray(marks | windows.blank)


@lru_cache(maxsize=1024)
def fits(shape: str, side: int, length: int) -> Array:
    """(4^length,) bool: the codes that begin with the side's shape, or with its reverse."""
    own, other = (CROSS, NOUGHT) if side == 0 else (NOUGHT, CROSS)
    allowed = {"X": [own], "O": [other], ".": [EMPTY], "B": [other, EDGE]}
    digits = np.arange(4**length) >> 2 * np.arange(len(shape))[:, None] & 3
    forward, backward = (
        np.all([np.isin(at, allowed[sign]) for at, sign in zip(digits, signs, strict=True)], axis=0)
        for signs in (shape, shape[::-1])
    )
    # Only the place just beyond the edge is one.
    too_far = ((digits[1:] == EDGE) & (digits[:-1] == EDGE)).any(axis=0)
    return np.asarray((forward | backward) & ~too_far)
