"""What a pattern learner knows about one position, in the form that people and JSON are shown."""

from dataclasses import dataclass
from typing import Any, Literal, Protocol, runtime_checkable

from harness.game.position import Position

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
class Knowledge:
    """`patterns` are in the order of learning. There is a `choice` if the learner is to move."""

    position: Position
    patterns: tuple[Pattern, ...]
    learner: Column
    opponent: Column
    choice: Choice | None

    def to_dict(self) -> dict[str, Any]:
        return {
            "board": str(self.position.board),
            "position": str(self.position),
            **{name: _plain(value) for name, value in vars(self).items() if name != "position"},
        }


@runtime_checkable
class KnowsPatterns(Protocol):
    """A scorer that can show its patterns."""

    def knowledge(self, position: Position, mark: str) -> Knowledge:
        """What the first series knows, if it plays `mark`."""


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Pattern | Column | Choice):
        return {name: _plain(each) for name, each in vars(value).items()}
    return value
