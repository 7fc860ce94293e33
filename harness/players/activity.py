"""What a player did in some games."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple


class Forfeits(NamedTuple):
    """How many `games` were lost by one kind of fault, and the first case. `game` counts from 1."""

    games: int
    game: int
    position: str
    message: str

    def plus(self, other: "Forfeits") -> "Forfeits":
        first = min(self, other, key=lambda each: each[1:])
        return first._replace(games=self.games + other.games)


class ProcessTime(NamedTuple):
    """The processor seconds of an entry's own process: for some moves, and for their longest."""

    seconds: float = 0.0
    longest_move: float = 0.0

    def plus(self, other: "ProcessTime") -> "ProcessTime":
        return ProcessTime(self.seconds + other.seconds, max(self.longest_move, other.longest_move))


@dataclass(slots=True)
class Activity:
    """It chose `moves` in `seconds`. Most come from its cache, so the `positions` that it really
    worked out are timed apart. `used_chance` covers all chance but random ties.

    `processor_seconds` are for those positions too, and NaN if an earlier release played some of
    the games. `searches` of them were searched, to depths that add up to `total_depth`. Only a
    process of the entry's own has a `longest_move`, in processor seconds.
    """

    moves: int = 0
    seconds: float = 0.0
    positions: int = 0
    position_seconds: float = 0.0
    used_chance: bool = False
    forfeits: dict[str, Forfeits] = field(default_factory=dict)  # by kind
    processor_seconds: float = 0.0
    longest_move: float = 0.0
    searches: int = 0
    total_depth: int = 0

    def add(self, other: "Activity") -> None:
        self.moves += other.moves
        self.seconds += max(0.0, other.seconds)
        self.positions += other.positions
        self.position_seconds += max(0.0, other.position_seconds)
        self.used_chance |= other.used_chance
        self.processor_seconds += other.processor_seconds
        self.longest_move = max(self.longest_move, other.longest_move)
        self.searches += other.searches
        self.total_depth += other.total_depth
        for kind, more in other.forfeits.items():
            self.forfeits[kind] = more.plus(self.forfeits[kind]) if kind in self.forfeits else more

    @property
    def seconds_per_position(self) -> float:
        """NaN if it worked none out, or if an earlier release played the games."""
        return self.position_seconds / self.positions if self.positions else math.nan

    @property
    def processor_seconds_per_position(self) -> float:
        return self.processor_seconds / self.positions if self.positions else math.nan

    @property
    def mean_depth(self) -> float:
        return self.total_depth / self.searches if self.searches else math.nan
