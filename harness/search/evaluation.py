"""What the search asks of an evaluation."""

from typing import Protocol

from harness.game.rule_kernels import Node
from harness.kernels.jit import compiled_methods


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
