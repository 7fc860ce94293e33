"""Working out each distinct position once, however many games reach it."""

from collections.abc import Callable

import numpy as np

from harness.game import Batch, Board
from harness.kernels import Array, cellsets
from harness.kernels.key_index import KeyIndex, grown

_MAX_BYTES = 8_000_000
_LOOKUPS_BEFORE_JUDGING = 20_000
_LOWEST_USEFUL_HIT_RATE = 0.02


class PositionCache:
    """Remembers one row of numbers for each position. It starts afresh when it is full."""

    def __init__(self, board: Board) -> None:
        self._key_width = 2 * cellsets.words_for(board.cells)
        self._lookups = np.zeros(board.cells, np.int64)
        self._misses = np.zeros(board.cells, np.int64)
        self.clear()

    def clear(self) -> None:
        self._index = KeyIndex(self._key_width)
        self._rows: Array | None = None

    def look_up(self, batch: Batch, work_out: Callable[[Batch], Array]) -> Array:
        """What `work_out(batch)` gives, calling it for new positions only."""
        lookups, misses = self._lookups[batch.ply], self._misses[batch.ply]
        if lookups > _LOOKUPS_BEFORE_JUDGING and misses > lookups * (1 - _LOWEST_USEFUL_HIT_RATE):
            return work_out(batch)  # at this ply games hardly ever meet
        if self._rows is not None and self._rows.nbytes + self._index.keys.nbytes > _MAX_BYTES:
            self.clear()
        entries, new_rows = self._index.add(np.concatenate([batch.empty, batch.crosses], axis=1))
        self._lookups[batch.ply] += len(batch)
        self._misses[batch.ply] += len(new_rows)
        if len(new_rows):
            try:
                fresh = work_out(batch.take(new_rows))
            except BaseException:
                self.clear()  # the new keys have no rows
                raise
            self._rows = grown(fresh[:0] if self._rows is None else self._rows, len(self._index))
            self._rows[len(self._index) - len(fresh) : len(self._index)] = fresh
        assert self._rows is not None
        return self._rows.take(entries, axis=0)
