"""A pair's *outcome* is one byte: 3 × the first seating's result + the second's."""

from collections.abc import Sequence

import numpy as np

from harness.game import Games
from harness.game.batch import DRAW
from harness.kernels import Array

UNPLAYED = 9


def outcomes_of(seatings: Sequence[Games]) -> Array:
    """(pairs,) uint8. In self-play the missing second game counts as a draw."""
    second = seatings[1].results if len(seatings) == 2 else DRAW
    outcomes: Array = (3 * seatings[0].results + second).astype(np.uint8)
    return outcomes


def half_points(outcomes: Array) -> Array:
    """(pairs,) -> (pairs, 2): the first strategy's half points as X, and as O."""
    return np.stack([outcomes // 3, 2 - outcomes % 3], axis=-1)


def swapped(outcomes: Array) -> Array:
    """The outcomes as the second strategy sees them."""
    return np.array([0, 3, 6, 1, 4, 7, 2, 5, 8, UNPLAYED], np.uint8)[outcomes]


def in_order_played(outcomes: Array, unit_pairs: int, begins_first: bool = True) -> Array:
    """(series, games in a series): the first strategy's half points in each game.

    It begins the first series and every other one from there, or else the remaining ones.
    """
    points = half_points(outcomes).reshape(-1, unit_pairs, 2)
    later = slice(int(begins_first), None, 2)
    points[later] = points[later, :, ::-1].copy()
    return points.reshape(len(points), -1)
