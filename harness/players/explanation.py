"""What a move's score is made of, in the form that people and JSON are shown."""

from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from harness.game import Position


@dataclass(frozen=True)
class Term:
    """A feature that the board has `count` times, and all that it adds to the score."""

    whose: str
    name: str
    count: int
    value: float


@dataclass(frozen=True)
class Explanation:
    """`moves` are the move and the best play after it, which lead to `position`.

    The `terms` add up to that position's value. There are none if the game ends there.
    """

    moves: tuple[int, ...]
    position: Position
    terms: tuple[Term, ...]


@runtime_checkable
class Explains(Protocol):
    """A scorer that can take its scores apart."""

    def explain(self, position: Position, cell: int) -> Explanation: ...
