"""What `deepening` needs with gravity: the moves worth trying, and the worth of waiting threats.

A winning cell may be out of reach, a move opens the cell above it, and a move in no live line
may be the only one that doesn't lose. So none of the shortcuts of `threats.list_moves` holds.
Rules: gravity, and a line that is one short wins.
"""

import numpy as np

from harness.kernels import Array, cellsets, inlined, lowest_bit, subroutine
from harness.search import threats
from harness.search.threats import Tracker

# What X gains by a winning cell of its own and by one of O's. Chosen by self-play on 7x6x4g.
_IN_TURN, _OUT_OF_TURN = (500, -300), (100, -100)


@subroutine
def list_moves(tracker: Tracker, side: int, moves: Array, level: int) -> tuple[int, bool, int]:
    """As `threats.list_moves`. A move is left out only if the reply to it wins at once."""
    count = legal_count = blocks = 0
    for word in range(tracker.empty.shape[1]):
        bits = _legal_bits(tracker, word)
        while bits:
            cell = 64 * word + lowest_bit(bits)
            bits &= bits - cellsets.ONE
            legal_count += 1
            if _wins(tracker, side, cell):
                return 0, False, threats.WINS_NOW
            if _wins(tracker, 1 - side, cell):
                count, blocks = 0, blocks + 1
            elif blocks:
                continue
            above = cell - tracker.lines.drop
            if above < 0 or not _wins(tracker, 1 - side, above):
                moves[np.uint64(level), np.uint64(count)] = threats.ranked(tracker, side, cell)
                count += 1
    if blocks > 1 or count == 0 < legal_count:
        return 0, True, threats.LOSES_IN_2
    return count, blocks > 0, threats.UNDECIDED


@subroutine
def evaluate(tracker: Tracker, side: int, scale: int) -> int:
    """What a position is worth to the side to move, without search. `scale` is the lines'."""
    mine, theirs = tracker.total[side], tracker.total[1 - side]
    value = threats.weight(mine) - threats.weight(theirs)
    if threats.one_short(mine | theirs):
        for col in range(tracker.lines.drop):
            value += (1 - 2 * side) * scale * _waiting_threats(tracker, col)
    return value


@inlined
def _waiting_threats(tracker: Tracker, col: int) -> int:
    """What a column's winning cells are worth to X.

    If all other columns are filled first, each cell falls to one side, its *owner*. An owner's
    winning cell would end the game, so those above it count for nothing.
    """
    width, cells = tracker.lines.drop, tracker.through.shape[1]
    value, owner = 0, (cells - cells // width) & 1
    for cell in range(cells - width + col, -1, -width):
        if cellsets.has(tracker.empty, 0, cell):
            if _wins(tracker, 1 - owner, cell):
                value += _OUT_OF_TURN[1 - owner]
            if _wins(tracker, owner, cell):
                return value + _IN_TURN[owner]
        owner = 1 - owner
    return value


@inlined
def _wins(tracker: Tracker, side: int, cell: int) -> bool:
    return threats.one_short(tracker.through[np.uint64(side), np.uint64(cell)]) > 0


@inlined
def _legal_bits(tracker: Tracker, word: int) -> np.uint64:
    """One word of `rule_kernels.legal_sets`."""
    empty, drop = tracker.empty, np.uint64(tracker.lines.drop)
    has_empty_below = empty[0, word] >> drop
    if word + 1 < empty.shape[1]:
        has_empty_below |= empty[0, word + 1] << np.uint64(64) - drop
    return np.uint64(empty[0, word] & ~has_empty_below)
