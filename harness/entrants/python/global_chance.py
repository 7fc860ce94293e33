"""Seeing and seeding the draws that users' code makes from `random` and `numpy.random`."""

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
        with global_generators_lent() as were_used:
            try:
                result = work()
            except RunError:
                if were_used():
                    continue  # the failure may be down to an unseeded draw
                raise
            if not were_used():
                return result
    return None


@contextmanager
def global_generators_lent() -> Iterator[Callable[[], bool]]:
    """Let the block use `random` and `numpy.random`, then put them back as they were.

    Yields a function that tells whether either has been used.
    """
    with _GENERATORS_LOCK:
        python_state, numpy_state = random.getstate(), np.random.get_state()

        def were_used() -> bool:
            now: Any = np.random.get_state()
            same_numpy = all(map(np.array_equal, now, numpy_state))
            return not same_numpy or random.getstate() != python_state

        try:
            yield were_used
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)


def seed_global_generators(seed: int) -> None:
    """Seed both from 64 bits. If they `are_shared`, only inside `global_generators_lent`."""
    random.seed(seed)
    # The third word keeps NumPy's numbers apart from Python's, which uses the same algorithm.
    np.random.seed([seed & 0xFFFFFFFF, seed >> 32, 1])
