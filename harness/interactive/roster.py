"""The opponents that the page offers. A request can only pick from here and turn a few dials."""

import re
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from harness.entrants.catalog import installed
from harness.entrants.spec import Spec
from harness.errors import Faults, InputError
from harness.game import Board
from harness.game.streams import stream
from harness.inputs.values import ANY, Range, describe_value, read_name, read_real, read_whole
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


@dataclass(frozen=True)
class Entry:
    """`key` stands for it in a URL. `dials` has the default of each option that may be set."""

    key: str
    name: str
    spec: Spec
    dials: dict[str, str]

    @property
    def is_from_config(self) -> bool:
        return self.key.startswith(FROM_CONFIG)

    @property
    def about(self) -> str:
        summary = " ".join(self.spec.doc.split("\n\n")[0].replace("`", "").split())
        return f"{self.spec.name}. {summary}" if self.is_from_config else summary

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

    def __init__(self, from_config: Mapping[str, Spec], memory_folder: Path | None) -> None:
        entries = [Entry(FROM_CONFIG + name, name, spec, {}) for name, spec in from_config.items()]
        for name in installed():
            with suppress(InputError):  # another package's strategy may need options
                entries.append(_installed_entry(name))
        self.entries = {entry.key: entry for entry in entries}
        self.default = DEFAULT_OPPONENT if DEFAULT_OPPONENT in self.entries else entries[0].key
        self._memory_folder = memory_folder
        self._lock = threading.Lock()
        self._learners: dict[tuple[str, Board], Opponent] = {}
        self._fixed = lru_cache(_FIXED_OPPONENTS_KEPT)(self._make_fixed)

    def find(self, key: str) -> Entry:
        return self.entries[read_name(key, self.entries, "opponent")]

    def opponent(self, entry: Entry, settings: Settings, board: Board) -> Opponent:
        if not entry.spec.learns:
            return self._fixed(entry.key, settings, board)
        with self._lock:  # two tabs must get the same learner
            if (entry.key, board) not in self._learners:
                memory = self._memory_folder and self._memory_folder / _file_name(entry, board)
                self._learners[entry.key, board] = Opponent(entry.spec, board, entry.name, memory)
            return self._learners[entry.key, board]

    def _make_fixed(self, key: str, settings: Settings, board: Board) -> Opponent:
        entry = self.entries[key]
        spec = entry.spec.with_options(dict(settings))
        opponent = Opponent(spec, board, spec.name if settings else entry.name)
        if settings and opponent.seconds_per_move() > _MOST_SECONDS_A_MOVE:
            raise InputError(f"{spec.name} would think for too long on {board}; ask for less")
        return opponent


def _installed_entry(name: str) -> Entry:
    spec = Spec.parse(name)
    # A learner has one memory for each board, so there is only one of it.
    names = [] if spec.is_learner else [each for each in DIALS if each in spec.options]
    dials = {each: describe_value(spec.options[each]) for each in names}
    return Entry(name, name, spec, dials)


def _file_name(entry: Entry, board: Board) -> str:
    """A name that is safe on any system. Where letters had to go, a hash keeps it distinct."""
    safe = re.sub(r"[^a-z0-9_]+", "_", entry.name.lower())[:40]
    if safe != entry.name:
        safe += f"-{stream(entry.name) >> 32:08x}"
    return f"{'config-' * entry.is_from_config}{safe}-{board}.json"
