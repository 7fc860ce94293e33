"""The proof search's subject on any board. It asks the rules about each cell, so it is slow."""

from typing import NamedTuple

import numpy as np

from harness.game import Batch, Board, Position
from harness.game.geometry import mark_of
from harness.game.rule_kernels import Node, is_legal, mark, wins_at
from harness.kernels import Array, inlined
from harness.solver import transpositions
from harness.solver.proof import HAS_SUCCEEDED, move_entry
from harness.solver.transpositions import Transpositions


class PlainGrid(NamedTuple):
    node: Node
    known: Transpositions

    def set_up(self, node: Node, crosses: Array, attacker: int) -> None:
        for line in range(node.codes.shape[1]):
            self.node.codes[0, line] = node.codes[node.row, line]
        for word in range(node.empty.shape[1]):
            self.node.empty[0, word] = node.empty[node.row, word]
        transpositions.load(self.known, node.empty, crosses, node.row)

    def rank_move(self, side: int, cell: int) -> int:
        lines, weight = self.node.lines, 0
        for index in range(lines.first[cell], lines.first[cell + 1]):
            code = np.int64(self.node.codes[0, lines.through[index]])
            crosses, noughts = code & 255, code >> 8
            weight += (crosses * noughts == 0) << crosses + noughts
        return move_entry(weight, cell)

    def make_move(self, side: int, cell: int, sign: int) -> None:
        mark(self.node, side, cell, sign)
        transpositions.toggle(self.known, side, cell)

    def list_moves(self, side: int, attacker: int, moves: Array, level: int) -> int:
        node, count, blocks, block = self.node, 0, 0, 0
        if side != attacker and not _has_live_line(node, attacker):
            return HAS_SUCCEEDED
        for cell in range(len(node.lines.first) - 1):
            if not is_legal(node, cell):
                continue
            if wins_at(node, side, cell):
                return HAS_SUCCEEDED
            moves[level, count] = self.rank_move(side, cell)
            if wins_at(node, 1 - side, cell):
                blocks, block = blocks + 1, count
            count += 1
        if blocks:
            moves[level, 0] = moves[level, block]
            return 1 if blocks == 1 else 0
        return count

    def recall_verdict(self, attacker: int) -> int:
        return transpositions.recall(self.known, attacker)

    def remember_verdict(self, attacker: int, verdict: int, effort: int) -> None:
        transpositions.remember(self.known, attacker, verdict, effort)

    def is_held_off(self, attacker: int) -> bool:
        return not _has_live_line(self.node, attacker)


def new_plain_grid(board: Board, remembered_positions: int) -> PlainGrid:
    blank = Batch.of([Position(board)])
    known = transpositions.new_transpositions(board, remembered_positions)
    return PlainGrid(Node(blank.lines, blank.codes, blank.empty, 0), known)


@inlined
def _has_live_line(node: Node, side: int) -> bool:
    for line in range(len(node.lines.line_cells)):
        if not node.codes[node.row, line] & 255 * mark_of(1 - side):
            return True
    return False
