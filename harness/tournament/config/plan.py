"""Who plays whom, where and how often: all of a config but the strategies' code."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

from harness.game import Board, Openings


class Pairing(NamedTuple):
    """Two strategies on a board. Names are sorted, so that a config's order changes no game."""

    board: Board
    first: str
    second: str

    @classmethod
    def of(cls, board: Board, a: str, b: str) -> "Pairing":
        return cls(board, min(a, b), max(a, b))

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
        """The plan in a manifest's config."""
        return cls(
            Conditions(
                int(config["seed"]), Openings.parse(config["openings"]), int(config["series"])
            ),
            int(config["games"]),
            tuple(map(Board.parse, config["boards"])),
            tuple(config["strategies"]),
            bool(config["self_play"]),
            tuple(config["gauntlet"]),
        )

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

    @property
    def pairings(self) -> list[Pairing]:
        meetings = self.meetings
        return [Pairing.of(board, a, b) for board in self.boards for a, b in meetings]

    @property
    def total_games(self) -> int:
        return self.pairs * len(self.boards) * sum(1 if a == b else 2 for a, b in self.meetings)
