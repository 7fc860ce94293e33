"""The rules of the game: which moves are legal, and what wins.

Cells are bits of an integer here. `rule_kernels` says the same for batches and kernels.
"""

import operator
from functools import lru_cache, reduce

from harness.game.board import Board


def legal_cells(board: Board, taken: int) -> int:
    """Where a mark may go while the game is on."""
    empty = (1 << board.cells) - 1 & ~taken
    return empty & ~(empty >> board.width) if board.gravity else empty


def why_illegal(board: Board, taken: int, cell: int) -> str:
    """Completes "cell 5 …", for a cell from 1 that isn't legal."""
    return "is taken" if taken >> cell - 1 & 1 else "has an empty cell below it"


def landing_cell(board: Board, taken: int, col: int) -> int | None:
    """With gravity: the cell (from 1) that a mark falls to in a column (from 0), if it has room."""
    column = range(col + 1, board.cells + 1, board.width)
    return max((cell for cell in column if not taken >> cell - 1 & 1), default=None)


def every_empty_cell_is_legal(board: Board) -> bool:
    """If so, a move opens no cell to the other side, and an extra mark never hurts its owner.

    The depth-2 kernel, the search by threats, and the solver's pairings and bounds rest on that.
    """
    return not board.gravity


def most_moves(board: Board) -> int:
    """How many moves can be legal at once."""
    return board.width if board.gravity else board.cells


@lru_cache(maxsize=64)
def line_masks(board: Board) -> tuple[int, ...]:
    """Each line as an integer in which bit n stands for cell n + 1."""
    return tuple(sum(1 << cell - 1 for cell in line) for line in board.lines)


def has_won(board: Board, marks: int) -> bool:
    """Whether `winning_lines` has any, asked of all the lines in a direction at once."""
    for unbroken, distances in board._line_starts:
        for distance in distances:
            unbroken &= marks >> distance
            if not unbroken:
                break
        else:
            return True
    return False


def winning_lines(board: Board, marks: int) -> list[int]:
    """The lines with which one side's marks have won."""
    return [line for line in line_masks(board) if marks & line == line]


def lines_lacking(count: int, board: Board, own: int, other: int) -> list[int]:
    """The lines with which a side wins once it has added that many marks."""
    return [it for it in line_masks(board) if not it & other and (it & ~own).bit_count() == count]


def winning_cells(board: Board, own: int, other: int) -> int:
    """The legal cells in which a side's next mark would win."""
    lines = lines_lacking(1, board, own, other)
    return reduce(operator.or_, lines, 0) & legal_cells(board, own | other)


def why_unreachable(board: Board, crosses: int, noughts: int) -> str | None:
    """Why no game can lead to these marks."""
    xs, os = crosses.bit_count(), noughts.bit_count()
    if xs - os not in (0, 1):
        return f"it has {xs} X and {os} O, but X moves first and the sides take turns"
    taken = crosses | noughts
    if board.gravity and (gaps := taken << board.width & ~taken & (1 << board.cells) - 1):
        return f"the mark in cell {gaps.bit_length() - board.width} floats above an empty cell"
    x_lines, o_lines = winning_lines(board, crosses), winning_lines(board, noughts)
    if x_lines and o_lines:
        return "both sides have won"
    if x_lines and xs == os:
        return "O moved after X had won"
    if o_lines and xs > os:
        return "X moved after O had won"
    if not reduce(operator.and_, x_lines + o_lines, -1):
        return "no single move completes all its winning lines, so the game ended earlier"
    return None
