"""The proof search's subject without gravity, where threats, bounds and pairings cut it short.

Rules: those of `threats` and `cell_pairs`, which the bound of Erdős and Selfridge needs too.
"""

from typing import NamedTuple

import numpy as np

from harness.game import Board
from harness.game.geometry import geometry
from harness.game.rule_kernels import Node
from harness.kernels import Array
from harness.search import threats
from harness.search.threats import Tracker
from harness.solver import transpositions
from harness.solver.cell_pairs import CellPairs, can_be_paired_off, new_cell_pairs
from harness.solver.proof import HAS_SUCCEEDED
from harness.solver.transpositions import Transpositions

# By attacker. In ordering moves both sides look mostly to its lines, the defender less so.
_EMPHASIS = np.array([[[4, 1], [3, 2]], [[2, 3], [1, 4]]])


class OpenGrid(NamedTuple):
    tracker: Tracker
    known: Transpositions
    pairs: CellPairs

    def set_up(self, node: Node, crosses: Array, attacker: int) -> None:
        threats.load(self.tracker, node.codes, node.empty, node.row)
        transpositions.load(self.known, node.empty, crosses, node.row)
        for side in range(2):
            for owner in range(2):
                self.tracker.emphasis[side, owner] = _EMPHASIS[attacker, side, owner]

    def rank_move(self, side: int, cell: int) -> int:
        return threats.ranked(self.tracker, side, cell)

    def make_move(self, side: int, cell: int, sign: int) -> None:
        threats.mark(self.tracker, side, cell, sign)
        transpositions.toggle(self.known, side, cell)

    def list_moves(self, side: int, attacker: int, moves: Array, level: int) -> int:
        tracker = self.tracker
        shortfall = (1 << tracker.lines.k) - threats.weight(tracker.total[attacker])
        if side != attacker and shortfall > 0:
            return HAS_SUCCEEDED
        count, _, ends_in = threats.list_moves(tracker, side, moves, level)
        if ends_in != threats.UNDECIDED:
            return HAS_SUCCEEDED if ends_in in (threats.WINS_NOW, threats.WINS_IN_3) else 0
        if shortfall > 0:  # the attacker's move doubles its lines, and must make up the weight
            listed, count = count, 0
            for place in range(listed):
                entry = moves[level, count] = moves[level, place]
                count += threats.weight(tracker.through[side, threats.cell_of(entry)]) >= shortfall
        return count

    def recall_verdict(self, attacker: int) -> int:
        return transpositions.recall(self.known, attacker)

    def remember_verdict(self, attacker: int, verdict: int, effort: int) -> None:
        transpositions.remember(self.known, attacker, verdict, effort)

    def is_held_off(self, attacker: int) -> bool:
        return can_be_paired_off(self.pairs, self.tracker, attacker)


def new_open_grid(board: Board, remembered_positions: int) -> OpenGrid:
    # With these weights, a side whose live lines weigh less than 2^k can be held off for good by
    # an opponent who is to move (Erdős and Selfridge).
    weights = [1 << marks for marks in range(geometry(board).k)]
    return OpenGrid(
        threats.new_tracker(board, weights),
        transpositions.new_transpositions(board, remembered_positions),
        new_cell_pairs(board),
    )
