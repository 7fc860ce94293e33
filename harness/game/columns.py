"""With gravity, moves as the columns that are played, from 1, as in `4453`."""

import re
import unicodedata
from collections.abc import Iterable

from harness.errors import InputError
from harness.game import rules
from harness.game.board import Board
from harness.inputs.values import shown

_WIDEST_BY_DIGITS = 9


def read_columns(value: object, board: Board) -> list[int] | None:
    """None unless it holds only numbers. Without separators, each digit is a column."""
    text = unicodedata.normalize("NFKC", str(value)).strip() if type(value) is not bool else ""
    if not (isinstance(value, str | int) and re.fullmatch(r"[0-9][0-9,\s]*", text)):
        return None
    words = re.findall("[0-9]+", text)
    if board.width <= _WIDEST_BY_DIGITS:
        words = list("".join(words))
    elif long := [word for word in words if len(word) > 2]:
        raise InputError(
            f"{board} has {board.width} columns, so put spaces between those in {shown(long[0])}"
        )
    return list(map(int, words))


def cell_of_column(column: int, board: Board, taken: int) -> int:
    if not 1 <= column <= board.width:
        raise InputError(f"{board} has columns 1 to {board.width}, not {shown(column)}")
    if (cell := rules.landing_cell(board, taken, column - 1)) is None:
        raise InputError(f"column {column} is full")
    return cell


def cells_of_columns(columns: Iterable[int], board: Board) -> list[int]:
    """Where the marks land, from an empty board on."""
    cells, taken = [], 0
    for number, column in enumerate(columns, start=1):
        try:
            cells.append(cell_of_column(column, board, taken))
        except InputError as error:
            raise InputError(f"move {number}: {error}") from None
        taken |= 1 << cells[-1] - 1
    return cells


def column_of(cell: int, board: Board) -> int:
    return (cell - 1) % board.width + 1
