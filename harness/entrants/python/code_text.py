"""A strategy that was given as a Python object, as text to hash."""

import functools
import hashlib
import inspect
import re
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType, FunctionType
from typing import Any

from harness.entrants.python.user_code import is_library_file

_LONGEST_TEXT = 10_000_000
_SETTINGS = (int, float, str, tuple)
_CACHES = (list, dict, set)  # these may change as it plays


def describe_code(strategy: Any) -> str:
    """Changes with its code, its settings and the user's code that it calls, as far as is seen."""
    return re.sub(r" at 0x[0-9a-fA-F]+", "", _describe(strategy, [], is_strategy=True))


def _describe(thing: Any, seen: list[Any], is_strategy: bool = False) -> str:
    thing = inspect.unwrap(thing) if callable(thing) else thing
    if inspect.isfunction(thing) or inspect.isclass(thing):
        if thing in seen or not (is_strategy or is_users(inspect.getmodule(thing))):
            return thing.__qualname__
        seen.append(thing)
    if inspect.iscode(thing):
        parts: list[Any] = [thing.co_code, thing.co_names, *thing.co_consts]
    elif inspect.isfunction(thing):
        parts = [thing.__code__, thing.__defaults__, *_used_by(thing)]
    elif isinstance(thing, functools.partial):
        parts = [thing.func, thing.args, thing.keywords]
    elif inspect.isclass(thing):
        parts = [*thing.__bases__, *filter(inspect.isfunction, vars(thing).values())]
    elif is_strategy:
        parts = [type(thing), *getattr(thing, "__dict__", {}).values()]
    elif inspect.ismodule(thing):
        return thing.__name__
    else:
        return repr(sorted(map(repr, thing)) if isinstance(thing, set | frozenset) else thing)
    text = repr([_describe(part, seen) for part in parts])
    # Each level doubles the backslashes of those below, so a long chain of calls is cut short.
    return text if len(text) < _LONGEST_TEXT else sha256(text)


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _used_by(function: FunctionType) -> Iterator[Any]:
    """What it takes from its closure, its globals, and the user's modules among those."""
    names = list(names_in(function.__code__))
    enclosed = []
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # a variable that has no value yet
            enclosed.append(cell.cell_contents)
    yield from (each for each in enclosed if not isinstance(each, _CACHES))
    found = [function.__globals__.get(name) for name in names]
    for module in [each for each in enclosed + found if inspect.ismodule(each) and is_users(each)]:
        found += [vars(module).get(name) for name in names]
    for each in found:
        if isinstance(each, (*_SETTINGS, type)) or inspect.isfunction(each):
            yield each


def names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in filter(inspect.iscode, code.co_consts):
        yield from names_in(inner)


def is_users(module: Any) -> bool:
    """Code from a notebook or from `exec` has no file, or no module."""
    file = getattr(module, "__file__", None)
    return not (file and is_library_file(file))
