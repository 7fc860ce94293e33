"""One strategy for each combination of the values under an entry's `sweep`."""

import json
import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import islice, product
from typing import Any

from harness.entrants.paths import look_up
from harness.entrants.spec import Spec
from harness.errors import Faults, InputError, about, command
from harness.inputs.values import canonical, describe_value, read_untyped, shown
from harness.tournament.config.globs import as_mapping

# By the name of the sweep, then of the entry, then of the option.
Sweeps = dict[str, dict[str, dict[str, Any]]]

_EXAMPLE = "as in `sweep: {factor: [2, 3], depth: [1, 2]}`"


def combinations(
    entry: Any, load: Callable[[Any], Spec], most: int
) -> list[tuple[dict[str, Any], dict[str, Any]]]:
    """The swept values and an entry, for each combination in order. Empty if it is no sweep."""
    fixed = as_mapping(entry)
    key = next((key for key in fixed if canonical(str(key)) == "sweep"), None)
    if key is None or _is_an_option(fixed, key, load):
        return []
    with about(key):
        values = _read_values(fixed.pop(key), fixed, most)
    points = (dict(zip(values, point, strict=True)) for point in product(*values.values()))
    return [(point, fixed | point) for point in points]


def as_read(point: Mapping[str, Any], spec: Spec | None) -> dict[str, Any]:
    """A combination as its strategy spells it, since a name seeds games and `2.0` is `2`."""
    found = {}
    for path, typed in point.items():
        with suppress(InputError):
            typed = read_untyped(typed)
        name, value = look_up(spec, path) if spec else (path, typed)
        if spec and name.partition(".")[0] not in spec.plain():  # unset, as by `beam: none`
            name, value = path, typed
        found[name] = json.loads(json.dumps(value, default=str, skipkeys=True))
    return found


def value_text(value: Any) -> str:
    return json.dumps(value) if value is None or isinstance(value, bool) else describe_value(value)


def name_ending(point: Mapping[str, Any]) -> str:
    return "".join(f" {option}={value_text(value)}" for option, value in point.items())


def curve_name(name: str, point: Mapping[str, Any], option: str) -> str:
    """The name without one swept option, which the entries that differ only in that share."""
    others = {key: value for key, value in point.items() if key != option}
    return name.removesuffix(name_ending(point)) + name_ending(others)


def _is_an_option(entry: dict[str, Any], key: str, load: Callable[[Any], Spec]) -> bool:
    """Whether `sweep` is meant for the user's own function."""
    is_mapping = isinstance(entry[key], Mapping)
    try:
        spec = load(entry)
    except InputError as error:
        is_unknown = any(it.where == (key,) and "unknown" in it.message for it in error.faults)
        return not (is_mapping or is_unknown)
    return not is_mapping or "sweep" in spec.declared


def _read_values(sweep: Any, fixed: Mapping[str, Any], most: int) -> dict[str, list[Any]]:
    if not isinstance(sweep, Mapping) or not sweep:
        raise InputError(f"expected options with their values, {_EXAMPLE}, not {shown(sweep)}")
    faults, values, taken = Faults(), {}, {canonical(str(key)) for key in fixed}
    for key, given in sweep.items():
        is_list = isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping)
        name = str(key)
        values[name] = list(islice(given, most + 1)) if is_list else [given]
        if canonical(name) in ("use", "as"):
            faults.add("only options can be swept; give each strategy an entry of its own", name)
        elif canonical(name) in taken:
            faults.add("this option is set already; give it in one place", name)
        elif not values[name] or isinstance(given, Mapping) or given is None:
            faults.add(f"list its values, {_EXAMPLE}", name)
        taken.add(canonical(name))
    if math.prod(map(len, values.values())) > most:
        faults.add(
            f"that makes more than {most} strategies; sweep fewer values, or use {command('tune')}"
        )
    faults.raise_any()
    return values
