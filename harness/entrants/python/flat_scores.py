"""Noticing a function of (position, move) that tells no moves apart: often a bot in disguise."""

import dis
import inspect
from typing import Any

import numpy as np

from harness.entrants.adapters import advice
from harness.game import Batch
from harness.game.geometry import mark_of
from harness.kernels import Array

_ENOUGH_POSITIONS = 50
_ENOUGH_CELLS = 4


class FlatScores:
    """Watches until two moves of one position score differently, which clears the function.

    Many sound functions score all moves alike in quiet positions, so that alone proves nothing.
    """

    def __init__(self, function: Any) -> None:
        self._function = function
        self._is_cleared = False
        self._positions = 0
        self._scores: set[float] = set()
        self._names_free_cells = np.array([True, True])  # counting from 0, and from 1
        self._met_a_threat = np.array([False, False])  # its own, and the other side's

    def warning_after(self, batch: Batch, allowed: Array, values: Array) -> str | None:
        """allowed: (games, cells) bool; values: (games, cells)"""
        if self._is_cleared:
            return None
        best = values.max(axis=1, where=allowed, initial=-np.inf)
        self._is_cleared = bool((allowed & (values != best[:, None])).any())
        rows = np.flatnonzero(allowed.sum(axis=1) > 1)
        if self._is_cleared or not len(rows):
            return None
        self._note(batch.take(rows), best[rows])
        is_bot = self._names_free_cells.any() and self._scores != {0}
        if not (
            advice.expects_a_side(self._function)
            or _ignores_the_move(self._function, bool(is_bot))
            or (is_bot and len(self._scores) >= _ENOUGH_CELLS)
            or (self._positions >= _ENOUGH_POSITIONS and self._met_a_threat.all())
        ):
            return None
        line = advice.likely_line(self._function, "bot")
        what = ", which looks like a cell's number" if is_bot else ""
        return (
            f"has given every move of a position the same score{what}, so its scores choose "
            "nothing. It is called with (position, move), once for each move. If it returns the "
            f"move that it wants, add {line}"
        )

    def _note(self, batch: Batch, scores: Array) -> None:
        self._positions += len(batch)
        self._scores.update(scores[:_ENOUGH_POSITIONS].tolist())
        for position, score in zip(batch.positions(), scores.tolist(), strict=True):
            if self._names_free_cells.any():
                free = {move.cell for move in position.legal_moves}
                self._names_free_cells &= [score + 1 in free, score in free]
        for index, side in enumerate((batch.side, 1 - batch.side)):
            one_short = (batch.lines.k - 1) * mark_of(side)
            self._met_a_threat[index] |= (batch.codes == one_short).any()


def _ignores_the_move(function: Any, returns_a_cell: bool) -> bool:
    """Code that never reads the move may yet draw a random score, unless it calls nothing."""
    function = getattr(function, "func", function)
    if not inspect.isfunction(function) or function.__code__.co_argcount < 2:
        return False
    code = function.__code__
    move, operands = code.co_varnames[1], [each.argval for each in dis.get_instructions(code)]
    is_read = any(move in (each if isinstance(each, tuple) else [each]) for each in operands)
    return not is_read and (returns_a_cell or not code.co_names)
