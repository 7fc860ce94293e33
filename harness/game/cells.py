"""A cell as people type and read it: its number, or coordinates such as `h8`."""

import operator
import re
import unicodedata
from collections.abc import Iterable
from string import ascii_lowercase
from typing import Any, SupportsIndex

from harness.errors import InputError
from harness.game.board import Board
from harness.game.columns import column_of, refuse_gaps
from harness.inputs.values import Range, either, read_whole, shown

CellLike = SupportsIndex | str
TypedCell = int | str  # a number, or coordinates in lower case, which need a board

COORDINATES = re.compile(r"([a-z])([0-9]{1,4})")
_MOVES = re.compile(rf"[,; ]*(?:{COORDINATES.pattern}[-,;\s]*)+")
_WIDEST_NUMBERED = 4


def read_cell(value: Any, board: Board) -> int:
    """The number, from 1, of a cell of the board."""
    cell = operator.index(value) if hasattr(value, "__index__") else read_typed_cell(value)
    if isinstance(cell, int):
        if not 1 <= cell <= board.cells:
            raise InputError(f"{board} has cells 1 to {board.cells}, not {shown(cell)}")
        return cell
    row, col = int(cell[1:]) - 1, ascii_lowercase.index(cell[0])
    if not (0 <= row < board.height and col < board.width):
        last = ascii_lowercase[: board.width][-1]
        raise InputError(
            f"{board} has columns a to {last} and rows 1 to {board.height}, so no cell {cell}"
        )
    return row * board.width + col + 1


def read_typed_cell(value: object) -> TypedCell:
    """A cell in one spelling, where the board isn't known yet."""
    if isinstance(value, str):
        text = unicodedata.normalize("NFKC", value).strip().lower()
        if found := COORDINATES.fullmatch(text):
            return f"{found[1]}{int(found[2])}"
        if not re.match(r"[+−-]?[0-9]", text):
            raise InputError(f"a cell is a number or coordinates such as b2, not {shown(value)}")
    return read_whole(value, Range(low=1))


def read_coordinates(text: str) -> list[TypedCell]:
    """The moves in `b2 a1 c3` or `h8g6f6`; none, unless the text holds nothing else."""
    text = unicodedata.normalize("NFKC", text).strip().lower()
    if not _MOVES.fullmatch(text):
        return []
    refuse_gaps(text)
    return [read_typed_cell(found[0]) for found in COORDINATES.finditer(text)]


def refuse_stray_move(text: str) -> None:
    """Name the first word among coordinates that is none. Rows such as `X23` aren't moves."""
    words = re.findall(r"[a-z][0-9]+|[^-,;\s]+", unicodedata.normalize("NFKC", text).lower())
    if any(COORDINATES.fullmatch(word) and word[0] not in "xo" for word in words):
        for number, word in enumerate(words, start=1):
            if not COORDINATES.fullmatch(word):
                raise InputError(f"move {number}: {shown(word)} isn't coordinates such as b2")


def column_letters(board: Board) -> str:
    """Those of a board that is drawn with coordinates; none if it is drawn with numbers.

    With gravity a small board has them too, so that a number is never taken for a column.
    """
    is_lettered = board.gravity or board.width > _WIDEST_NUMBERED
    fits = board.width <= len(ascii_lowercase)
    return ascii_lowercase[: board.width] if is_lettered and fits else ""


def cell_name(cell: int, board: Board) -> str:
    """What a drawing of the board, and the text beside it, call a cell."""
    row, col = divmod(cell - 1, board.width)
    letters = column_letters(board)
    return f"{letters[col]}{row + 1}" if letters else str(cell)


def cell_names(cells: Iterable[int], board: Board) -> list[str]:
    return [cell_name(cell, board) for cell in cells]


def name_moves(cells: Iterable[int], board: Board) -> str:
    """Moves to choose from, as a player calls them: "3 or 7", or with gravity "column 4 or 5"."""
    if board.gravity:
        return f"column {either([str(it) for it in sorted(column_of(c, board) for c in cells)])}"
    return either(cell_names(cells, board))
