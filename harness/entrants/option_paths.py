"""Naming one option of a spec, perhaps inside another, as in `weights.available`."""

from pathlib import Path
from typing import Any

from harness.entrants.options import ANY_OTHER, Option, all_options
from harness.entrants.spec import Spec, names_strategies, plain_value
from harness.inputs.values import read_name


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
        entries = {getattr(key, "name", str(key)): each for key, each in value.items()}
        key, _, name = (name, "", "") if name in entries else name.partition(".")
        if key not in entries:
            return 0.0 if any(isinstance(each, Spec) for each in value) else None
        value = entries[key]
    return plain_value(value, str)
