"""A weight for every shape that matters on a board, and how often each shape occurs."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from harness.errors import InputError
from harness.game import Batch, Board
from harness.game.board import unwinnable_note
from harness.kernels import Array, cellsets, kernel
from harness.search.gravity_evaluation import (
    THREATS,
    GravityEvaluation,
    count_threats,
    with_threats,
)
from harness.search.line_evaluation import line_evaluation
from harness.search.shape_evaluation import ShapeEvaluation, shape_evaluation
from harness.search.windows import LONGEST_SHAPE, Windows, fits, windows_of

LONGEST_K = LONGEST_SHAPE - 1


@dataclass(frozen=True, eq=False)
class Table:
    """A board's value to the side to move is the log-odds that it wins, a draw counting half.

    That is `to_move` for each shape of its own, less `waiting` for each of the other side's.
    A shape is k + 1 cells in a row, with room for k. It also counts where its reverse fits.
    With gravity, the last two shapes are the words in THREATS: `playable` and `parity`.

    weights: (2, shapes), `to_move` and then `waiting`
    """

    board: Board
    weights: Array

    @classmethod
    def zeros(cls, board: Board) -> "Table":
        """Raises InputError for a board that has no table."""
        if note := unwinnable_note(board):
            raise InputError(f"there is nothing to learn: {note}")
        if not 2 <= board.k <= LONGEST_K:
            raise InputError(
                f"k must be from 2 to {LONGEST_K}, not {board.k}: it learns shapes of k + 1 "
                f"cells, and a shape has at most {LONGEST_SHAPE}"
            )
        return cls(board, np.zeros((2, len(_shapes_on(board)))))

    @property
    def shapes(self) -> tuple[str, ...]:
        return _shapes_on(self.board)

    def options(self) -> dict[str, Any]:
        """The options with which the strategy `shapes` values boards as this table does."""
        to_move, waiting = (dict(zip(self.shapes, it, strict=True)) for it in self.weights.tolist())
        return {"view": "mover", "shapes": to_move, "their_shapes": waiting}

    def counts(self, batch: Batch) -> Array:
        """(games, 2, shapes) int16: how often the side to move has each shape, then the other."""
        k = self.board.k
        windows, shape_of = windows_of(self.board, k + 1), _shape_of_codes(k)
        counts = np.zeros((len(batch), 2, len(_patterns(k)) + 1), np.int16)
        codes = windows.blank.copy()
        _count_shapes(windows, shape_of, batch.empty, batch.crosses, batch.side, codes, counts)
        if self.board.gravity:
            return np.concatenate([counts[:, :, :-1], count_threats(batch)], axis=2)
        return counts[:, :, :-1]

    def values(self, batch: Batch) -> Array:
        """(games,): what each board is worth to the side to move."""
        counts, (to_move, waiting) = self.counts(batch), self.weights
        return np.asarray(counts[:, 0] @ to_move - counts[:, 1] @ waiting)

    def evaluation(self, chooser: int, depth: int) -> ShapeEvaluation | GravityEvaluation:
        """For a search of that depth by X (0) or O (1)."""
        k, mover = self.board.k, (chooser + depth) % 2
        of_patterns, of_threats = np.hsplit(self.weights, [len(_patterns(k))])
        to_move, waiting = np.pad(of_patterns, ((0, 0), (0, 1)))
        shape_of = _shape_of_codes(k)
        to_mover = to_move[shape_of[mover]] - waiting[shape_of[1 - mover]]
        value = to_mover if mover == chooser else -to_mover
        wins = line_evaluation(np.zeros((k + 1, k + 1)), chooser, depth, sees_wins=True)
        windows, worth = windows_of(self.board, k + 1), np.zeros(self.board.cells)
        shapes = shape_evaluation(wins, windows, chooser, value, worth, depth)
        if self.board.gravity:
            return with_threats(shapes, *(of_threats if mover == chooser else of_threats[::-1]))
        return shapes


def _shapes_on(board: Board) -> tuple[str, ...]:
    return _patterns(board.k) + (THREATS if board.gravity else ())


@lru_cache
def _patterns(k: int) -> tuple[str, ...]:
    """Those that hold a mark and haven't won, with the fewest marks first."""
    spelt = map("".join, product(".XB", *[".X"] * k))
    shapes = {it if "B" in it else min(it, it[::-1]) for it in spelt}
    playable = [it for it in shapes if "X" in it and "X" * k not in it]
    return tuple(sorted(playable, key=lambda shape: (shape.count("X"), shape)))


@lru_cache
def _shape_of_codes(k: int) -> Array:
    """(2, codes) uint16: which shape of X's, and of O's, a window is. One past the last if none."""
    shapes = _patterns(k)
    numbers = np.full((2, 4 ** (k + 1)), len(shapes), np.uint16)
    for side, (number, shape) in product(range(2), enumerate(shapes)):
        numbers[side, fits(shape, side, k + 1)] = number
    return numbers


@kernel
def _count_shapes(
    windows: Windows,
    shape_of: Array,
    empty: Array,
    crosses: Array,
    mover: int,
    codes: Array,
    counts: Array,
) -> None:
    """empty, crosses: (games, words); codes: (windows,) blank; counts: (games, 2, shapes + 1)"""
    for row in range(len(empty)):
        for cell in range(len(windows.first) - 1):
            if not cellsets.has(empty, row, cell):
                digit = 2 - cellsets.has(crosses, row, cell)
                for index in range(windows.first[cell], windows.first[cell + 1]):
                    codes[windows.through[index]] |= digit << windows.shifts[index]
        for window in range(len(codes)):
            counts[row, 0, shape_of[np.uint64(mover), codes[window]]] += 1
            counts[row, 1, shape_of[np.uint64(1 - mover), codes[window]]] += 1
            codes[window] = windows.blank[window]
