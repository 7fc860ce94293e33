"""Showing without search that a side can't win, by pairing off cells (Hales and Jewett).

If each of its live lines holds a pair of empty cells, and no two pairs share a cell, then the
other side stops them all by answering every move with its partner. The pairs are picked
greedily, so a failure shows nothing.
Rules: every empty cell is legal, so a partner can always be taken.
"""

from typing import NamedTuple

import numpy as np

from harness.game import Board
from harness.game.geometry import geometry
from harness.kernels import Array, count_bits, inlined, lowest_bit, subroutine
from harness.kernels.cellsets import ONE, has
from harness.search.threats import Tracker

_MOST_LINES = 64
_NONE = np.uint64(0)


class CellPairs(NamedTuple):
    """Scratch space. A set of live lines is one uint64.

    live: (64,) the line that each bit stands for
    lines_at: (cells,) the live lines through each cell that is empty and has no partner
    with_room: (k + 2,) the lines that have at least 0, 1, ... such cells
    """

    live: Array
    lines_at: Array
    with_room: Array


def new_cell_pairs(board: Board) -> CellPairs:
    sizes = (_MOST_LINES, board.cells, geometry(board).k + 2)
    return CellPairs(*(np.zeros(size, np.uint64) for size in sizes))


@subroutine
def can_be_paired_off(pairs: CellPairs, tracker: Tracker, side: int) -> bool:
    """Whether pairs were found for all of the side's live lines."""
    k, with_room = tracker.lines.k, pairs.with_room
    if not _number_live_lines(pairs, tracker, side):
        return False
    unpaired = with_room[0]
    while unpaired:
        room = 0
        while not unpaired & ~with_room[room + 1]:
            room += 1
        if room < 2:
            return False
        tightest = pairs.live[lowest_bit(unpaired & ~with_room[room + 1])]
        one, other = _best_pair(pairs, tracker, tightest, unpaired)
        unpaired &= ~(pairs.lines_at[one] & pairs.lines_at[other])
        for cell in (one, other):
            lines, pairs.lines_at[cell] = pairs.lines_at[cell], _NONE
            for room in range(1, k + 1):
                with_room[room] = with_room[room] & ~lines | with_room[room + 1] & lines
    return True


@inlined
def _number_live_lines(pairs: CellPairs, tracker: Tracker, side: int) -> bool:
    """Fill the scratch space. False if there are too many lines."""
    k, count = tracker.lines.k, 0
    for cell in range(len(pairs.lines_at)):
        pairs.lines_at[cell] = _NONE
    for room in range(k + 1):
        pairs.with_room[room] = _NONE
    for line in range(len(tracker.codes)):
        if tracker.codes[line] >> 8 * (1 - side) & 255:
            continue
        if count == _MOST_LINES:
            return False
        pairs.live[count], bit = line, ONE << np.uint64(count)
        pairs.with_room[k - (tracker.codes[line] >> 8 * side)] |= bit
        for place in range(k):
            cell = tracker.lines.line_cells[line, place]
            pairs.lines_at[cell] |= bit * np.uint64(has(tracker.empty, 0, cell))
        count += 1
    for room in range(k - 1, -1, -1):
        pairs.with_room[room] |= pairs.with_room[room + 1]
    return True


@inlined
def _best_pair(
    pairs: CellPairs, tracker: Tracker, line: int, unpaired: np.uint64
) -> tuple[int, int]:
    """The line's pair that serves the most lines, and takes the least room from the others."""
    cells, k = tracker.lines.line_cells, tracker.lines.k
    full, tight = ~pairs.with_room[3], ~pairs.with_room[min(4, k + 1)]
    best, lowest = (cells[line, 0], cells[line, 0]), 1 << 30
    for first in range(k - 1):
        at_first = pairs.lines_at[cells[line, first]] & unpaired
        for second in range(first + 1, k if at_first else 0):
            at_second = pairs.lines_at[cells[line, second]] & unpaired
            crowded = at_first ^ at_second
            cost = (
                count_bits(crowded) + count_bits(crowded & tight) + 64 * count_bits(crowded & full)
            )
            cost -= 3 * count_bits(at_first & at_second)
            if at_second and cost < lowest:
                best, lowest = (cells[line, first], cells[line, second]), cost
    return best
