"""One position under search: what each side's live lines weigh, and which moves are forced.

A line is *live* for a side while it holds no mark of the other. A *summary* packs some live
lines into one int64: their weight, how many are two marks short, and how many are one short.
Rules: a line that is one short wins. `list_moves` also needs every empty cell to be legal.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from harness.game import Board
from harness.game.geometry import Geometry, geometry, mark_of
from harness.game.rule_kernels import NO_CELL
from harness.kernels import Array, as_int, cellsets, inlined, lowest_bit, subroutine

# How the game ends for the side to move, as the plies that are left. The last of them wins.
UNDECIDED, WINS_NOW, LOSES_IN_2, WINS_IN_3, LOSES_IN_4 = range(5)

_TWO_SHORT, _ONE_SHORT = 39, 51  # the bits at which a summary's counts begin
_CELL_BITS = 10


class Tracker(NamedTuple):
    """The state that `mark` keeps up to date.

    summary_of: (k + 1,) the summary of one live line, by its marks
    codes: (lines,) uint16, as in `geometry`
    gaps: (lines,) the sum of each line's empty cells, from which one of two gives the other
    empty: (1, words) cell set
    through: (2, cells) each side's summary of the lines through each cell
    total: (2,) each side's summary of all lines
    emphasis: (2, 2) how much X's and O's lines count in ordering each side's moves
    """

    lines: Geometry
    summary_of: Array
    codes: Array
    gaps: Array
    empty: Array
    through: Array
    total: Array
    emphasis: Array


def new_tracker(board: Board, weights: Sequence[int]) -> Tracker:
    """weights: what a live line weighs with 0 to k − 1 marks, each from 1 up to 2^32."""
    lines = geometry(board)
    summary_of = np.array([*weights, 0], np.int64)
    summary_of[lines.k - 1] += 1 << _ONE_SHORT
    if lines.k > 1:
        summary_of[lines.k - 2] += 1 << _TWO_SHORT
    return Tracker(
        lines,
        summary_of,
        np.zeros(len(board.lines), np.uint16),
        np.zeros(len(board.lines), np.int64),
        np.zeros((1, cellsets.words_for(board.cells)), np.uint64),
        np.zeros((2, board.cells), np.int64),
        np.zeros(2, np.int64),
        np.ones((2, 2), np.int64),
    )


@inlined
def weight(summary: int) -> int:
    return summary & (1 << _TWO_SHORT) - 1


@inlined
def two_short(summary: int) -> int:
    return (summary & (1 << _ONE_SHORT) - 1) >> _TWO_SHORT


@inlined
def one_short(summary: int) -> int:
    return summary >> _ONE_SHORT


@inlined
def _add_to_line(tracker: Tracker, side: int, line: int, change: int) -> None:
    tracker.total[np.uint64(side)] += change
    for place in range(tracker.lines.k):
        tracker.through[np.uint64(side), tracker.lines.line_cells[line, place]] += change


@subroutine
def load(tracker: Tracker, codes: Array, empty: Array, row: int) -> None:
    """Load one game of a batch. codes: (games, lines); empty: (games, words)."""
    for word in range(empty.shape[1]):
        tracker.empty[0, word] = empty[row, word]
    for side in range(2):
        tracker.total[side] = 0
        for cell in range(tracker.through.shape[1]):
            tracker.through[side, cell] = 0
    for line in range(len(tracker.codes)):
        code = tracker.codes[line] = codes[row, line]
        tracker.gaps[line] = 0
        for place in range(tracker.lines.k):
            cell = tracker.lines.line_cells[line, place]
            tracker.gaps[line] += cell * cellsets.has(empty, row, cell)
        for side in range(2):
            if code >> 8 * (1 - side) & 255 == 0:
                _add_to_line(tracker, side, line, tracker.summary_of[code >> 8 * side])


@subroutine
def mark(tracker: Tracker, side: int, cell: int, sign: int) -> None:
    """Make a move (1), or take it back (−1)."""
    lines, summary_of, step = tracker.lines, tracker.summary_of, sign * mark_of(side)
    cellsets.toggle(tracker.empty, 0, cell)
    for index in range(lines.first[cell], lines.first[cell + 1]):
        line = lines.through[index]
        without = tracker.codes[line] + min(step, 0)
        tracker.codes[line] += step
        tracker.gaps[line] -= sign * cell
        mine, theirs = without >> 8 * side & 255, without >> 8 * (1 - side) & 255
        if theirs == 0:
            _add_to_line(tracker, side, line, sign * (summary_of[mine + 1] - summary_of[mine]))
        if mine == 0:
            _add_to_line(tracker, 1 - side, line, -sign * summary_of[theirs])


@inlined
def ranked(tracker: Tracker, side: int, cell: int) -> int:
    """A cell as an entry of a move list, which is larger the more its live lines weigh."""
    both = tracker.emphasis[side, 0] * weight(tracker.through[0, np.uint64(cell)])
    both += tracker.emphasis[side, 1] * weight(tracker.through[1, np.uint64(cell)])
    return as_int(both << _CELL_BITS | cell)


@inlined
def cell_of(entry: int) -> int:
    return entry & (1 << _CELL_BITS) - 1


@inlined
def pop_best(moves: Array, level: int, count: int) -> int:
    """Take the best cell out of moves[level, :count]. Most lists are dropped too soon to sort."""
    best = moves[level, count - 1]
    for place in range(count - 1):
        entry = moves[level, place]
        moves[level, place], best = min(entry, best), max(entry, best)
    return cell_of(best)


@inlined
def list_moves(tracker: Tracker, side: int, moves: Array, level: int) -> tuple[int, bool, int]:
    """Fill moves[level] with the moves worth trying. moves: (levels, cells) int64

    Returns their count, whether a threat or a fork forces the choice, and how the game ends.
    A move is left out only if it lies in no live line, or loses by ignoring one of those.
    """
    if one_short(tracker.total[side]):
        return 0, False, WINS_NOW
    must_block = one_short(tracker.total[1 - side]) > 0
    count, is_forked = 0, False
    answers = (as_int(NO_CELL), as_int(NO_CELL), as_int(NO_CELL))
    for word in range(tracker.empty.shape[1]):
        bits = tracker.empty[0, word]
        while bits:
            cell = 64 * word + lowest_bit(bits)
            bits &= bits - cellsets.ONE
            mine = tracker.through[np.uint64(side), np.uint64(cell)]
            theirs = tracker.through[np.uint64(1 - side), np.uint64(cell)]
            moves[np.uint64(level), np.uint64(count)] = ranked(tracker, side, cell)
            if must_block:
                count += one_short(theirs) > 0
                continue
            count += mine | theirs != 0
            if two_short(mine) > 1 and _fork_answers(tracker, side, cell)[0] == cell:
                return 0, False, WINS_IN_3
            if two_short(theirs) > 1:
                fork = _fork_answers(tracker, 1 - side, cell)
                if fork[0] == cell:
                    answers = _in_both(answers, fork) if is_forked else fork
                    is_forked = True
    if must_block:
        return count, True, UNDECIDED if count == 1 else LOSES_IN_2
    if not is_forked:
        return count, False, UNDECIDED
    kept = 0
    for place in range(count):
        cell = cell_of(moves[level, place])
        moves[level, kept] = moves[level, place]
        kept += _is_among(cell, answers) or two_short(tracker.through[side, cell]) > 0
    return kept, True, UNDECIDED if kept else LOSES_IN_4


@inlined
def is_calm(tracker: Tracker) -> bool:
    """Whether it is plain, without a look at any cell, that nobody has a threat or a fork."""
    crosses, noughts = tracker.total[0], tracker.total[1]
    return max(crosses, noughts) < 2 << _TWO_SHORT  # type: ignore[no-any-return]


@subroutine
def _fork_answers(tracker: Tracker, side: int, cell: int) -> tuple[int, int, int]:
    """The cells that spoil a side's fork at `cell`, itself first; all NO_CELL if it is no fork."""
    lines, code = tracker.lines, (tracker.lines.k - 2) * mark_of(side)
    first = second = NO_CELL
    for index in range(lines.first[cell], lines.first[cell + 1]):
        if tracker.codes[lines.through[index]] == code:
            winning_cell = tracker.gaps[lines.through[index]] - cell
            if first in (NO_CELL, winning_cell):
                first = winning_cell
            elif second in (NO_CELL, winning_cell):
                second = winning_cell
            else:
                return cell, NO_CELL, NO_CELL
    return (NO_CELL, NO_CELL, NO_CELL) if second == NO_CELL else (cell, first, second)


@inlined
def _is_among(cell: int, cells: tuple[int, int, int]) -> bool:
    return (cell == cells[0]) | (cell == cells[1]) | (cell == cells[2])


@inlined
def _in_both(cells: tuple[int, int, int], others: tuple[int, int, int]) -> tuple[int, int, int]:
    return (
        cells[0] if _is_among(cells[0], others) else NO_CELL,
        cells[1] if _is_among(cells[1], others) else NO_CELL,
        cells[2] if _is_among(cells[2], others) else NO_CELL,
    )
