"""The one alpha-beta search for heuristics: any depth, any evaluation."""

from typing import Any, NamedTuple, cast

import numpy as np

from harness.game import Batch, Turns
from harness.game.rule_kernels import NO_CELL, Node, is_legal, mark
from harness.game.rules import every_empty_cell_is_legal
from harness.kernels import Array, allow_interrupt, cellsets, inlined, kernel, subroutine
from harness.kernels.meter import Meter, runs_out
from harness.search.beam import keep_beam, within_beam
from harness.search.evaluation import Evaluation, Horizon, SumOfParts
from harness.search.scores import TIE_TOLERANCE, Scores, below_ties
from harness.search.two_plies import (
    Gains,
    Window,
    best_of_two_plies,
    pass_gains_on,
    score_two_plies,
    sum_gains,
)

_NODES_BETWEEN_INTERRUPTS = 1 << 16


class _Stack(NamedTuple):
    """One search's state. `order` and `priority` are (cells,), and later ones (depth + 1,)."""

    horizon: Horizon
    beams: Array  # (depth + 1, words) the moves to search at each level, if there is a beam
    beam_values: Array  # (2, cells) scratch
    tolerance: Array  # (1,)
    order: Array  # the empty cells, most promising first
    priority: Array  # the key that `order` is sorted by
    board_value: Array  # as the side to move at that level sees it
    alpha: Array
    beta: Array
    best: Array
    killer: Array  # the move that was last best at that level, and so is tried first
    tried_first: Array
    cursor: Array  # the next place in `order`
    played: Array
    nodes: Array  # (1,)


def _new_stack(horizon: Horizon, cells: int) -> _Stack:
    levels = horizon.depth + 1
    return _Stack(
        horizon,
        beams=np.zeros((levels, cellsets.words_for(cells)), np.uint64),
        beam_values=np.empty((2, cells)),
        tolerance=np.zeros(1),
        order=np.empty(cells, np.int64),
        priority=np.empty(cells),
        **{name: np.zeros(levels) for name in ("board_value", "alpha", "beta", "best")},
        **{
            name: np.zeros(levels, np.int64)
            for name in ("killer", "tried_first", "cursor", "played")
        },
        nodes=np.zeros(1, np.int64),
    )


def score_by_search(
    batch: Batch,
    candidates: Array,
    evaluation: Evaluation,
    horizon: Horizon,
    exact: bool,
    meter: Meter | None = None,
) -> Scores:
    """A row in which the meter runs out gets scores that mean nothing.

    Each move that is tried or valued costs a node. Two plies without a tree cost one for each
    empty cell. Without a meter the kernels are compiled apart, with no trace of one.
    """
    cells, searched = batch.board.cells, candidates.copy()
    if horizon.beam and horizon.depth > 1:
        searched = within_beam(batch, candidates, evaluation, horizon.beam, meter)
    has_gains = hasattr(evaluation, "add_gains") and every_empty_cell_is_legal(batch.board)
    if horizon.depth == 2 and has_gains:
        scores = score_two_plies(batch, searched, cast(SumOfParts, evaluation), horizon, exact)
        if meter is not None:
            meter.nodes_left[:] -= cells - batch.ply
    else:
        # A beam leaves out moves that the last two plies would otherwise see.
        keeps_gains = has_gains and horizon.depth > 2 and not horizon.beam
        gains = Gains.scratch(cells, horizon) if keeps_gains else None
        scores, stack = Scores.zeros(batch), _new_stack(horizon, cells)
        turns = Turns.of(batch, searched, exact)
        _score_rows(evaluation, turns, exact, stack, gains, meter, scores)
    if horizon.beam:
        scores.values[cellsets.to_masks(candidates & ~searched, cells)] = horizon.skipped
    return scores


@kernel
def _score_rows(
    evaluation: Any,
    turns: Turns,
    exact: bool,
    stack: _Stack,
    gains: Gains | None,
    meter: Meter | None,
    scores: Scores,
) -> None:
    for row in turns.rows:
        node = Node(turns.lines, turns.codes, turns.empty, row)
        stack.board_value[0], tolerance = evaluation.start_search(node)
        scores.tolerance[row] = stack.tolerance[0] = tolerance
        if gains is not None:
            sum_gains(evaluation, node, turns.side, gains)
            gains.killer[0] = 0  # so that a row's nodes don't depend on the row before it
        empty_count, floor = _order_moves(evaluation, node, stack), -np.inf
        for place in range(empty_count):
            cell = stack.order[place]
            if cellsets.has(turns.candidates, row, cell):
                value = _minimax(
                    evaluation, node, turns.side, empty_count, cell, floor, stack, gains, meter
                )
                if meter is not None and meter.nodes_left[row] < 0:
                    break
                scores.values[row, cell] = value
                if not exact:
                    # An evaluation that can't know its terms' size goes by the best score's.
                    widest = max(tolerance, abs(value) * TIE_TOLERANCE)
                    floor = max(floor, below_ties(value, widest))


@inlined
def _order_moves(evaluation: Evaluation, node: Node, stack: _Stack) -> int:
    """Sort the empty cells into stack.order by their priority, and count them."""
    count = cellsets.list_cells(node.empty, node.row, stack.order)
    for listed in range(count):
        place, cell = listed, stack.order[listed]
        priority = evaluation.rate_priority(node, cell) if stack.horizon.depth > 1 else 0.0
        while place > 0 and stack.priority[np.uint64(place - 1)] < priority:
            here, before = np.uint64(place), np.uint64(place - 1)  # spares Numba a test of the sign
            stack.priority[here], stack.order[here] = stack.priority[before], stack.order[before]
            place -= 1
        stack.priority[place], stack.order[place] = priority, cell
    for level in range(len(stack.killer)):
        stack.killer[level] = stack.order[0]
    return count


@inlined
def _minimax(
    evaluation: Any,
    node: Node,
    side: int,
    empty_count: int,
    first_move: int,
    floor: float,
    stack: _Stack,
    gains: Gains | None,
    meter: Meter | None,
) -> float:
    """The minimax value of one move if that is above `floor`, or else a value at or below it.

    This is alpha-beta in negamax form on an explicit stack. It leaves the node as it found it.
    With `gains`, the last two plies need no tree.
    """
    level, cell, horizon = 0, first_move, stack.horizon
    stack.alpha[0], stack.beta[0], stack.best[0] = floor, np.inf, -np.inf
    while True:
        mover = (side + level) % 2
        if meter is not None and cell != NO_CELL and runs_out(meter, node.row, 1):
            for above in range(level):
                _mark(evaluation, node, (side + above) % 2, stack.played[above], -1)
            return np.nan
        if cell == NO_CELL:
            value = -stack.best[level]
            level -= 1
            cell = stack.played[level]
            _mark(evaluation, node, 1 - mover, cell, -1)
        else:
            value = evaluation.value_after(node, mover, cell, stack.board_value[level])
            if value == np.inf:
                value = horizon.win_unit * (horizon.depth - level)
            elif level + 1 == empty_count:
                value = 0.0
            elif level + 1 < horizon.depth:
                if gains is not None:
                    pass_gains_on(evaluation, node, mover, cell, gains, level)
                _mark(evaluation, node, mover, cell, 1)
                _descend(stack, level, cell, value)
                level += 1
                if gains is not None and level + 2 == horizon.depth:
                    window = Window(stack.alpha[level], stack.beta[level], 0.0)
                    best = best_of_two_plies(evaluation, node, 1 - mover, -value, window, gains)
                    stack.best[level], cell = best, NO_CELL
                    if meter is not None:
                        runs_out(meter, node.row, empty_count - level)
                    continue
                if _has_beam(stack, level):
                    _choose_beam(evaluation, node, 1 - mover, stack, level, meter)
                cell = _next_move(node, stack, level, empty_count)
                continue
        if level == 0:
            return value  # type: ignore[no-any-return]
        if value > stack.best[level]:
            stack.best[level], stack.killer[level] = value, cell
        refuted = stack.best[level] >= stack.beta[level]
        cell = NO_CELL if refuted else _next_move(node, stack, level, empty_count)


@inlined
def _mark(evaluation: Evaluation, node: Node, mover: int, cell: int, sign: int) -> None:
    mark(node, mover, cell, sign)
    evaluation.follow(mover, cell, sign)


@inlined
def _descend(stack: _Stack, level: int, cell: int, value: float) -> None:
    """Set up the level below for the replies to `cell`, which made the board worth `value`."""
    stack.played[level], below = cell, level + 1
    soonest_win = stack.horizon.win_unit * (stack.horizon.depth - below)
    stack.board_value[below] = -value
    stack.alpha[below] = -stack.beta[level]
    stack.beta[below] = min(-max(stack.alpha[level], stack.best[level]), soonest_win)
    stack.best[below], stack.cursor[below] = -np.inf, -1
    stack.nodes[0] += 1
    if stack.nodes[0] % _NODES_BETWEEN_INTERRUPTS == 0:
        allow_interrupt()


@inlined
def _has_beam(stack: _Stack, level: int) -> bool:
    """The last level needs none: its best move is the one that looks best."""
    return stack.horizon.beam > 0 and level + 1 < stack.horizon.depth


@subroutine
def _choose_beam(
    evaluation: Evaluation, node: Node, mover: int, stack: _Stack, level: int, meter: Meter | None
) -> None:
    for cell in range(len(stack.order)):
        if is_legal(node, cell) != cellsets.has(stack.beams, level, cell):
            cellsets.toggle(stack.beams, level, cell)
    board = stack.board_value[level], stack.tolerance[0]
    width = stack.horizon.beam
    keep_beam(evaluation, node, mover, board, width, stack.beam_values, stack.beams, level, meter)


@inlined
def _is_searched(node: Node, stack: _Stack, level: int, cell: int) -> bool:
    if _has_beam(stack, level):
        return cellsets.has(stack.beams, level, cell)
    return is_legal(node, cell)


@inlined
def _next_move(node: Node, stack: _Stack, level: int, empty_count: int) -> int:
    """The level's killer, then its other legal moves in order, then NO_CELL."""
    place = stack.cursor[level]
    if place < 0:
        place = stack.cursor[level] = 0
        killer = stack.tried_first[level] = stack.killer[level]
        if _is_searched(node, stack, level, killer):
            return killer  # type: ignore[no-any-return]
    while place < empty_count:
        cell = stack.order[place]
        place += 1
        if _is_searched(node, stack, level, cell) and cell != stack.tried_first[level]:
            stack.cursor[level] = place
            return cell  # type: ignore[no-any-return]
    return NO_CELL
