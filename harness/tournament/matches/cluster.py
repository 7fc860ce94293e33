"""A Dask cluster as a pool. Its workers need the package, and nothing else of ours."""

import time
from concurrent import futures
from contextlib import suppress
from importlib import metadata
from typing import Any

import cloudpickle

from harness.entrants.pickling import pack
from harness.errors import InputError, RunError, argument
from harness.tournament.matches.shards import Shard, ShardResult, close_players, play_shard
from harness.version import __version__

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

    def submit(self, shard: Shard) -> "futures.Future[ShardResult]":
        future: futures.Future[ShardResult] = self._executor.submit(_play_parcel, _parcel(shard))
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
        ours = metadata.version("mnk-harness")
        versions = self._client.run(metadata.version, "mnk-harness", on_error="return")
        for worker, version in versions.items():
            if version != ours:
                has = f"mnk-harness {version}" if isinstance(version, str) else "no mnk-harness"
                raise InputError(
                    f"the worker at {worker} has {has}, but this is version {__version__}. "
                    "Install the same version on every worker"
                )


def _parcel(shard: Shard) -> bytes:
    return pack(shard, [each.spec.origin.given for each in (shard.match.first, shard.match.second)])


def _play_parcel(parcel: bytes) -> ShardResult:
    return play_shard(cloudpickle.loads(parcel))
