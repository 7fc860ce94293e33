"""What a pattern learner knows about one position, in the form that people and JSON are shown."""

from dataclasses import dataclass
from typing import Literal, Protocol, runtime_checkable

from harness.game import Board, Position
from harness.game.json_data import JsonData

Reason = Literal["finish", "block", "build", "random"]


@dataclass(frozen=True)
class Pattern:
    """A line that has won `wins` games."""

    cells: tuple[int, ...]
    wins: int


@dataclass(frozen=True)
class LivePattern(Pattern):
    """A pattern that holds no mark of the other side.

    `bits` has a 1 for each of its empty cells, the board's highest cell on the left, and `h_sum`
    counts them.
    """

    bits: str
    h_sum: int


@dataclass(frozen=True)
class Column:
    """One side's live patterns. `v_sums` says, from cell 1 on, in how many each cell is empty."""

    mark: str
    live: tuple[LivePattern, ...]
    v_sums: tuple[int, ...]


@dataclass(frozen=True)
class Choice:
    """The learner's move. Only a `random` one has no cell and no pattern."""

    reason: Reason
    cell: int | None
    pattern: LivePattern | None


@dataclass(frozen=True)
class Knowledge(JsonData):
    """`patterns` are in the order of learning. There is a `choice` if the learner is to move."""

    position: Position
    patterns: tuple[Pattern, ...]
    learner: Column
    opponent: Column
    choice: Choice | None
    json_extras = ("board",)

    @property
    def board(self) -> Board:
        return self.position.board


@runtime_checkable
class KnowsPatterns(Protocol):
    """A scorer that can show its patterns."""

    def knowledge(self, position: Position, mark: str) -> Knowledge:
        """What the first series knows, if it plays `mark`."""
