"""The search that decides whether one side, the *attacker*, can force a win.

It is alpha-beta with a window of one: the side to move SUCCEEDS if it is the attacker and wins,
or the defender and doesn't lose. The stack is explicit, so that a search can pause and resume.
It knows no rules: those and every shortcut belong to its `Subject`.
"""

from typing import NamedTuple, Protocol

import numpy as np

from harness.game import Batch, Board
from harness.game.rule_kernels import Node, wins_at
from harness.kernels import Array, inlined, kernel
from harness.kernels.jit import compiled_methods
from harness.search.threats import cell_of, pop_best
from harness.solver.transpositions import FAILS, SUCCEEDS, UNKNOWN

HAS_SUCCEEDED = -1  # what `list_moves` returns in place of a count; with no moves, a side fails
_WEIGHT_UNIT = cell_of(-1) + 1


@compiled_methods
class Subject(Protocol):
    """The position under search: a NamedTuple, whose methods are compiled into the search."""

    def set_up(self, node: Node, crosses: Array, attacker: int) -> None:
        """Load the node's game. crosses: (games, words)"""

    def rank_move(self, side: int, cell: int) -> int:
        """Its `move_entry`."""

    def make_move(self, side: int, cell: int, sign: int) -> None:
        """Make it (1), or take it back (−1)."""

    def list_moves(self, side: int, attacker: int, moves: Array, level: int) -> int:
        """Put the entries that may succeed into moves[level], and return their count."""

    def recall_verdict(self, attacker: int) -> int:
        """What was remembered of this position, or UNKNOWN."""

    def remember_verdict(self, attacker: int, verdict: int, effort: int) -> None:
        """`effort` is how many positions it took."""

    def is_held_off(self, attacker: int) -> bool:
        """A last try, too slow for `list_moves`, to show that the attacker to move can't win."""


class Proof(NamedTuple):
    """One search's state. Level 0 is the position whose moves are being decided.

    moves: (levels, cells) the moves still to try at each level, of which there are `left`
    left, played: (levels,)
    began: (levels,) `visited` on entering each level, or −1 if its verdict isn't worth keeping
    verdicts: (cells,) for the side to move at level 0, by its move
    level, visited: (1,)
    """

    subject: Subject
    moves: Array
    left: Array
    played: Array
    began: Array
    verdicts: Array
    level: Array
    visited: Array


def new_proof(board: Board, subject: Subject) -> Proof:
    levels = board.cells + 1
    return Proof(
        subject,
        moves=np.zeros((levels, board.cells), np.int64),
        left=np.zeros(levels, np.int64),
        played=np.zeros(levels, np.int64),
        began=np.zeros(levels, np.int64),
        verdicts=np.zeros(levels, np.int64),
        level=np.zeros(1, np.int64),
        visited=np.zeros(1, np.int64),
    )


@inlined
def move_entry(weight: int, cell: int) -> int:
    """A move in a list, of which the heaviest is tried first."""
    return weight * _WEIGHT_UNIT + cell


def pose(proof: Proof, batch: Batch, row: int, asked: Array, attacker: int) -> None:
    """Set up one game of a batch, to decide the legal moves in asked, a (cells,) bool array."""
    node = Node(batch.lines, batch.codes, batch.empty, row)
    _pose(proof, node, batch.crosses, batch.side, attacker, asked)


@kernel
def _pose(proof: Proof, node: Node, crosses: Array, side: int, attacker: int, asked: Array) -> None:
    """crosses: (games, words); asked: (cells,)."""
    proof.subject.set_up(node, crosses, attacker)
    proof.level[0] = proof.left[0] = 0
    for cell in range(len(asked)):
        proof.verdicts[cell] = UNKNOWN
        if asked[cell] and wins_at(node, side, cell):
            proof.verdicts[cell] = SUCCEEDS
        elif asked[cell]:
            proof.moves[0, proof.left[0]] = proof.subject.rank_move(side, cell)
            proof.left[0] += 1


@kernel
def advance(proof: Proof, first_side: int, attacker: int, pause_at: int) -> bool:
    """Search on until all the verdicts are in (True), or `visited` reaches `pause_at`."""
    subject, level = proof.subject, proof.level[0]
    while proof.visited[0] < pause_at:
        side = (first_side + level) & 1
        if proof.left[level]:
            cell = proof.played[level] = pop_best(proof.moves, level, proof.left[level])
            proof.left[level] -= 1
            subject.make_move(side, cell, 1)
            level += 1
            verdict = _enter(proof, level, 1 - side, attacker)
        elif level == 0:
            return True
        else:
            verdict = FAILS
        while verdict != UNKNOWN:
            if proof.began[level] >= 0:
                subject.remember_verdict(attacker, verdict, proof.visited[0] - proof.began[level])
            level -= 1
            side, cell = (first_side + level) & 1, proof.played[level]
            subject.make_move(side, cell, -1)
            if level == 0:
                proof.verdicts[cell] = 1 - verdict
            verdict = SUCCEEDS if level > 0 and verdict == FAILS else UNKNOWN
    proof.level[0] = level
    return False


@inlined
def _enter(proof: Proof, level: int, side: int, attacker: int) -> int:
    """The verdict on a new position if it is plain, or else UNKNOWN with its moves listed."""
    proof.visited[0] += 1
    proof.began[level] = -1
    count = proof.left[level] = proof.subject.list_moves(side, attacker, proof.moves, level)
    if count < 1:
        return SUCCEEDS if count == HAS_SUCCEEDED else FAILS
    if count == 1:
        return UNKNOWN
    verdict = proof.subject.recall_verdict(attacker)
    if verdict != UNKNOWN:
        return verdict
    proof.began[level] = proof.visited[0]
    return FAILS if side == attacker and proof.subject.is_held_off(attacker) else UNKNOWN
