"""`rules` for batches and kernels. empty: (games, words) cell sets; codes: (games, lines)."""

from harness.game.board import Board
from harness.game.geometry import Geometry, mark_of
from harness.kernels import cellsets
from harness.kernels.arrays import Array
from harness.kernels.intrinsics import as_int
from harness.kernels.jit import inlined


def legal_sets(board: Board, empty: Array) -> Array:
    return empty


@inlined
def is_legal(lines: Geometry, empty: Array, row: int, cell: int) -> bool:
    return cellsets.has(empty, row, cell)


@inlined
def lacking(lines: Geometry, side: int, marks: int) -> int:
    """The code of a line with which a side wins once it has added that many marks."""
    return (lines.k - marks) * mark_of(side)


@inlined
def wins_at(lines: Geometry, codes: Array, row: int, side: int, cell: int) -> bool:
    """Whether the side's mark in this empty cell wins."""
    wins, one_short = False, lacking(lines, side, as_int(1))
    for index in range(lines.first[cell], lines.first[cell + 1]):
        wins |= codes[row, lines.through[index]] == one_short
    return wins
