"""A config's `tune` and `randomness` sections."""

import math
import numbers
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from harness.entrants.option_paths import option_name, option_value
from harness.entrants.spec import Spec
from harness.entrants.supervision.spec import SupervisedSpec
from harness.errors import InputError
from harness.game import Board
from harness.inputs.values import (
    Range,
    Section,
    read_list,
    read_own_name,
    read_real,
    read_switch,
    read_whole,
    shown,
)

MAX_TRIALS = 10_000
MAX_SERIES_COUNT = 100_000
_DEFAULT_TRIALS = 60


@dataclass(frozen=True)
class Span:
    """The values from `low` to `high` that a parameter may take."""

    low: float
    high: float
    log: bool
    integer: bool


@dataclass(frozen=True)
class TuneSettings:
    """`parameters` maps each option's proper name to a Span or a list of choices."""

    strategy: str
    parameters: dict[str, Span | list[Any]]
    trials: int

    @classmethod
    def parse(
        cls,
        value: object,
        names: list[str],
        specs: dict[str, Spec],
        boards: list[Board],
        folder: Path,
    ) -> "TuneSettings":
        faults = Section(value, ("strategy", "parameters", "trials"))
        if "strategy" not in faults.given:
            faults.add(f"say which one to tune: {', '.join(names)}", "strategy")
        strategy = faults.read("strategy", "", read_own_name, names)
        trials = faults.read("trials", _DEFAULT_TRIALS, read_whole, Range(1, MAX_TRIALS))
        parameters: dict[str, Span | list[Any]] = {}
        listed = faults.given.get("parameters")
        if not isinstance(listed, Mapping) or not listed:
            faults.add("list what to tune, as in `factor: {low: 1, high: 20}`", "parameters")
        elif strategy in specs:
            for key, entry in _flattened(listed):
                with faults.at("parameters", *key.split(".")):
                    name = ask(specs[strategy], option_name, key, folder)
                    if name in parameters:
                        raise InputError(f"{name!r} is given twice")
                    parameters[name] = _read_parameter(specs[strategy], name, entry, boards, folder)
        settings = cls(strategy, parameters, trials)
        if (settings.grid_size or 0) > MAX_TRIALS:
            message = f"the grid has {settings.grid_size:,} points; the limit is {MAX_TRIALS:,}"
            faults.add(message, "parameters")
        faults.raise_any()
        return settings

    @property
    def grid_size(self) -> int | None:
        """How many combinations there are, if every parameter is a choice."""
        choices = [each for each in self.parameters.values() if isinstance(each, list)]
        return math.prod(map(len, choices)) if len(choices) == len(self.parameters) else None

    def plain(self) -> dict[str, Any]:
        return asdict(self)


def ask(spec: Spec, function: Callable[..., Any], *arguments: Any) -> Any:
    """`function(spec, *arguments)`, in a process that may load the spec's code."""
    if isinstance(spec, SupervisedSpec):
        return spec.apply(function, *arguments)
    return function(spec, *arguments)


def _flattened(parameters: Mapping[Any, Any], prefix: str = "") -> list[tuple[str, Any]]:
    """`weights: {available: [1, 2]}` is `weights.available: [1, 2]`."""
    flat = []
    for key, entry in parameters.items():
        parts = entry.values() if isinstance(entry, Mapping) else ()
        if parts and all(isinstance(part, Mapping | list) for part in parts):
            flat += _flattened(entry, f"{prefix}{key}.")
        else:
            flat.append((f"{prefix}{key}", entry))
    return flat


def _read_parameter(
    spec: Spec, name: str, value: object, boards: list[Board], folder: Path
) -> Span | list[Any]:
    def tried(candidate: object) -> Any:
        """The value as the strategy reads it, once the strategy has accepted it on every board."""
        try:
            changed = spec.with_options({name: candidate}, folder)
        except InputError as error:
            raise InputError(*(fault.message for fault in error.faults)) from None
        for board in boards:
            changed.check(board)
        return ask(changed, option_value, name)

    if not isinstance(value, Mapping):
        choices = read_list(value, tried)
        if not choices or any(choices.count(choice) > 1 for choice in choices):
            raise InputError("list each choice once, as in [2, 3, 5]")
        return choices
    span = _read_span(value)
    ends = [tried(span.low), tried(span.high)]
    if not all(isinstance(end, numbers.Real) for end in ends):
        raise InputError("this option isn't a number, so list choices for it")
    if not span.integer:
        try:
            tried(span.low + min(span.high - span.low, 1) / 2)
        except InputError:
            raise InputError("this option takes whole numbers, so add `integer: true`") from None
    return span


def _read_span(value: object) -> Span:
    section = Section(value, ("low", "high", "log", "integer"), "key of a range:")
    section.given = {"low": None, "high": None} | section.given
    log, integer = (section.read(key, False, read_switch) for key in ("log", "integer"))
    read: Callable[[Any], float] = read_whole if integer else read_real
    low, high = (section.read(key, 0, read) for key in ("low", "high"))
    section.raise_any()
    if low >= high:
        raise InputError(
            f"the range is reversed or empty: low ({low:g}) must be below high ({high:g})"
        )
    if log and low <= 0:
        raise InputError(f"a log range can't reach 0, so low must be above 0, not {shown(low)}")
    return Span(low, high, log, integer)


@dataclass(frozen=True)
class RandomnessSettings:
    """With no `subjects`, they are all the strategies that can play without chance."""

    subjects: tuple[str, ...] = ()
    epsilon: tuple[float, ...] = (0.01, 0.05, 0.2)
    margin: float = 0.01
    series_count: int | None = None  # against the learner; by default as many as `games` makes

    @classmethod
    def parse(cls, value: object, names: list[str]) -> "RandomnessSettings":
        section = Section(value, ("subjects", "epsilon", "margin", "series_count"))
        if section.given.get("series_count") is None:
            section.given.pop("series_count", None)
        subjects = section.read("subjects", [], read_list, read_own_name, names)
        chances = Range(above=0, high=1)
        epsilon = section.read("epsilon", cls.epsilon, read_list, read_real, chances)
        margin = section.read("margin", cls.margin, read_real, Range(0, 0.5))
        count = section.read("series_count", None, read_whole, Range(2, MAX_SERIES_COUNT))
        section.raise_any()
        return cls(tuple(dict.fromkeys(subjects)), tuple(sorted(set(epsilon))), margin, count)

    def plain(self) -> dict[str, Any]:
        plain = asdict(self) | {"subjects": list(self.subjects), "epsilon": list(self.epsilon)}
        return {key: value for key, value in plain.items() if value is not None}
