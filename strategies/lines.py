"""Heuristics that value a board as the sum of its lines."""

from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np

import harness

__all__ = ["will_win", "available", "combined", "subgame", "exponential", "two_ply", "weighted"]  # noqa: RUF022


@harness.line_heuristic
def will_win(mine: int, theirs: int, k: int) -> float:
    """Counts the ways in which a move wins."""
    return 1 if mine == k else 0


@harness.line_heuristic
def available(mine: int, theirs: int, k: int) -> float:
    """Counts the lines that hold a mark of mine and none of theirs."""
    return 1 if mine and not theirs else 0


@harness.line_heuristic
def subgame(mine: int, theirs: int, k: int) -> float:
    """Values a line at ±32 if complete, 0 if blocked, and otherwise mine − theirs."""
    if k in (mine, theirs):
        return 32 if mine else -32
    return 0 if mine and theirs else mine - theirs


@harness.line_heuristic
def exponential(
    mine: int,
    theirs: int,
    k: int,
    factor: Annotated[float, harness.Range(above=0)] = 5.0,
    attack: Annotated[float, harness.Range(low=0)] = 1.0,
    defense: Annotated[float, harness.Range(low=0)] = 1.0,
) -> float:
    """Values my line at attack × factor^marks, and theirs at −defense × factor^marks."""
    if mine and not theirs:
        return attack * factor**mine
    if theirs and not mine:
        return -defense * factor**theirs
    return 0


@harness.line_heuristic
def weighted(
    mine: int,
    theirs: int,
    k: int,
    weights: Mapping[harness.LineHeuristic, float] = {will_win: 100, available: 1},
) -> float:
    """Adds up other line heuristics, each with a weight."""
    return sum(weight * part(mine, theirs, k) for part, weight in weights.items())


class Combined:
    """Scores as will_win if any move wins, and otherwise as available."""

    def __init__(self) -> None:
        self.will_win = harness.heuristic(will_win)
        self.available = harness.heuristic(available)

    def score(self, turn: harness.Turn) -> Any:
        wins = self.will_win.scores(turn)
        return np.where(wins.any(axis=1, keepdims=True), wins, self.available.scores(turn))


combined = Combined

two_ply = harness.preset(
    exponential,
    depth=2,
    rules=["win", "block", "center"],
    doc="Wins, blocks or takes the center, and otherwise looks two plies ahead with exponential.",
)
