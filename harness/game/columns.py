"""With gravity, moves as the columns that are played, from 1, as in `4453`."""

import re
import unicodedata
from collections.abc import Iterable

from harness.errors import InputError
from harness.game import rules
from harness.game.board import Board
from harness.inputs.values import shown

_WIDEST_BY_DIGITS = 9
_NUMBERS = re.compile(r"[,\s]*[0-9][0-9,\s]*")
_WITH_SCORE = re.compile(r"([0-9]+)[,;\s]+([-+−]?[0-9]{1,2})([,;\s]+[-+−0-9][-+−0-9,;\s]*)?")


def read_columns(value: object, board: Board) -> list[int] | None:
    """None unless it holds only numbers. Without separators, each digit is a column."""
    text = unicodedata.normalize("NFKC", str(value)).strip() if type(value) is not bool else ""
    if not isinstance(value, str | int):
        return None
    if board.width <= _WIDEST_BY_DIGITS:
        _refuse_score(text.rstrip(",; "), board)
    if not _NUMBERS.fullmatch(text):
        return None
    refuse_gaps(text)
    words = re.findall("[0-9]+", text)
    if board.width <= _WIDEST_BY_DIGITS:
        words = list("".join(words))
    elif long := [word for word in words if len(word) > 2]:
        raise InputError(
            f"{board} has {board.width} columns, so put spaces between those in {shown(long[0])}"
        )
    return list(map(int, words))


def refuse_gaps(moves: str) -> None:
    """Skipping an empty field, as in `,32,33`, would give each later move to the other side."""
    separator = "[,;]" if re.search("[,;]", moves) else "\t"
    fields = [field.strip() for field in re.split(separator, moves.rstrip(",; \t"))]
    is_indented = separator == "\t" and sum(map(bool, fields)) == 1
    if len(fields) > 1 and "" in fields and not is_indented:
        raise InputError(
            f"field {fields.index('') + 1} of {shown(moves)} is empty, so a move may be missing. "
            "Fill it in, or take out the spare separator"
        )


def _refuse_score(text: str, board: Board) -> None:
    """Solvers' test sets follow the columns with a score: at most the marks that one side has."""
    if not (found := _WITH_SCORE.fullmatch(text)):
        return
    columns, score, more = found.groups()
    is_spaced_out = len(columns) <= (2 if more else 1)  # as in "4 2" and "44 12 3"
    if score.isdigit() and (is_spaced_out or int(score) > (board.cells + 1) // 2):
        return
    if not score.isdigit() or "0" in score:
        raise InputError(
            f"{shown(text)} looks like the columns {columns} and their score, {score}, which "
            f"can't be a move. Write {columns} alone"
        )
    joined = re.sub("[^0-9]", "", text)
    raise InputError(
        f"{shown(text)} could be the columns {columns} and their score, {score}, as in a test "
        f"set, or the columns {joined}. Write {columns} or {joined}"
    )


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
