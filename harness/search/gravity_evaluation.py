"""An evaluation by shapes that also knows, with gravity, when a threat can be carried out.

A *threat* here is a line that lacks one mark. It is `playable` if its empty cell can be played now.
If not, it has `parity` if that cell falls to its owner once all other columns are full: in Connect
Four, X's threats in odd rows and O's in even ones.
"""

from typing import NamedTuple

import numpy as np

from harness.game import Batch
from harness.game.geometry import Geometry
from harness.game.rule_kernels import NO_CELL, Node, empty_cell, is_legal, lacking
from harness.kernels import Array, as_int, inlined, kernel
from harness.search.scores import TIE_TOLERANCE
from harness.search.shape_evaluation import ShapeEvaluation

THREATS = ("playable", "parity")
_PLAYABLE, _PARITY, _NEITHER = range(3)


class GravityEvaluation(NamedTuple):
    """worth: (2, 3), what each kind of threat of X's and of O's is worth to the chooser"""

    shapes: ShapeEvaluation
    worth: Array

    def for_batch(self, batch: Batch) -> "GravityEvaluation":
        return self._replace(shapes=self.shapes.for_batch(batch))

    def start_search(self, node: Node) -> tuple[float, float]:
        value, tolerance = self.shapes.start_search(node)
        for side in range(2):
            for line in range(len(node.lines.line_cells)):
                value += self.worth[side, _kind_of_line(node, side, line)]
            size = abs(self.worth[side, _PLAYABLE]) + abs(self.worth[side, _PARITY])
            tolerance += size * TIE_TOLERANCE
        return value, tolerance

    def value_after(self, node: Node, mover: int, cell: int, before: float) -> float:
        lines, above, gain = node.lines, as_int(cell) - node.lines.drop, 0.0
        for index in range(lines.first[cell], lines.first[cell + 1]):
            line = lines.through[index]
            if node.codes[node.row, line] == lacking(lines, 1 - mover, 1):
                gain -= self.worth[1 - mover, _PLAYABLE]
            elif node.codes[node.row, line] == lacking(lines, mover, 2):
                gap = empty_cell(node, line, cell)
                is_playable = gap == above or is_legal(node, gap)
                gain += self.worth[mover, _PLAYABLE if is_playable else _parity(lines, mover, gap)]
        if above >= 0:
            for index in range(lines.first[above], lines.first[above + 1]):
                for side in range(2):
                    if node.codes[node.row, lines.through[index]] == lacking(lines, side, 1):
                        gain += self.worth[side, _PLAYABLE]
                        gain -= self.worth[side, _parity(lines, side, above)]
        before += gain if mover == self.shapes.tables.chooser else -gain
        return self.shapes.value_after(node, mover, cell, before)

    def rate_priority(self, node: Node, cell: int) -> float:
        return self.shapes.rate_priority(node, cell)

    def follow(self, mover: int, cell: int, sign: int) -> None:
        self.shapes.follow(mover, cell, sign)


def with_threats(shapes: ShapeEvaluation, own: Array, theirs: Array) -> GravityEvaluation:
    """own, theirs: (2,) what the THREATS gain the chooser, and the other side."""
    worth, chooser = np.zeros((2, 3)), shapes.tables.chooser
    worth[chooser, :_NEITHER], worth[1 - chooser, :_NEITHER] = own, -theirs
    return GravityEvaluation(shapes, worth)


def count_threats(batch: Batch) -> Array:
    """(games, 2, 2) int16: how many of the THREATS the side to move has, and then the other."""
    counts = np.zeros((len(batch), 2, 3), np.int16)
    _count_kinds(batch.lines, batch.codes, batch.empty, batch.side, counts)
    return counts[:, :, :_NEITHER]


@kernel
def _count_kinds(lines: Geometry, codes: Array, empty: Array, mover: int, counts: Array) -> None:
    """codes: (games, lines); empty: (games, words); counts: (games, 2, 3)"""
    for row in range(len(counts)):
        node = Node(lines, codes, empty, row)
        for line in range(len(lines.line_cells)):
            for whose in range(2):
                counts[row, whose, _kind_of_line(node, (mover + whose) % 2, line)] += 1


@inlined
def _kind_of_line(node: Node, side: int, line: int) -> int:
    if node.codes[node.row, line] != lacking(node.lines, side, 1):
        return _NEITHER
    gap = empty_cell(node, line, NO_CELL)
    return _PLAYABLE if is_legal(node, gap) else _parity(node.lines, side, gap)


@inlined
def _parity(lines: Geometry, side: int, cell: int) -> int:
    """The kind of a threat that can't be played yet. All but the cells above it are taken first."""
    cells, cells_above = len(lines.first) - 1, cell // lines.drop
    return _PARITY if (cells - cells_above - 1) % 2 == side else _NEITHER
