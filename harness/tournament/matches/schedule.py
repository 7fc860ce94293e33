"""Cutting matches into shards that each take about the same time.

Where the cuts fall changes no game, so they can follow the measured speed.
"""

import time
from collections import deque
from collections.abc import Iterable

from harness.tournament.config.forecast import seconds_per_game
from harness.tournament.matches.shards import Match, Shard

_SHARD_SECONDS = (0.5, 30.0)  # long runs get long shards, to keep the files few
_SHARE_OF_ELAPSED = 0.02
_MOST_PAIRS = 125_000
_MOST_CELLS = 4_000_000
# Series advance a game at a time, so only many side by side are quick.
_SERIES_SHARD_SECONDS = 10.0


class Schedule:
    def __init__(self, wanted: Iterable[tuple[Match, range]]) -> None:
        self._waiting = deque(wanted)
        self._began = time.monotonic()
        self._measured: dict[Match, tuple[int, float]] = {}

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def next_cut(self, workers: int) -> tuple[Match, range]:
        match, pairs = self._waiting.popleft()
        unit = match.conditions.unit_pairs
        size = min(self._seconds(match) / self._pair_seconds(match), _MOST_PAIRS)
        size = min(size, _MOST_CELLS / match.board.cells)
        if len(self._waiting) < workers - 1 and match not in self._measured:
            size = min(size, len(pairs) / workers + unit - 1)
        cut = max(1, int(size) // unit) * unit
        if pairs[cut:]:
            self._waiting.appendleft((match, pairs[cut:]))
        return match, pairs[:cut]

    def note(self, shard: Shard, seconds: float) -> None:
        if not _has_series(shard.match):
            self._measured[shard.match] = len(shard.pairs), seconds

    def seconds_left(self) -> float:
        return sum(len(pairs) * self._pair_seconds(match) for match, pairs in self._waiting)

    def _seconds(self, match: Match) -> float:
        if _has_series(match):
            return _SERIES_SHARD_SECONDS
        shortest, longest = _SHARD_SECONDS
        if match not in self._measured:
            return shortest
        return min(max(shortest, (time.monotonic() - self._began) * _SHARE_OF_ELAPSED), longest)

    def _pair_seconds(self, match: Match) -> float:
        if match in self._measured:
            pairs, seconds = self._measured[match]
            return max(seconds, 1e-4) / pairs
        return 2 * sum(seconds_per_game(it.spec, match.board) for it in (match.first, match.second))


def _has_series(match: Match) -> bool:
    return match.conditions.series > 1 and (match.first.spec.learns or match.second.spec.learns)
