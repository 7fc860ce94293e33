"""A config's settings for entries that may be broken."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

from harness.entrants.limits import SECONDS, Limits, read_time_limit
from harness.inputs.values import Range, Section, read_name, read_real, read_whole


def read_faults(value: object) -> str:
    return read_name(value, ("stop", "forfeit"), "choice")


_READERS: dict[str, Callable[[Any], Any]] = {
    "faults": read_faults,
    "move_time": read_time_limit,
    "max_faults": lambda value: read_whole(value, Range(0)),
    "start_time": lambda value: read_real(value, SECONDS),
    "max_memory": lambda value: read_whole(value, Range(50, 1_000_000)),
}
LIMIT_KEYS = tuple(_READERS)


def read_limits(section: Section) -> Limits:
    defaults = asdict(Limits())
    return Limits(**{key: section.read(key, defaults[key], it) for key, it in _READERS.items()})


def plain_limits(limits: Limits) -> dict[str, Any]:
    """Nothing where they don't apply, so that a folder from before they existed is the same run."""
    return asdict(limits) if limits.supervises else {}


def stored_limits(config: Mapping[str, Any]) -> Limits:
    return Limits(**{key: read(config[key]) for key, read in _READERS.items() if key in config})
