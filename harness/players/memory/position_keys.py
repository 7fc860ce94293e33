"""The keys under which memories keep positions: the series, the crosses' words, the noughts'."""

from collections.abc import Sequence

import numpy as np

from harness.game.board import Board
from harness.game.position import Position
from harness.kernels import cellsets
from harness.kernels.arrays import Array

# What was loaded from a file is kept once, under a series number of its own.
LOADED = np.uint64(2**32)


def key_width(board: Board) -> int:
    return 1 + 2 * cellsets.words_for(board.cells)


def loaded_keys(board: Board, positions: Sequence[Position]) -> Array:
    """(positions, key width) uint64."""
    crosses = cellsets.from_integers((each.crosses for each in positions), board.cells)
    noughts = cellsets.from_integers((each.noughts for each in positions), board.cells)
    return np.column_stack([np.full(len(positions), LOADED), crosses, noughts])


def key_positions(board: Board, keys: Array) -> list[Position]:
    """The position of each row of (n, key width) keys."""
    crosses, noughts = map(cellsets.to_integers, np.hsplit(keys[:, 1:], 2))
    return [Position(board, *marks) for marks in zip(crosses, noughts, strict=True)]
