"""The moves that are made for the players before they take over."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from harness.errors import Fault, InputError, argument
from harness.game import rules, streams
from harness.game.board import Board
from harness.game.cells import read_coordinates
from harness.game.opening_files import (
    Opening,
    cells_of,
    read_dropped,
    read_opening_file,
    read_stone,
    refuse,
)
from harness.game.position import Position
from harness.inputs.values import Range, Section, read_list, read_switch, read_whole, shown
from harness.kernels import Array, cellsets

NO_MOVE = -1
_KINDS = ("random_plies", "moves", "file")


@dataclass(frozen=True)
class Openings:
    """Either `random_plies` random moves within a `radius`, or lists of `moves` taken in turn.

    The moves stay as they were written, since coordinates and offsets depend on the board. A
    file's are among them, so that nothing needs the file again.
    """

    random_plies: int = 0
    moves: tuple[Opening, ...] = ()
    radius: int | None = None

    @classmethod
    def parse(
        cls, value: object, boards: Sequence[Board] = (), folder: Path | None = None, seed: int = 0
    ) -> "Openings":
        """Refuses openings that don't fit one of the boards, or could end a game on it.

        A `file` is looked for from the `folder`, and without one it is no known key. With
        `shuffle` the `seed` orders the list here, so that a run stores the order that it plays.
        """
        if isinstance(value, str | os.PathLike):
            raise InputError("write `{file: book.txt}`, `{random_plies: 2}` or `{moves: [[5]]}`")
        section = Section(value, (*_KINDS[: 3 if folder else 2], "radius", "shuffle"), "key")
        plies = section.read("random_plies", 0, read_whole, Range(low=0))
        radius = section.read("radius", None, read_whole, Range(low=0))
        moves = section.read("moves", [], read_list, _read_opening, boards)
        book = section.read("file", [], _read_book, folder, boards)
        shuffle = section.read("shuffle", False, read_switch)
        kinds = [kind for kind, given in zip(_KINDS, (plies, moves, book), strict=True) if given]
        if len(kinds) > 1:
            section.add(f"give `{kinds[0]}` or `{kinds[1]}`, not both")
        for board in boards:
            with section.at("random_plies"):
                _check_plies(plies, board)
            with section.at("radius"):
                _check_radius(plies, radius, board)
        section.raise_any()
        if radius is not None and not plies:
            section.add("this only limits random openings, so give `random_plies` too", "radius")
        listed = moves or book
        if shuffle and not listed:
            section.add("this only orders a list of openings, so give `file` or `moves`", "shuffle")
        section.raise_any()
        return cls(plies, tuple(_shuffled(listed, seed) if shuffle else listed), radius)

    @classmethod
    def of_flags(
        cls,
        board: Board,
        random_plies: object,
        radius: object = None,
        file: object = None,
        shuffle: object = False,
        seed: int = 0,
    ) -> "Openings":
        """As `--random-plies`, `--radius`, `--openings` and `--shuffle` give them."""
        given = {"random_plies": random_plies, "radius": radius, "file": file, "shuffle": shuffle}
        names = {key: argument("openings" if key == "file" else key) for key in given}
        if shuffle is True and file is None:
            raise InputError(f"{names['shuffle']} only orders a file, so give {names['file']} too")
        if file is not None and random_plies not in (0, "0"):
            raise InputError(f"give {names['random_plies']} or {names['file']}, not both")
        if radius is not None and random_plies in (0, "0"):
            remedy = f"give {names['random_plies']} too"
            raise InputError(f"{names['radius']} only limits random openings, so {remedy}")
        given = {key: it for key, it in given.items() if it is not None or key == "random_plies"}
        try:
            return cls.parse(given, [board], Path(), seed)
        except InputError as error:
            named = [
                Fault(tuple(names.get(str(key), key) for key in where), message)
                for where, message in error.faults
            ]
            raise InputError(*named) from None

    def plain(self) -> dict[str, Any]:
        """As a config writes it."""
        if self.moves:
            return {"moves": [list(opening) for opening in self.moves]}
        radius = {} if self.radius is None else {"radius": self.radius}
        return {"random_plies": self.random_plies} | radius

    @property
    def are_random(self) -> bool:
        """A radius of 0 leaves one cell, and so no chance."""
        return self.random_plies > 0 and self.radius != 0

    @lru_cache(maxsize=128)  # noqa: B019 - equal openings share it
    def cells(self, board: Board) -> tuple[tuple[int, ...], ...]:
        """The listed openings, as cells from 1."""
        return tuple(tuple(cells_of(each, board)) for each in self.moves)

    def count(self, board: Board) -> int:
        """How many different ones are listed."""
        return len(set(self.cells(board)))

    def starts(self, board: Board) -> list[Position]:
        """Where each listed opening ends; without any, the empty board."""
        return [Position(board, *_marks(cells)) for cells in self.cells(board) or [()]]

    def lengths(self, start: int, games: int) -> Array:
        """(games,) int64: how many moves are made for the players in the games from `start` on."""
        lengths = self._lengths
        return np.tile(np.roll(lengths, -start), games // len(lengths) + 1)[:games]

    @lru_cache(maxsize=128)  # noqa: B019
    def listed_cells(self, board: Board) -> Array:
        """(openings, longest) int16: the listed moves as cells from 0, padded with NO_MOVE."""
        listed = self.cells(board)
        cells = np.full((max(len(listed), 1), max(map(len, listed), default=0)), NO_MOVE, np.int16)
        for row, opening in enumerate(listed):
            cells[row, : len(opening)] = [cell - 1 for cell in opening]
        cells.flags.writeable = False
        return cells

    def area(self, board: Board) -> Array:
        """(1, words): the set of the cells on which a random move may fall."""
        return cellsets.from_masks(_within(self.radius, board).reshape(1, -1))

    @cached_property
    def _lengths(self) -> Array:
        return np.array([len(opening) for opening in self.moves] or [self.random_plies], np.int64)


def most_random_plies(board: Board) -> int:
    """The longest random opening that can't end a game."""
    return min(2 * board.k - 2, board.cells - 1)


def _shuffled(listed: Sequence[Opening], seed: int) -> list[Opening]:
    order = sorted(range(len(listed)), key=lambda line: streams.stream("shuffle", seed, line))
    return [listed[line] for line in order]


def _marks(cells: Sequence[int]) -> list[int]:
    return [sum(1 << cell - 1 for cell in cells[side::2]) for side in (0, 1)]


def _within(radius: int | None, board: Board) -> Array:
    """(height, width) bool. The middle of an even side lies between two cells.

    With gravity a move is a column, so rows don't count.
    """
    rows, cols = (
        abs(np.arange(side) - (side - 1) / 2) <= (side if radius is None else min(radius, side))
        for side in (board.height, board.width)
    )
    return np.outer(rows | board.gravity, cols)


def _check_plies(plies: int, board: Board) -> None:
    if plies > (most := most_random_plies(board)):
        raise InputError(f"{plies} could end a game on {board}; the most there is {most}")


def _check_radius(plies: int, radius: int | None, board: Board) -> None:
    room = int(_within(radius, board).sum())
    if room < plies <= board.cells:
        least = next(it for it in range(board.cells) if _within(it, board).sum() >= plies)
        raise InputError(
            f"{radius} leaves {room} of the cells of {board}, too few for `random_plies: {plies}`; "
            f"the least there is {least}"
        )


def _check_opening(opening: Opening, board: Board) -> None:
    cells, taken = cells_of(opening, board), 0
    for stone, cell in zip(opening, cells, strict=True):
        if not rules.legal_cells(board, taken) >> cell - 1 & 1:
            raise InputError(f"cell {stone} {rules.why_illegal(board, taken, cell)} on {board}")
        taken |= 1 << cell - 1
    is_won = any(rules.has_won(board, marks) for marks in _marks(cells))
    if is_won or len(cells) == board.cells:
        raise InputError(f"the opening {' '.join(map(str, opening))} ends the game on {board}")


def _read_opening(value: object, boards: Sequence[Board]) -> Opening:
    listed = read_dropped(value, boards) or value
    # A lone cell stays refused, since `moves: [a1, b2]` may mean one opening or two.
    if isinstance(value, str) and len(cells := read_coordinates(value)) > 1:
        listed = cells
    if not isinstance(listed, list | tuple):
        raise InputError(
            "each opening is a list of cells, as in `moves: [[5], [a1, b2]]`, or if every board "
            "has gravity the columns played, as in `moves: [4, 4453]`"
        )
    opening = tuple(read_list(listed, read_stone))
    for board in boards:
        _check_opening(opening, board)
    return opening


def _read_book(name: object, folder: Path, boards: Sequence[Board]) -> list[Opening]:
    if not (isinstance(name, str | os.PathLike) and str(name)):
        raise InputError(f"expected the path of a file, not {shown(name)}")
    path = folder / os.path.expanduser(name)  # noqa: PTH111 - Path's raises for an unknown user
    lines, faults = read_opening_file(path, boards), []
    for line in lines:
        try:
            for board in boards:
                _check_opening(line.opening, board)
        except InputError as error:
            faults.append(f"{path}, line {line.number}, read as {line.notation}: {error}")
    refuse(faults)
    return [line.opening for line in lines]
