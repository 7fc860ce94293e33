"""Seeing and seeding the draws that users' code makes from `random` and `numpy.random`."""

import pickle
import random
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np

from harness.errors import RunError

T = TypeVar("T")
# The global generators belong to the process, and a cluster's workers run threads.
_GENERATORS_LOCK = threading.RLock()
_SIGHTINGS_OF_CHANCE = 3
# False in a host, where no one else draws. Putting the generators back takes as long as two moves.
are_shared = True


def unless_chance(work: Callable[[], T]) -> T | None:
    """The work's result, or None if it draws from `random` or `numpy.random`.

    Other threads, such as Dask's, draw from those now and then, so one sighting proves nothing.
    """
    for _ in range(_SIGHTINGS_OF_CHANCE):
        result, failure = None, None
        with _GENERATORS_LOCK:
            before = _states()
            try:
                result = work()
            except RunError as error:
                failure = error  # it may be down to an unseeded draw
            finally:
                if were_used := _states() != before:
                    _put_back(before)
        if not were_used:
            if failure:
                raise failure
            return result
    return None


def unless_numpy(work: Callable[[], T]) -> T | None:
    """The work's result, or None if it draws from `numpy.random`."""
    before = _numpy_state()
    try:
        result = work()
    except RunError:
        if _numpy_state() == before:
            raise
        return None
    return result if _numpy_state() == before else None


@contextmanager
def global_generators_lent() -> Iterator[Callable[[], bool]]:
    """Let the block use `random` and `numpy.random`, then put them back as they were.

    Yields a function that tells whether either has been used.
    """
    with _GENERATORS_LOCK:
        before = _states()
        try:
            yield lambda: _states() != before
        finally:
            _put_back(before)


def seed_global_generators(seed: int, numpy_too: bool = True) -> None:
    """Seed both from 64 bits. If they `are_shared`, only inside `global_generators_lent`."""
    random.seed(seed)
    if numpy_too:
        # The third word keeps NumPy's numbers apart from Python's, which uses the same algorithm.
        np.random.seed([seed & 0xFFFFFFFF, seed >> 32, 1])


def _states() -> tuple[Any, bytes]:
    return random.getstate(), _numpy_state()


def _numpy_state() -> bytes:
    """Pickled, so that `==` can compare it."""
    return pickle.dumps(np.random.get_state())


def _put_back(states: tuple[Any, bytes]) -> None:
    random.setstate(states[0])
    np.random.set_state(pickle.loads(states[1]))
