"""A memory of how the games went that passed through each position a learner moved into."""

from typing import Any

import numpy as np

from harness.errors import InputError
from harness.game import Batch, Board, Games, Position
from harness.inputs.values import shown
from harness.kernels import Array, cellsets, kernel, lowest_bit
from harness.kernels.key_index import ABSENT, KeyIndex, bucket_of, grown
from harness.players.memory.file import is_count
from harness.players.memory.position_keys import (
    LOADED,
    key_positions,
    key_width,
    keys_in_games,
    loaded_keys,
)
from harness.players.scorer import Memory
from harness.search.scores import TIE_TOLERANCE, Scores


class LearnedTies(Memory):
    """Losses, draws and wins by series and position. This is the memory of `ties: learned`.

    What was loaded from a file counts for every series.
    """

    kind = "learned_ties"

    def __init__(self, board: Board) -> None:
        self._board = board
        self.begin(np.zeros(1, np.uint64), None)

    def begin(self, keys: Array, saved: Any) -> None:
        self._index, self._counts = KeyIndex(key_width(self._board)), np.zeros((0, 3), np.int64)
        self._has_loaded = saved is not None
        if saved is not None:
            positions, counts = self._read(saved)
            entries = self._entries(loaded_keys(self._board, positions))
            np.add.at(self._counts, entries, counts)

    def learn(self, games: Games, side: int) -> None:
        own_moves = (games.lengths + 1 - side) // 2
        results = 2 - games.results if side else games.results
        entries = self._entries(keys_in_games(self._board, games, side, after=True))
        self._counts[entries, np.repeat(results, own_moves)] += 1

    def dump(self) -> Any:
        keys = self._index.keys[: len(self._index)]
        entries = np.flatnonzero((keys[:, 0] == 0) | (keys[:, 0] == LOADED))
        totals: dict[str, Array] = {}
        for entry, position in zip(entries, key_positions(self._board, keys[entries]), strict=True):
            text = str(position)
            totals[text] = totals.get(text, 0) + self._counts[entry]
        return {"positions": {text: counts[::-1].tolist() for text, counts in totals.items()}}

    def mean_results(self, batch: Batch, candidates: Array) -> Scores:
        """Score each candidate by the mean result after it. An unseen position is a draw."""
        scores = Scores.zeros(batch)
        scores.tolerance[:] = TIE_TOLERANCE
        series = (batch.ids, LOADED if self._has_loaded else np.uint64(0))
        table = (self._index.buckets, self._index.keys, self._counts)
        key = np.zeros((1, key_width(self._board)), np.uint64)
        marks = np.hstack([batch.crosses, batch.noughts])
        _mean_results(*table, *series, marks, batch.side, candidates, key, scores.values)
        return scores

    def _entries(self, keys: Array) -> Array:
        entries, _ = self._index.add(keys)
        self._counts = grown(self._counts, len(self._index))
        return entries

    def _read(self, saved: Any) -> tuple[list[Position], Array]:
        entries = saved.get("positions") if isinstance(saved, dict) else None
        if not isinstance(entries, dict):
            raise InputError("`positions` is missing")
        for text, counts in entries.items():
            is_three = isinstance(counts, list) and len(counts) == 3
            if not (is_three and all(map(is_count, counts))):
                raise InputError(f"{shown(text)} has {shown(counts)}, not [wins, draws, losses]")
        positions = [Position.parse(text, self._board) for text in entries]
        return positions, np.array(list(entries.values()), np.int64).reshape(-1, 3)[:, ::-1]


@kernel
def _mean_results(
    buckets: Array,
    stored: Array,
    counts: Array,
    series: Array,
    loaded: np.uint64,
    marks: Array,
    side: int,
    candidates: Array,
    key: Array,
    means: Array,
) -> None:
    """Look up the position after each candidate. `loaded` is 0 if nothing was.

    buckets, stored: a KeyIndex's; counts: (entries, 3); series: (games,);
    marks: (games, 2 * words); key: (1, key width) scratch; means: (games, cells)
    """
    words = candidates.shape[1]
    for row in range(len(candidates)):
        for word in range(2 * words):
            key[0, 1 + word] = marks[row, word]
        for word in range(words):
            bits = candidates[row, word]
            while bits:
                move = cellsets.ONE << np.uint64(lowest_bit(bits))
                key[0, 1 + side * words + word] ^= move
                games = points = 0.0
                for source in range(2 if loaded else 1):
                    key[0, 0] = loaded if source else np.uint64(series[row])
                    entry = buckets[bucket_of(buckets, stored, key, 0)]
                    if entry != ABSENT:
                        games += counts[entry, 0] + counts[entry, 1] + counts[entry, 2]
                        points += counts[entry, 2] + counts[entry, 1] / 2
                means[row, 64 * word + lowest_bit(bits)] = points / games if games else 0.5
                key[0, 1 + side * words + word] ^= move
                bits ^= move
