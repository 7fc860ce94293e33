"""Naming one option of a spec, perhaps inside another, as in `weights.available`."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.entrants.options import ANY_OTHER, Option, all_options
from harness.entrants.spec import Spec, names_strategies, plain_value
from harness.errors import InputError
from harness.inputs.values import is_number, listing, read_name, shown


def option_name(spec: Spec, key: str, folder: Path) -> str:
    """The path's proper spelling."""
    outer, _, inner = key.partition(".")
    if ANY_OTHER not in all_options(spec.strategy):
        outer = read_name(outer, spec.declared, f"option of {spec.origin.use}:")
    value = spec.options.get(outer)
    if inner and isinstance(value, Spec):
        inner = option_name(value, inner, folder)
    elif inner and names_strategies(spec.declared.get(outer, Option(None))):
        inner = Spec.parse(inner, folder).name
    return f"{outer}.{inner}" if inner else outer


def option_value(spec: Spec, name: str) -> Any:
    """The plain value under a proper name. A line heuristic that isn't listed weighs 0."""
    value: Any = spec.options
    while name:
        if isinstance(value, Spec):
            value = value.options
        key, name = _first_key(value, name)
        if key is None:
            return 0.0 if any(isinstance(each, Spec) for each in _keys(value).values()) else None
        value = value[key]
    return plain_value(value, str)


def option_values(spec: Spec, names: Iterable[str]) -> dict[str, Any]:
    return {name: option_value(spec, name) for name in names}


def numbers_under(spec: Spec, name: str) -> dict[str, float]:
    """The option's value if it is a number, or else every number in it, by proper name."""

    def walk(path: str, value: Any) -> Iterator[tuple[str, Any]]:
        if is_number(value):
            yield path, value
        for text, key in _keys(value).items():
            yield from walk(f"{path}.{text}", value[key])

    return dict(walk(name, option_value(spec, name)))


@dataclass(frozen=True)
class Entries:
    """Where names such as `counts.2` lie inside options that are plain lists or mappings.

    A spec takes such an option whole, so that a key like `..XX..` is never read as a path.
    """

    places: dict[str, tuple[str, tuple[Any, ...]]]  # a name -> its option, and the keys in that
    wholes: dict[str, Any]

    @classmethod
    def of(cls, spec: Spec, names: Iterable[str]) -> "Entries":
        places, wholes = {}, {}
        for name in names:
            value: Any = spec
            rest = name
            while rest and isinstance(value, Spec):
                outer, _, rest = rest.partition(".")
                value = value.options.get(outer)
            if rest and not any(isinstance(key, Spec) for key in _keys(value).values()):
                option = name.removesuffix(f".{rest}")
                places[name], wholes[option] = (option, _keys_to(value, rest)), value
        return cls(places, wholes)

    def changes(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """The values as `Spec.with_options` takes them."""
        changes: dict[str, Any] = {}
        for name, value in values.items():
            option, keys = self.places.get(name, (name, ()))
            changes[option] = _with(changes.get(option, self.wholes.get(option)), keys, value)
        return changes


def _keys(container: Any) -> dict[str, Any]:
    """Each key or index under its name in a path. A list's entries count from 1."""
    if isinstance(container, Mapping):
        return {getattr(key, "name", str(key)): key for key in container}
    count = len(container) if isinstance(container, list | tuple) else 0
    return {str(index + 1): index for index in range(count)}


def _first_key(container: Any, path: str) -> tuple[Any, str]:
    """The key that the path begins with, or None, and the rest of the path."""
    keys = _keys(container)
    if path in keys:
        return keys[path], ""
    text = max((it for it in keys if path.startswith(f"{it}.")), key=len, default="")
    return keys.get(text), path[len(text) + 1 :]


def _keys_to(container: Any, path: str) -> tuple[Any, ...]:
    key, rest = _first_key(container, path)
    if key is None:
        held = listing(map(repr, _keys(container))) or "none: give it a value in the strategy"
        raise InputError(f"this option has no entry {shown(path)}. It has {held}")
    return (key, *_keys_to(container[key], rest)) if rest else (key,)


def _with(container: Any, keys: tuple[Any, ...], value: Any) -> Any:
    if not keys:
        return value
    copy: Any = dict(container) if isinstance(container, Mapping) else list(container)
    copy[keys[0]] = _with(copy[keys[0]], keys[1:], value)
    return copy
