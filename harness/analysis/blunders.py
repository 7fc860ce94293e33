"""The moves of played games that gave up game value."""

import numpy as np

from harness.game import Board, Games
from harness.kernels import Array, kernel
from harness.solver import tablebase
from harness.solver.tablebase import Numbering, entry_of, marks_before, with_mark


def find_blunders(board: Board, games: Games) -> Array:
    """(games, cells) bool, by ply: whether the move made its side's result under best play worse.

    The board must have a tablebase. The moves of an opening are judged like any others.
    """
    known = tablebase.tablebase_of(board)
    moves, lengths = (np.ascontiguousarray(each, np.int16) for each in (games.moves, games.lengths))
    blunders = np.zeros((len(games), board.cells), np.bool_)
    _mark_blunders(known.numbering, known.values, moves, lengths, blunders)
    return blunders


@kernel
def _mark_blunders(
    numbering: Numbering, values: Array, moves: Array, lengths: Array, blunders: Array
) -> None:
    """values: (positions,); moves, blunders: (games, cells); lengths: (games,)."""
    for row in range(len(lengths)):
        taken = pattern = 0
        before = values[0]
        for ply in range(lengths[row]):
            cell = moves[row, ply]
            pattern = with_mark(pattern, marks_before(taken, cell), ply & 1)
            taken |= 1 << cell
            after = values[entry_of(numbering, taken, pattern)]
            blunders[row, ply] = -after < before
            before = after
