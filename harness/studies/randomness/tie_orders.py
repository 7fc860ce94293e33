"""On a small board: the exact score of each of thousands of tie orders, and their mean.

Random ties reach every position that any order does. So those are listed once, and each order
then takes one pass over the list.
"""

import math
from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple

import numpy as np

from harness.analysis.walk import Lookup, Walk, any_move, policy_of
from harness.game import Openings
from harness.kernels import Array, kernel
from harness.players.player import Player
from harness.stats.intervals import Estimate
from harness.studies.randomness.subjects import drawn_ranks

_FEWEST_ORDERS = 4_000
_MOST_ORDERS = 1_000_000
_MOVES_FOR_EACH_ORDER = 50_000  # a longer list gets fewer orders, to take no more time
# How a position's value follows from those of its moves.
_BY_ORDER, _BY_CHANCE, _LEAST, _MOST = range(4)
_LOST, _DRAWN, _WON, _ENDINGS = range(4)


@dataclass(frozen=True)
class OrderScores:
    """`scores` has one for each order tried. `mean` is None if theirs is that of all orders."""

    scores: Array
    mean: Estimate | None


class _Graph(NamedTuple):
    """Positions, the latest first. Values are numbered: the three endings, then the positions.

    kinds: (positions,); bounds: (positions + 1,), where each one's moves begin
    cells, chances, targets: (moves,), the last being the number of the value that a move leads to
    starts, start_chances: (openings,)
    """

    kinds: Array
    bounds: Array
    cells: Array
    chances: Array
    targets: Array
    starts: Array
    start_chances: Array


def score_orders(
    player: Player, opponent: Player | None, openings: Openings, budget: int, seed: int, wanted: int
) -> OrderScores:
    """For a player with random ties; with no opponent, against the best response to each order.

    Raises InputError if the opponent samples, or over budget.
    """
    board = player.board
    graphs = [_graph(player, opponent, side, openings, budget) for side in (0, 1)]

    def scores(ranks: Array, ties: int = _BY_ORDER) -> Array:
        totals = np.zeros(len(ranks))
        for graph in graphs:
            _add_scores(graph, ranks, ties, np.empty(_ENDINGS + len(graph.kinds)), totals)
        return (totals / 2).round(12)

    # No order does worse, or better, than breaking every tie in the worst or best way.
    any_order = drawn_ranks(board, seed, range(1))
    least, most = (float(scores(any_order, ties)[0]) for ties in (_LEAST, _MOST))
    if least == most:
        return OrderScores(np.array([least]), None)
    share = min(1.0, _MOVES_FOR_EACH_ORDER / sum(len(graph.cells) for graph in graphs))
    count = max(2, int(share * np.clip(wanted, _FEWEST_ORDERS, _MOST_ORDERS)))
    if math.factorial(board.cells) <= count:
        every = np.array(list(permutations(range(board.cells))), np.uint64)
        return OrderScores(scores(every), None)
    drawn = scores(drawn_ranks(board, seed, range(count)))
    return OrderScores(drawn, Estimate.of(drawn, count, bounds=(least, most)))


def _graph(
    player: Player, opponent: Player | None, side: int, openings: Openings, budget: int
) -> _Graph:
    own, other = policy_of(player), policy_of(opponent) if opponent else any_move
    walk = Walk(player.board, (other, own) if side else (own, other), openings, budget)
    layers, openers = list(walk.forward()), walk.starts()
    later, count = Lookup(layers[0].marks[:0], np.zeros(0, np.int64)), int(_ENDINGS)
    parts, starts = [], []
    for layer in reversed(layers):
        is_own = layer.ply % 2 == side
        kind = _BY_ORDER if is_own else _BY_CHANCE if opponent else _LEAST
        if layer.ply < openings.random_plies:
            kind = _BY_CHANCE
        for moves in walk.moves(layer.marks):
            targets = later.after(moves, if_won=_WON if is_own else _LOST, if_drawn=_DRAWN)
            sizes = np.bincount(moves.rows)
            parts.append((np.full(len(sizes), kind), sizes, moves.cells, moves.chances, targets))
        later = Lookup(layer.marks, count + np.arange(len(layer.marks)))
        count += len(layer.marks)
        if layer.ply in openers:
            marks, chance = openers[layer.ply]
            starts.append((later[marks], np.full(len(marks), chance)))
    kinds, sizes, cells, chances, targets = map(np.concatenate, zip(*parts, strict=True))
    numbers, start_chances = map(np.concatenate, zip(*starts, strict=True))
    bounds = np.concatenate([[0], sizes.cumsum()])
    return _Graph(kinds, bounds, cells, chances, targets, numbers, start_chances)


@kernel
def _add_scores(graph: _Graph, ranks: Array, ties: int, values: Array, totals: Array) -> None:
    """Add to totals (orders,) the score under ranks (orders, cells), or as `ties` says.

    values: (endings + positions,), room to work in
    """
    values[_LOST], values[_DRAWN], values[_WON] = 0.0, 0.5, 1.0
    for order in range(len(ranks)):
        for position in range(len(graph.kinds)):
            first, stop = graph.bounds[position], graph.bounds[position + 1]
            kind = ties if graph.kinds[position] == _BY_ORDER else graph.kinds[position]
            if kind == _BY_CHANCE:
                value = 0.0
                for move in range(first, stop):
                    value += graph.chances[move] * values[graph.targets[move]]
            elif kind == _BY_ORDER:
                chosen = first
                for move in range(first + 1, stop):
                    if ranks[order, graph.cells[move]] < ranks[order, graph.cells[chosen]]:
                        chosen = move
                value = values[graph.targets[chosen]]
            else:
                value = values[graph.targets[first]]
                for move in range(first + 1, stop):
                    other = values[graph.targets[move]]
                    value = min(value, other) if kind == _LEAST else max(value, other)
            values[_ENDINGS + position] = value
        for start in range(len(graph.starts)):
            totals[order] += graph.start_chances[start] * values[graph.starts[start]]
