"""What the search asks of an evaluation, and how far it looks."""

import math
from typing import NamedTuple, Protocol

from harness.game.rule_kernels import Node
from harness.kernels import Array
from harness.kernels.jit import compiled_methods


class Horizon(NamedTuple):
    """A win in p plies scores (depth + 1 − p) × `win_unit`. No board is worth as much as one.

    With a `beam`, only about that many moves are searched at each level.
    """

    depth: int
    win_unit: float
    beam: int = 0

    @property
    def skipped(self) -> float:
        """The score of a move outside the beam, which is below every loss."""
        return -(self.depth + 1) * self.win_unit

    def label(self, score: float) -> str | None:
        if abs(score) < self.win_unit:
            return None
        plies = self.depth + 1 - round(abs(score) / self.win_unit)
        return f"{'win' if score > 0 else 'loss'} in {plies}" if plies else "skipped"


def win_unit_above(most: float) -> float:
    """For an evaluation whose values are at most that large."""
    return max(1e6, 10.0 ** math.ceil(math.log10(2 * most + 1)))


@compiled_methods
class Evaluation(Protocol):
    """A NamedTuple of numbers and arrays, whose methods are compiled into the search."""

    def start_search(self, node: Node) -> tuple[float, float]:
        """Load a game. Returns its value to the chooser, and the tolerance for ties."""

    def value_after(self, node: Node, mover: int, cell: int, before: float) -> float:
        """The value to the mover of the board after its move; infinite if the move wins."""

    def rate_priority(self, node: Node, cell: int) -> float:
        """How soon a cell should be tried, by either side. This changes only the speed."""

    def follow(self, mover: int, cell: int, sign: int) -> None:
        """Follow the search as it makes a move (1) or takes it back (−1)."""


@compiled_methods
class SumOfParts(Protocol):
    """An evaluation in which two moves interact only where they are near each other.

    Its last two plies are searched without a tree. All arrays are (cells,), and only their empty
    cells mean anything.
    """

    def add_gains(self, node: Node, side: int, own: Array, replies: Array) -> None:
        """Add what a mark in each empty cell gains `side`, the chooser, and the other side."""

    def add_changes(self, node: Node, mover: int, cell: int, gainer: int, changes: Array) -> None:
        """Add how much the mover's mark in `cell` would change what each cell gains `gainer`."""
