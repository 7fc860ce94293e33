"""Who plays whom, where and how often: all of a config but the strategies' code."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

from harness.errors import InputError
from harness.game import Board, Openings
from harness.inputs.values import Range, read_list, read_own_name, read_switch, read_whole, shown

MAX_GAMES = 2_000_000_000  # in all: each pair takes a byte of memory
MAX_SERIES = 100_000


class Pairing(NamedTuple):
    """Two strategies on a board. Names are sorted, so that a config's order changes no game."""

    board: Board
    first: str
    second: str

    @classmethod
    def of(cls, board: Board, a: str, b: str) -> "Pairing":
        return cls(board, min(a, b), max(a, b))

    def has(self, name: str) -> bool:
        return name in (self.first, self.second)

    @property
    def seatings(self) -> list[tuple[str, str]]:
        """Who is X and who is O in each game of a pair. Self-play has one seating."""
        return list(dict.fromkeys([(self.first, self.second), (self.second, self.first)]))


@dataclass(frozen=True)
class Conditions:
    """What all of a run's matches share."""

    seed: int = 0
    openings: Openings = field(default_factory=Openings)
    series: int = 1

    @property
    def unit_pairs(self) -> int:
        """How many pairs make one independent unit: a pair, or a series."""
        return max(1, self.series // 2)


@dataclass(frozen=True)
class Plan:
    conditions: Conditions
    games: int
    boards: tuple[Board, ...]
    names: tuple[str, ...]
    self_play: bool = False
    gauntlet: tuple[str, ...] = ()

    @classmethod
    def from_plain(cls, config: Mapping[str, Any]) -> "Plan":
        """The plan in a manifest's config. Raises an error for anything that `plain` can't give."""
        seed = read_whole(config["seed"])
        series = read_whole(config["series"], Range(1, MAX_SERIES))
        boards = tuple(map(Board.parse, config["boards"]))
        plan = cls(
            Conditions(seed, Openings.parse(config["openings"], boards), series),
            read_whole(config["games"], Range(2, MAX_GAMES)),
            boards,
            tuple(config["strategies"].keys()),
            read_switch(config["self_play"]),
            tuple(read_list(config["gauntlet"], read_own_name, config["strategies"])),
        )
        for key, value in plan.plain().items():
            if value != config[key]:
                raise InputError(f"`{key}` can't be {shown(config[key])}")
        if not (plan.boards and plan.names) or plan.games % max(2, series):
            raise InputError("its boards, strategies, games and series don't make a run")
        return plan

    def plain(self) -> dict[str, Any]:
        return {
            "seed": self.conditions.seed,
            "games": self.games,
            "boards": [str(board) for board in self.boards],
            "openings": self.conditions.openings.plain(),
            "self_play": self.self_play,
            "gauntlet": list(self.gauntlet),
            "series": self.conditions.series,
        }

    def without(self, names: Container[str]) -> "Plan":
        return replace(self, names=tuple(name for name in self.names if name not in names))

    @property
    def pairs(self) -> int:
        return self.games // 2

    @property
    def meetings(self) -> list[tuple[str, str]]:
        """The names that meet on each board, in the config's order."""
        return [
            (a, b)
            for a, b in combinations_with_replacement(self.names, 2)
            if (a != b or self.self_play)
            and (not self.gauntlet or a in self.gauntlet or b in self.gauntlet)
        ]

    def is_widespread(self, pairings: int) -> bool:
        """Whether a flaw in that many of a board's pairings is worth a warning: a third of them."""
        return 3 * pairings >= max(1, sum(a != b for a, b in self.meetings))

    @property
    def pairings(self) -> list[Pairing]:
        meetings = self.meetings
        return [Pairing.of(board, a, b) for board in self.boards for a, b in meetings]

    @property
    def total_games(self) -> int:
        return self.pairs * len(self.boards) * sum(1 if a == b else 2 for a, b in self.meetings)
