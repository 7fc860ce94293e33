"""The proof search's subject with gravity, where a set of cells fits one word.

Bits run up each column, from the left. A spare bit on top of each keeps lines from wrapping.
Rules: gravity, and k or more in a row win.
"""

from typing import NamedTuple

import numpy as np

from harness.game import Board
from harness.game.geometry import geometry
from harness.game.rule_kernels import Node
from harness.kernels import Array, as_int, cellsets, count_bits, inlined, lowest_bit, subroutine
from harness.kernels.hashing import mix
from harness.solver.proof import HAS_SUCCEEDED, move_entry
from harness.solver.transpositions import UNKNOWN

_KEY, _MIRRORED_KEY = 2, 3
_NOTE = 0x3FF  # a slot's low bits: 4 × the effort's logarithm + 2 × attacker + verdict
_FEWEST_SLOTS, _MOST_SLOTS = 2 * (_NOTE + 1), 1 << 23
_THREAT_WEIGHT = 1 << 8


class Shape(NamedTuple):
    """`stride` leads to the next column, and the others are sets of cells.

    leads: the cells with an odd number above them, which a side can answer by playing on top
    """

    k: int
    stride: int
    whole: int
    bottom: int
    leads: int


class Bitboard(NamedTuple):
    """A position's key holds its crosses, and the bit above each column's marks.

    bits: (cells, 2) each cell's bit, and that of its mirror image
    entries: (64,) for each bit, the move's entry if it makes no threat
    state: (4,) the crosses, the noughts, the key and the mirror image's key
    slots: (a power of two,) a scrambled key with a note in its low bits. Scrambling loses nothing,
        and those bits chose the slot, so a verdict can't be another position's.
    """

    shape: Shape
    bits: Array
    entries: Array
    state: Array
    slots: Array

    def set_up(self, node: Node, crosses: Array, attacker: int) -> None:
        self.state[0] = self.state[1] = 0
        self.state[_KEY] = self.state[_MIRRORED_KEY] = self.shape.bottom
        for cell in range(len(self.bits)):
            if not cellsets.has(node.empty, node.row, cell):
                self.make_move(1 - cellsets.has(crosses, node.row, cell), cell, 1)

    def rank_move(self, side: int, cell: int) -> int:
        return as_int(self.entries[lowest_bit(np.uint64(self.bits[cell, 0]))])

    def make_move(self, side: int, cell: int, sign: int) -> None:
        bit, mirrored = self.bits[np.uint64(cell), 0], self.bits[np.uint64(cell), 1]
        self.state[np.uint64(side)] ^= bit
        self.state[_KEY] ^= bit << 1 | bit * side
        self.state[_MIRRORED_KEY] ^= mirrored << 1 | mirrored * side

    def list_moves(self, side: int, attacker: int, moves: Array, level: int) -> int:
        """Below level 1 the side can't win at once, as no move that allows it is listed."""
        shape, mine, theirs = self.shape, self.state[side], self.state[1 - side]
        empty = shape.whole & ~(mine | theirs)
        playable = empty & ~(empty << 1)
        if level == 1 and playable & _winning_cells(shape, mine):
            return HAS_SUCCEEDED
        if side != attacker and not _holds_line(shape, theirs | empty):
            return HAS_SUCCEEDED
        their_wins = _winning_cells(shape, theirs) & empty
        blocks = playable & their_wins
        safe = (blocks or playable) & ~(their_wins >> 1)
        if not safe or blocks & blocks - 1 or _is_outwaited(shape, mine, theirs, side == attacker):
            return 0
        count, has_choice = 0, safe & safe - 1 != 0
        while safe:
            bit, entry = safe & -safe, self.entries[lowest_bit(np.uint64(safe))]
            safe ^= bit
            if has_choice:
                wins = _winning_cells(shape, mine | bit) & (empty ^ bit)
                at_once = wins & (playable | bit << 1)
                if at_once & (at_once - 1 | wins >> 1):  # two threats, or one above the other
                    return HAS_SUCCEEDED
                entry += move_entry(_THREAT_WEIGHT * count_bits(np.uint64(wins)), 0)
            moves[np.uint64(level), np.uint64(count)] = entry
            count += 1
        return count

    def recall_verdict(self, attacker: int) -> int:
        name, pair = _locate(self)
        for slot in (self.slots[pair], self.slots[pair + 1]):
            if slot & ~_NOTE == name and slot & _NOTE and slot >> 1 & 1 == attacker:
                return as_int(slot & 1)
        return UNKNOWN

    def remember_verdict(self, attacker: int, verdict: int, effort: int) -> None:
        """Of a pair of slots, the first keeps the costliest verdict and the second the latest."""
        name, pair = _locate(self)
        note = 2 * attacker + verdict + 4
        while effort >> note // 4:
            note += 4
        if note | 3 >= self.slots[pair] & _NOTE:
            self.slots[pair], self.slots[pair + 1] = name | note, self.slots[pair]
        else:
            self.slots[pair + 1] = name | note

    def is_held_off(self, attacker: int) -> bool:
        return False


def fits_a_bitboard(board: Board) -> bool:
    return board.gravity and board.width * (board.height + 1) <= 64


def new_bitboard(board: Board, remembered_positions: int) -> Bitboard:
    lines, stride = geometry(board), board.height + 1
    places = np.arange(board.width) * stride + np.arange(board.height)[::-1, None]
    grid = 1 << places
    sets = (int(cells.sum()) for cells in (grid, grid[-1], grid[1::2]))
    entries = np.zeros(64, np.int64)
    for cell, place in enumerate(places.ravel()):
        entries[place] = move_entry(int(lines.first[cell + 1] - lines.first[cell]), cell)
    room = max(_FEWEST_SLOTS, min(remembered_positions, _MOST_SLOTS))
    return Bitboard(
        Shape(lines.k, stride, *sets),
        np.stack([grid.ravel(), grid[:, ::-1].ravel()], axis=1),
        entries,
        np.zeros(4, np.int64),
        np.zeros(1 << room.bit_length() - 1, np.int64),
    )


@inlined
def _locate(position: Bitboard) -> tuple[int, int]:
    """What a slot holds of the position or its mirror image, and the first of its two slots."""
    key = min(position.state[_KEY], position.state[_MIRRORED_KEY])
    scrambled = as_int(mix(np.uint64(key)))
    return scrambled & ~_NOTE, scrambled << 1 & len(position.slots) - 1


@inlined
def _is_outwaited(shape: Shape, mine: int, theirs: int, must_win: bool) -> bool:
    """Whether the side to move fails if the other always answers in the same column.

    A column with an odd number of empty cells is first evened out, in answer to another such.
    """
    empty = shape.whole & ~(mine | theirs)
    if count_bits(np.uint64(empty)) & 1:
        return False
    within_reach = empty & (shape.leads | ~(empty << 1))
    if _holds_line(shape, mine | within_reach):
        return False
    return must_win or _holds_line(shape, theirs | empty ^ within_reach)


@inlined
def _holds_line(shape: Shape, marks: int) -> bool:
    upright = rising = level = falling = marks
    for _ in range(shape.k - 1):
        upright &= upright >> 1
        rising &= rising >> shape.stride + 1
        level &= level >> shape.stride
        falling &= falling >> shape.stride - 1
    return upright | rising | level | falling != 0


@subroutine
def _winning_cells(shape: Shape, marks: int) -> int:
    """The cells of the lines that the marks fill but for one. The empty ones among them win."""
    if shape.k == 4:  # a constant lets the compiler unroll the loops
        return _nearly_full_lines(shape, marks, 4)
    return _nearly_full_lines(shape, marks, shape.k)


@inlined
def _nearly_full_lines(shape: Shape, marks: int, k: int) -> int:
    cells = _along(shape, marks, k, 1) | _along(shape, marks, k, shape.stride)
    cells |= _along(shape, marks, k, shape.stride - 1)
    return cells | _along(shape, marks, k, shape.stride + 1)


@inlined
def _along(shape: Shape, marks: int, k: int, step: int) -> int:
    """`full` and `nearly` hold the first cells of ever longer runs, with no gap or at most one."""
    full, nearly = marks, shape.whole
    for _ in range(k - 1):
        full, nearly = marks & full >> step, marks & nearly >> step | shape.whole & full >> step
    for _ in range(k - 1):
        nearly |= nearly << step
    return nearly
