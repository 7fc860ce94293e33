"""Monte Carlo tree search: UCT over uniformly random playouts, with proven results backed up."""

import math
from typing import Annotated, NamedTuple

import numpy as np

from harness.entrants.budgets import metered
from harness.entrants.options import TIME, work_budget
from harness.game import Batch, Board, Turns, streams
from harness.inputs.values import Range
from harness.kernels import Array, allow_interrupt, as_int, cellsets, inlined, kernel
from harness.kernels.meter import Meter, runs_out
from harness.players.scorer import Scorer
from harness.search.scores import Scores

from .playouts import Playground, load, new_playground, play, play_out, random_below, reset, wins

_ROOT = _NONE = 0  # the root is nobody's child or sibling, so its number can end a list
_LOST, _OPEN, _WON = -1, 0, 1
_NOT_LOOKED_AT, _ANY_MOVE = -2, -1
_SIMULATIONS_BETWEEN_INTERRUPTS = 1 << 10
_MOST_SIMULATIONS = 10**7  # whose nodes take 320 MB
_FASTEST_SIMULATION = 2e-8  # seconds
_PROVEN_WIN, _PROVEN_LOSS = 2.0, -2.0

# Results and proofs are those of the side that made the node's move.
_NODE = np.dtype(
    [
        ("mean", np.float64),
        ("uncertainty", np.float64),  # 1 / sqrt(visits)
        ("total", np.int32),
        ("visits", np.int32),
        ("child", np.uint32),  # the latest
        ("sibling", np.uint32),
        ("cell", np.int16),
        ("proof", np.int16),
        ("forced", np.int16),  # the one reply worth trying, _ANY_MOVE or _NOT_LOOKED_AT
        ("untried", np.int16),  # how many replies have no node yet
    ],
    align=True,
)


class _Tree(NamedTuple):
    """One search's state.

    nodes: (simulations + 1,) _NODE
    path: (cells + 1,) the nodes that the present simulation has passed
    root_moves: (cells,) the root's untried moves
    has_node: (cells,) bool scratch, all false between uses
    """

    simulations: int
    exploration: float
    nodes: Array
    path: Array
    root_moves: Array
    has_node: Array


class TreeSearch(Scorer):
    """Searches by UCT with random playouts, and backs up proven wins and losses.

    A move's score is its share of the simulations.
    """

    uses_chance = True

    def __init__(
        self,
        board: Board,
        simulations: Annotated[int | None, work_budget(_MOST_SIMULATIONS)] = 1000,
        exploration: Annotated[float, Range(0, 1000)] = 1.4,
        time: Annotated[float | None, TIME] = None,
    ) -> None:
        super().__init__(board)
        self._exploration, self._seconds = float(exploration), time
        self._seconds_per_simulation = 1e-7 + 1e-8 * board.cells
        # With `time`, this only sizes the tree. Nodes that are never reached take no memory.
        affordable = min(math.ceil((time or 0) / _FASTEST_SIMULATION), _MOST_SIMULATIONS)
        self._simulations = simulations or affordable

    def score(self, batch: Batch, candidates: Array, exact: bool) -> Scores:
        scores, cells = Scores.zeros(batch), self.board.cells
        tree = _Tree(
            self._simulations,
            self._exploration,
            np.empty(self._simulations + 1, _NODE),
            np.zeros(cells + 1, np.int64),
            np.zeros(cells, np.int64),
            np.zeros(cells, np.bool_),
        )
        all_turns, ground = Turns.of(batch, candidates, exact), new_playground(self.board)
        seeds = streams.draws(batch.keys, batch.ply, streams.FOR_SCORER)
        for turns, meter in metered(all_turns, self._seconds, self._seconds_per_simulation):
            _search(tree, ground, turns, seeds, meter, scores.values)
        return scores

    def label(self, score: float) -> str | None:
        return "win" if score >= _PROVEN_WIN else "loss" if score < 0 else f"{score:.1%}"

    def merit(self, score: float, label: str) -> str:
        proven = {"win": "is proven to win", "loss": "is proven to lose"}
        return proven.get(label, f"got {label} of the simulations")

    def seconds_per_move(self) -> float:
        return self._seconds or self._simulations * self._seconds_per_simulation


@kernel
def _search(
    tree: _Tree, ground: Playground, turns: Turns, seeds: Array, meter: Meter | None, scores: Array
) -> None:
    """seeds: (games,); scores: (games, cells) zeros."""
    nodes, side = tree.nodes, turns.side
    for row in turns.rows:
        move_count = load(ground, turns, row, seeds[row])
        _start_node(nodes, _ROOT, 0)
        if not _open_root(tree, ground, turns, move_count, row, scores):
            continue
        node_count = 1
        for simulation in range(tree.simulations):
            if simulation % _SIMULATIONS_BETWEEN_INTERRUPTS == 0:
                allow_interrupt()
            node_count = _simulate(tree, ground, side, move_count, node_count)
            if nodes[_ROOT].proof != _OPEN:
                break
            if meter is not None and runs_out(meter, 0, 1):
                break
        child = nodes[_ROOT].child
        while child != _NONE:
            node = nodes[child]
            # The mean adds less than one visit, so it only breaks ties.
            share = (node.visits + (node.mean - 1) / 4) / nodes[_ROOT].visits
            scores[row, node.cell] = share
            if node.proof != _OPEN:  # a loss that took longer to prove is likelier to be missed
                scores[row, node.cell] = _PROVEN_WIN if node.proof == _WON else _PROVEN_LOSS + share
            child = node.sibling


@inlined
def _start_node(nodes: Array, index: int, cell: int) -> None:
    node = nodes[index]
    node.total = node.visits = 0
    node.child = node.sibling = _NONE
    node.cell, node.proof, node.forced, node.untried = cell, _OPEN, _NOT_LOOKED_AT, 0


@inlined
def _open_root(
    tree: _Tree, ground: Playground, turns: Turns, move_count: int, row: int, scores: Array
) -> bool:
    """Score the candidates that win or fail to block, and list the rest. False if none is needed.

    scores: (games, cells)
    """
    root, side, threats, can_win = tree.nodes[_ROOT], turns.side, 0, False
    for place in range(move_count):
        threats += wins(ground, 1 - side, ground.order[place])
    root.forced = _ANY_MOVE
    for place in range(move_count):
        cell = ground.order[place]
        if not cellsets.has(turns.candidates, row, cell):
            continue
        if wins(ground, side, cell):
            scores[row, cell], can_win = _PROVEN_WIN, True
        elif threats and not wins(ground, 1 - side, cell):
            scores[row, cell] = _PROVEN_LOSS
        else:
            tree.root_moves[root.untried] = cell
            root.untried += 1
    return root.untried > 0 and not can_win


@inlined
def _simulate(tree: _Tree, ground: Playground, side: int, move_count: int, node_count: int) -> int:
    """Descend to a new node, play out from it and back the result up. Returns the node count."""
    nodes, index, depth = tree.nodes, as_int(_ROOT), 0
    reset(ground, move_count)
    while move_count > 0 and (depth == 0 or nodes[index].visits > 0):
        node = nodes[index]
        if node.forced == _NOT_LOOKED_AT:
            _look_for_threats(nodes, index, ground, side, move_count)
        if node.proof != _OPEN:
            break
        if node.untried:
            _start_node(nodes, node_count, _untried_move(tree, ground, index, move_count))
            nodes[node_count].sibling, node.child = node.child, node_count
            index, node_count = as_int(node_count), node_count + 1
        else:
            index = _most_urgent_child(tree, index)
        # No move in the tree wins at once.
        _, move_count = play(ground, side, nodes[index].cell, move_count)
        side, depth = 1 - side, depth + 1
        tree.path[depth] = index
    result = nodes[index].proof or -play_out(ground, side, move_count)
    _back_up(tree, depth, result)
    return node_count


@inlined
def _look_for_threats(
    nodes: Array, index: int, ground: Playground, side: int, move_count: int
) -> None:
    """The node is lost if `side`, who replies, can win at once. Failing that it has to block."""
    node = nodes[index]
    node.forced, node.untried = _ANY_MOVE, move_count
    for place in range(move_count):
        cell = ground.order[place]
        if wins(ground, side, cell):
            node.proof = _LOST
            return
        if wins(ground, 1 - side, cell):
            node.forced, node.untried = cell, 1


@inlined
def _untried_move(tree: _Tree, ground: Playground, index: int, move_count: int) -> int:
    """One of the node's replies that have no node yet, at random."""
    node = tree.nodes[index]
    node.untried -= 1
    if index == _ROOT:
        place = random_below(ground, node.untried + 1)
        cell, tree.root_moves[place] = tree.root_moves[place], tree.root_moves[node.untried]
        return int(cell)
    if node.forced != _ANY_MOVE:
        return int(node.forced)
    _flag_children(tree, index, True)
    cell = ground.order[random_below(ground, move_count)]
    while tree.has_node[cell]:
        cell = ground.order[random_below(ground, move_count)]
    _flag_children(tree, index, False)
    return int(cell)


@inlined
def _flag_children(tree: _Tree, index: int, flag: bool) -> None:
    child = tree.nodes[index].child
    while child != _NONE:
        tree.has_node[tree.nodes[child].cell] = flag
        child = tree.nodes[child].sibling


@inlined
def _most_urgent_child(tree: _Tree, index: int) -> int:
    """The open child with the highest upper confidence bound."""
    boldness = tree.exploration * math.sqrt(math.log(tree.nodes[index].visits))
    child, best, highest = tree.nodes[index].child, _NONE, -np.inf
    while child != _NONE:
        node = tree.nodes[child]
        bound = node.mean + boldness * node.uncertainty
        if bound > highest and node.proof == _OPEN:
            best, highest = child, bound
        child = node.sibling
    return as_int(best)


@inlined
def _back_up(tree: _Tree, depth: int, result: int) -> None:
    """A node is lost once any reply is won, and won once every reply is lost."""
    below = _OPEN
    for step in range(depth, -1, -1):
        node = tree.nodes[tree.path[step]]
        node.visits += 1
        node.total += result
        node.mean, node.uncertainty = node.total / node.visits, 1 / math.sqrt(node.visits)
        if below == _WON:
            node.proof = _LOST
        elif below == _LOST and node.untried == 0:
            child = node.child
            while child != _NONE and tree.nodes[child].proof == _LOST:
                child = tree.nodes[child].sibling
            node.proof = _WON if child == _NONE else _OPEN
        below, result = node.proof, -result
