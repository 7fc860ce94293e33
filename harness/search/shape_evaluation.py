"""An evaluation by shapes, counts of marks in lines, and the cells that are taken."""

from typing import NamedTuple

import numpy as np

from harness.game import Batch
from harness.game.rule_kernels import Node
from harness.kernels import Array, cellsets
from harness.search.line_evaluation import LineEvaluation
from harness.search.scores import TIE_TOLERANCE
from harness.search.windows import CROSS, NOUGHT, Windows

_DIGIT = np.uint64(2)  # bits


class ShapeTables(NamedTuple):
    """What the windows and cells are worth to one side, the chooser.

    value: (4^length,) by a window's code
    size: (4^length,) the largest value that a window can come to within the search's depth
    worth: (cells,) what a mark there gains the side that makes it
    blank_value, blank_size: their sums over the empty board
    blank_gains: (2, cells) what a mark of X or O adds to the windows' value on the empty board
    """

    chooser: int
    value: Array
    size: Array
    worth: Array
    blank_value: float
    blank_size: float
    blank_gains: Array


class ShapeEvaluation(NamedTuple):
    """Only the windows that hold a mark are looked at, since on a large board they are few.

    crosses: (games, words), of the batch that is being scored
    codes: (windows,) uint16, of the position under search
    touched: (windows + 2,) uint16: how many windows held a mark when it was taken up, then those
    """

    counts: LineEvaluation
    windows: Windows
    tables: ShapeTables
    crosses: Array
    codes: Array
    touched: Array

    def for_batch(self, batch: Batch) -> "ShapeEvaluation":
        return self._replace(crosses=batch.crosses)

    def start_search(self, node: Node) -> tuple[float, float]:
        windows, tables = self.windows, self.tables
        for place in range(1, self.touched[0] + 1):
            self.codes[self.touched[place]] = windows.blank[self.touched[place]]
        value, size, count = tables.blank_value, tables.blank_size, 0
        for cell in range(len(tables.worth)):
            if not cellsets.has(node.empty, node.row, cell):
                side = 1 - cellsets.has(self.crosses, node.row, cell)
                value += tables.worth[cell] if side == tables.chooser else -tables.worth[cell]
                for index in range(windows.first[cell], windows.first[cell + 1]):
                    window = windows.through[index]
                    self.touched[np.uint64(count + 1)] = window
                    count += self.codes[window] == windows.blank[window]
                    self.codes[window] |= side + 1 << windows.shifts[index]
        self.touched[0] = count
        for place in range(1, count + 1):
            code, blank = self.codes[self.touched[place]], windows.blank[self.touched[place]]
            value += tables.value[code] - tables.value[blank]
            size += tables.size[code]
        of_lines, tolerance = self.counts.start_search(node)
        return of_lines + value, tolerance + size * TIE_TOLERANCE

    def value_after(self, node: Node, mover: int, cell: int, before: float) -> float:
        windows, value, gain = self.windows, self.tables.value, 0.0
        for index in range(windows.first[cell], windows.first[cell + 1]):
            code = self.codes[windows.through[index]]
            gain += value[np.uint64(code | mover + 1 << windows.shifts[index])] - value[code]
        gain = self.tables.worth[cell] + (gain if mover == self.tables.chooser else -gain)
        return self.counts.value_after(node, mover, cell, before + gain)

    def rate_priority(self, node: Node, cell: int) -> float:
        return self.value_after(node, 1, cell, self.value_after(node, 0, cell, 0.0))

    def follow(self, mover: int, cell: int, sign: int) -> None:
        windows = self.windows
        for index in range(windows.first[cell], windows.first[cell + 1]):
            self.codes[windows.through[index]] ^= mover + 1 << windows.shifts[index]

    def add_gains(self, node: Node, side: int, own: Array, replies: Array) -> None:
        windows, tables, value = self.windows, self.tables, self.tables.value
        for cell in range(len(own)):
            own[cell] += tables.worth[cell] + tables.blank_gains[side, cell]
            replies[cell] += tables.worth[cell] - tables.blank_gains[1 - side, cell]
        for number in range(1, self.touched[0] + 1):
            window = self.touched[number]
            code, blank = np.uint64(self.codes[window]), np.uint64(windows.blank[window])
            now = value[code] - value[blank]
            mine, theirs = np.uint64(side + 1), np.uint64(2 - side)
            for place in range(windows.cells.shape[1]):
                cell = windows.cells[window, place]
                own[cell] += value[code | mine] - value[blank | mine] - now
                replies[cell] -= value[code | theirs] - value[blank | theirs] - now
                mine, theirs = mine << _DIGIT, theirs << _DIGIT
        self.counts.add_gains(node, side, own, replies)

    def add_changes(self, node: Node, mover: int, cell: int, gainer: int, changes: Array) -> None:
        windows, value = self.windows, self.tables.value
        sign = 1.0 if gainer == self.tables.chooser else -1.0
        for index in range(windows.first[cell], windows.first[cell + 1]):
            window = windows.through[index]
            code, other = np.uint64(self.codes[window]), np.uint64(gainer + 1)
            marked = code | np.uint64(mover + 1 << windows.shifts[index])
            alone = value[marked] - value[code]
            for place in range(windows.cells.shape[1]):
                together = value[marked | other] - value[code | other]
                changes[windows.cells[window, place]] += sign * (together - alone)
                other <<= _DIGIT
        self.counts.add_changes(node, mover, cell, gainer, changes)


def shape_evaluation(
    counts: LineEvaluation, windows: Windows, chooser: int, value: Array, worth: Array, depth: int
) -> ShapeEvaluation:
    """Call its `for_batch` before each search. The arrays are as in ShapeTables."""
    length = windows.cells.shape[1]
    codes, size = np.arange(len(value)), np.abs(value)
    marks = [digit << 2 * place for place in range(length) for digit in (CROSS, NOUGHT)]
    for _ in range(min(depth, length)):
        size = np.max([size, *(size[codes | mark] for mark in marks)], axis=0)
    blank = windows.blank[windows.through]
    gains = [value[blank | digit << windows.shifts] - value[blank] for digit in (CROSS, NOUGHT)]
    blank_gains = np.add.reduceat(gains, windows.first[:-1].astype(np.int64), axis=1)
    blank_size = float(size[windows.blank].sum() + np.abs(worth).sum())
    blank_value = float(value[windows.blank].sum())
    tables = ShapeTables(chooser, value, size, worth, blank_value, blank_size, blank_gains)
    scratch = windows.blank.copy(), np.zeros(len(windows.blank) + 2, np.uint16)
    return ShapeEvaluation(counts, windows, tables, np.zeros((0, 1), np.uint64), *scratch)
