"""Keeping to the moves that look best one ply on."""

import numpy as np

from harness.game import Batch, Turns
from harness.game.rule_kernels import Node, wins_at
from harness.kernels import Array, cellsets, inlined, kernel
from harness.kernels.meter import Meter, runs_out
from harness.search.evaluation import Evaluation
from harness.search.scores import TIE_TOLERANCE


@inlined
def keep_beam(
    evaluation: Evaluation,
    node: Node,
    mover: int,
    board: tuple[float, float],
    width: int,
    values: Array,
    moves: Array,
    row: int,
    meter: Meter | None,
) -> None:
    """Narrow the set moves[row] to its best, those that tie with them, and wins and blocks.

    board: the value to the mover, and the tolerance for ties; values: (2, cells) scratch
    If the meter runs out, the set stays as it is.
    """
    if cellsets.size(moves, row) <= width:
        return
    of_cell, best = values[0], values[1]
    for place in range(width):
        best[place] = -np.inf
    for cell in range(len(of_cell)):
        if cellsets.has(moves, row, cell):
            if meter is not None and runs_out(meter, node.row, 1):
                return
            value = of_cell[cell] = evaluation.value_after(node, mover, cell, board[0])
            place = width
            while place > 0 and best[place - 1] < value:
                best[place], place = best[place - 1], place - 1
            best[place] = value
    lowest = best[width - 1]
    if lowest < np.inf:
        lowest -= max(board[1], abs(lowest) * TIE_TOLERANCE)
    for cell in range(len(of_cell)):
        is_out = cellsets.has(moves, row, cell) and of_cell[cell] < lowest
        if is_out and not wins_at(node, 1 - mover, cell):
            cellsets.remove(moves, row, cell)


def within_beam(
    batch: Batch, candidates: Array, evaluation: Evaluation, width: int, meter: Meter | None
) -> Array:
    """(games, words): those of the candidates that are searched."""
    turns = Turns.of(batch, candidates.copy(), exact=False)
    _narrow_rows(evaluation, turns, width, np.empty((2, batch.board.cells)), meter)
    return turns.candidates


@kernel
def _narrow_rows(
    evaluation: Evaluation, turns: Turns, width: int, values: Array, meter: Meter | None
) -> None:
    for row in turns.rows:
        node = Node(turns.lines, turns.codes, turns.empty, row)
        board = evaluation.start_search(node)
        keep_beam(evaluation, node, turns.side, board, width, values, turns.candidates, row, meter)
