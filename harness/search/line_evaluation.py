"""A line heuristic as tables, and what they say of a board and of the moves on it."""

from typing import NamedTuple

from harness.game.batch import Batch
from harness.game.geometry import Geometry
from harness.kernels import cellsets
from harness.kernels.arrays import Array
from harness.kernels.intrinsics import lowest_bit
from harness.kernels.jit import inlined, kernel
from harness.players.scorer import TIE_TOLERANCE, Scores


class LineTables(NamedTuple):
    """A line heuristic as one side (the chooser) sees it. Every array is indexed by line code.

    value: (codes,) what the line is worth to the chooser
    gain: (2, codes) what a mark of X or O there gains the side that makes it; beyond depth 1,
        infinite where the mark completes the line
    size: (codes,) the largest term that the line can add to a score within `depth` plies
    win_unit: more than any board is worth. A win in p plies scores (depth + 1 − p) of these.
    """

    value: Array
    gain: Array
    size: Array
    depth: int
    win_unit: float


def score_one_ply(batch: Batch, candidates: Array, tables: LineTables, exact: bool) -> Scores:
    scores = Scores.blank(batch)
    _score_boards_after(batch.lines, tables, batch.side, batch.codes, candidates, scores)
    return scores


@inlined
def below_ties(score: float, tolerance: float) -> float:
    """Strictly below all that ties with the score, so that pruning can't make or hide a tie."""
    return score - 2 * tolerance - abs(score) * 1e-15 - 1e-300


@inlined
def board_value(lines: Geometry, tables: LineTables, codes: Array, row: int) -> tuple[float, float]:
    """The board's value to the chooser, and the tolerance for ties among its moves."""
    value = size = 0.0
    for line in range(len(lines.line_cells)):
        value += tables.value[codes[row, line]]
        size += tables.size[codes[row, line]]
    return value, size * TIE_TOLERANCE


@inlined
def gain_at(
    lines: Geometry, tables: LineTables, codes: Array, row: int, side: int, cell: int
) -> float:
    gain = 0.0
    for index in range(lines.first[cell], lines.first[cell + 1]):
        gain += tables.gain[side, codes[row, lines.through[index]]]
    return gain


@kernel
def _score_boards_after(
    lines: Geometry, tables: LineTables, side: int, codes: Array, candidates: Array, scores: Scores
) -> None:
    """codes: (games, lines); candidates: (games, words)."""
    for row in range(len(codes)):
        value, scores.tolerance[row] = board_value(lines, tables, codes, row)
        for word in range(candidates.shape[1]):
            bits = candidates[row, word]
            while bits:
                cell = 64 * word + lowest_bit(bits)
                scores.values[row, cell] = value + gain_at(lines, tables, codes, row, side, cell)
                bits &= bits - cellsets.ONE
