"""Noticing a function of (position, move) that tells no moves apart: often a bot in disguise."""

import numpy as np

from harness.game import Batch
from harness.game.geometry import mark_of
from harness.kernels import Array

_ENOUGH_POSITIONS = 40  # no more than `mnk check` asks


class FlatScores:
    """Watches until two moves of one position score differently, which clears the function.

    Many sound functions score all moves alike in quiet positions, so that alone proves nothing.
    """

    def __init__(self) -> None:
        self._is_cleared = False
        self._positions = 0
        self._met_a_threat = np.array([False, False])  # its own, and the other side's

    def warning_after(self, batch: Batch, allowed: Array, values: Array) -> str | None:
        """allowed: (games, cells) bool; values: (games, cells)"""
        if self._is_cleared:
            return None
        best = values.max(axis=1, where=allowed, initial=-np.inf)
        self._is_cleared = bool((allowed & (values != best[:, None])).any())
        codes = batch.codes[allowed.sum(axis=1) > 1]
        self._positions += len(codes)
        for index, side in enumerate((batch.side, 1 - batch.side)):
            self._met_a_threat[index] |= (codes == (batch.lines.k - 1) * mark_of(side)).any()
        if self._is_cleared or self._positions < _ENOUGH_POSITIONS or not self._met_a_threat.all():
            return None
        return (
            "has given every move of a position the same score, so its scores choose nothing. "
            "It is called with (position, move), once for each move. If it returns the move that "
            "it wants, add `as: bot`"
        )
