"""A position's cells, read from the ways in which people type them and programs print them."""

import ast
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from harness.errors import InputError
from harness.inputs.values import shown
from harness.kernels import Array

PositionLike = str | Sequence[Any] | Array
Rows = list[str]  # of "x", "o" and ".", from the top

_EXAMPLE = "rows of X, O and . from the top, as in X.O/.X./..., or the moves, as in b2 a1 c3"
_EMPTY_SIGNS = "._-·"
_SIGNS = {"x": "x", "o": "o", "": "."} | dict.fromkeys(_EMPTY_SIGNS, ".")
_SEPARATOR = re.compile(r"[|,│]")
_RULE = re.compile(r"[-+=_\s─-╿]*|[-+=_|\s]*(--|==|__|\+)[-+=_|\s]*")
_SMALLEST_USUAL_SIDE = 3


def readings(value: Any, marks: Any = None) -> list[list[list[str]]]:
    """The ways to split a position into rows of signs, the likeliest first."""
    signs = _read_marks(marks)
    if isinstance(value, str) and value.lstrip().startswith("["):
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            value = ast.literal_eval(value.strip())
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple) and value:
        return [_listed_rows(value, signs)]
    if not isinstance(value, str) or not value.strip("/\t\r\n"):
        raise InputError(f"a position is {_EXAMPLE}, not {shown(value)}")
    text = _respelt(value, signs).replace("\u00a0", " ")
    lines = [line for line in re.split(r"[/\r\n]", text) if line]
    return _separated_rows(lines) if _SEPARATOR.search(text) else _plain_rows(lines, "\n" in text)


def checked_rows(reading: list[list[str]]) -> Rows:
    if not any(reading):
        raise InputError(f"a position is {_EXAMPLE}, but this has no cells")
    rows = []
    for number, row in enumerate(reading, start=1):
        signs = [sign.strip().lower() for sign in row]
        if stray := [sign for sign in signs if sign not in _SIGNS]:
            advice = f"write {_EXAMPLE}"
            if len(reading) == 1 and all(map(str.isdigit, signs)):
                advice += ". Columns played need a board with gravity, such as connect4"
            raise InputError(f"row {number} of the position has {shown(stray[0])}; {advice}")
        if len(row) != len(reading[0]):
            raise InputError(
                f"row {number} of the position has {len(row)} cells, "
                f"but row 1 has {len(reading[0])}"
            )
        rows.append("".join(_SIGNS[sign] for sign in signs))
    return rows


def shape_of(rows: Sequence[Sequence[str]]) -> tuple[int, int]:
    """Width and height. A square board may be given as one row."""
    width = len(rows[0]) if rows else 0
    side = math.isqrt(width)
    if len(rows) == 1 and side >= _SMALLEST_USUAL_SIDE and side * side == width:
        return side, side
    return width, len(rows)


def _plain_rows(lines: list[str], has_newlines: bool = False) -> list[list[list[str]]]:
    """Spaces are padding wherever another sign marks an empty cell. Elsewhere they may be cells."""
    tight = [list("".join(line.split())) for line in lines if line.strip()]
    spaced = [list(line) for line in lines]
    if any(sign in _EMPTY_SIGNS for row in tight for sign in row) or spaced == tight:
        return [tight]
    if len(set(map(len, spaced))) > 1:
        is_tiny = min(shape_of(tight)) < _SMALLEST_USUAL_SIDE
        # As in "X  /   /  ": a miscounted row must not shrink the board to its marks.
        return [spaced] if is_tiny and len(spaced) > len(tight) + 1 else [tight, spaced]
    is_usual = [min(shape_of(rows)) >= _SMALLEST_USUAL_SIDE for rows in (tight, spaced)]
    # A blank last line may be only the indent of a closing quote.
    has_blank_row = not all(line.strip() for line in (lines[:-1] if has_newlines else lines))
    if is_usual[1] and (not is_usual[0] or has_blank_row):
        return [spaced, tight]
    return [tight, spaced]


def _separated_rows(lines: list[str]) -> list[list[list[str]]]:
    """Cells between bars or commas, perhaps with ruled lines and a frame."""
    if len(lines) > 1:
        lines = [line for line in lines if not _is_rule(line)]
    rows = [_SEPARATOR.split(line) for line in lines]
    if len(rows) == 1 and all(len(field) > 1 for field in rows[0]):
        parts = [field.strip() for field in rows[0]]
        if any(len(part) > 1 for part in parts):
            return _plain_rows(rows[0])  # they separate rows, as in X.O|.X.|...
    has_blanks = any(not field.strip() for row in rows[::2] for field in row[1:-1] or row)
    if has_blanks and all({field.strip() for field in row} == {"-"} for row in rows[1::2]):
        rows = rows[::2]  # ruled with -|-|-
    if "," in "".join(lines) or any(row[0].strip() or row[-1].strip() for row in rows):
        return [rows]
    framed = [row[1:-1] for row in rows]
    width, height = shape_of(rows)
    return [rows, framed] if width == height else [framed, rows]


def _is_rule(line: str) -> bool:
    return bool(_RULE.fullmatch(line)) and "│" not in line


def _listed_rows(value: Sequence[Any], signs: tuple[Any, ...] | None) -> list[list[str]]:
    def is_row(item: Any) -> bool:
        if isinstance(item, str):
            return len(item) > 1 and item not in (signs or ())
        return isinstance(item, list | tuple) or (isinstance(item, np.ndarray) and item.ndim > 0)

    rows = value if all(map(is_row, value)) else [value]
    return [[_sign_of(cell, signs) for cell in row] for row in rows]


def _sign_of(cell: Any, signs: tuple[Any, ...] | None) -> str:
    cell = cell.item() if isinstance(cell, np.generic) else cell
    if signs is None and (cell is None or isinstance(cell, str)):
        return cell or "."
    if signs is None:
        raise InputError(
            f"the position has {shown(cell)}; say what stands for X, O and an empty cell, as in "
            "Position.parse(cells, marks=(1, -1, 0))"
        )
    for sign, ours in zip(signs, "xo.", strict=True):
        if not isinstance(cell, np.ndarray) and cell in (sign, str(sign)):
            return ours
    raise InputError(f"the position has {shown(cell)}, which isn't among the marks {shown(signs)}")


def _read_marks(marks: Any) -> tuple[Any, ...] | None:
    if marks is None:
        return None
    signs = tuple(marks) if isinstance(marks, str | list | tuple | np.ndarray) else ()
    if len(signs) != 3 or len(set(map(str, signs))) != 3:
        raise InputError(
            f"`marks` is three different signs, for X, O and an empty cell, not {shown(marks)}"
        )
    return signs


def _respelt(text: str, signs: tuple[Any, ...] | None) -> str:
    """The text with our signs in place of the user's."""
    if signs is None:
        return text
    ours = {str(sign): our for sign, our in zip(signs, "xo.", strict=True) if str(sign).strip()}
    longest_first = "|".join(map(re.escape, sorted(ours, key=len, reverse=True)))
    return re.sub(longest_first, lambda found: ours[found[0]], text)
