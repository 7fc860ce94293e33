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


@dataclass
class Activity:
    """It chose `moves` in `seconds`. Most come from its cache, so the `positions` that it really
    worked out are timed apart. `used_chance` covers all chance but random ties.
    """

    moves: int = 0
    seconds: float = 0.0
    positions: int = 0
    position_seconds: float = 0.0
    used_chance: bool = False
    forfeits: dict[str, Forfeits] = field(default_factory=dict)  # by kind

    def add(self, other: "Activity") -> None:
        self.moves += other.moves
        self.seconds += max(0.0, other.seconds)
        self.positions += other.positions
        self.position_seconds += max(0.0, other.position_seconds)
        self.used_chance |= other.used_chance
        for kind, more in other.forfeits.items():
            self.forfeits[kind] = more.plus(self.forfeits[kind]) if kind in self.forfeits else more

    @property
    def seconds_per_position(self) -> float:
        """NaN if it worked none out, or if an earlier release played the games."""
        return self.position_seconds / self.positions if self.positions else math.nan
