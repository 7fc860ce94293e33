"""The moves that are made for the players before they take over."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from harness.errors import Faults, InputError
from harness.game.board import Board
from harness.game.position import Position
from harness.inputs.values import Range, read_keys, read_list, read_whole
from harness.kernels.arrays import Array

NO_MOVE = -1


@dataclass(frozen=True)
class Openings:
    """Either `random_plies` random moves, or lists of `moves` (cells from 1) taken in turn."""

    random_plies: int = 0
    moves: tuple[tuple[int, ...], ...] = ()

    @classmethod
    def parse(cls, value: object) -> "Openings":
        faults = Faults()
        given = read_keys({} if value is None else value, ("random_plies", "moves"), "key", faults)
        plies, moves = 0, []
        with faults.at("random_plies"):
            plies = read_whole(given.get("random_plies", 0), Range(low=0))
        with faults.at("moves"):
            moves = read_list(given.get("moves", []), _read_opening)
        if plies and moves:
            faults.add("give `random_plies` or `moves`, not both")
        faults.raise_any()
        return cls(plies, tuple(moves))

    def check(self, board: Board) -> None:
        """Refuse openings that don't fit the board or could end a game on it."""
        faults = Faults()
        most = most_random_plies(board)
        if self.random_plies > most:
            message = f"{self.random_plies} could end a game on {board}; the most there is {most}"
            faults.add(message, "random_plies")
        for index, opening in enumerate(self.moves):
            with faults.at("moves", index):
                position = Position(board)
                for cell in opening:
                    position = position.play(cell)
                if position.result:
                    raise InputError(f"the opening {list(opening)} ends the game on {board}")
        faults.raise_any()

    def plain(self) -> dict[str, Any]:
        """As a config writes it."""
        if self.moves:
            return {"moves": [list(opening) for opening in self.moves]}
        return {"random_plies": self.random_plies}

    def lengths(self, start: int, games: int) -> Array:
        """(games,) int64: how many moves are made for the players in the games from `start` on."""
        lengths = (self.table != NO_MOVE).sum(axis=1) + self.random_plies
        return np.tile(np.roll(lengths, -start), games // len(lengths) + 1)[:games]

    @cached_property
    def table(self) -> Array:
        """(openings, longest) int16: the listed moves as cells from 0, padded with NO_MOVE."""
        longest = max(map(len, self.moves), default=0)
        table = np.full((max(len(self.moves), 1), longest), NO_MOVE, np.int16)
        for row, opening in enumerate(self.moves):
            table[row, : len(opening)] = [cell - 1 for cell in opening]
        return table


def most_random_plies(board: Board) -> int:
    """The longest random opening that can't end a game."""
    return min(2 * board.k - 2, board.cells - 1)


def _read_opening(value: object) -> tuple[int, ...]:
    if not isinstance(value, list | tuple):
        raise InputError("each opening is a list of cells, as in `moves: [[5], [1, 5]]`")
    return tuple(read_list(value, lambda cell: read_whole(cell, Range(low=1))))
