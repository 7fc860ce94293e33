"""Reading a config, from a YAML file or a dict, and finding all its faults before any game."""

import os
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.entrants.limits import Limits
from harness.entrants.spec import Spec
from harness.errors import InputError, about, argument
from harness.files import PathLike
from harness.game import Board, Openings
from harness.inputs.text import read_text
from harness.inputs.values import Range, Section, read_list, read_switch, read_whole, shown
from harness.inputs.yaml_text import Document
from harness.tournament.config.bars import Bars, read_bars
from harness.tournament.config.entries import Entries, Unloaded
from harness.tournament.config.limit_settings import LIMIT_KEYS, plain_limits, read_limits
from harness.tournament.config.plan import MAX_GAMES, MAX_SERIES, Conditions, Plan
from harness.tournament.config.study_settings import RandomnessSettings, TuneSettings
from harness.tournament.config.sweeps import Sweeps

ConfigSource = PathLike | Mapping[str, Any]

MAX_FILE_BYTES = 1_000_000
MAX_BOARDS = 100
_DEFAULT_GAMES = 1000
_KEYS = (
    *("seed", "games", "boards", "openings", "strategies", "self_play", "gauntlet", "series"),
    *("tune", "randomness", "require", *LIMIT_KEYS),
)


@dataclass(frozen=True)
class Config:
    """A checked config. `path` is its file, if it has one; `games_asked` is before rounding.

    The plan names the `unloaded` entries too, which only `faults: forfeit` lets through.
    """

    plan: Plan
    strategies: dict[str, Spec]
    tune: TuneSettings | None
    randomness: RandomnessSettings | None
    path: Path | None
    games_asked: int
    limits: Limits
    unloaded: dict[str, Unloaded]
    sweeps: Sweeps
    bars: Bars

    @classmethod
    def load(cls, source: ConfigSource, *, seed: object = None, games: object = None) -> "Config":
        """`seed` and `games` override the config's own."""
        if not isinstance(source, str | os.PathLike | Mapping):
            raise InputError(f"a config is the path of a YAML file or a dict, not {shown(source)}")
        with about(argument("seed")):
            seed = None if seed is None else read_whole(seed)
        with about(argument("games")):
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

    @property
    def load_failures(self) -> list[str]:
        return [f"{name!r} doesn't load: {each.reason}" for name, each in self.unloaded.items()]

    def plain(self) -> dict[str, Any]:
        """The config with every default filled in."""
        plain = self.plan.plain() | plain_limits(self.limits)
        entries = {name: spec.plain() for name, spec in self.strategies.items()}
        entries |= {name: each.plain for name, each in self.unloaded.items()}
        plain["strategies"] = {name: entries[name] for name in self.plan.names}
        if self.bars:
            plain["require"] = self.bars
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
    openings = read("openings", Openings(), Openings.parse, boards, folder, seed)
    limits = read_limits(faults)
    entries = Entries.read(given.get("strategies"), folder, boards, limits, faults)
    names, specs = entries.names, entries.specs
    if not names:
        faults.raise_any()
    gauntlet = read("gauntlet", [], entries.named)
    tune = read("tune", None, TuneSettings.parse, names, specs, boards, folder)
    randomness = read("randomness", None, RandomnessSettings.parse, names)
    unit = max(2, series)
    conditions = Conditions(seed, openings, series)
    rounded = -(-games // unit) * unit
    plan = Plan(conditions, rounded, tuple(boards), tuple(names), self_play, tuple(gauntlet))
    if plan.total_games > MAX_GAMES:
        faults.add(f"that makes {plan.total_games:,} in all; the limit is {MAX_GAMES:,}", "games")
    bars = read("require", {}, read_bars, entries, plan)
    faults.raise_any()
    return Config(
        plan, specs, tune, randomness, path, games, limits, entries.unloaded, entries.swept, bars
    )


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
