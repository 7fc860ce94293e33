"""Every position of a small board in one array, valued from the full board backwards.

A position is two sets of bits: the cells that are `taken`, and a `pattern` that says which of
those, in reading order, hold noughts. Patterns are numbered in ascending order among those with
as many bits, so the 3^16 grids of 16 cells shrink to the 10 million whose counts are legal.
With gravity a `taken` in which a mark floats has no entries.
Rules: which cells are legal depends on `taken` alone, and any of `line_masks` wins.
"""

from functools import cached_property, lru_cache
from math import comb
from typing import NamedTuple

import numpy as np

from harness.game import Batch, Board
from harness.game.rule_kernels import legal_sets
from harness.game.rules import every_empty_cell_is_legal, line_masks
from harness.kernels import Array, count_bits, inlined, kernel

_MOST_CELLS = 16
LOSS, DRAWN, WIN = -1, 0, 1
JUST_LOST = -2  # a loss in which the other side's line is already on the board
_PARTS_OF_A_GAME = 1 << 24


class Numbering(NamedTuple):
    """A position's entry is `start[taken] + rank[pattern]`.

    legal: (2^cells,) uint32, the cells that can be played, by `taken`
    start: (2^cells + 1,) uint32
    rank: (2^cells,) uint32
    patterns: (2^cells,) uint32, sorted by their number of bits
    first_pattern: (cells + 1,) uint32, where those with each number of bits begin
    """

    cells: int
    legal: Array
    start: Array
    rank: Array
    patterns: Array
    first_pattern: Array


class Tablebase:
    """values: (positions,) int8 for the side to move: WIN, DRAWN, LOSS or JUST_LOST."""

    def __init__(self, board: Board) -> None:
        self._board, self.numbering = board, _numbering(board)
        sets = np.arange(1 << board.cells)
        holds_line = np.zeros(len(sets), np.bool_)
        for line in line_masks(board):
            holds_line |= sets & line == line
        self.values = np.full(self.numbering.start[-1], LOSS, np.int8)
        self.values[self.numbering.start[-2] :] = DRAWN
        _fill_values(self.numbering, holds_line, self.values)

    def entries_after(self, batch: Batch) -> Array:
        """(games, cells): the entry that each legal cell leads to."""
        entries = np.zeros((len(batch), batch.board.cells), np.uint32)
        _find_entries_after(self.numbering, batch.side, batch.empty, batch.crosses, entries)
        return entries

    def results(self, entries: Array) -> Array:
        """WIN, DRAWN or LOSS for the side that moves into each entry."""
        results: Array = -np.maximum(self.values[entries], LOSS)
        return results

    @cached_property
    def wins_against_random(self) -> Array:
        """(positions,): how often the side that has just moved beats a random mover.

        It plays on as well as it can without giving up value. The count is out of
        `random_games(empty cells)`, so equal chances are equal integers. With gravity some games
        are likelier than others, so it has fractions, which mirror images still share exactly.
        """
        is_whole = every_empty_cell_is_legal(self._board)
        parts, kind = (1, np.uint32) if is_whole else (_PARTS_OF_A_GAME, np.int64)
        moving, waiting = np.zeros((2, len(self.values)), kind)
        games = np.array([random_games(empty) for empty in range(self.numbering.cells + 1)])
        _fill_wins(self.numbering, self.values, games * parts, moving, waiting)
        return np.array(waiting if is_whole else waiting / parts)


def has_tablebase(board: Board) -> bool:
    return board.cells <= _MOST_CELLS


@lru_cache(maxsize=4)
def tablebase_of(board: Board) -> Tablebase:
    """The table of a board that `has_tablebase`, built once in each process."""
    return Tablebase(board)


def random_games(empty: int) -> int:
    """In how many ways the side to move can make all its choices, if no game ends early."""
    return int(np.prod(np.arange(empty, 0, -2)))


def _numbering(board: Board) -> Numbering:
    cells, taken = board.cells, np.arange(1 << board.cells, dtype=np.uint64)
    bits, empty = np.bitwise_count(taken), taken[::-1]
    sizes = np.array([comb(ply, ply // 2) for ply in range(cells + 1)])[bits]
    if board.gravity:
        sizes[taken << np.uint64(board.width) & empty != 0] = 0
    legal = legal_sets(board, empty[:, None])[:, 0]
    patterns = np.argsort(bits, kind="stable")
    first_pattern = np.searchsorted(bits[patterns], np.arange(cells + 1))
    rank = np.argsort(patterns) - first_pattern[bits]
    arrays = (legal, np.append(0, sizes.cumsum()), rank, patterns, first_pattern)
    return Numbering(cells, *(array.astype(np.uint32) for array in arrays))


@inlined
def marks_before(taken: int, cell: int) -> int:
    return count_bits(np.uint64(taken & (1 << cell) - 1))


@inlined
def with_mark(pattern: int, place: int, side: int) -> int:
    """The pattern with one more mark, which has `place` marks before it."""
    return pattern + (pattern >> place << place) + (side << place)


@inlined
def entry_of(numbering: Numbering, taken: int, pattern: int) -> np.uint64:
    return np.uint64(numbering.start[np.uint64(taken)] + numbering.rank[np.uint64(pattern)])


@inlined
def _move(numbering: Numbering, taken: int, cell: int) -> tuple[int, int, int, int, int]:
    """What `_entries_of` needs to know of a move, worked out once for all the patterns."""
    ply, start = count_bits(np.uint64(taken)), numbering.start
    first_pattern = numbering.first_pattern[ply // 2]
    return start[taken], start[taken | 1 << cell], first_pattern, marks_before(taken, cell), ply % 2


@inlined
def _entries_of(
    numbering: Numbering, move: tuple[int, int, int, int, int], rank: int
) -> tuple[np.uint64, np.uint64]:
    """The entries before and after a move, in the position whose pattern has this rank."""
    start, start_after, first_pattern, place, side = move
    after = with_mark(numbering.patterns[np.uint64(first_pattern + rank)], place, side)
    return np.uint64(start + rank), np.uint64(start_after + numbering.rank[np.uint64(after)])


@kernel
def _fill_values(numbering: Numbering, holds_line: Array, values: Array) -> None:
    """holds_line: (2^cells,) bool. Values come in as DRAWN on full boards and LOSS elsewhere."""
    for taken in range(len(holds_line) - 1, -1, -1):
        first, end = numbering.start[taken], numbering.start[taken + 1]
        for cell in range(numbering.cells):
            if numbering.legal[taken] >> cell & 1:
                move = _move(numbering, taken, cell)
                for rank in range(end - first):
                    here, after = _entries_of(numbering, move, rank)
                    values[here] = max(values[here], min(-values[after], WIN))
        ply, noughts = count_bits(np.uint64(taken)), 0
        for entry in range(first, end):
            while count_bits(np.uint64(noughts)) != ply // 2:
                noughts = noughts - taken & taken  # the next subset in ascending order
            if holds_line[taken ^ noughts if ply % 2 else noughts]:
                values[entry] = JUST_LOST
            noughts = noughts - taken & taken


@kernel
def _fill_wins(
    numbering: Numbering, values: Array, games: Array, moving: Array, waiting: Array
) -> None:
    """Count a careful player's wins when it is to move, and when the random side is.

    games: (cells + 1,) `random_games` by empty cells. The other arrays are (positions,).
    """
    for taken in range(len(numbering.rank) - 1, -1, -1):
        first, end = numbering.start[taken], numbering.start[taken + 1]
        for cell in range(numbering.cells):
            if numbering.legal[taken] >> cell & 1:
                move = _move(numbering, taken, cell)
                for rank in range(end - first):
                    here, after = _entries_of(numbering, move, rank)
                    is_safe = -values[after] >= values[here]
                    moving[here] = max(moving[here], waiting[after] * is_safe)
                    waiting[here] += moving[after]
        empty = numbering.cells - count_bits(np.uint64(taken))
        choices = count_bits(np.uint64(numbering.legal[taken]))
        for entry in range(first, end):
            if values[entry] == JUST_LOST:
                moving[entry], waiting[entry] = 0, games[empty]
            elif choices < empty:
                waiting[entry] = waiting[entry] * empty // choices


@kernel
def _find_entries_after(
    numbering: Numbering, side: int, empty: Array, crosses: Array, entries: Array
) -> None:
    """empty, crosses: (games, 1) cell sets; entries: (games, cells)."""
    for row in range(len(empty)):
        taken = int(~np.int64(empty[row, 0]) & (1 << numbering.cells) - 1)
        noughts, pattern = taken & ~np.int64(crosses[row, 0]), 0
        for cell in range(numbering.cells):
            pattern |= int(noughts >> cell & 1) << marks_before(taken, cell)
        for cell in range(numbering.cells):
            if numbering.legal[taken] >> cell & 1:
                after = with_mark(pattern, marks_before(taken, cell), side)
                entries[row, cell] = entry_of(numbering, taken | 1 << cell, after)
