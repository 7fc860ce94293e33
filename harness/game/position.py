"""One position, as users see it: immutable, hashable and with cells numbered from 1."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from itertools import accumulate
from typing import Any

import numpy as np

from harness.errors import InputError, argument
from harness.game import notation, rules
from harness.game.board import Board
from harness.game.board_html import board_html
from harness.game.cells import CellLike, TypedCell, read_cell, read_coordinates, refuse_stray_move
from harness.game.columns import cells_of_columns, read_columns
from harness.inputs.values import shown
from harness.kernels import Array

MARKS = ("x", "o")
_SIGNS = str.maketrans("012", ".XO")
_MARK_OF_DIGIT = {"1": "x", "2": "o"}
_set = object.__setattr__  # on a frozen class
# By the side to move, and then by the character code of a cell's digit.
_GRID_VALUES = [np.array([0] * ord("1") + [sign, -sign]) for sign in (1, -1)]


@dataclass(frozen=True, slots=True, eq=False)
class Move:
    """`mark` ("x" or "o") put in `cell` (from 1), which is at `row` and `col` (from 0).

    It equals its cell's number, so `move in (1, 3, 7, 9)` works.
    """

    cell: int
    row: int
    col: int
    mark: str

    def __index__(self) -> int:
        return self.cell

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Move):
            place = self.cell == other.cell and self.row == other.row and self.col == other.col
            return place and self.mark == other.mark
        return self.cell == other

    def __hash__(self) -> int:
        return self.cell


@dataclass(frozen=True, repr=False)
class Position:
    """The marks on a board. Make one with `Position(board)`, `parse` or `play`.

    Bit n of `crosses` or `noughts` is set where cell n + 1 holds that mark.
    """

    board: Board
    crosses: int = 0
    noughts: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.board, Board):
            if isinstance(self.board, str) and "/" in self.board:
                raise InputError(f"read a position with Position.parse({shown(self.board)})")
            _set(self, "board", Board.parse(self.board))

    @classmethod
    def parse(cls, text: Any, board: object = None, marks: Any = None) -> "Position":
        """Read rows from the top, as in `X.O/.X./...`. The board defaults to their shape.

        It also takes a list of rows or of cells, or an array. `marks` names other signs for X, O
        and an empty cell, as in `(1, -1, 0)`. It takes the moves too, X first: `b2 a1 c3` or
        `h8g6f6`, by default on 3x3, or with gravity the columns played, from 1, as in `4453`.
        """
        if isinstance(text, Position):
            text, board, marks = str(text), text.board if board is None else board, None
        board = None if board is None else Board.parse(board)
        if board and board.gravity and marks is None and (columns := read_columns(text, board)):
            return reduce(cls.play, cells_of_columns(columns, board), cls(board))
        if marks is None and (moves := _read_moves(text)):
            return cls._of_moves(moves, board)
        faults = []
        for reading in notation.readings(text, marks):
            try:
                return cls._of_rows(notation.checked_rows(reading), board)
            except InputError as fault:
                faults.append(fault)
        raise faults[0]

    @classmethod
    def _of_moves(cls, moves: list[TypedCell], board: Board | None) -> "Position":
        position = cls(board or Board.parse("3x3"))
        for number, move in enumerate(moves, start=1):
            try:
                position = position.play(move)
            except InputError as error:
                is_repeat = move in moves[: number - 1]
                advice = (
                    "" if board or is_repeat else f". For another board, give {argument('board')}"
                )
                raise InputError(f"move {number}: {error}{advice}") from None
        return position

    @classmethod
    def _of_rows(cls, rows: notation.Rows, board: object) -> "Position":
        width, height = notation.shape_of(rows)
        on = Board.parse({"width": width, "height": height} if board is None else board)
        signs = "".join(rows)
        if len(signs) != on.cells or len(rows) not in (1, on.height):
            raise InputError(
                f"the position is {len(rows[0])} wide and {len(rows)} high, "
                f"but the board {on} is {on.width} wide and {on.height} high"
            )
        crosses, noughts = (
            sum(1 << index for index, sign in enumerate(signs) if sign == mark) for mark in MARKS
        )
        position = cls(on, crosses, noughts)
        if reason := rules.why_unreachable(on, crosses, noughts):
            raise InputError(f"no game on {on} can reach {shown(str(position))}: {reason}")
        return position

    @property
    def taken(self) -> int:
        """Bit n is set where cell n + 1 holds a mark."""
        return self.crosses | self.noughts

    @property
    def ply(self) -> int:
        """How many moves have been made."""
        return (self.crosses | self.noughts).bit_count()

    @property
    def to_move(self) -> str:
        """Whose turn it is: "x" or "o"."""
        return MARKS[self.ply % 2]

    # Users' functions call these in their inner loops. A cached_property would give the instance a
    # real dict, which slows every later call, so `winner` and the marks are kept by hand.

    @property
    def winner(self) -> str | None:
        """Who has won: "x", "o" or None."""
        if (winner := getattr(self, "_winner", None)) is None:
            side = (self.ply - 1) % 2
            has_won = rules.has_won(self.board, self.noughts if side else self.crosses)
            _set(self, "_winner", winner := MARKS[side] if has_won else "")
        return winner or None

    @property
    def result(self) -> str | None:
        """How the game ended: "x", "o" or "draw"; None while it goes on."""
        return self.winner or ("draw" if self.ply == self.board.cells else None)

    @property
    def winning_cells(self) -> tuple[int, ...]:
        """The cells of the completed lines."""
        sides = (self.crosses, self.noughts)
        lines = [line for marks in sides for line in rules.winning_lines(self.board, marks)]
        cells = reduce(operator.or_, lines, 0)
        return tuple(index + 1 for index in range(self.board.cells) if cells >> index & 1)

    @cached_property
    def legal_moves(self) -> tuple[Move, ...]:
        """The moves in reading order; none once the game is over."""
        if self.winner:
            return ()
        legal = rules.legal_cells(self.board, self.taken)
        moves = all_moves(self.board, self.to_move)
        return tuple(move for index, move in enumerate(moves) if legal >> index & 1)

    @cached_property
    def grid(self) -> Array:
        """Height by width, read-only: 1 for the side to move, −1 for the other, 0 for empty."""
        grid = _GRID_VALUES[self.ply % 2].take(np.frombuffer(self._digits().encode(), np.uint8))
        grid.flags.writeable = False
        return grid.reshape(self.board.height, self.board.width)

    def mark_at(self, cell: CellLike) -> str | None:
        """What a cell holds: "x", "o" or None."""
        try:
            if cell > 0:  # type: ignore[operator]
                return self._marks[cell]  # type: ignore[attr-defined, no-any-return]
        except (AttributeError, IndexError, TypeError):
            pass  # the first call, or anything but a cell's number
        return self._listed_marks()[read_cell(cell, self.board)]

    def play(self, move: CellLike) -> "Position":
        """The position after a move, given as a Move, a cell number or coordinates such as "h8"."""
        if not (hasattr(move, "__index__") or isinstance(move, str)):
            raise InputError(f"a move is a Move, a cell number or coordinates, not {shown(move)}")
        board, crosses, noughts = self.board, self.crosses, self.noughts
        cell, taken = read_cell(move, board), crosses | noughts
        if self.winner:
            raise InputError(f"{self.winner.upper()} has already won {self}")
        bit, side = 1 << cell - 1, taken.bit_count() % 2
        if not rules.legal_cells(board, taken) & bit:
            typed = move.strip() if isinstance(move, str) else cell
            raise InputError(f"cell {typed} {rules.why_illegal(board, taken, cell)} in {self}")
        marks = self._listed_marks().copy()
        marks[cell] = MARKS[side]
        after = object.__new__(Position)  # its __init__ would take as long as all the rest
        _set(after, "board", board)
        _set(after, "crosses", crosses if side else crosses | bit)
        _set(after, "noughts", noughts | bit if side else noughts)
        _set(after, "_marks", marks)
        return after

    def _listed_marks(self) -> list[str | None]:
        """By cell number."""
        if (marks := getattr(self, "_marks", None)) is None:
            marks = [None, *map(_MARK_OF_DIGIT.get, self._digits())]
            _set(self, "_marks", marks)
        return marks

    def _digits(self) -> str:
        """One for each cell: 0, or 1 for X, or 2 for O."""
        # Binary digits read as hexadecimal ones leave each cell room for a 2.
        digits = int(f"{self.crosses:b}", 16) + 2 * int(f"{self.noughts:b}", 16)
        return f"{digits:0{self.board.cells}x}"[::-1]

    def __str__(self) -> str:
        cells, width, signs = self.board.cells, self.board.width, self._digits().translate(_SIGNS)
        return "/".join([signs[start : start + width] for start in range(0, cells, width)])

    def __repr__(self) -> str:
        return f"Position.parse({str(self)!r}, {str(self.board)!r})"

    def _repr_html_(self) -> str:
        endings = {"x": "X has won", "o": "O has won", "draw": "A draw"}
        state = endings[self.result] if self.result else f"{self.to_move.upper()} to move"
        return board_html(self.board, self.mark_at, f"{state} on {self.board}", self.winning_cells)


def positions_of(board: Board, game: Sequence[int]) -> list[Position]:
    """The empty board, and the position after each move. The moves are cells from 1."""
    return list(accumulate(game, Position.play, initial=Position(board)))


def position_after(board: Board, game: Sequence[int]) -> Position:
    """The last of those. It takes the moves to be legal, and so is far quicker."""
    return Position(board, *(sum(1 << cell - 1 for cell in game[side::2]) for side in (0, 1)))


def _read_moves(value: object) -> list[TypedCell]:
    """The coordinates in a text or a list of texts; none, unless it holds nothing else."""
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        value = ",".join(value)
    if not isinstance(value, str):
        return []
    refuse_stray_move(value)
    return read_coordinates(value)


@lru_cache(maxsize=64)
def all_moves(board: Board, mark: str) -> tuple[Move, ...]:
    """One move for each cell of the board, in reading order."""
    return tuple(Move(i + 1, *divmod(i, board.width), mark) for i in range(board.cells))
