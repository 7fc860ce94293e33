"""Alpha-beta search over a table of line values, to any depth."""

from typing import NamedTuple

import numpy as np

from harness.game.batch import Batch
from harness.game.geometry import Geometry, add_to_lines, mark_of
from harness.kernels import cellsets
from harness.kernels.arrays import Array
from harness.kernels.intrinsics import allow_interrupt, lowest_bit
from harness.kernels.jit import inlined, kernel
from harness.players.scorer import Scores
from harness.search.line_evaluation import LineTables, below_ties, board_value, gain_at

_NO_CELL = -1
_NODES_BETWEEN_INTERRUPTS = 1 << 16


class _Stack(NamedTuple):
    """One search's state. The first three arrays are (cells,), the others (depth + 1,)."""

    order: Array  # the free cells, most promising first
    promise: Array  # the key that `order` is sorted by
    taken: Array  # whether the present line of play has used a cell
    board_value: Array  # as the side to move at that level sees it
    alpha: Array
    beta: Array
    best: Array
    killer: Array  # the move that was last best at that level, and so is tried first
    tried_first: Array
    cursor: Array  # the next place in `order`
    played: Array
    nodes: Array  # only [0] is used


def score_by_search(batch: Batch, candidates: Array, tables: LineTables, exact: bool) -> Scores:
    scores = Scores.blank(batch)
    cells, levels = batch.board.cells, tables.depth + 1
    stack = _Stack(
        np.empty(cells, np.int64),
        np.empty(cells),
        np.zeros(cells, np.bool_),
        *np.zeros((4, levels)),
        *np.zeros((5, levels), np.int64),
    )
    games = (batch.side, batch.codes, batch.free)
    _score_by_search(batch.lines, tables, *games, candidates, exact, stack, scores)
    return scores


@kernel
def _score_by_search(
    lines: Geometry,
    tables: LineTables,
    side: int,
    codes: Array,
    free: Array,
    candidates: Array,
    exact: bool,
    stack: _Stack,
    scores: Scores,
) -> None:
    """codes: (games, lines); free, candidates: (games, words)."""
    for row in range(len(codes)):
        if not exact and cellsets.size(candidates, row) == 1:
            scores.values[row, cellsets.nth(candidates, row, 0)] = scores.tolerance[row] = 0.0
            continue
        stack.board_value[0], tolerance = board_value(lines, tables, codes, row)
        scores.tolerance[row] = tolerance
        free_count = _order_moves(lines, tables, codes, free, row, stack)
        floor = -np.inf
        for place in range(free_count):
            cell = stack.order[place]
            if cellsets.has(candidates, row, cell):
                value = _minimax(lines, tables, codes, row, side, free_count, cell, floor, stack)
                scores.values[row, cell] = value
                if not exact:
                    floor = max(floor, below_ties(value, tolerance))


@inlined
def _order_moves(
    lines: Geometry, tables: LineTables, codes: Array, free: Array, row: int, stack: _Stack
) -> int:
    """Sort the free cells into stack.order by what the two sides gain there; count them."""
    count = 0
    for word in range(free.shape[1]):
        bits = free[row, word]
        while bits:
            cell = 64 * word + lowest_bit(bits)
            bits &= bits - cellsets.ONE
            promise = gain_at(lines, tables, codes, row, 0, cell)
            promise += gain_at(lines, tables, codes, row, 1, cell)
            place = count
            while place > 0 and stack.promise[place - 1] < promise:
                stack.promise[place] = stack.promise[place - 1]
                stack.order[place] = stack.order[place - 1]
                place -= 1
            stack.promise[place], stack.order[place] = promise, cell
            count += 1
    for level in range(len(stack.killer)):
        stack.killer[level] = stack.order[0]
    return count


@inlined
def _minimax(
    lines: Geometry,
    tables: LineTables,
    codes: Array,
    row: int,
    side: int,
    free_count: int,
    first_move: int,
    floor: float,
    stack: _Stack,
) -> float:
    """The minimax value of one move if that is above `floor`, or else a value at or below it.

    This is alpha-beta in negamax form on an explicit stack. It leaves `codes` as it found them.
    """
    level, cell = 0, first_move
    stack.alpha[0], stack.beta[0], stack.best[0] = floor, np.inf, -np.inf
    while True:
        mover = (side + level) % 2
        if cell == _NO_CELL:
            value = -stack.best[level]
            level -= 1
            cell = stack.played[level]
            stack.taken[cell] = False
            add_to_lines(lines, codes, row, cell, -mark_of(1 - mover))
        else:
            value = stack.board_value[level] + gain_at(lines, tables, codes, row, mover, cell)
            if value == np.inf:
                value = tables.win_unit * (tables.depth - level)
            elif level + 1 == free_count:
                value = 0.0
            elif level + 1 < tables.depth:
                add_to_lines(lines, codes, row, cell, mark_of(mover))
                _descend(tables, stack, level, cell, value)
                level += 1
                cell = _next_move(stack, level, free_count)
                continue
        if level == 0:
            return value  # type: ignore[no-any-return]
        if value > stack.best[level]:
            stack.best[level], stack.killer[level] = value, cell
        refuted = stack.best[level] >= stack.beta[level]
        cell = _NO_CELL if refuted else _next_move(stack, level, free_count)


@inlined
def _descend(tables: LineTables, stack: _Stack, level: int, cell: int, value: float) -> None:
    """Set up the level below for the replies to `cell`, which made the board worth `value`."""
    stack.played[level], stack.taken[cell] = cell, True
    below = level + 1
    soonest_win = tables.win_unit * (tables.depth - below)
    stack.board_value[below] = -value
    stack.alpha[below] = -stack.beta[level]
    stack.beta[below] = min(-max(stack.alpha[level], stack.best[level]), soonest_win)
    stack.best[below] = -np.inf
    stack.cursor[below] = -1
    stack.nodes[0] += 1
    if stack.nodes[0] % _NODES_BETWEEN_INTERRUPTS == 0:
        allow_interrupt()


@inlined
def _next_move(stack: _Stack, level: int, free_count: int) -> int:
    """The level's killer, then its other moves in order, then _NO_CELL."""
    place = stack.cursor[level]
    if place < 0:
        place = stack.cursor[level] = 0
        killer = stack.tried_first[level] = stack.killer[level]
        if not stack.taken[killer]:
            return killer  # type: ignore[no-any-return]
    while place < free_count:
        cell = stack.order[place]
        place += 1
        if not stack.taken[cell] and cell != stack.tried_first[level]:
            stack.cursor[level] = place
            return cell  # type: ignore[no-any-return]
    return _NO_CELL
