"""One position, as users see it: immutable, hashable and with cells numbered from 1."""

import operator
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from typing import Any

import numpy as np

from harness.errors import InputError
from harness.game import notation, rules
from harness.game.board import Board
from harness.game.board_html import board_html
from harness.game.cells import CellLike, read_cell
from harness.game.columns import cells_of_columns, read_columns
from harness.inputs.values import shown
from harness.kernels import Array

MARKS = ("x", "o")
_SIGNS = str.maketrans("012", ".XO")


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
            object.__setattr__(self, "board", Board.parse(self.board))

    @classmethod
    def parse(cls, text: Any, board: object = None, marks: Any = None) -> "Position":
        """Read rows from the top, as in `X.O/.X./...`. The board defaults to their shape.

        It also takes a list of rows or of cells, or an array. `marks` names other signs for X, O
        and an empty cell, as in `(1, -1, 0)`. On a board with gravity it takes the columns played,
        from 1, as in `4453`.
        """
        if isinstance(text, Position):
            text, board, marks = str(text), text.board if board is None else board, None
        board = None if board is None else Board.parse(board)
        if board and board.gravity and marks is None and (columns := read_columns(text, board)):
            return reduce(cls.play, cells_of_columns(columns, board), cls(board))
        faults = []
        for reading in notation.readings(text, marks):
            try:
                return cls._of_rows(notation.checked_rows(reading), board)
            except InputError as fault:
                faults.append(fault)
        raise faults[0]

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

    @cached_property
    def winner(self) -> str | None:
        """Who has won: "x", "o" or None."""
        side = (self.ply - 1) % 2
        marks = (self.crosses, self.noughts)[side]
        return MARKS[side] if rules.winning_lines(self.board, marks) else None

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
        mover = self.to_move
        marks = map(self.mark_at, range(1, self.board.cells + 1))
        grid = np.array([0 if mark is None else 1 if mark == mover else -1 for mark in marks])
        grid.flags.writeable = False
        return grid.reshape(self.board.height, self.board.width)

    def mark_at(self, cell: CellLike) -> str | None:
        """What a cell holds: "x", "o" or None."""
        bit = 1 << read_cell(cell, self.board) - 1
        return "x" if self.crosses & bit else "o" if self.noughts & bit else None

    def play(self, move: CellLike) -> "Position":
        """The position after a move, given as a Move, a cell number or coordinates such as "h8"."""
        if not (hasattr(move, "__index__") or isinstance(move, str)):
            raise InputError(f"a move is a Move, a cell number or coordinates, not {shown(move)}")
        cell = read_cell(move, self.board)
        if self.winner:
            raise InputError(f"{self.winner.upper()} has already won {self}")
        taken = self.taken
        if not rules.legal_cells(self.board, taken) >> cell - 1 & 1:
            typed = move.strip() if isinstance(move, str) else cell
            raise InputError(f"cell {typed} {rules.why_illegal(self.board, taken, cell)} in {self}")
        if self.to_move == "x":
            return Position(self.board, self.crosses | 1 << cell - 1, self.noughts)
        return Position(self.board, self.crosses, self.noughts | 1 << cell - 1)

    def __str__(self) -> str:
        cells, width = self.board.cells, self.board.width
        # Binary digits read as hexadecimal ones give each cell a digit: 1 for X and 2 for O.
        digits = int(f"{self.crosses:b}", 16) + 2 * int(f"{self.noughts:b}", 16)
        signs = f"{digits:0{cells}x}"[::-1].translate(_SIGNS)
        return "/".join([signs[start : start + width] for start in range(0, cells, width)])

    def __repr__(self) -> str:
        return f"Position.parse({str(self)!r}, {str(self.board)!r})"

    def _repr_html_(self) -> str:
        endings = {"x": "X has won", "o": "O has won", "draw": "A draw"}
        state = endings[self.result] if self.result else f"{self.to_move.upper()} to move"
        return board_html(self.board, self.mark_at, f"{state} on {self.board}", self.winning_cells)


@lru_cache(maxsize=64)
def all_moves(board: Board, mark: str) -> tuple[Move, ...]:
    """One move for each cell of the board, in reading order."""
    return tuple(Move(i + 1, *divmod(i, board.width), mark) for i in range(board.cells))
