"""The moves that are made for the players before they take over."""

from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np

from harness.errors import Faults, InputError
from harness.game.board import Board
from harness.game.position import Position
from harness.inputs.values import Range, Section, read_list, read_whole
from harness.kernels import Array

NO_MOVE = -1


@dataclass(frozen=True)
class Openings:
    """Either `random_plies` random moves, or lists of `moves` (cells from 1) taken in turn."""

    random_plies: int = 0
    moves: tuple[tuple[int, ...], ...] = ()

    @classmethod
    def parse(cls, value: object) -> "Openings":
        section = Section(value, ("random_plies", "moves"), "key")
        plies = section.read("random_plies", 0, read_whole, Range(low=0))
        moves = section.read("moves", [], read_list, _read_opening)
        if plies and moves:
            section.add("give `random_plies` or `moves`, not both")
        section.raise_any()
        return cls(plies, tuple(moves))

    @classmethod
    def random(cls, plies: object, board: Board) -> "Openings":
        """As `--random-plies` gives them."""
        openings = cls.parse({"random_plies": plies})
        openings.check(board)
        return openings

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

    def starts(self, board: Board) -> list[Position]:
        """Where each listed opening ends; without any, the empty board."""
        return [reduce(Position.play, cells, Position(board)) for cells in self.moves or [()]]

    def lengths(self, start: int, games: int) -> Array:
        """(games,) int64: how many moves are made for the players in the games from `start` on."""
        lengths = (self.listed_cells != NO_MOVE).sum(axis=1) + self.random_plies
        return np.tile(np.roll(lengths, -start), games // len(lengths) + 1)[:games]

    @cached_property
    def listed_cells(self) -> Array:
        """(openings, longest) int16: the listed moves as cells from 0, padded with NO_MOVE."""
        longest = max(map(len, self.moves), default=0)
        cells = np.full((max(len(self.moves), 1), longest), NO_MOVE, np.int16)
        for row, opening in enumerate(self.moves):
            cells[row, : len(opening)] = [cell - 1 for cell in opening]
        return cells


def most_random_plies(board: Board) -> int:
    """The longest random opening that can't end a game."""
    return min(2 * board.k - 2, board.cells - 1)


def _read_opening(value: object) -> tuple[int, ...]:
    if not isinstance(value, list | tuple):
        raise InputError("each opening is a list of cells, as in `moves: [[5], [1, 5]]`")
    return tuple(read_list(value, read_whole, Range(low=1)))
