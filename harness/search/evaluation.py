"""What the search asks of an evaluation."""

from typing import NamedTuple, Protocol

from harness.game.geometry import Geometry
from harness.kernels.arrays import Array
from harness.kernels.jit import compiled_methods


class Node(NamedTuple):
    """The position under search: one `row` of a batch's arrays, which change as it goes."""

    lines: Geometry
    codes: Array
    empty: Array
    row: int


@compiled_methods
class Evaluation(Protocol):
    """A NamedTuple of numbers and arrays, whose methods are compiled into the search."""

    def take_up(self, node: Node) -> tuple[float, float]:
        """Take up a game. Returns its value to the chooser, and the tolerance for ties."""

    def value_after(self, node: Node, mover: int, cell: int, before: float) -> float:
        """The value to the mover of the board after its move; infinite if the move wins."""

    def promise_of(self, node: Node, cell: int) -> float:
        """How soon a cell should be tried, by either side. This changes only the speed."""

    def follow(self, mover: int, cell: int, sign: int) -> None:
        """Follow the search as it makes a move (1) or takes it back (−1)."""
