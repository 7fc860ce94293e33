"""A config's `tune` and `randomness` sections."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from harness.entrants.spec import Spec
from harness.errors import InputError
from harness.game import Board
from harness.inputs.values import Range, Section, read_list, read_own_name, read_real, read_whole
from harness.tournament.config.parameters import Space, Span, read_parameter

MAX_TRIALS = 10_000
MAX_SERIES_COUNT = 100_000
_DEFAULT_TRIALS = 60
_FEWEST_RANGES_TO_EVOLVE = 3

Method = Literal["grid", "tpe", "cma-es"]


@dataclass(frozen=True)
class TuneSettings:
    """`parameters` maps each option's proper name to a Span or a list of choices."""

    strategy: str
    parameters: dict[str, Space]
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
        parameters: dict[str, Space] = {}
        listed = faults.given.get("parameters")
        if not isinstance(listed, Mapping) or not listed:
            faults.add("list what to tune, as in `factor: {low: 1, high: 20}`", "parameters")
        elif strategy in specs:
            for keys, entry in _flattened(listed):
                with faults.at("parameters", *keys):
                    read = read_parameter(specs[strategy], ".".join(keys), entry, boards, folder)
                    for name in filter(parameters.__contains__, read):
                        raise InputError(f"{name!r} is given twice")
                    parameters |= read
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

    @property
    def method(self) -> Method:
        ranges = sum(isinstance(each, Span) for each in self.parameters.values())
        return "cma-es" if ranges >= _FEWEST_RANGES_TO_EVOLVE else "tpe" if ranges else "grid"

    def plain(self) -> dict[str, Any]:
        plain = asdict(self)
        for name, space in plain["parameters"].items():
            if isinstance(space, dict):
                plain["parameters"][name] = {k: v for k, v in space.items() if v is not None}
        return plain


def _flattened(parameters: Mapping[Any, Any]) -> list[tuple[tuple[str, ...], Any]]:
    """`weights: {available: [1, 2]}` is `weights.available: [1, 2]`."""
    flat: list[tuple[tuple[str, ...], Any]] = []
    for key, entry in parameters.items():
        parts = entry.values() if isinstance(entry, Mapping) else ()
        if parts and all(isinstance(part, Mapping | list) for part in parts):
            flat += [((str(key), *keys), part) for keys, part in _flattened(entry)]
        else:
            flat.append(((str(key),), entry))
    return flat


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
