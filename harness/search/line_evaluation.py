"""A line heuristic as tables, and what they say of a board and of the moves on it."""

from typing import NamedTuple

import numpy as np

from harness.game import Batch, Turns
from harness.game.geometry import mark_of
from harness.game.rule_kernels import Node
from harness.kernels import Array, cellsets, kernel, lowest_bit
from harness.search.evaluation import Evaluation
from harness.search.scores import TIE_TOLERANCE, Scores


class LineEvaluation(NamedTuple):
    """A line heuristic as one side (the chooser) sees it. Every array is indexed by line code.

    value: (codes,) what the line is worth to the chooser
    gain: (2, codes) what a mark of X or O there gains the side that makes it; if it sees wins,
        infinite where the mark completes the line
    size: (codes,) the largest term that the line can add to a score within the search's depth
    """

    value: Array
    gain: Array
    size: Array

    def start_search(self, node: Node) -> tuple[float, float]:
        value = size = 0.0
        for line in range(len(node.lines.line_cells)):
            value += self.value[node.codes[node.row, line]]
            size += self.size[node.codes[node.row, line]]
        return value, size * TIE_TOLERANCE

    def value_after(self, node: Node, mover: int, cell: int, before: float) -> float:
        lines, gain = node.lines, 0.0
        for index in range(lines.first[cell], lines.first[cell + 1]):
            gain += self.gain[mover, node.codes[node.row, lines.through[index]]]
        return before + gain

    def rate_priority(self, node: Node, cell: int) -> float:
        return self.value_after(node, 1, cell, self.value_after(node, 0, cell, 0.0))

    def follow(self, mover: int, cell: int, sign: int) -> None:
        """The line codes are all that it needs, and the search keeps those."""

    def add_gains(self, node: Node, side: int, own: Array, replies: Array) -> None:
        lines = node.lines
        for line in range(len(lines.line_cells)):
            mine = self.gain[np.uint64(side), node.codes[node.row, line]]
            theirs = self.gain[np.uint64(1 - side), node.codes[node.row, line]]
            for place in range(lines.k if mine or theirs else 0):  # most blocked lines gain nothing
                own[lines.line_cells[line, place]] += mine
                replies[lines.line_cells[line, place]] += theirs

    def add_changes(self, node: Node, mover: int, cell: int, gainer: int, changes: Array) -> None:
        lines, side = node.lines, np.uint64(gainer)
        for index in range(lines.first[cell], lines.first[cell + 1]):
            line = lines.through[index]
            code = node.codes[node.row, line]
            change = self.gain[side, np.uint64(code + mark_of(mover))] - self.gain[side, code]
            for place in range(lines.k if change else 0):
                changes[lines.line_cells[line, place]] += change


def line_evaluation(values: Array, side: int, depth: int, sees_wins: bool) -> LineEvaluation:
    """values: (k + 1, k + 1), a line's value by [the chooser's marks, the other's]."""
    k = len(values) - 1
    my_gain = np.diff(values, axis=0, append=0.0)
    their_gain = -np.diff(values, axis=1, append=0.0)
    size = np.abs(values)
    if sees_wins:
        my_gain[k - 1, 0] = their_gain[0, k - 1] = np.inf
        size[k, 0] = size[0, k] = 0.0
    for ply in reversed(range(depth)):
        onward = size if ply % 2 == 0 else size.T
        onward[:-1] = np.maximum(onward[:-1], onward[1:])

    def by_code(table: Array) -> Array:
        spread = np.zeros((k + 1, 256))
        spread[:, : k + 1] = table if side else table.T
        return spread.ravel()

    gains = (their_gain, my_gain) if side else (my_gain, their_gain)
    gain = np.stack([by_code(table) for table in gains])
    return LineEvaluation(by_code(values), gain, by_code(size))


def score_one_ply(batch: Batch, candidates: Array, evaluation: Evaluation) -> Scores:
    scores = Scores.zeros(batch)
    _score_boards_after(evaluation, Turns.of(batch, candidates, exact=True), scores)
    return scores


@kernel
def _score_boards_after(evaluation: Evaluation, turns: Turns, scores: Scores) -> None:
    for row in turns.rows:
        node = Node(turns.lines, turns.codes, turns.empty, row)
        value, scores.tolerance[row] = evaluation.start_search(node)
        for word in range(turns.candidates.shape[1]):
            bits = turns.candidates[row, word]
            while bits:
                cell = 64 * word + lowest_bit(bits)
                scores.values[row, cell] = evaluation.value_after(node, turns.side, cell, value)
                bits &= bits - cellsets.ONE
