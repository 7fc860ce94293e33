"""Dotted paths, such as `weights.available` or `counts.2`, which name a value inside an option.

A list's entries count from 1. A key may hold dots itself, so `shapes..XX.` names the shape `.XX.`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from harness.entrants.options import ANY_OTHER
from harness.entrants.spec import Spec, plain_value
from harness.errors import InputError
from harness.inputs.values import canonical, is_number, listing, read_name, shown

# From a line heuristic as it was typed to its Spec's name.
NameOf = Callable[[str], str]


class Step(NamedTuple):
    """A path's first part, properly spelt, with the key that it stands for."""

    name: str
    key: Any
    rest: str


def first_step(container: Any, path: str, name_of: NameOf = str) -> Step:
    """In a Spec, a mapping or a list. Only `**kwargs` and line weights take new keys."""
    first, _, rest = path.partition(".")
    if isinstance(container, Spec):
        if ANY_OTHER not in container.declared:
            first = read_name(first, container.options, f"option of {container.origin.use}:")
        return Step(first, first, rest)
    keys = _keys(container)
    spellings = {canonical(name): name for name in keys} | {name: name for name in keys}
    if any(isinstance(key, Spec) for key in keys.values()):
        name = spellings.get(path) or spellings.get(canonical(path)) or name_of(path)
        return Step(name, keys.get(name, path), "")
    # A last dot belongs to the key: `.XX.` is another shape than `.XX`.
    if leading := [name for name in keys if name == path or path[:-1].startswith(f"{name}.")]:
        name = max(leading, key=len)
        return Step(name, keys[name], path[len(name) + 1 :])
    if (name := spellings.get(canonical(first), "")) and path != f"{first}.":
        return Step(name, keys[name], rest)
    held = listing(map(repr, keys)) or "none: first give it a value in the strategy"
    raise InputError(f"this option has no entry {shown(path)}. It has {held}")


def look_up(container: Any, path: str, name_of: NameOf = str) -> tuple[str, Any]:
    """The path's proper spelling, and the plain value there. An unlisted line heuristic has 0."""
    name, key, rest = first_step(container, path, name_of)
    if isinstance(container, Spec):
        value = container.options.get(key)
    else:
        value = container[key] if name in _keys(container) else 0.0
    if not rest:
        return name, plain_value(value)
    inner, value = look_up(value, rest, name_of)
    return f"{name}.{inner}", value


def numbers_in(path: str, value: Any) -> Iterator[tuple[str, float]]:
    """Each number in the plain value at a path, under its own path."""
    if is_number(value):
        yield path, value
    for name, key in _keys(value).items():
        yield from numbers_in(f"{path}.{name}", value[key])


def with_entries(container: Any, changes: Mapping[str, Any], name_of: NameOf) -> Any:
    """A copy of a mapping or a list, with the values at some paths replaced."""
    steps = [first_step(container, path, name_of) for path in changes]
    changed: Any = dict(container) if isinstance(container, Mapping) else list(container)
    deeper: dict[Any, dict[str, Any]] = defaultdict(dict)
    for step, value in zip(steps, changes.values(), strict=True):
        if step.rest:
            deeper[step.key][step.rest] = value
        else:
            changed[step.key] = value
    for key, inner in deeper.items():
        changed[key] = with_entries(changed[key], inner, name_of)
    return changed


def _keys(container: Any) -> dict[str, Any]:
    """Each key or index under its name in a path."""
    if isinstance(container, Mapping):
        return {key.name if isinstance(key, Spec) else str(key): key for key in container}
    count = len(container) if isinstance(container, list | tuple) else 0
    return {str(index + 1): index for index in range(count)}
