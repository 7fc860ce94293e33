"""Sets of cells as bits. A set is a row of uint64 words; bit n stands for the cell with index n.

Inside the engine cells are indices from 0. Users see them from 1.
"""

from collections.abc import Iterable

import numpy as np

from harness.kernels.arrays import Array
from harness.kernels.intrinsics import count_bits, lowest_bit
from harness.kernels.jit import inlined, kernel

ONE = np.uint64(1)


def words_for(cells: int) -> int:
    return (cells + 63) // 64


def from_masks(masks: Array) -> Array:
    """(sets, cells) bool -> (sets, words) uint64."""
    count, cells = masks.shape
    packed = np.zeros((count, 8 * words_for(cells)), np.uint8)
    packed[:, : (cells + 7) // 8] = np.packbits(masks, axis=1, bitorder="little")
    return packed.view(np.uint64)


def to_masks(sets: Array, cells: int) -> Array:
    """(sets, words) uint64 -> (sets, cells) bool."""
    as_bytes = np.ascontiguousarray(sets).view(np.uint8)
    return np.unpackbits(as_bytes, axis=1, count=cells, bitorder="little").view(np.bool_)


def from_integers(integers: Iterable[int], cells: int) -> Array:
    """Python integers used as bit sets -> (sets, words) uint64."""
    words = words_for(cells)
    data = bytearray().join(bits.to_bytes(8 * words, "little") for bits in integers)
    return np.frombuffer(data, np.uint64).reshape(-1, words)


def to_integers(sets: Array) -> list[int]:
    """(sets, words) uint64 -> Python integers used as bit sets."""
    return [int.from_bytes(words.tobytes(), "little") for words in sets]


def sizes(sets: Array) -> Array:
    """(sets, words) -> (sets,): how many cells each holds."""
    by_word = np.bitwise_count(sets)
    counts: Array = by_word[:, 0].astype(np.int64)
    for word in range(1, sets.shape[1]):  # NumPy is slow to sum along so short an axis
        counts += by_word[:, word]
    return counts


def rows_with_a_choice(candidates: Array, exact: bool) -> Array:
    """The rows that need scores: a lone candidate needs one only if it must be `exact`."""
    return (sizes(candidates) > (0 if exact else 1)).nonzero()[0]


@inlined
def has(sets: Array, row: int, cell: int) -> bool:
    return bool(sets[row, np.uint64(cell >> 6)] >> np.uint64(cell & 63) & ONE)


@inlined
def add(sets: Array, row: int, cell: int) -> None:
    sets[row, np.uint64(cell >> 6)] |= ONE << np.uint64(cell & 63)


@inlined
def remove(sets: Array, row: int, cell: int) -> None:
    sets[row, np.uint64(cell >> 6)] &= ~(ONE << np.uint64(cell & 63))


@inlined
def toggle(sets: Array, row: int, cell: int) -> None:
    sets[row, np.uint64(cell >> 6)] ^= ONE << np.uint64(cell & 63)


@inlined
def size(sets: Array, row: int) -> int:
    total = 0
    for word in range(sets.shape[1]):
        total += count_bits(sets[row, word])
    return total


@inlined
def list_cells(sets: Array, row: int, cells: Array) -> int:
    """Put the set's cells at the start of `cells`, in reading order, and return their count."""
    count = 0
    for word in range(sets.shape[1]):
        bits = sets[row, word]
        while bits:
            cells[np.uint64(count)] = 64 * word + lowest_bit(bits)
            bits &= bits - ONE
            count += 1
    return count


@inlined
def nth_bit(word: np.uint64, rank: int) -> int:
    """The index of the word's set bit that has `rank` set bits below it.

    It is a binary search without a branch or a table, so that a loop of them can be vectorised.
    """
    index = 0
    for digit in range(5, -1, -1):
        lower_bits = (ONE << np.uint64(index + (1 << digit))) - ONE
        index += (count_bits(word & lower_bits) <= rank) << digit
    return index


@kernel
def fill_empty(sets: Array, fallback: Array) -> int:
    """Give each empty set its row of `fallback`; return how many stay empty. Both (sets, words)."""
    still_empty = 0
    for row in range(len(sets)):
        if size(sets, row) == 0:
            for word in range(sets.shape[1]):
                sets[row, word] = fallback[row, word]
            still_empty += size(sets, row) == 0
    return still_empty
