"""Searching two plies without walking a tree: all of depth 2, and the end of a deeper search.

A move changes a reply's gain only through the lines or shapes that the two share. So all gains
are summed once, and each reply that refutes one move puts a cheap ceiling on all the others.
Rules: every empty cell is legal, so a move opens no new reply.
"""

from typing import Any, NamedTuple

import numpy as np

from harness.game import Batch, Turns
from harness.game.rule_kernels import Node
from harness.kernels import Array, cellsets, inlined, kernel
from harness.search.evaluation import Horizon, SumOfParts
from harness.search.scores import Scores, below_ties


class Gains(NamedTuple):
    """What a mark in each cell would gain the side that makes it.

    That is infinite if it wins. In a taken cell it is NaN, which fails every comparison.

    by_level: (levels, 2, cells), for X and O at each level of a deeper search
    change: (cells,) to one side's gains, from one move
    ceilings: (1, cells) the moves' scores, where a deeper search has no use for them
    open: (cells,) begins with the moves that have only a ceiling
    killer: (1,) the move that was last best, and so is tried first
    """

    win_unit: float  # as in a Horizon
    by_level: Array
    change: Array
    ceilings: Array
    open: Array
    killer: Array

    @classmethod
    def scratch(cls, cells: int, horizon: Horizon) -> "Gains":
        numbers = np.empty((horizon.depth - 1, 2, cells)), np.empty(cells), np.empty((1, cells))
        return cls(horizon.win_unit, *numbers, np.empty(cells, np.uint16), np.zeros(1, np.uint16))


class _Turn(NamedTuple):
    """`side` is to move on a board worth `value` to it. `own` and `replies` are (cells,) gains."""

    side: int
    value: float
    own: Array
    replies: Array
    empty_count: int


class Window(NamedTuple):
    """Only scores between alpha and beta, and within the tolerance of the best, must be exact."""

    alpha: float
    beta: float
    tolerance: float


def score_two_plies(
    batch: Batch, candidates: Array, evaluation: SumOfParts, horizon: Horizon, exact: bool
) -> Scores:
    scores, gains = Scores.zeros(batch), Gains.scratch(batch.board.cells, horizon)
    _score_rows(evaluation, Turns.of(batch, candidates, exact), exact, gains, scores)
    return scores


@kernel
def _score_rows(evaluation: Any, turns: Turns, exact: bool, gains: Gains, scores: Scores) -> None:
    for row in turns.rows:
        node = Node(turns.lines, turns.codes, turns.empty, row)
        value, scores.tolerance[row] = evaluation.start_search(node)
        sum_gains(evaluation, node, turns.side, gains)
        turn = _turn(turns.side, value, cellsets.size(turns.empty, row), gains)
        window = Window(-np.inf, np.inf, np.inf if exact else scores.tolerance[row])
        count = cellsets.list_cells(turns.candidates, row, gains.open)
        _score_moves(evaluation, node, turn, count, window, gains, scores.values[row])


@inlined
def sum_gains(evaluation: SumOfParts, node: Node, chooser: int, gains: Gains) -> None:
    """Those of level 0."""
    own, replies = gains.by_level[0, chooser], gains.by_level[0, 1 - chooser]
    for cell in range(len(own)):
        own[cell] = replies[cell] = 0.0 if cellsets.has(node.empty, node.row, cell) else np.nan
    evaluation.add_gains(node, chooser, own, replies)


@inlined
def pass_gains_on(
    evaluation: SumOfParts, node: Node, mover: int, cell: int, gains: Gains, level: int
) -> None:
    """Work out the next level's, before the move is made."""
    for side in range(2):
        before, after = gains.by_level[level, side], gains.by_level[level + 1, side]
        for other in range(len(after)):
            after[other] = before[other]
        after[cell] = np.nan
        evaluation.add_changes(node, mover, cell, side, after)


@inlined
def best_of_two_plies(
    evaluation: SumOfParts, node: Node, side: int, value: float, window: Window, gains: Gains
) -> float:
    """The minimax value at the last level of `gains`, or a bound on it outside the window."""
    turn = _turn(side, value, cellsets.size(node.empty, node.row), gains)
    if _reaches(evaluation, node, turn, gains.killer[0], window.beta, gains):
        return window.beta
    count = 0
    for cell in range(len(gains.open)):
        gains.open[np.uint64(count)] = cell
        count += turn.own[cell] > -np.inf
    best = _score_moves(evaluation, node, turn, count, window, gains, gains.ceilings[0])
    return max(best, window.alpha)


@inlined
def _turn(side: int, value: float, empty_count: int, gains: Gains) -> _Turn:
    return _Turn(side, value, gains.by_level[-1, side], gains.by_level[-1, 1 - side], empty_count)


@inlined
def _reaches(
    evaluation: SumOfParts, node: Node, turn: _Turn, cell: Any, least: float, gains: Gains
) -> bool:
    """True only if the move scores at least that. Counting is quicker than finding a maximum."""
    if not turn.own[cell] < np.inf or turn.empty_count <= 2:
        return turn.own[cell] == np.inf  # type: ignore[no-any-return]
    _find_changes(evaluation, node, turn.side, cell, gains)
    most, too_good = turn.value + turn.own[cell] - least, 0
    for reply in range(len(turn.replies)):
        too_good += turn.replies[reply] + gains.change[reply] > most
    return too_good == 0


@inlined
def _score_moves(
    evaluation: SumOfParts,
    node: Node,
    turn: _Turn,
    count: int,
    window: Window,
    gains: Gains,
    scores: Array,
) -> float:
    """Give the first `count` open moves a score or a ceiling, and return the best score.

    scores: (cells,)
    """
    left, best = _settle_endings(turn, gains, count, scores)
    cell = _most_promising(turn, gains, left)
    while left and best < window.beta:
        _find_changes(evaluation, node, turn.side, cell, gains)
        reply = _best_reply(turn, gains)
        scores[cell] = turn.value + turn.own[cell] - (turn.replies[reply] + gains.change[reply])
        if scores[cell] > best:
            best, gains.killer[0] = scores[cell], cell
        if best < window.beta:
            floor = max(window.alpha, below_ties(best, window.tolerance))
            _find_changes(evaluation, node, 1 - turn.side, reply, gains)
            left, cell = _lower_ceilings(turn, gains, left, cell, reply, floor, scores)
    return best


@inlined
def _settle_endings(turn: _Turn, gains: Gains, count: int, scores: Array) -> tuple[int, float]:
    """Score the moves that end the game within two plies. Returns how many stay open, and the
    best score so far.
    """
    threats, left, best = 0, 0, -np.inf
    for reply in range(len(turn.replies)):
        threats += turn.replies[reply] == np.inf
    for place in range(count):
        cell = gains.open[place]
        if turn.own[cell] == np.inf:
            scores[cell], gains.killer[0] = 2 * gains.win_unit, cell
        elif threats > (turn.replies[cell] == np.inf):
            scores[cell] = -gains.win_unit
        elif turn.empty_count <= 2:
            scores[cell] = 0.0
        else:
            scores[cell], gains.open[np.uint64(left)] = np.inf, cell
            left += 1
            continue
        best = max(best, scores[cell])
    return left, best


@inlined
def _most_promising(turn: _Turn, gains: Gains, count: int) -> np.uint16:
    chosen, highest = gains.open[0], -np.inf
    for place in range(count):
        cell = gains.open[place]
        if turn.own[cell] + turn.replies[cell] > highest:
            chosen, highest = cell, turn.own[cell] + turn.replies[cell]
    return np.uint16(chosen)


@inlined
def _find_changes(evaluation: SumOfParts, node: Node, mover: int, cell: Any, gains: Gains) -> None:
    """To the other side's gains."""
    for other in range(len(gains.change)):
        gains.change[other] = 0.0
    gains.change[cell] = np.nan
    evaluation.add_changes(node, mover, cell, 1 - mover, gains.change)


@inlined
def _best_reply(turn: _Turn, gains: Gains) -> np.uint16:
    chosen, highest = 0, -np.inf
    for cell in range(len(turn.replies)):
        gain = turn.replies[cell] + gains.change[cell]
        if gain > highest:
            chosen, highest = cell, gain
    return np.uint16(chosen)


@inlined
def _lower_ceilings(
    turn: _Turn,
    gains: Gains,
    count: int,
    done: np.uint16,
    reply: np.uint16,
    floor: float,
    scores: Array,
) -> tuple[int, np.uint16]:
    """Answer every open move with one reply, and close those that fall below the floor.

    The board is the same whichever of the two marks came first, so `gains.change` is the reply's.
    Returns how many moves stay open, and the one with the highest ceiling.
    """
    left, chosen, highest = 0, done, -np.inf
    answered = turn.value - turn.replies[reply]
    for place in range(count):
        cell = gains.open[place]
        if cell == done:
            continue
        if cell != reply:
            scores[cell] = min(scores[cell], answered + turn.own[cell] + gains.change[cell])
        gains.open[np.uint64(left)] = cell
        left += scores[cell] >= floor
        if scores[cell] > highest:
            chosen, highest = cell, scores[cell]
    return left, chosen
