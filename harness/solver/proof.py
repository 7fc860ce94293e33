"""The search that decides whether one side, the *attacker*, can force a win.

It is alpha-beta with a window of one: the side to move SUCCEEDS if it is the attacker and wins,
or the defender and doesn't lose. The stack is explicit, so that a search can pause and resume.
Rules: those of `threats` and `cell_pairs`, which the bound of Erdős and Selfridge needs too.
"""

from typing import NamedTuple

import numpy as np

from harness.game import Batch, Board
from harness.game.geometry import geometry
from harness.kernels import Array, cellsets, inlined, kernel
from harness.search import threats
from harness.search.threats import Tracker
from harness.solver import transpositions
from harness.solver.cell_pairs import CellPairs, can_be_paired_off, new_cell_pairs
from harness.solver.transpositions import FAILS, SUCCEEDS, UNKNOWN, Transpositions

# By attacker. In ordering moves both sides look mostly to its lines, the defender less so.
_EMPHASIS = np.array([[[4, 1], [3, 2]], [[2, 3], [1, 4]]])


class Proof(NamedTuple):
    """One search's state. Level 0 is the position whose moves are being decided.

    moves: (levels, cells) the moves still to try at each level, of which there are `left`
    left, played: (levels,)
    began: (levels,) `visited` on entering each level, or −1 if its verdict isn't worth keeping
    verdicts: (cells,) for the side to move at level 0, by its move
    level, visited: (1,)
    """

    tracker: Tracker
    known: Transpositions
    pairs: CellPairs
    moves: Array
    left: Array
    played: Array
    began: Array
    verdicts: Array
    level: Array
    visited: Array


def new_proof(board: Board, remembered_positions: int) -> Proof:
    # With these weights, a side whose live lines weigh less than 2^k can be held off for good by
    # an opponent who is to move (Erdős and Selfridge).
    weights = [1 << marks for marks in range(geometry(board).k)]
    levels = board.cells + 1
    return Proof(
        threats.new_tracker(board, weights),
        transpositions.new_transpositions(board, remembered_positions),
        new_cell_pairs(board),
        np.zeros((levels, board.cells), np.int64),
        *np.zeros((4, levels), np.int64),
        *np.zeros((2, 1), np.int64),
    )


def pose(proof: Proof, batch: Batch, row: int, asked: Array, attacker: int) -> None:
    """Set up one game of a batch, to decide the moves in asked, a (cells,) bool array."""
    proof.tracker.emphasis[:] = _EMPHASIS[attacker]
    _pose(proof, batch.side, batch.codes, batch.empty, batch.crosses, row, asked)


@kernel
def _pose(
    proof: Proof, side: int, codes: Array, empty: Array, crosses: Array, row: int, asked: Array
) -> None:
    """codes: (games, lines); empty, crosses: (games, words); asked: (cells,)."""
    tracker, known = proof.tracker, proof.known
    threats.load(tracker, codes, empty, row)
    for image in range(len(known.images)):
        for word in range(known.images.shape[1]):
            known.images[image, word] = 0
    proof.level[0] = proof.left[0] = 0
    for cell in range(len(asked)):
        proof.verdicts[cell] = UNKNOWN
        if not cellsets.has(empty, row, cell):
            transpositions.toggle(known, 1 - cellsets.has(crosses, row, cell), cell)
        elif asked[cell] and threats.one_short(tracker.through[side, cell]):
            proof.verdicts[cell] = SUCCEEDS
        elif asked[cell]:
            proof.moves[0, proof.left[0]] = threats.ranked(tracker, side, cell)
            proof.left[0] += 1


@kernel
def advance(proof: Proof, first_side: int, attacker: int, pause_at: int) -> bool:
    """Search on until all the verdicts are in (True), or `visited` reaches `pause_at`."""
    tracker, known, level = proof.tracker, proof.known, proof.level[0]
    while proof.visited[0] < pause_at:
        side = (first_side + level) & 1
        if proof.left[level]:
            cell = proof.played[level] = threats.pop_best(proof.moves, level, proof.left[level])
            proof.left[level] -= 1
            threats.put(tracker, side, cell)
            transpositions.toggle(known, side, cell)
            level += 1
            verdict = _enter(proof, level, 1 - side, attacker)
        elif level == 0:
            return True
        else:
            verdict = FAILS
        while verdict != UNKNOWN:
            if proof.began[level] >= 0:
                effort = proof.visited[0] - proof.began[level]
                transpositions.remember(known, attacker, verdict, effort)
            level -= 1
            side, cell = (first_side + level) & 1, proof.played[level]
            threats.take_back(tracker, side, cell)
            transpositions.toggle(known, side, cell)
            if level == 0:
                proof.verdicts[cell] = 1 - verdict
            verdict = SUCCEEDS if level > 0 and verdict == FAILS else UNKNOWN
    proof.level[0] = level
    return False


@inlined
def _enter(proof: Proof, level: int, side: int, attacker: int) -> int:
    """The verdict on a new position if it is plain, or else UNKNOWN with its moves listed."""
    tracker = proof.tracker
    proof.visited[0] += 1
    proof.began[level] = -1
    shortfall = (1 << tracker.lines.k) - threats.weight(tracker.total[attacker])
    if side != attacker and shortfall > 0:
        return SUCCEEDS
    count, _ = threats.list_moves(tracker, side, proof.moves, level)
    if count < 0:
        return SUCCEEDS if count in (threats.WINS_NOW, threats.WINS_IN_3) else FAILS
    if shortfall > 0:  # the attacker's move doubles its lines, and must make up the weight
        listed, count = count, 0
        for place in range(listed):
            entry = proof.moves[level, count] = proof.moves[level, place]
            count += threats.weight(tracker.through[side, threats.cell_of(entry)]) >= shortfall
    proof.left[level] = count
    if count < 2:
        return UNKNOWN
    verdict = transpositions.recall(proof.known, attacker)
    if verdict != UNKNOWN:
        return verdict
    proof.began[level] = proof.visited[0]
    is_held = side == attacker and can_be_paired_off(proof.pairs, tracker, attacker)
    return FAILS if is_held else UNKNOWN
