"""The pattern learner's memory: the lines that have won games."""

from typing import Any, NamedTuple

import numpy as np

from harness.errors import InputError
from harness.game import Board, Games
from harness.game.batch import DRAW
from harness.game.geometry import Geometry, geometry
from harness.inputs.values import shown
from harness.kernels import Array, cellsets, kernel
from harness.players.memory.file import is_count
from harness.players.scorer import Memory


class Patterns(NamedTuple):
    """Each series' patterns, as numbers of `board.lines`.

    wins: (series, lines) int64
    learned: (series, lines) uint16, the patterns in the order of learning
    known: (series,) int64, how many entries of `learned` are in use
    """

    wins: Array
    learned: Array
    known: Array


class PatternMemory(Memory):
    kind = "pattern_learner"

    def __init__(self, board: Board) -> None:
        self._board = board
        self.begin(np.zeros(1, np.uint64), None)

    def begin(self, keys: Array, saved: Any) -> None:
        start = {} if saved is None else self._read(saved)
        shape = (len(keys), len(self._board.lines))
        wins, learned = np.zeros(shape, np.int64), np.zeros(shape, np.uint16)
        learned[:, : len(start)] = list(start)
        wins[:, list(start)] = list(start.values())
        self.patterns = Patterns(wins, learned, np.full(len(keys), len(start), np.int64))

    def learn(self, games: Games, side: int) -> None:
        marks = np.zeros((len(games), cellsets.words_for(self._board.cells)), np.uint64)
        results = np.where(games.faults, DRAW, games.results)  # a forfeit ends in no line
        moves, lengths = np.ascontiguousarray(games.moves), np.ascontiguousarray(games.lengths)
        _count_wins(geometry(self._board), moves, lengths, results, marks, self.patterns)

    def dump(self) -> Any:
        lines = self._board.lines
        patterns = [{"cells": list(lines[line]), "wins": n} for line, n in self.first().items()]
        return {"patterns": patterns}

    def first(self) -> dict[int, int]:
        """The first series' wins by line, in the order of learning."""
        wins, learned, known = self.patterns
        return {int(line): int(wins[0, line]) for line in learned[0, : known[0]]}

    def _read(self, saved: Any) -> dict[int, int]:
        patterns = saved.get("patterns") if isinstance(saved, dict) else None
        if not isinstance(patterns, list):
            raise InputError("`patterns` is missing")
        numbers = {line: number for number, line in enumerate(self._board.lines)}
        wins: dict[int, int] = {}
        for pattern in patterns:
            cells = pattern.get("cells") if isinstance(pattern, dict) else None
            if not isinstance(cells, list) or not all(map(is_count, cells)):
                raise InputError(f"{shown(pattern)} isn't a pattern with `cells` and `wins`")
            line = numbers.get(tuple(sorted(cells)))
            if line is None:
                raise InputError(f"the cells {shown(cells)} aren't a line of {self._board}")
            if line in wins:
                raise InputError(f"the pattern {shown(cells)} is listed twice")
            if not is_count(pattern.get("wins")) or not pattern["wins"]:
                raise InputError(f"the pattern {shown(cells)} needs `wins` of 1 or more")
            wins[line] = pattern["wins"]
        return wins


@kernel
def _count_wins(
    lines: Geometry, moves: Array, lengths: Array, results: Array, marks: Array, patterns: Patterns
) -> None:
    """Count each line that a game's last move completed.

    moves, lengths, results: a Games' with one game a series; marks: (series, words) zeroed scratch
    """
    wins, learned, known = patterns
    for series in range(len(moves)):
        if results[series] == DRAW:
            continue
        last = lengths[series] - 1
        for ply in range(last, -1, -2):
            cellsets.add(marks, series, moves[series, ply])
        cell = moves[series, last]
        for index in range(lines.first[cell], lines.first[cell + 1]):
            line = lines.through[index]
            is_complete = True
            for place in range(lines.k):
                is_complete &= cellsets.has(marks, series, lines.line_cells[line, place])
            if is_complete:
                if wins[series, line] == 0:
                    learned[series, known[series]] = line
                    known[series] += 1
                wins[series, line] += 1
