"""Cutting matches into shards that each take about the same time.

Where the cuts fall changes no game, so they follow the measured speed: a user's new entry starts
with one pair, and its shards grow from there. Under supervision, matches too short for a shard of
their own are bundled, since each call to a host costs as much as a dozen quick moves.
"""

import math
import time
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from harness.entrants.identity import Entrant
from harness.game import Board
from harness.players.activity import Activity
from harness.tournament.matches.shards import PLAYERS_KEPT, Match, Shard, ShardResult

_SHARD_SECONDS = (0.5, 30.0)  # long runs get long shards, to keep the files few
_SHARE_OF_ELAPSED = 0.02
_SECONDS_WORTH_SHARING = 0.05
_MOST_GROWTH = 64
_MARGIN_ON_A_GUESS = 10
_MOST_PAIRS = 125_000
_MOST_CELLS = 4_000_000
# Series advance a game at a time, so only many side by side are quick.
_SERIES_SHARD_SECONDS = 10.0
_REHEARSAL_PAIRS = 256
# By estimates that count every call to a host, so a bundle of quick bots takes far less.
_BUNDLE_SECONDS = 2.0
_MOST_PAIRS_BUNDLED = 256  # of one match: more make a large batch by themselves


class Schedule:
    """The pairs that wait to be played. It remembers speeds from one lot to the next."""

    def __init__(self) -> None:
        self._waiting: deque[tuple[Match, range]] = deque()
        self._may_bundle = False
        self._began = time.monotonic()
        self._latest: dict[Match, tuple[int, float]] = {}  # a shard's pairs and seconds
        self._entrants: dict[tuple[str, Board], Activity] = defaultdict(Activity)
        # By the shard whose time they wait for, pairs that can't be sized before it is back.
        self._held: dict[tuple[Match, range], tuple[Match, range]] = {}
        self._pairs_done, self._seconds_spent = 0, 0.0

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def add(self, wanted: Iterable[tuple[Match, range]], may_bundle: bool) -> None:
        self._waiting.extend(wanted)
        self._may_bundle = may_bundle

    def drop(self, name: str) -> None:
        def stays(match: Match) -> bool:
            return name not in (match.first.name, match.second.name)

        self._waiting = deque(each for each in self._waiting if stays(each[0]))
        for key, (match, _) in self._held.items():
            if not stays(match):
                self._held[key] = match, range(0)

    def next_bundle(self, workers: int) -> list[tuple[Match, range]]:
        """Several whole matches that are known to be short, or else one cut of a match."""
        count, seconds = 0, 0.0
        players = set()
        share = len(self._waiting) // workers if self._may_bundle else 0
        for match, pairs in islice(self._waiting, share):
            pair_seconds = self._pair_seconds(match)
            if pair_seconds is None or not _gains_from_a_bundle(match, pairs):
                break
            seconds += pair_seconds * len(pairs)
            players |= {(match.first, match.board), (match.second, match.board)}
            if seconds > _BUNDLE_SECONDS or len(players) > PLAYERS_KEPT:
                break
            count += 1
        if count < 2:
            return [self._next_cut(workers)]
        return [self._waiting.popleft() for _ in range(count)]

    def _next_cut(self, workers: int) -> tuple[Match, range]:
        match, pairs = self._waiting.popleft()
        unit, pair_seconds = match.conditions.unit_pairs, self._pair_seconds(match)
        fits = pair_seconds is not None and pair_seconds * len(pairs) < _SHARD_SECONDS[0]
        if (
            _has_series(match)
            and len(pairs) > unit
            and not fits
            and (size := self._rehearsal(match))
        ):
            # A series can't start small, so short ones are played for their time alone.
            rehearsal = replace(match, conditions=replace(match.conditions, series=2))
            self._held[rehearsal, range(size)] = match, pairs
            return rehearsal, range(size)
        size = unit if pair_seconds is None else self._size(match, pair_seconds)
        if pair_seconds and len(self._waiting) < workers - 1:
            share = max(len(pairs) / workers + unit - 1, _SECONDS_WORTH_SHARING / pair_seconds)
            size = min(size, int(share))
        cut = max(1, size // unit) * unit
        if pairs[cut:] and pair_seconds is None:
            self._held[match, pairs[:cut]] = match, pairs[cut:]
        elif pairs[cut:]:
            self._waiting.appendleft((match, pairs[cut:]))
        return match, pairs[:cut]

    def note(self, shard: Shard, played: ShardResult) -> bool:
        """Take in a shard's time. False if it was only a rehearsal."""
        match, rest = self._held.pop((shard.match, shard.pairs), (shard.match, range(0)))
        if rest:
            self._waiting.appendleft((match, rest))
        is_real = match is shard.match
        if not (is_real and _has_series(match)):
            self._latest[match] = len(shard.pairs), max(played.seconds, 1e-4)
        for each in (match.first, match.second):
            done = played.activity.get(each.name, Activity())
            self._entrants[each.fingerprint, match.board].add(done)
        if len(shard.pairs) > 1 or played.seconds > _SECONDS_WORTH_SHARING:  # else all overhead
            self._pairs_done += len(shard.pairs)
            self._seconds_spent += played.seconds
        return is_real

    def seconds_left(self) -> float:
        pairs = sum(len(pairs) for _, pairs in self._waiting)
        return pairs * self._seconds_spent / max(self._pairs_done, 1)

    def _pair_seconds(self, match: Match) -> float | None:
        if match in self._latest:
            pairs, seconds = self._latest[match]
            return seconds / pairs
        both = [self._position_seconds(it, match.board) for it in (match.first, match.second)]
        # At worst every game fills the board, and no position has been met before.
        seconds = match.board.cells * sum(both)
        return None if math.isnan(seconds) else max(seconds, 1e-9)

    def _position_seconds(self, entrant: Entrant, board: Board) -> float:
        """As measured, or else a built-in strategy's own guess. NaN for a user's untried code."""
        measured = self._entrants[entrant.fingerprint, board].seconds_per_position
        if entrant.spec.is_users or not math.isnan(measured):
            return measured
        return _MARGIN_ON_A_GUESS * entrant.spec.seconds_per_move(board)

    def _rehearsal(self, match: Match) -> int:
        """How many pairs to rehearse next, or 0 once the match's speed is known."""
        pairs, seconds = self._latest.get(match, (0, 0.0))
        is_measured = pairs >= _REHEARSAL_PAIRS or seconds > _SECONDS_WORTH_SHARING
        return 0 if is_measured else max(1, 16 * pairs)

    def _size(self, match: Match, pair_seconds: float) -> int:
        most = min(_MOST_PAIRS, _MOST_CELLS // match.board.cells)
        if _has_series(match):
            return min(most, int(_SERIES_SHARD_SECONDS / pair_seconds))
        seconds, longest = _SHARD_SECONDS
        if match in self._latest:
            most = min(most, _MOST_GROWTH * self._latest[match][0])
            share = (time.monotonic() - self._began) * _SHARE_OF_ELAPSED
            seconds = min(max(seconds, share), longest)
        return min(most, int(seconds / pair_seconds))


def _gains_from_a_bundle(match: Match, pairs: range) -> bool:
    is_supervised = match.first.spec.limits.supervises or match.second.spec.limits.supervises
    is_plain = match.first is not match.second and not _has_series(match)
    return is_supervised and is_plain and len(pairs) <= _MOST_PAIRS_BUNDLED


def _has_series(match: Match) -> bool:
    return match.conditions.series > 1 and (match.first.spec.learns or match.second.spec.learns)
