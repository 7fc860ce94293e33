"""A file with one opening on each line, as offsets, coordinates, cell numbers or columns."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from harness.errors import InputError
from harness.game.board import Board
from harness.game.cells import TypedCell, read_cell, read_coordinates, read_typed_cell
from harness.game.columns import cells_of_columns, read_columns, refuse_gaps
from harness.inputs.text import read_text
from harness.inputs.values import shown

Opening = tuple[TypedCell, ...]  # a stone may also be an offset, spelt as in "1,-3"
Notation = Literal["offsets", "coordinates", "cell numbers", "columns"]

MAX_FILE_BYTES = 1_000_000
_OFFSET = re.compile(r"([+-]?(?:0|[1-9][0-9]?)),([+-]?(?:0|[1-9][0-9]?))")
_COMMENT = re.compile(r"(#(?!N/A|[A-Z/0]+[!?])|//).*")  # a spreadsheet's #REF! is none
_ACCOUNTING_MINUS = re.compile(r"\([0-9]+\)")
_WRAPPING = re.compile(r"""["'()\[\]\ufeff\x1a]""")  # from spreadsheets, programs and joined files
_NUMBER = re.compile(r"[+-]?[0-9]{1,4}")
_IN_PAIRS = re.compile(r"[^, ]+,[^, ]+(,? +[^, ]+,[^, ]+)+(,? +[^, ]+)?")
_FORMATS = (
    "offsets (0,0, 1,0, 1,3), coordinates (h8i8i11), cell numbers (113 114 159) "
    "or, with gravity, columns (4453)"
)


class Line(NamedTuple):
    number: int
    notation: Notation
    opening: Opening


def read_opening_file(path: Path, boards: Sequence[Board]) -> list[Line]:
    """The boards only help to tell offsets from cell numbers; no opening is checked on them."""
    typed = dict(_typed_lines(read_text(path, MAX_FILE_BYTES)))
    texts = {number: _with_commas(line) for number, line in typed.items()}
    if not texts:
        raise InputError(f"{path}: there is no opening in it. Write one a line, as {_FORMATS}")
    with_commas = [text for text in texts.values() if "," in text and _numbers(text)]
    commas_mean, lines, faults = _meaning_of_commas(with_commas, boards), [], []
    rows = [row for row in map(_numbers, texts.values()) if len(row) > 1]
    # Beside a line such as "39 32", a lone 39 is a cell too. "4453 2" begins with no cell.
    may_drop = all(
        are_columns(row, board) or row[0] > max(board.cells, 99) for row in rows for board in boards
    )
    for number, text in texts.items():
        try:
            refuse_gaps(typed[number])
            if may_drop and commas_mean != "offsets" and (columns := read_dropped(text, boards)):
                lines.append(Line(number, "columns", columns))
            else:
                lines.append(Line(number, *_read_line(text, commas_mean)))
        except InputError as error:
            faults.append(f"{path}, line {number}: {error}")
    refuse(faults)
    return lines


def refuse(faults: Sequence[str], most: int = 5) -> None:
    """A file in another format has a fault on every line, so only the first few are shown."""
    if len(faults) > most:
        raise InputError(*faults[:most], f"and {len(faults) - most:,} more lines at fault")
    if faults:
        raise InputError(*faults)


def read_stone(value: Any) -> TypedCell:
    """A cell, or an offset from the middle."""
    if isinstance(value, str) and (offset := _OFFSET.fullmatch(value.strip())):
        return f"{int(offset[1])},{int(offset[2])}"
    return read_typed_cell(value)


def read_dropped(value: object, boards: Sequence[Board]) -> Opening | None:
    """The columns in a text such as `4453`, if all the boards have gravity."""
    if not (boards and all(board.gravity for board in boards)):
        return None
    columns = read_columns(value, max(boards, key=lambda board: board.width))
    if not columns:
        return None
    for board in boards:
        cells_of_columns(columns, board)
    return tuple(columns)


def are_columns(opening: Sequence[TypedCell], board: Board) -> bool:
    """With gravity a first cell is in the bottom row, so a small first number is a column."""
    numbers = [stone for stone in opening if isinstance(stone, int)]
    return board.gravity and 0 < len(numbers) == len(opening) and numbers[0] <= board.width


def cells_of(opening: Opening, board: Board) -> list[int]:
    if are_columns(opening, board):
        return cells_of_columns(map(int, opening), board)
    return [_cell_of(stone, board) for stone in opening]


def _cell_of(stone: TypedCell, board: Board) -> int:
    if isinstance(stone, int) or "," not in stone:
        return read_cell(stone, board)
    across, down = map(int, stone.split(","))
    col, row = board.width // 2 + across, board.height // 2 + down
    if not (0 <= col < board.width and 0 <= row < board.height):
        raise InputError(f"the offset {stone} is off the board {board}, whose middle is 0,0")
    return row * board.width + col + 1


def _read_line(text: str, commas_mean: Notation | None) -> tuple[Notation, Opening]:
    if cells := read_coordinates(text):
        return "coordinates", tuple(cells)
    if re.fullmatch("[0-9]{5,}", text):
        raise InputError(f"{shown(text)} is no cell. Columns played need gravity on every board")
    if not (numbers := _numbers(text)):
        raise InputError(f"{shown(text)} isn't {_FORMATS}. A title or comment begins with #")
    if "," not in text or commas_mean == "cell numbers":
        if min(numbers) < 1:
            raise InputError(
                f"{shown(text)} has {min(numbers)}, but cells count from 1. Offsets need commas, "
                "as in 0,0, 1,0"
            )
        return "cell numbers", tuple(numbers)
    if commas_mean is None:
        raise InputError(
            f"{shown(text)} could be offsets or cell numbers. Write cell numbers with spaces "
            "alone, or sign one offset in the file, as in +1,2"
        )
    if len(numbers) % 2:
        raise InputError(
            f"the file has offsets, which come in pairs, but {shown(text)} has an odd count"
        )
    return "offsets", tuple(f"{x},{y}" for x, y in zip(numbers[::2], numbers[1::2], strict=True))


def _typed_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that say something, by number, without comments, quotes and brackets."""
    text = textwrap.dedent(_COMMENT.sub("", unicodedata.normalize("NFKC", text)))
    for number, line in enumerate(text.lower().split("\n"), start=1):
        if not _ACCOUNTING_MINUS.search(line):  # (2) may be 2 or -2, so it stays, to be refused
            line = _WRAPPING.sub("", line)
        if _with_commas(line):
            yield number, line.rstrip()


def _with_commas(line: str) -> str:
    """With plain numbers, and one comma for each run of separators other than spaces."""
    line = re.sub(r"[,;\t]( *[,;\t])*", ",", line.strip())
    line = re.sub(r"(?<=[0-9])\.0\b", "", line)  # pandas writes a column with blanks as floats
    return re.sub("[−–]", "-", line).strip(", ")


def _numbers(text: str) -> list[int]:
    """None of them, unless the line holds nothing else."""
    words = re.split(r"[, ]+", text)
    return list(map(int, words)) if all(map(_NUMBER.fullmatch, words)) else []


def _meaning_of_commas(texts: Sequence[str], boards: Sequence[Board]) -> Notation | None:
    """What a file's numbers with commas between them are; None if nothing in it shows."""
    rows = list(map(_numbers, texts))
    is_signed = any(re.search("[+-]", text) for text in texts)
    if is_signed or any(0 in row for row in rows) or any(map(_IN_PAIRS.fullmatch, texts)):
        return "offsets"
    reach = max(((max(board.width, board.height) - 1) // 2 for board in boards), default=0)
    return "cell numbers" if any(len(row) % 2 or max(row) > reach for row in rows) else None
