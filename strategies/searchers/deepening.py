"""Alpha-beta over each position's few most promising moves, deepened until the budget runs out.

Depth is counted in half plies: a free choice costs two, the answer to a fork one, and a block
nothing. No search carries anything over to the next, so a position always gets the same scores.
Rules: those of `threats`. With gravity `columns` lists the moves, and all of them are tried.
"""

from typing import NamedTuple

import numpy as np

from harness.game import Board, Turns
from harness.kernels import Array, allow_interrupt, cellsets, inlined, kernel
from harness.kernels.meter import Meter, runs_out
from harness.search import threats
from harness.search.threats import Tracker

from . import columns

_WIN = 10**12  # less the plies that it takes
_DECIDED = _WIN - 2000
_INFINITE = 2 * _WIN
_OUT_OF_NODES = 3 * _WIN
_NODES_BETWEEN_INTERRUPTS = 1 << 14

# How many moves are tried at the root, deep in the tree, and one ply from its leaves.
_ROOT_WIDTH, _WIDTH, _LAST_WIDTH = 12, 8, 6
_OVERTIME = 2  # half plies past the horizon, for as long as forks must be answered

# The rest were tuned on 10x10x5. A live line's weight, by the marks that it lacks, from 1:
_WEIGHTS = (80, 40, 16, 4, 1)
# What the lines of the side to move and of the other count for. The first row applies when the
# searcher is to move; it values its own lines more, which makes it attack.
_EMPHASIS = ((20, 10), (12, 18))
_FOR_EACH_THREAT_IN_HAND, _FOR_THE_MOVE = 150, 500


class _Search(NamedTuple):
    """One search's state. Level 0 is the position whose moves are being scored.

    moves: (levels, cells) the moves not yet tried at each level, of which there are `left`
    left, tries, depth, alpha, beta, best, played: (levels,); `tries` more moves may be tried
    order, standing, values: (cells,) the root's moves best first, what that order goes by, and
        each one's latest value; the last two by cell
    spent: nodes so far, in [0]
    """

    scale: int  # of all weights
    tracker: Tracker
    moves: Array
    left: Array
    tries: Array
    depth: Array
    alpha: Array
    beta: Array
    best: Array
    played: Array
    order: Array
    standing: Array
    values: Array
    spent: Array


def score_moves(
    board: Board, turns: Turns, nodes: int | None, meter: Meter | None, scores: Array, depths: Array
) -> None:
    """Fill some rows of scores (games, cells), and of the depths (games,) that were finished.

    The budget is `nodes` for each row, or a meter for one. Below the best, a score is only an
    estimate.
    """
    cells, k = board.cells, turns.lines.k
    scale = 4 ** min(max(k - len(_WEIGHTS), 0), 6)
    weights = [max(_line_weight(k - marks, scale), marks + 1) for marks in range(k)]
    tracker = threats.new_tracker(board, weights)
    by_level = ("left", "tries", "depth", "alpha", "beta", "best", "played")
    search = _Search(
        scale,
        tracker,
        moves=np.empty((cells + 1, cells), np.int64),
        **{name: np.zeros(cells + 1, np.int64) for name in by_level},
        **{name: np.zeros(cells, np.int64) for name in ("order", "standing", "values")},
        spent=np.zeros(1, np.int64),
    )
    search.tracker.emphasis[:] = [[2, 1], [1, 2]]  # try attacking moves first
    _score_rows(search, turns, nodes or _INFINITE, meter, scores, depths)


def label(score: float) -> str | None:
    if abs(score) < _DECIDED:
        return None
    return f"{'win' if score > 0 else 'loss'} in {_WIN - abs(score):.0f}"


def _line_weight(lacking: int, scale: int) -> int:
    """Beyond the tuned weights, each further mark that a line lacks quarters its weight."""
    beyond = max(lacking - len(_WEIGHTS), 0)
    return scale * _WEIGHTS[lacking - beyond - 1] >> 2 * beyond


@kernel
def _score_rows(
    search: _Search, turns: Turns, nodes: int, meter: Meter | None, scores: Array, depths: Array
) -> None:
    """scores: (games, cells); depths: (games,)."""
    for row in turns.rows:
        allow_interrupt()
        threats.load(search.tracker, turns.codes, turns.empty, row)
        search.spent[0] = 0
        count = cellsets.list_cells(turns.candidates, row, search.order)
        for depth in range(1, cellsets.size(turns.empty, row) + 1):
            goes_on = _deepen(search, turns.side, count, depth, nodes, meter)
            if depth == 1 or search.spent[0] <= nodes:
                depths[row] = depth
            if not goes_on:
                break
        best = search.order[0]
        for place in range(count):
            cell = search.order[place]
            is_behind = search.standing[cell] < search.standing[best]
            scores[row, cell] = min(search.values[cell], search.values[best] - is_behind)


@inlined
def _deepen(
    search: _Search, side: int, count: int, depth: int, nodes: int, meter: Meter | None
) -> bool:
    """Search the best of the root's moves to one depth and sort them. False if that settles it.

    Depth 1 takes every move and ignores the budget, so that each move has a value.
    """
    best, hopeful, has_nodes = -_INFINITE, 0, True
    width = count if search.tracker.lines.drop else _ROOT_WIDTH
    for place in range(count):
        cell = search.order[place]
        if depth > 1 and (hopeful == width or search.values[cell] < -_DECIDED):
            break
        floor = best - 1 if depth > 1 else -_INFINITE  # one below, so that ties are found
        allowed = nodes if depth > 1 else _INFINITE
        value = _value_of_move(search, side, cell, depth, floor, allowed, meter)
        if value == _OUT_OF_NODES:
            has_nodes = False
            break
        is_lost = value < -_DECIDED
        # A deeper search outranks a shallower one, unless it found a loss.
        search.standing[cell] = value if is_lost else value + depth * _INFINITE
        # At or below the floor the value is only a bound, and an earlier one may say more.
        search.values[cell] = value if value > floor else min(value, search.values[cell])
        best = max(best, value)
        hopeful += not is_lost
    for place in range(1, count):
        cell = search.order[place]
        while place > 0 and search.standing[search.order[place - 1]] < search.standing[cell]:
            search.order[place] = search.order[place - 1]
            place -= 1
        search.order[place] = cell
    return has_nodes and hopeful > 1 and best < _DECIDED


@inlined
def _value_of_move(
    search: _Search, side: int, cell: int, depth: int, floor: int, nodes: int, meter: Meter | None
) -> int:
    """A root move's value if that is above `floor`, or else a bound at or below `floor`.

    This is negamax on an explicit stack. It leaves the tracker as it found it.
    """
    tracker, level = search.tracker, 0
    if threats.one_short(tracker.through[side, cell]):
        return _WIN - 1
    search.alpha[0], search.beta[0], search.best[0] = floor, _INFINITE, -_INFINITE
    search.depth[0] = 2 * depth - 2 if depth > 1 else -_OVERTIME
    while True:
        threats.mark(tracker, side, cell, 1)
        search.played[level] = cell
        level, side = level + 1, 1 - side
        _enter(search, level, side)
        if meter is not None and depth > 1 and runs_out(meter, 0, 1):
            search.spent[0] = nodes + 1
        is_spent = search.spent[0] > nodes
        while is_spent or search.tries[level] == 0 or search.best[level] >= search.beta[level]:
            level, side = level - 1, 1 - side
            threats.mark(tracker, side, search.played[level], -1)
            search.best[level] = max(search.best[level], -search.best[level + 1])
            if level == 0:
                return _OUT_OF_NODES if is_spent else int(search.best[0])
        cell = threats.pop_best(search.moves, level, search.left[level])
        search.left[level] -= 1
        search.tries[level] -= 1


@inlined
def _enter(search: _Search, level: int, side: int) -> None:
    """Set up a new position: its window, and either moves to try or, with no `tries`, its value.

    Threat detection: a win or a loss within four plies is scored by its distance, with no search.
    Forward pruning: only the few moves whose lines weigh most are tried.
    Fractional extensions: a block costs no depth, and the answer to a fork half a ply.
    Quiescence: past the horizon blocks are still played out, and forks for `_OVERTIME`.
    """
    tracker, above = search.tracker, level - 1
    search.spent[0] += 1
    if search.spent[0] % _NODES_BETWEEN_INTERRUPTS == 0:
        allow_interrupt()
    search.alpha[level] = -search.beta[above]
    search.beta[level] = -max(search.alpha[above], search.best[above])
    depth = search.depth[above]
    if tracker.lines.drop:
        count, is_forced, ends_in = columns.list_moves(tracker, side, search.moves, level)
        must_block, width = is_forced, count
    else:
        count, is_forced, ends_in = 0, False, threats.UNDECIDED
        if depth > 0 or not threats.is_calm(tracker):
            count, is_forced, ends_in = threats.list_moves(tracker, side, search.moves, level)
        must_block = threats.one_short(tracker.total[1 - side]) > 0
        width = _WIDTH if depth > 2 else _LAST_WIDTH
    search.depth[level] = depth - (0 if must_block else 1 if is_forced else 2)
    search.left[level] = count
    is_past_horizon = not must_block and depth <= (-_OVERTIME if is_forced else 0)
    if ends_in != threats.UNDECIDED:
        win = _WIN - level - ends_in
        search.best[level], search.tries[level] = win if ends_in % 2 else -win, 0
    elif count == 0 or is_past_horizon:
        search.best[level], search.tries[level] = _evaluate(search, level, side), 0
    else:
        search.best[level], search.tries[level] = -_INFINITE, min(count, width)


@inlined
def _evaluate(search: _Search, level: int, side: int) -> int:
    """What a position is worth to the side to move, without search."""
    if search.tracker.lines.drop:
        return columns.evaluate(search.tracker, side, search.scale)
    mine, theirs = search.tracker.total[side], search.tracker.total[1 - side]
    for_mine, for_theirs = _EMPHASIS[level % 2]
    initiative = _FOR_EACH_THREAT_IN_HAND * threats.two_short(mine) + _FOR_THE_MOVE
    lines = for_mine * threats.weight(mine) - for_theirs * threats.weight(theirs)
    return lines + search.scale * initiative
