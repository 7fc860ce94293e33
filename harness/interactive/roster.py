"""The opponents that the page offers. A request can only pick from here and turn a few dials."""

import re
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from harness.entrants.catalog import installed
from harness.entrants.loading import load_spec, with_options
from harness.entrants.spec import Spec
from harness.errors import Faults, InputError
from harness.game import Board
from harness.game.streams import stream
from harness.inputs.values import ANY, Range, describe_value, read_name, read_real, read_whole
from harness.interactive.live_config import LiveConfig
from harness.interactive.opponent import Opponent

DEFAULT_OPPONENT = "ultimate"
FROM_CONFIG = "config:"
_MOST_SECONDS_A_MOVE = 3.0
_FIXED_OPPONENTS_KEPT = 8

Settings = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Dial:
    """An option that a request may set: one of `choices`, or else a number in a narrow range."""

    about: str
    allowed: Range = ANY
    is_whole: bool = False
    choices: tuple[str, ...] = ()

    def read(self, text: str) -> str | float:
        if self.choices:
            return read_name(text, self.choices, "choice")
        return (read_whole if self.is_whole else read_real)(text, self.allowed)


DIALS = {
    "depth": Dial("Plies to look ahead", Range(1, 4), is_whole=True),
    "factor": Dial("Worth of each further mark", Range(0.1, 100)),
    "attack": Dial("Weight of its own lines", Range(0, 100)),
    "defense": Dial("Weight of your lines", Range(0, 100)),
    "playouts": Dial("Random games for each move", Range(1, 2000), is_whole=True),
    "simulations": Dial("Size of the search", Range(1, 50_000), is_whole=True),
    "nodes": Dial("Positions to search", Range(1, 200_000), is_whole=True),
    "exploration": Dial("Taste for untried moves", Range(0, 10)),
    "epsilon": Dial("Chance of a random move", Range(0, 1)),
    "ties": Dial("Among equal moves", choices=("random", "first", "last")),
}


class Caution(NamedTuple):
    """For a strategy whose name promises too much on a board of more than `most_cells`."""

    most_cells: int
    text: str


_CAUTIONS = {
    "expert": Caution(9, "On a larger board than 3×3 it is no expert: two_ply is stronger there."),
    "perfect": Caution(16, "It can solve few boards of over 16 cells. ultimate plays on any."),
}


@dataclass(frozen=True, eq=False)
class Entry:
    """`key` stands for it in a URL. `dials` has the default of each option that may be set."""

    key: str
    name: str
    spec: Spec
    dials: dict[str, str] = field(default_factory=dict)

    @property
    def is_from_config(self) -> bool:
        return self.key.startswith(FROM_CONFIG)

    @property
    def about(self) -> str:
        summary = " ".join(self.spec.doc.split("\n\n")[0].replace("`", "").split())
        return f"{self.spec.name}. {summary}" if self.is_from_config else summary

    @property
    def caution(self) -> Caution | None:
        return _CAUTIONS.get(self.key)

    def caution_on(self, board: Board) -> str:
        return self.caution.text if self.caution and board.cells > self.caution.most_cells else ""

    def advice_on(self, message: str) -> list[str]:
        """How to follow a message that speaks of options which the form lacks."""
        return [
            f"This page can't set `{name}`. Put {{use: {self.name}, {name}: ...}} among a config's "
            "strategies, and start `mnk serve CONFIG`."
            for name in ([] if self.is_from_config else self.spec.options)
            if f"`{name}`" in message and name not in self.dials
        ]

    def read_settings(self, given: Mapping[str, str]) -> Settings:
        """The dials that `given` turns from their defaults, checked and in one spelling."""
        faults, values = Faults(), {}
        for name, text in given.items():
            with faults.at(name):
                if name not in self.dials:
                    raise InputError(f"this can't be set for {self.name}")
                values[name] = describe_value(DIALS[name].read(text or self.dials[name]))
        faults.raise_any()
        return tuple(sorted(set(values.items()) - set(self.dials.items())))


class Roster:
    """The installed strategies and a config's. Learners keep their files in `memory_folder`."""

    def __init__(self, config: Path | None, memory_folder: Path | None) -> None:
        self._config = None if config is None else LiveConfig(config)
        self._lock = threading.Lock()
        self._from_config: dict[str, Entry] = {}
        self.installed: dict[str, Entry] = {}
        for name in installed():
            with suppress(InputError):  # another package's strategy may need options
                self.installed[name] = _installed_entry(name)
        has_default = DEFAULT_OPPONENT in self.installed
        self.default = DEFAULT_OPPONENT if has_default else next(iter(self.entries()))
        self._memory_folder = memory_folder
        self._learners: dict[tuple[Entry, Board], Opponent] = {}
        self._fixed = lru_cache(_FIXED_OPPONENTS_KEPT)(_make_fixed)

    def entries(self) -> dict[str, Entry]:
        """All, by key. Those of the config are as their files now have them."""
        if self._config is None:
            return self.installed
        with self._lock:
            self._config.refresh()
            known = {(entry.name, entry.spec): entry for entry in self._from_config.values()}
            self._from_config = {
                FROM_CONFIG + name: known.get((name, spec), Entry(FROM_CONFIG + name, name, spec))
                for name, spec in self._config.strategies.items()
            }
            return self._from_config | self.installed

    def find(self, key: str) -> Entry:
        entries = self.installed if key in self.installed else self.entries()
        return entries[read_name(key, entries, "opponent")]

    def opponent(self, entry: Entry, settings: Settings, board: Board) -> Opponent:
        if self._config and entry.is_from_config:
            with self._lock:
                self._config.check(entry.name)
        if not entry.spec.learns:
            return self._fixed(entry, settings, board)
        with self._lock:  # two tabs must get the same learner
            if (entry, board) not in self._learners:
                memory = self._memory_folder and self._memory_folder / _file_name(entry, board)
                self._learners[entry, board] = Opponent(entry.spec, board, entry.name, memory)
            return self._learners[entry, board]


def _make_fixed(entry: Entry, settings: Settings, board: Board) -> Opponent:
    spec = with_options(entry.spec, dict(settings))
    opponent = Opponent(spec, board, spec.name if settings else entry.name)
    if settings and opponent.seconds_per_move() > _MOST_SECONDS_A_MOVE:
        raise InputError(f"{spec.name} would think for too long on {board}; ask for less")
    return opponent


def _installed_entry(name: str) -> Entry:
    spec = load_spec(name)
    # A learner has one memory for each board, so there is only one of it.
    names = (
        [] if spec.is_learner else [each for each in DIALS if spec.options.get(each) is not None]
    )
    dials = {each: describe_value(spec.options[each]) for each in names}
    return Entry(name, name, spec, dials)


def _file_name(entry: Entry, board: Board) -> str:
    """A name that is safe on any system. Where letters had to go, a hash keeps it distinct."""
    safe = re.sub(r"[^a-z0-9_]+", "_", entry.name.lower())[:40]
    if safe != entry.name:
        safe += f"-{stream(entry.name) >> 32:08x}"
    return f"config-{safe}-{board}.json" if entry.is_from_config else f"{safe}-{board}.json"
