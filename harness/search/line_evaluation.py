"""A line heuristic as tables, and what they say of a board and of the moves on it."""

from typing import NamedTuple

from harness.game import Batch, Turns
from harness.game.geometry import Geometry
from harness.game.rule_kernels import Node
from harness.kernels import Array, as_int, cellsets, inlined, kernel, lowest_bit
from harness.search.scores import TIE_TOLERANCE, Scores


class LineEvaluation(NamedTuple):
    """A line heuristic as one side (the chooser) sees it. Every array is indexed by line code.

    value: (codes,) what the line is worth to the chooser
    gain: (2, codes) what a mark of X or O there gains the side that makes it; beyond depth 1,
        infinite where the mark completes the line
    size: (codes,) the largest term that the line can add to a score within the search's depth
    """

    value: Array
    gain: Array
    size: Array

    def take_up(self, node: Node) -> tuple[float, float]:
        return board_value(node.lines, self, node.codes, node.row)

    def value_after(self, node: Node, mover: int, cell: int, before: float) -> float:
        return before + gain_at(node.lines, self, node.codes, node.row, mover, cell)

    def promise_of(self, node: Node, cell: int) -> float:
        return self.value_after(node, as_int(1), cell, self.value_after(node, as_int(0), cell, 0.0))

    def follow(self, mover: int, cell: int, sign: int) -> None:
        """The line codes are all that it needs, and the search keeps those."""


def score_one_ply(batch: Batch, candidates: Array, evaluation: LineEvaluation) -> Scores:
    scores = Scores.zeros(batch)
    _score_boards_after(evaluation, Turns.of(batch, candidates, exact=True), scores)
    return scores


@inlined
def board_value(
    lines: Geometry, evaluation: LineEvaluation, codes: Array, row: int
) -> tuple[float, float]:
    """The board's value to the chooser, and the tolerance for ties among its moves."""
    value = size = 0.0
    for line in range(len(lines.line_cells)):
        value += evaluation.value[codes[row, line]]
        size += evaluation.size[codes[row, line]]
    return value, size * TIE_TOLERANCE


@inlined
def gain_at(
    lines: Geometry, evaluation: LineEvaluation, codes: Array, row: int, side: int, cell: int
) -> float:
    gain = 0.0
    for index in range(lines.first[cell], lines.first[cell + 1]):
        gain += evaluation.gain[side, codes[row, lines.through[index]]]
    return gain


@kernel
def _score_boards_after(evaluation: LineEvaluation, turns: Turns, scores: Scores) -> None:
    lines, side, codes, candidates = turns.lines, turns.side, turns.codes, turns.candidates
    for row in turns.rows:
        value, scores.tolerance[row] = board_value(lines, evaluation, codes, row)
        for word in range(candidates.shape[1]):
            bits = candidates[row, word]
            while bits:
                cell = 64 * word + lowest_bit(bits)
                scores.values[row, cell] = value + gain_at(
                    lines, evaluation, codes, row, side, cell
                )
                bits &= bits - cellsets.ONE
