"""`rules` for batches and kernels."""

from typing import NamedTuple

import numpy as np

from harness.game.board import Board
from harness.game.geometry import Geometry, add_to_lines, mark_of
from harness.kernels import Array, as_int, cellsets, inlined

NO_CELL = -1


class Node(NamedTuple):
    """One `row` of a Batch's arrays, on which a kernel makes moves and takes them back."""

    lines: Geometry
    codes: Array
    empty: Array
    row: int


def legal_sets(board: Board, empty: Array) -> Array:
    """(games, words) cell sets -> the same shape."""
    if not board.gravity:
        return empty
    has_empty_below = empty >> np.uint64(board.width)
    has_empty_below[:, :-1] |= empty[:, 1:] << np.uint64(64 - board.width)
    legal: Array = empty & ~has_empty_below
    return legal


@inlined
def is_legal(node: Node, cell: int) -> bool:
    if not cellsets.has(node.empty, node.row, cell):
        return False
    below = as_int(cell) + node.lines.drop
    if node.lines.drop == 0 or below >= len(node.lines.first) - 1:
        return True
    return not cellsets.has(node.empty, node.row, below)


@inlined
def mark(node: Node, side: int, cell: int, sign: int) -> None:
    """Make a move (1), or take it back (−1)."""
    cellsets.toggle(node.empty, node.row, cell)
    add_to_lines(node.lines, node.codes, node.row, cell, sign * mark_of(side))


@inlined
def empty_cell(node: Node, line: int, besides: int) -> int:
    """The line's first empty cell other than `besides`, or NO_CELL."""
    for place in range(node.lines.k):
        cell = as_int(node.lines.line_cells[line, place])
        if cell != besides and cellsets.has(node.empty, node.row, cell):
            return cell
    return NO_CELL


@inlined
def lacking(lines: Geometry, side: int, marks: int) -> int:
    """The code of a line with which a side wins once it has added that many marks."""
    return (lines.k - marks) * mark_of(side)


@inlined
def wins_at(node: Node, side: int, cell: int) -> bool:
    """Whether the side's mark in this empty cell wins."""
    lines, wins, one_short = node.lines, False, lacking(node.lines, side, 1)
    for index in range(lines.first[cell], lines.first[cell + 1]):
        wins |= node.codes[node.row, lines.through[index]] == one_short
    return wins
