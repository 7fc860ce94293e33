"""A strategy with all its options, read from a config, an argument or Python."""

import inspect
import os
import typing
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from harness.entrants import kinds
from harness.entrants.adapters.adapted import Adapted
from harness.entrants.adapters.form import Form
from harness.entrants.catalog import Origin
from harness.entrants.definitions import LineHeuristic, Preset
from harness.entrants.kinds.program import Program
from harness.entrants.limits import Limits
from harness.entrants.options import (
    ANY_OTHER,
    BEAM,
    FOR_LEARNERS,
    REQUIRED,
    SHARED,
    Option,
    advice_on_missing,
    all_options,
    own_options,
)
from harness.entrants.processes.command import Command
from harness.errors import Faults, InputError, about
from harness.files import user_path
from harness.game import Board
from harness.inputs.values import canonical, describe_value, read_keys, read_name, read_real, shown
from harness.inputs.yaml_text import Document
from harness.players.memory.file import MemoryFile
from harness.players.player import Player, SharedOptions
from harness.players.scorer import Scorer


@dataclass(frozen=True, eq=False)
class Spec:
    """`options` has every option's value, and `changed` names those that the user gave.

    A value is plain data, except that `memory` is a MemoryFile, an option declared as a Spec or
    a Command is one, and the keys of one declared as `Mapping[LineHeuristic, float]` are Specs.
    `limits` bind it where it plays in a process of its own.
    """

    origin: Origin
    options: dict[str, Any]
    changed: tuple[str, ...] = ()
    limits: Limits = field(default_factory=Limits)
    _speeds: dict[Board, float] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def parse(cls, value: Any, folder: Path = Path()) -> "Spec":
        """Read `two_ply`, `mine.py:corners`, `{use: ..., option: ...}` or a Python object.

        Paths are relative to `folder`.
        """
        value = getattr(value, "_spec", value)  # what harness.heuristic returned
        if isinstance(value, Spec):
            return value
        if isinstance(value, str) and (value.lstrip().startswith("{") or "use:" in value[:6]):
            document = Document(value)
            with document.locating_faults():
                return cls._parse_mapping(document.value, folder)
        if value is None or isinstance(value, list | int | float):
            example = "two_ply, mine.py:corners or {use: exponential, factor: 3}"
            raise InputError(f"expected a strategy such as {example}, not {shown(value)}")
        return cls._parse_mapping(value if isinstance(value, Mapping) else {"use": value}, folder)

    @classmethod
    def _parse_mapping(cls, mapping: Any, folder: Path) -> "Spec":
        given = dict(mapping) if isinstance(mapping, Mapping) else {}
        use_key = next((key for key in given if canonical(str(key)) == "use"), None)
        if given.get(use_key) is None:
            raise InputError("say which strategy with `use`, as in {use: exponential, factor: 3}")
        use, form = given.pop(use_key), None
        for key in [key for key in given if canonical(str(key)) == "as"][:1]:
            with about(key):
                form = Form.parse(given.pop(key))
        if isinstance(getattr(use, "_spec", use), Spec | Mapping):
            if form is not None:
                raise InputError("`as` goes beside the `use` that names the function")
            return cls.parse(use, folder).with_options(given, folder)
        return cls.with_defaults(use, folder, form).with_options(given, folder)

    @classmethod
    def with_defaults(cls, use: Any, folder: Path = Path(), form: Form | None = None) -> "Spec":
        """A strategy with nothing changed, even if it has an option that needs a value."""
        origin = replace(Origin.find(use, folder), form=form)
        strategy, preset_defaults = origin.resolve()
        declared = all_options(strategy)
        defaults = {name: option.default for name, option in declared.items() if name != ANY_OTHER}
        nested = {
            name: value
            for name, value in defaults.items()
            if names_strategies(declared[name]) and value is not REQUIRED
        }
        spec = cls(origin, defaults)._updated(nested | preset_defaults, folder)
        return replace(spec, changed=())

    def with_options(self, given: Mapping[str, Any], folder: Path = Path()) -> "Spec":
        """The spec with some options changed. A key like `weights.available` reaches inside one."""
        spec = self._updated(given, folder)
        for name, value in spec.options.items():
            if value is REQUIRED:
                advice = advice_on_missing(spec.strategy)
                raise InputError(f"{self.origin.use} needs a value for {name!r}{advice}")
        if not spec.is_learner and (spec.options["memory"] or not spec.options["learn"]):
            raise InputError(
                f"`memory` and `learn` are for learners, and {spec.origin.use} isn't one"
            )
        return spec

    def _updated(self, given: Mapping[str, Any], folder: Path) -> "Spec":
        strategy, faults = self.strategy, Faults()
        declared, options, changed = all_options(strategy), dict(self.options), list(self.changed)
        known = [name for name in declared if name != ANY_OTHER]
        kind = f"option of {self.origin.use}:"
        if ANY_OTHER in declared:
            known += [key for key in given if isinstance(key, str) and "." not in key]
        whole = {key: value for key, value in given.items() if "." not in str(key)}
        updates = [
            (name, "", value) for name, value in read_keys(whole, known, kind, faults).items()
        ]
        for key in [key for key in given if key not in whole]:
            with faults.at(str(key)):
                outer, _, inner = str(key).partition(".")
                updates.append((read_name(outer, known, kind), inner, given[key]))
        for name, inner, value in updates:
            with faults.at(name):
                if name in SHARED and name in own_options(strategy):
                    raise InputError("every strategy has this option; rename your parameter")
                if inner:
                    value = _with_entry(options.get(name), inner, value, folder)
                options[name] = _read(name, declared.get(name, Option(None)), value, folder)
                changed.append(name)
        faults.raise_any()
        return Spec(self.origin, options, tuple(dict.fromkeys(changed)), self.limits)

    @property
    def strategy(self) -> Any:
        """The function or class behind the spec, under any presets."""
        return self.origin.resolve()[0]

    @property
    def declared(self) -> dict[str, Option]:
        """The type, range and plain default of each option."""
        return {
            name: each for name, each in all_options(self.strategy).items() if name != ANY_OTHER
        }

    @property
    def doc(self) -> str:
        loaded = self.origin.load()
        return loaded.doc if isinstance(loaded, Preset) else inspect.getdoc(loaded) or ""

    @property
    def is_program(self) -> bool:
        return isinstance(self.options.get("command"), Command)

    @property
    def is_learner(self) -> bool:
        """Whether it has a memory, even a frozen one."""
        return self.options["ties"] == "learned" or kinds.is_learner(self.strategy)

    @property
    def learns(self) -> bool:
        return self.is_learner and bool(self.options["learn"])

    @property
    def name(self) -> str:
        """What to call it where the user gave no name, such as `exponential(factor=3)`."""
        plain = self.plain()
        changes = ", ".join(f"{name}={describe_value(plain.get(name))}" for name in self.changed)
        return f"{self.origin.use}({changes})" if changes else self.origin.use

    def plain(self, moved: Callable[[str], str] = str) -> dict[str, Any]:
        """As a config writes it, every default filled in. `moved` rewrites the paths of files."""
        use = self.origin.use
        if self.origin.file is not None:
            path, _, attribute = use.rpartition(":")
            use = f"{moved(path)}:{attribute}"
        strategy, hidden = self.strategy, [] if self.is_learner else [*FOR_LEARNERS]
        # Version 1 had no beam, and a study's games are stored under a hash of this.
        if self.options.get("beam", 0) is None and self.declared["beam"] is BEAM:
            hidden.append("beam")
        form = {"as": strategy.form.plain()} if isinstance(strategy, Adapted) else {}
        return {"use": use, **form} | {
            name: plain_value(value, moved)
            for name, value in self.options.items()
            if name not in hidden and (_is_data(value) or name in self.changed)
        }

    def player(self, board: Board, name: str | None = None) -> Player:
        """The strategy at work. Raises InputError if it can't play on the board."""
        shared = SharedOptions(**{key: self.options[key] for key in SHARED | FOR_LEARNERS})
        return Player(name or self.name, self.scorer(board), shared)

    def check(self, board: Board) -> None:
        """Raises InputError if it can't play on the board."""
        self.seconds_per_move(board)

    def seconds_per_move(self, board: Board) -> float:
        """A rough guess."""
        if board not in self._speeds:
            with self.player(board) as player:
                player.scorer.check()
                self._speeds[board] = player.scorer.seconds_per_move()
        return self._speeds[board]

    def scorer(self, board: Board) -> Scorer:
        own = {
            name: _bind_lines(value)
            for name, value in self.options.items()
            if name not in SHARED and name not in FOR_LEARNERS
        }
        scorer = kinds.make_scorer(self.strategy, board, own)
        if isinstance(scorer, Program):
            scorer.limits = self.limits
        return scorer


def names_strategies(option: Option) -> bool:
    return option.kind is Spec or typing.get_args(option.kind)[:1] == (LineHeuristic,)


def _read(name: str, option: Option, value: Any, folder: Path) -> Any:
    if name == "memory":
        if value is None or isinstance(value, MemoryFile) or value in ("null", "~"):
            return value if isinstance(value, MemoryFile) else None
        if not isinstance(value, str | os.PathLike):
            raise InputError(f"expected the path of a memory file, not {shown(value)}")
        return MemoryFile.read(user_path(str(value), folder), str(value))
    if option.kind is Command:
        return Command.read(value, folder)
    if option.kind is Spec:
        return Spec.parse(value, folder)
    if names_strategies(option):
        return _read_line_weights(value, folder)
    return option.read(value)


def _read_line_weights(value: Any, folder: Path) -> dict[Spec, float]:
    if not isinstance(value, Mapping) or not value:
        raise InputError(
            "expected line heuristics with weights, as in {will_win: 100, available: 1}"
        )
    faults, weights = Faults(), dict[Spec, float]()
    for key, weight in value.items():
        with faults.at(key.name if isinstance(key, Spec) else str(key)):
            part = Spec.parse(key, folder)
            if not isinstance(part.strategy, LineHeuristic) or part.options["depth"] != 1:
                raise InputError(f"{part.name} isn't a plain line heuristic")
            if any(part.name == other.name and part.origin.given is None for other in weights):
                raise InputError(f"{part.name} is given twice")
            weights[part] = read_real(weight)
    faults.raise_any()
    return weights


def _with_entry(container: Any, key: str, value: Any, folder: Path) -> Any:
    """A nested option's value with one entry changed."""
    if isinstance(container, Spec):
        return container.with_options({key: value}, folder)
    if not isinstance(container, Mapping):
        raise InputError(f"this option has no entries, so none named {shown(key)}")
    keys = {each.name if isinstance(each, Spec) else str(each): each for each in container}
    if any(isinstance(each, Spec) for each in container):
        key = Spec.parse(key, folder).name if key not in keys else key
        return {**container, keys.get(key, key): value}
    outer, _, inner = (key, "", "") if key in keys else key.partition(".")
    entry = keys[read_name(outer, keys, "entry")]
    return {
        **container,
        entry: _with_entry(container[entry], inner, value, folder) if inner else value,
    }


def _bind_lines(value: Any) -> Any:
    """Turn the Spec keys of line weights into functions of (mine, theirs, k)."""
    if not (isinstance(value, dict) and any(isinstance(key, Spec) for key in value)):
        return value
    bound = {}
    for part, weight in value.items():
        not_its_own = {*SHARED, *FOR_LEARNERS, "depth"}
        if part.declared["beam"] is BEAM:
            not_its_own.add("beam")
        own = {key: _bind_lines(it) for key, it in part.options.items() if key not in not_its_own}
        bound[LineHeuristic(partial(part.strategy.function, **own))] = weight
    return bound


def _is_data(value: Any) -> bool:
    """Whether a config can spell the value. A default that it can't is left to the function."""
    if isinstance(value, dict):
        return all(isinstance(key, str | Spec) and _is_data(each) for key, each in value.items())
    if isinstance(value, list):
        return all(map(_is_data, value))
    if isinstance(value, float):
        return abs(value) < float("inf")
    return value is None or isinstance(value, str | int | Spec | MemoryFile | Command)


def plain_value(value: Any, moved: Callable[[str], str]) -> Any:
    if isinstance(value, Spec):
        plain = value.plain(moved)
        given = (*(["as"] if value.origin.form else []), *value.changed)
        return {name: plain.get(name) for name in ("use", *given)} if given else plain["use"]
    if isinstance(value, MemoryFile):
        return moved(value.name)
    if isinstance(value, Command):
        return value.plain(moved)
    if isinstance(value, Mapping):
        return {
            describe_value(plain_value(key, moved)): plain_value(each, moved)
            for key, each in value.items()
        }
    if isinstance(value, list | tuple):
        return [plain_value(item, moved) for item in value]
    return value if _is_data(value) else repr(value)
