"""Calling users' code: seeding its chance, and saying where it went wrong."""

import linecache
import math
import numbers
import os
import random
import sys
import sysconfig
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from pathlib import Path
from types import FrameType
from typing import Any, TypeVar

import numpy as np

from harness.inputs.values import shown

T = TypeVar("T")

# sys.exit() in a strategy is a failure like any other; Ctrl-C is not.
FAILURES = (Exception, SystemExit)

_OUR_FOLDER = f"{Path(__file__).parent.parent}{os.sep}"
_LIBRARY_FOLDERS = (*(sysconfig.get_path(name) for name in ("stdlib", "purelib")), "<frozen")
# The global generators belong to the process, and a cluster's workers run threads.
_GENERATORS_LOCK = threading.RLock()
_SIGHTINGS_OF_CHANCE = 3


def unless_chance(work: Callable[[], T]) -> T | None:
    """The work's result, or None if it draws from `random` or `numpy.random`.

    Other threads, such as Dask's, draw from those now and then, so one sighting proves nothing.
    """
    for _ in range(_SIGHTINGS_OF_CHANCE):
        with global_generators_lent() as were_used:
            result = work()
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
    """Seed both from 64 bits. Call it only inside `global_generators_lent`."""
    random.seed(seed)
    # The third word keeps NumPy's numbers apart from Python's, which uses the same algorithm.
    np.random.seed([seed & 0xFFFFFFFF, seed >> 32, 1])


def is_score(value: Any) -> bool:
    if not isinstance(value, float | int | np.bool_ | numbers.Real | Decimal):
        return False
    try:
        return math.isfinite(value)
    except OverflowError:
        return False


def describe_failure(error: BaseException, circumstances: str) -> str:
    """What the code raised, in which circumstances, and at which line of the user's."""
    if isinstance(error, SystemExit):
        what = f"called exit({error.code!r})"
    else:
        what = f"raised {type(error).__name__}" + (f" ({error})" if str(error) else "")
    frames = [(frame.f_code.co_filename, n) for frame, n in traceback.walk_tb(error.__traceback__)]
    return f"{what} {circumstances}{_users_line(frames)}"


def describe_answer(value: object, circumstances: str, call_again: Callable[[], object]) -> str:
    """Why the value is no score. The call is repeated to see which line returns it."""
    returns: list[tuple[str, int]] = []

    def note_return(frame: FrameType, event: str, argument: object) -> None:
        if event == "return":
            returns.append((frame.f_code.co_filename, frame.f_lineno))

    profiler = sys.getprofile()
    sys.setprofile(note_return)
    try:
        with suppress(*FAILURES):
            call_again()
    finally:
        sys.setprofile(profiler)
    advice = "A score must be a finite number"
    if value is None:
        advice += "; is a `return` missing?"
    elif isinstance(value, float) and math.isinf(value):
        advice += "; for a sure win or loss, use a large one such as 1e9"
    returned = "None" if value is None else shown(value)
    return f"returned {returned} {circumstances}. {advice}{_users_line(returns)}"


def is_library_file(file: str) -> bool:
    return file.startswith((_OUR_FOLDER, *_LIBRARY_FOLDERS))


def _users_line(frames: list[tuple[str, int]]) -> str:
    """The last of the places that is not in this package and, if possible, not in a library."""
    foreign = [place for place in frames if not place[0].startswith(_OUR_FOLDER)]
    own = [place for place in foreign if not is_library_file(place[0])]
    if not foreign:
        return ""
    file, line = own[-1] if own else foreign[0]
    source = linecache.getline(file, line).strip()
    with suppress(ValueError):
        file = str(Path(file).relative_to(Path.cwd()))
    return f"\n  {file}, line {line}" + (f": {source}" if source else "")
