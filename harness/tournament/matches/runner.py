"""The one runner of matches: in this process, by a pool of local ones, or on a cluster."""

import importlib
import uuid
from collections.abc import Iterable, Iterator
from concurrent import futures
from itertools import chain
from typing import Protocol

from harness.entrants.python.pickling import pack
from harness.errors import InputError, RunError, about, argument, warn
from harness.inputs.values import Range, listing, read_whole
from harness.tournament.matches.local_pool import SECONDS_WORTH_A_POOL, LocalPool, usable_cores
from harness.tournament.matches.schedule import Schedule
from harness.tournament.matches.shards import (
    Keep,
    Match,
    Shard,
    ShardResult,
    close_players,
    play_bundle,
)

MAX_JOBS = 1024
_POLL_SECONDS = 0.25

Played = list[tuple[Shard, ShardResult]]
Running = dict[futures.Future[list[ShardResult]], list[Shard]]


def read_jobs(jobs: object) -> int | None:
    with about(argument("jobs")):
        return None if jobs is None else read_whole(jobs, Range(1, MAX_JOBS))


class Pool(Protocol):
    def size(self) -> int:
        """How many shards it can play at once just now."""

    def submit(self, bundle: list[Shard]) -> "futures.Future[list[ShardResult]]": ...

    def interrupt(self) -> bool:
        """Pass Ctrl-C on to the shards in hand, if it can."""

    def explain(self, error: Exception) -> str:
        """Why a shard was lost, for an error that isn't ours."""

    def close(self) -> None:
        """Drop all work at once, and end the workers' players."""


class MatchRunner:
    """Use it in a `with` block. By default it takes all cores, once the work is worth it.

    The modules in `needed_later` are imported while this process would only wait for a pool.
    """

    def __init__(
        self, jobs: object = None, scheduler: str | None = None, needed_later: Iterable[str] = ()
    ) -> None:
        self._jobs = read_jobs(jobs)
        self._scheduler = scheduler
        self._needed_later = list(needed_later)
        self._run = uuid.uuid4().hex
        self._pool: Pool | None = None
        self._schedule = Schedule()
        self._seconds_here = self._looked = 0.0
        self._warnings: set[str] = set()

    def __enter__(self) -> "MatchRunner":
        if self._scheduler is not None:
            from harness.tournament.matches.cluster import Cluster

            self._pool = Cluster(self._scheduler, self._run)
        return self

    def __exit__(self, *_: object) -> None:
        close_players(self._run)
        if self._pool is not None:
            self._pool.close()

    def size(self) -> int:
        """How many shards it plays at once just now."""
        return self._pool.size() if self._pool else 1

    def drop(self, name: str) -> None:
        """Play no more of that entrant's matches. Shards that are under way still come back."""
        self._schedule.drop(name)

    def play(
        self, wanted: Iterable[tuple[Match, range]], keep: Keep | None = None
    ) -> Iterator[tuple[Shard, ShardResult]]:
        """Play those pairs of those matches, and yield the shards as they finish."""
        return chain.from_iterable(self._play(list(wanted), keep, may_bundle=False))

    def play_bundles(self, wanted: Iterable[tuple[Match, range]], keep: Keep) -> Iterator[Played]:
        """The same, but short matches may be played side by side, and then come in one list.

        Count all of a list's faults before judging them: an entry that passes `max_faults` in
        one of its shards is no longer asked in the others.
        """
        return self._play(list(wanted), keep, may_bundle=True)

    def _play(
        self, wanted: list[tuple[Match, range]], keep: Keep | None, may_bundle: bool
    ) -> Iterator[Played]:
        schedule = self._schedule
        schedule.add(wanted, may_bundle)
        while schedule and self._pool is None:
            if (self._jobs or 1) > 1 or self._seconds_here - self._looked > _POLL_SECONDS:
                self._looked = self._seconds_here
                self._pool = self._local_pool(schedule, [match for match, _ in wanted])
                continue
            bundle = self._next_bundle(1, keep)
            results = play_bundle(bundle)
            for played in results:
                self._seconds_here += played.seconds
                self._warnings.update(played.warnings)  # already warned of, in this process
            yield self._noted(bundle, results)
        if self._pool is not None:
            yield from self._play_on(self._pool, schedule, keep)

    def _next_bundle(self, workers: int, keep: Keep | None) -> list[Shard]:
        cuts = self._schedule.next_bundle(workers)
        return [Shard(self._run, match, pairs, keep, match.specs()) for match, pairs in cuts]

    def _noted(self, bundle: list[Shard], results: list[ShardResult]) -> Played:
        """Without the rehearsals."""
        for warning in {each for played in results for each in played.warnings} - self._warnings:
            self._warnings.add(warning)
            warn(warning)
        return [each for each in zip(bundle, results, strict=True) if self._schedule.note(*each)]

    def _local_pool(self, schedule: Schedule, matches: list[Match]) -> Pool | None:
        if self._jobs == 1:
            return None
        seconds = max(schedule.seconds_left(), self._seconds_here)
        if self._jobs is None and seconds < SECONDS_WORTH_A_POOL:
            return None

        try:
            pack({each for match in matches for each in (match.first, match.second)})
        except Exception as error:
            warn(f"playing on one core, because a strategy can't be sent to others: {error}")
            self._jobs = 1
        self._jobs = self._jobs or usable_cores()
        return LocalPool(self._jobs) if self._jobs > 1 else None

    def _play_on(self, pool: Pool, schedule: Schedule, keep: Keep | None) -> Iterator[Played]:
        running: Running = {}
        while schedule or running:
            try:
                size = pool.size()
                while schedule and len(running) < 2 * size:
                    bundle = self._next_bundle(size, keep)
                    running[pool.submit(bundle)] = bundle
                while self._needed_later:
                    importlib.import_module(self._needed_later.pop())
                done, _ = futures.wait(running, _POLL_SECONDS, futures.FIRST_COMPLETED)
                finished = [(running.pop(future), future.result()) for future in done]
            except KeyboardInterrupt as interrupt:
                for note in _who_was_playing(pool, running):
                    interrupt.add_note(note)
                raise
            except (InputError, RunError) as error:
                raise type(error)(*error.args) from None
            except Exception as error:
                raise RunError(pool.explain(error)) from None
            for bundle, results in finished:
                yield self._noted(bundle, results)


def _who_was_playing(pool: Pool, running: Running) -> list[str]:
    notes: list[str] = []
    if pool.interrupt():
        for future in futures.wait(running, _POLL_SECONDS).done:
            notes += getattr(future.exception(), "__notes__", ())
    shards = chain.from_iterable(running.values())
    matches = {f"{it.match.first.name!r} v {it.match.second.name!r}" for it in shards}
    in_hand = [f"The games under way were {listing(sorted(matches))}."] if matches else []
    return list(dict.fromkeys(notes)) or in_hand
