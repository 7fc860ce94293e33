"""Reading a config, from a YAML file or a dict, and finding all its faults before any game."""

import os
import unicodedata
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.entrants.spec import Spec
from harness.errors import Faults, InputError, about
from harness.files import PathLike
from harness.game import Board, Openings
from harness.inputs.text import read_text
from harness.inputs.values import (
    Range,
    Section,
    canonical,
    read_list,
    read_own_name,
    read_switch,
    read_whole,
    shown,
)
from harness.inputs.yaml_text import Document
from harness.tournament.config.plan import MAX_GAMES, MAX_SERIES, Conditions, Plan
from harness.tournament.config.study_settings import RandomnessSettings, TuneSettings

ConfigSource = PathLike | Mapping[str, Any]

MAX_FILE_BYTES = 1_000_000
MAX_STRATEGIES = 200
MAX_BOARDS = 100
MAX_NAME_LENGTH = 200
_DEFAULT_GAMES = 1000
_KEYS = (
    *("seed", "games", "boards", "openings", "strategies", "self_play", "gauntlet", "series"),
    *("tune", "randomness"),
)


@dataclass(frozen=True)
class Config:
    """A checked config. `path` is its file, if it has one; `games_asked` is before rounding."""

    plan: Plan
    strategies: dict[str, Spec]
    tune: TuneSettings | None
    randomness: RandomnessSettings | None
    path: Path | None
    games_asked: int

    @classmethod
    def load(cls, source: ConfigSource, *, seed: object = None, games: object = None) -> "Config":
        """`seed` and `games` override the config's own."""
        if not isinstance(source, str | os.PathLike | Mapping):
            raise InputError(f"a config is the path of a YAML file or a dict, not {shown(source)}")
        with about("--seed"):
            seed = None if seed is None else read_whole(seed)
        with about("--games"):
            games = None if games is None else read_whole(games, Range(1, MAX_GAMES))
        overrides = {"seed": seed, "games": games}
        path = None if isinstance(source, Mapping) else Path(source)
        document = path and Document(read_text(path, MAX_FILE_BYTES), str(path))
        with document.locating_faults() if document else nullcontext():
            return _read_config(document.value if document else source, overrides, path)

    @property
    def folder(self) -> Path:
        return self.path.parent if self.path else Path()

    def require_meetings(self) -> None:
        """Refuse a config in which a tournament would have no games."""
        if not self.plan.meetings:
            where = f"{self.path}: " if self.path else ""
            raise InputError(f"{where}a tournament needs two strategies, or `self_play: true`")

    def plain(self) -> dict[str, Any]:
        """The config with every default filled in."""
        plain = self.plan.plain()
        plain["strategies"] = {name: spec.plain() for name, spec in self.strategies.items()}
        sections = {"tune": self.tune, "randomness": self.randomness}
        return plain | {name: section.plain() for name, section in sections.items() if section}


def _read_config(value: Any, overrides: Mapping[str, object], path: Path | None) -> Config:
    if value is None:
        raise InputError(
            "the file is empty. A config needs at least `strategies: [random, two_ply]`"
        )
    folder, misplaced = path.parent if path else Path(), "random_plies"
    is_misplaced = isinstance(value, Mapping) and misplaced in value
    faults = Section(
        {k: value[k] for k in value if k != misplaced} if is_misplaced else value, _KEYS
    )
    if is_misplaced:
        faults.add("this goes inside `openings`, as in `openings: {random_plies: 2}`", misplaced)
    given, read = faults.given, faults.read
    given |= {key: override for key, override in overrides.items() if override is not None}
    seed = read("seed", 0, read_whole)
    games = read("games", _DEFAULT_GAMES, read_whole, Range(1, MAX_GAMES))
    series = read("series", 1, _read_series)
    self_play = read("self_play", False, read_switch)
    given.setdefault("boards", "3x3")
    boards = read("boards", [], _read_boards)
    openings = read("openings", Openings(), Openings.parse)
    for board in boards:
        with faults.at("openings"):
            openings.check(board)
    names, specs = _read_strategies(given.get("strategies"), folder, boards, faults)
    if not names:
        faults.raise_any()
    gauntlet = read(
        "gauntlet", [], lambda it: read_list([] if it is None else it, read_own_name, names)
    )
    tune = read("tune", None, TuneSettings.parse, names, specs, boards, folder)
    randomness = read("randomness", None, RandomnessSettings.parse, names)
    unit = max(2, series)
    conditions = Conditions(seed, openings, series)
    rounded = -(-games // unit) * unit
    plan = Plan(conditions, rounded, tuple(boards), tuple(names), self_play, tuple(gauntlet))
    if plan.total_games > MAX_GAMES:
        faults.add(f"that makes {plan.total_games:,} in all; the limit is {MAX_GAMES:,}", "games")
    faults.raise_any()
    return Config(plan, specs, tune, randomness, path, games)


def _read_series(value: object) -> int:
    series = read_whole(value, Range(1, MAX_SERIES))
    if series > 1 and series % 2:
        raise InputError(f"must be 1 or even, so that each side begins as often; try {series + 1}")
    return series


def _read_boards(value: object) -> list[Board]:
    seen: set[Board] = set()

    def read_board(item: object) -> Board:
        board = Board.parse(item)
        if board in seen:
            raise InputError(f"{board} is listed twice")
        seen.add(board)
        return board

    boards = read_list(value, read_board)
    if not 1 <= len(boards) <= MAX_BOARDS:
        raise InputError(f"list from 1 to {MAX_BOARDS} boards, not {len(boards)}")
    return boards


def _read_strategies(
    value: Any, folder: Path, boards: list[Board], faults: Faults
) -> tuple[list[str], dict[str, Spec]]:
    """All the names, and the specs of those that have no fault."""
    names: list[str] = []
    specs: dict[str, Spec] = {}
    entries = _strategy_entries(value)
    if not 1 <= len(entries) <= MAX_STRATEGIES:
        example = "as in `strategies: [random, two_ply]`"
        faults.add(f"list from 1 to {MAX_STRATEGIES} strategies, {example}", "strategies")
        return names, specs
    for where, name, entry in entries:
        with faults.at("strategies", *where):
            if name is not None:
                names.append(_new_name(name, names))
            spec = Spec.parse(name if entry is None else entry, folder)
            if name is None:
                names.append(_new_name(spec.name, names))
            with about(spec.name) if name is None else nullcontext():
                for board in boards:
                    spec.check(board)
            specs[names[-1]] = spec
    return names, specs


def _strategy_entries(value: Any) -> list[tuple[tuple[str | int, ...], str | None, Any]]:
    """Each strategy's place in the config, its name if it was given one, and its spec."""
    if isinstance(value, Mapping):
        return [((str(name),), str(name), entry) for name, entry in value.items()]
    entries: list[tuple[tuple[str | int, ...], str | None, Any]] = []
    for index, item in enumerate([] if value is None else read_list(value, lambda item: item)):
        keys = [str(key) for key in item] if isinstance(item, Mapping) else []
        if len(keys) == 1 and canonical(keys[0]) != "use":
            entries.append(((index, keys[0]), keys[0], next(iter(item.values()))))
        else:
            entries.append(((index,), None, item))
    return entries


def _new_name(name: str, taken: list[str]) -> str:
    if not name.strip() or len(name) > MAX_NAME_LENGTH:
        raise InputError(f"a name has 1 to {MAX_NAME_LENGTH} characters; write `name: strategy`")
    if any(unicodedata.category(sign) in ("Cc", "Cs") for sign in name):
        raise InputError(f"the name {shown(name)} holds a control character")
    if name in taken:
        raise InputError(f"{shown(name)} is listed twice; give each a name, as in `name: strategy`")
    return name
