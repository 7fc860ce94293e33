"""A Dask cluster as a pool. Its workers need the package, and nothing else of ours."""

import platform
import time
from concurrent import futures
from contextlib import suppress
from functools import cache
from importlib import metadata
from typing import Any

import cloudpickle

from harness.entrants.python.pickling import pack
from harness.errors import InputError, RunError, argument
from harness.tournament.matches.shards import Shard, ShardResult, close_players, play_bundle

_CONNECT_SECONDS = 5
_WAIT_FOR_WORKERS_SECONDS = 30


class Cluster:
    def __init__(self, address: str, run: str) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(
                f"{argument('scheduler')} needs Dask, which comes with the extra `cluster`: "
                'run pip install ".[cluster]" in the mnk-harness folder'
            ) from None
        self._address, self._run = address, run
        try:
            self._client: Any = distributed.Client(
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise InputError(
                f"no Dask scheduler answers at {address} ({error}). Start one with `dask scheduler`"
            ) from None
        # Dask would merge shards that look alike unless told that they aren't pure.
        self._executor = self._client.get_executor(pure=False)
        self._had_workers_at = time.monotonic()
        try:
            self._check_versions()
        except BaseException:
            self.close()
            raise

    def size(self) -> int:
        threads = sum(self._client.nthreads().values())
        if threads:
            self._had_workers_at = time.monotonic()
        elif time.monotonic() - self._had_workers_at > _WAIT_FOR_WORKERS_SECONDS:
            raise RunError(
                f"the scheduler has had no workers for {_WAIT_FOR_WORKERS_SECONDS} s. "
                f"Start some with `dask worker {self._address}`"
            )
        return max(1, int(threads))

    def submit(self, bundle: list[Shard]) -> "futures.Future[list[ShardResult]]":
        future: futures.Future[list[ShardResult]] = self._executor.submit(
            _play_pickled, _pickle_bundle(bundle), _installed()
        )
        return future

    def interrupt(self) -> bool:
        return False

    def explain(self, error: Exception) -> str:
        return f"the cluster at {self._address} failed with {type(error).__name__}: {error}"

    def close(self) -> None:
        with suppress(Exception):  # the scheduler may be gone already
            self._executor.shutdown(wait=False)
            self._client.run(close_players, self._run, on_error="ignore", callback_timeout=5)
            self._client.close(timeout=2)

    def _check_versions(self) -> None:
        """It calls only the standard library, since a worker may have nothing of ours."""
        pythons = self._client.run(platform.python_version, on_error="ignore")
        packages = self._client.run(metadata.version, "mnk-harness", on_error="return")
        for worker in sorted(pythons.keys() & packages.keys()):
            theirs = _described(pythons[worker], packages[worker])
            _check_same(f"the worker at {worker}", theirs, _installed())


def _described(python: str, package: object) -> str:
    """Pickled functions hold bytecode, which changes with Python's minor version."""
    harness = f"mnk-harness {package}" if isinstance(package, str) else "no mnk-harness"
    return f"{harness} on Python {'.'.join(python.split('.')[:2])}"


@cache
def _installed() -> str:
    return _described(platform.python_version(), metadata.version("mnk-harness"))


def _check_same(worker: str, theirs: str, ours: str) -> None:
    if theirs != ours:
        raise InputError(
            f"{worker} has {theirs}, but this is {ours}. "
            "Install the same versions of both on every worker"
        )


def _pickle_bundle(bundle: list[Shard]) -> bytes:
    entrants = {each for shard in bundle for each in (shard.match.first, shard.match.second)}
    return pack(bundle, [each for entrant in entrants for each in entrant.spec.objects])


def _play_pickled(pickled: bytes, packed_by: str) -> list[ShardResult]:
    _check_same(f"a worker that joined on {platform.node()}", _installed(), packed_by)
    return play_bundle(cloudpickle.loads(pickled))
