"""Scoring moves two plies ahead, the depth that is played most, without walking a tree.

A move changes a reply's gain only through the lines or shapes that the two share. So all gains
are summed once, and each reply that refutes one move puts a cheap ceiling on all the others.
Rules: every empty cell is legal, so a move opens no new reply.
"""

from typing import Any, NamedTuple

import numpy as np

from harness.game import Batch, Turns
from harness.game.rule_kernels import Node
from harness.kernels import Array, cellsets, inlined, kernel, lowest_bit
from harness.search.evaluation import SumOfParts
from harness.search.scores import Scores, below_ties


class _Work(NamedTuple):
    """One position's state. All arrays are (cells,)."""

    win_unit: float  # as in a Horizon
    after_move: Array  # the board's value after each move; infinite if it wins
    reply_gain: Array  # what each reply would gain now; infinite if it wins
    change: Array  # to that gain, in the lines through one cell
    empty: Array  # begins with the empty cells
    open: Array  # begins with the candidates whose score is only a ceiling so far


def score_two_plies(
    batch: Batch, candidates: Array, evaluation: SumOfParts, win_unit: float, exact: bool
) -> Scores:
    scores, cells = Scores.zeros(batch), batch.board.cells
    work = _Work(win_unit, *np.empty((3, cells)), *np.empty((2, cells), np.uint16))
    _score_rows(evaluation, Turns.of(batch, candidates, exact), exact, work, scores)
    return scores


@kernel
def _score_rows(evaluation: Any, turns: Turns, exact: bool, work: _Work, scores: Scores) -> None:
    for row in turns.rows:
        node = Node(turns.lines, turns.codes, turns.empty, row)
        value, tolerance = evaluation.take_up(node)
        scores.tolerance[row] = tolerance
        for any_cell in range(len(work.after_move)):
            work.after_move[any_cell], work.reply_gain[any_cell] = value, 0.0
        evaluation.add_gains(node, turns.side, work.after_move, work.reply_gain)
        empty_count = _list_cells(turns.empty, row, work.empty)
        left = _list_cells(turns.candidates, row, work.open)
        left, best = _settle_endings(work, empty_count, left, scores.values, row)
        cell = _most_promising(work, left)
        while left:
            _find_changes(evaluation, node, turns.side, cell, np.bool_(False), work)
            reply = _best_reply(work, empty_count, cell)
            score = work.after_move[cell] - (work.reply_gain[reply] + work.change[reply])
            scores.values[row, cell], best = score, max(best, score)
            floor = -np.inf if exact else below_ties(best, tolerance)
            _find_changes(evaluation, node, turns.side, reply, np.bool_(True), work)
            left, cell = _lower_ceilings(work, left, cell, reply, floor, scores.values, row)


@inlined
def _list_cells(sets: Array, row: int, cells: Array) -> int:
    count = 0
    for word in range(sets.shape[1]):
        bits = sets[row, word]
        while bits:
            cells[np.uint64(count)] = 64 * word + lowest_bit(bits)
            bits &= bits - cellsets.ONE
            count += 1
    return count


@inlined
def _settle_endings(
    work: _Work, empty_count: int, count: int, values: Array, row: int
) -> tuple[int, float]:
    """Score the moves that end the game within two plies. Returns how many stay open, and the
    best score so far. values: (games, cells)
    """
    threats, left, best = 0, 0, -np.inf
    for place in range(empty_count):
        threats += work.reply_gain[work.empty[place]] == np.inf
    for place in range(count):
        cell = work.open[place]
        if work.after_move[cell] == np.inf:
            values[row, cell] = 2 * work.win_unit
        elif threats > (work.reply_gain[cell] == np.inf):
            values[row, cell] = -work.win_unit
        elif empty_count <= 2:
            values[row, cell] = 0.0
        else:
            values[row, cell], work.open[np.uint64(left)] = np.inf, cell
            left += 1
            continue
        best = max(best, values[row, cell])
    return left, best


@inlined
def _most_promising(work: _Work, count: int) -> np.uint16:
    chosen, highest = work.open[0], -np.inf
    for place in range(count):
        cell = work.open[place]
        if work.after_move[cell] + work.reply_gain[cell] > highest:
            chosen, highest = cell, work.after_move[cell] + work.reply_gain[cell]
    return np.uint16(chosen)


@inlined
def _find_changes(
    evaluation: SumOfParts, node: Node, side: int, cell: Any, is_reply: Any, work: _Work
) -> None:
    for other in range(len(work.change)):
        work.change[other] = 0.0
    evaluation.add_changes(node, side, cell, is_reply, work.change)


@inlined
def _best_reply(work: _Work, empty_count: int, move: np.uint16) -> np.uint16:
    chosen, highest = move, -np.inf
    for place in range(empty_count):
        cell = work.empty[place]
        gain = work.reply_gain[cell] + work.change[cell]
        if gain > highest and cell != move:
            chosen, highest = cell, gain
    return chosen


@inlined
def _lower_ceilings(
    work: _Work,
    count: int,
    done: np.uint16,
    reply: np.uint16,
    floor: float,
    values: Array,
    row: int,
) -> tuple[int, np.uint16]:
    """Answer every open move with one reply, and close those that fall below the floor.

    Returns how many stay open, and the one with the highest ceiling. values: (games, cells)
    """
    left, chosen, highest = 0, done, -np.inf
    for place in range(count):
        cell = work.open[place]
        if cell == done:
            continue
        if cell != reply:
            answered = work.after_move[cell] - (work.reply_gain[reply] + work.change[cell])
            values[row, cell] = min(values[row, cell], answered)
        work.open[np.uint64(left)] = cell
        left += values[row, cell] >= floor
        if values[row, cell] > highest:
            chosen, highest = cell, values[row, cell]
    return left, chosen
