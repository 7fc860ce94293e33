"""A hash table that numbers keys, such as positions, in the order in which it meets them."""

import numpy as np

from harness.kernels.arrays import Array
from harness.kernels.hashing import GOLDEN
from harness.kernels.jit import inlined, kernel

ABSENT = -1


class KeyIndex:
    """Gives each distinct key an entry number. A key is `width` uint64 words, compared whole.

    Callers keep their values in arrays indexed by entry, and grow them with `grown`.
    keys: (capacity, width) uint64, of which the first `len(self)` are in use
    buckets: (a power of two,) int32 entry numbers, or ABSENT
    """

    def __init__(self, width: int) -> None:
        self.keys = np.zeros((0, width), np.uint64)
        self.buckets = np.full(16, ABSENT, np.int32)
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def find(self, keys: Array) -> Array:
        """(n, width) keys -> (n,) int32 entries, ABSENT for a key that was never added."""
        entries = np.empty(len(keys), np.int32)
        _find(self.buckets, self.keys, np.ascontiguousarray(keys), entries)
        return entries

    def add(self, keys: Array) -> tuple[Array, Array]:
        """(n, width) keys -> their (n,) entries, and the row of `keys` behind each new entry."""
        before, most = self._count, self._count + len(keys)
        self.keys = grown(self.keys, most)
        if 2 * most > len(self.buckets):
            self.buckets = np.full(1 << (4 * most - 1).bit_length(), ABSENT, np.int32)
            self._count = 0
            self._insert(self.keys[:before].copy())
        entries, new_rows = self._insert(np.ascontiguousarray(keys))
        return entries, new_rows[: self._count - before]

    def _insert(self, keys: Array) -> tuple[Array, Array]:
        entries, new_rows = np.empty((2, len(keys)), np.int32)
        self._count = _add(self.buckets, self.keys, self._count, keys, entries, new_rows)
        return entries, new_rows


def grown(array: Array, rows: int) -> Array:
    """The array if it has that many rows, or else a larger copy padded with zeros."""
    if rows <= len(array):
        return array
    larger = np.zeros((max(rows, 2 * len(array)), *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


@inlined
def bucket_of(buckets: Array, stored: Array, keys: Array, row: int) -> np.uint64:
    """The bucket that holds keys[row], or the empty one where it belongs."""
    bits = np.uint64(0)
    for word in range(keys.shape[1]):
        bits = (bits ^ keys[row, word]) * GOLDEN
        bits ^= bits >> np.uint64(32)
    mask = np.uint64(len(buckets) - 1)
    bucket = bits * GOLDEN >> np.uint64(32) & mask
    while buckets[bucket] != ABSENT:
        same = True
        for word in range(keys.shape[1]):
            same &= stored[np.uint32(buckets[bucket]), word] == keys[row, word]
        if same:
            break
        bucket = bucket + np.uint64(1) & mask
    return bucket


@kernel
def _find(buckets: Array, stored: Array, keys: Array, entries: Array) -> None:
    for row in range(len(keys)):
        entries[row] = buckets[bucket_of(buckets, stored, keys, row)]


@kernel
def _add(
    buckets: Array, stored: Array, count: int, keys: Array, entries: Array, new_rows: Array
) -> int:
    before = count
    for row in range(len(keys)):
        bucket = bucket_of(buckets, stored, keys, row)
        if buckets[bucket] == ABSENT:
            for word in range(keys.shape[1]):
                stored[count, word] = keys[row, word]
            buckets[bucket] = count
            new_rows[count - before] = row
            count += 1
        entries[row] = buckets[bucket]
    return count
