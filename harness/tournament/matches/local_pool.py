"""Worker processes on this machine."""

import gc
import os
import pickle
import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent import futures
from contextlib import closing, contextmanager, suppress
from multiprocessing import resource_tracker
from typing import Any, TypeVar, cast

import psutil

from harness.entrants.python.pickling import pack
from harness.errors import HarnessWarning, RunError
from harness.kernels.clock import working_seconds
from harness.tournament.matches.shards import Shard, ShardResult, play_bundle

T = TypeVar("T")

SECONDS_WORTH_A_POOL = 3.0
_POLL_SECONDS = 0.25
_WORKER_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONIOENCODING": "utf-8:replace",
    # Otherwise glibc gives each shard's arrays back to the system, only to ask for them again.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(128 << 20),
}


class LocalPool:
    """Spawned processes. loky sends lambdas too, and doesn't run the user's script again."""

    def __init__(self, jobs: int) -> None:
        import loky

        if hasattr(signal, "pthread_sigmask"):
            # loky would start this just before its first worker, and starting it unblocks SIGINT.
            resource_tracker.ensure_running()
        self._jobs = jobs
        self._executor: Any = loky.ProcessPoolExecutor(
            jobs, initializer=_prepare_worker, initargs=(os.getpid(),), env=_WORKER_ENVIRONMENT
        )

    def size(self) -> int:
        return self._jobs

    def submit(self, bundle: list[Shard]) -> "futures.Future[list[ShardResult]]":
        return self.call(_play_pickled, pack(bundle))

    def call(self, function: Callable[..., T], *arguments: Any) -> "futures.Future[T]":
        with _ctrl_c_held_back():
            return cast(futures.Future[T], self._executor.submit(function, *arguments))

    def interrupt(self) -> bool:
        if not hasattr(signal, "SIGUSR1"):
            return False
        for worker in list(self._executor._processes):
            with suppress(OSError):
                os.kill(worker, signal.SIGUSR1)
        return True

    def explain(self, error: Exception) -> str:
        if isinstance(error, futures.BrokenExecutor):
            return (
                "a worker process died: it was killed, ran out of memory, or a strategy crashed it"
            )
        return f"a worker failed with {type(error).__name__}: {error}"

    def close(self) -> None:
        self._executor.shutdown(wait=True, kill_workers=True)


def usable_cores() -> int:
    import loky

    return int(loky.cpu_count())


def map_on_cores(
    function: Callable[[Any], T], items: Sequence[Any], jobs: int | None
) -> Iterator[T]:
    """`map`, on several processes once the first items have shown that it is worth it."""
    began, done, most = working_seconds(), 0, jobs or usable_cores()
    while done < len(items):
        seconds = working_seconds() - began
        left = seconds / max(done, 1) * (len(items) - done)
        if most > 1 and (jobs or (seconds > _POLL_SECONDS and left > SECONDS_WORTH_A_POOL)):
            break
        yield function(items[done])
        done += 1
    if done < len(items):
        with closing(LocalPool(most)) as pool:
            try:
                for future in [pool.call(function, item) for item in items[done:]]:
                    yield future.result()
            except futures.BrokenExecutor as error:
                raise RunError(pool.explain(error)) from None


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A process started in this block can't be interrupted while it imports."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGUSR1})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _prepare_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C ends
    _on_parents_interrupt(signal.SIG_IGN)
    gc.set_threshold(100_000)  # as in `mnk` itself: little of what a worker makes is garbage
    os.dup2(2, 1)  # a strategy's prints must not spoil --json
    warnings.simplefilter("ignore", HarnessWarning)  # the parent gives each once
    threading.Thread(target=_die_with, args=(parent,), daemon=True).start()


def _play_pickled(pickled: bytes) -> list[ShardResult]:
    # The parent's signal becomes a KeyboardInterrupt, whose note names the strategy at work.
    _on_parents_interrupt(signal.default_int_handler)
    try:
        return play_bundle(pickle.loads(pickled))
    finally:
        _on_parents_interrupt(signal.SIG_IGN)


def _on_parents_interrupt(handler: Any) -> None:
    if hasattr(signal, "SIGUSR1"):
        signal.signal(signal.SIGUSR1, handler)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGUSR1})


def _die_with(parent: int) -> None:
    try:
        watched = psutil.Process(parent)
        while watched.is_running() and watched.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_POLL_SECONDS)
    finally:
        os._exit(1)
