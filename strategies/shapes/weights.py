"""What `shapes` values, and how its options are read."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from harness.errors import Faults, InputError
from harness.game import Board
from harness.inputs.values import is_nothing, read_list, read_name, read_real
from harness.kernels import Array
from harness.search.gravity_evaluation import THREATS
from harness.search.windows import LONGEST_SHAPE

MAX_SHAPES = 500


class SideWeights(NamedTuple):
    """`counts` are for a line with 1, 2, … marks. `shapes` are patterns, or THREATS."""

    counts: list[float]
    shapes: dict[str, float]

    @property
    def patterns(self) -> dict[str, float]:
        """The shapes that are spelt in X, O, B and dots."""
        return {shape: weight for shape, weight in self.shapes.items() if shape not in THREATS}

    @property
    def threats(self) -> Array:
        """(2,) the weights of the THREATS."""
        return np.array([self.shapes.get(name, 0.0) for name in THREATS])


class Weights(NamedTuple):
    """worth: (cells,) what a mark in each cell gains the side that makes it."""

    mine: SideWeights
    theirs: SideWeights
    worth: Array

    @property
    def turned(self) -> "Weights":
        """The weights that give the other side the opposite value."""
        return Weights(self.theirs, self.mine, self.worth)


def read_counts(value: Any) -> list[float] | None:
    return None if is_nothing(value) else read_list(value, read_real)


def read_center(value: Any) -> float | None:
    return None if is_nothing(value) else read_real(value)


def read_cells(value: Any) -> list[list[float]] | None:
    return None if is_nothing(value) else read_list(value, read_list, read_real)


def read_view(value: Any) -> str | None:
    return None if is_nothing(value) else read_name(value, ("player", "mover"), "view")


def read_shapes(value: Any) -> dict[str, float] | None:
    if is_nothing(value):
        return None
    if not isinstance(value, Mapping) or len(value) > MAX_SHAPES:
        raise InputError(f"expected up to {MAX_SHAPES} shapes with weights, as in {{.XXX.: 8}}")
    faults, shapes = Faults(), dict[str, float]()
    for typed, weight in value.items():
        with faults.at(str(typed)):
            # A word processor turns three dots into one sign.
            shape = str(typed).upper().replace("_", ".").replace("…", "...").replace(" ", "")
            if shape.lower() in THREATS:
                shape = shape.lower()
            elif not re.fullmatch(f"[XOB.]{{1,{LONGEST_SHAPE}}}", shape):
                raise InputError(
                    f"a shape is 1 to {LONGEST_SHAPE} of X, O, B and . in a row, "
                    f"or the word {' or '.join(THREATS)}"
                )
            if shape in shapes:
                raise InputError(f"the shape {shape} is given twice")
            shapes[shape] = read_real(weight)
    faults.raise_any()
    return shapes


def worth_of_cells(board: Board, center: float, cells: list[list[float]] | None) -> Array:
    """(cells,)"""
    rows, cols = np.divmod(np.arange(board.cells), board.width)
    steps = np.abs(rows - (board.height - 1) / 2) + np.abs(cols - (board.width - 1) / 2)
    if cells is not None and [len(row) for row in cells] != [board.width] * board.height:
        raise InputError(
            f"on {board}, `cells` must be {board.height} rows of {board.width} numbers"
        )
    return np.asarray((0.0 if cells is None else np.ravel(cells)) - center * steps)
