"""Saying what went wrong in users' code, and where."""

import inspect
import linecache
import math
import numbers
import os
import sysconfig
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np

from harness.inputs.values import encodable, shown

# sys.exit() in a strategy is a failure like any other; Ctrl-C is not.
FAILURES = (Exception, SystemExit)

_OUR_FOLDER = f"{Path(__file__).parents[2]}{os.sep}"
_LIBRARY_FOLDERS = (*(sysconfig.get_path(name) for name in ("stdlib", "purelib")), "<frozen")


# Told whenever users' code begins a piece of work that one move's time limit covers.
on_each_move: list[Callable[[], None]] = []
# Told True when users' code begins to load between two moves, and False when it has loaded.
on_starting: list[Callable[[bool], None]] = []


def begin_move() -> None:
    for observer in on_each_move:
        observer()


@contextmanager
def starting() -> Iterator[None]:
    """The block comes under `start_time`, and is no part of a move."""
    for observer in on_starting:
        observer(True)
    try:
        yield
    finally:
        for observer in on_starting:
            observer(False)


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
        what = f"raised {type(error).__name__}"
        with suppress(*FAILURES):  # its `__str__` is the user's code too
            what += f" ({error})" if str(error) else ""
    if isinstance(error, FileNotFoundError):
        circumstances += ". Paths start where mnk runs; for a file beside yours, use `__file__`"
    return encodable(f"{what} {circumstances}{where_raised(error)}")


def where_raised(error: BaseException) -> str:
    frames = traceback.walk_tb(error.__traceback__)
    return users_line([(frame.f_code.co_filename, line) for frame, line in frames])


def describe_answer(value: object, circumstances: str, function: Any) -> str:
    """Why the value that the function returned is no score."""
    advice = "A score must be a finite number"
    if value is None:
        advice += "; is a `return` missing?"
    elif isinstance(value, float) and math.isinf(value):
        advice += "; for a sure win or loss, use a large one such as 1e9"
    returned = "None" if value is None else shown(value)
    return f"returned {returned} {circumstances}. {advice}{where_defined(function)}"


def innermost(function: Any) -> Any:
    """The function, method or object's `__call__` under a partial and any decorators."""
    function = inspect.unwrap(getattr(function, "func", function))
    return function if inspect.isroutine(function) else function.__call__


def where_defined(function: Any) -> str:
    code = getattr(innermost(function), "__code__", None)
    return users_line([(code.co_filename, code.co_firstlineno)] if code else [])


def is_library_file(file: str) -> bool:
    return file.startswith((_OUR_FOLDER, *_LIBRARY_FOLDERS))


def users_line(frames: list[tuple[str, int]]) -> str:
    """The last of the places that is not in this package and, if possible, not in a library."""
    foreign = [place for place in frames if not place[0].startswith(_OUR_FOLDER)]
    own = [place for place in foreign if not is_library_file(place[0])]
    if not foreign:
        return ""
    file, line = own[-1] if own else foreign[0]
    source = linecache.getline(file, line).strip()
    with suppress(ValueError):
        file = str(Path(file).relative_to(Path.cwd()))
    return f"\n  {encodable(file)}, line {line}" + (f": {source}" if source else "")
