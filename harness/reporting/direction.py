"""Keeping Arabic and Hebrew names from reversing the figures and words around them."""

import re
from collections.abc import Iterable

from rich.text import Text

_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
_WORDS = f"{_LETTER}+(?:[ _\u200c\u200d-]+{_LETTER}+)*"
_LEFT_TO_RIGHT_MARK = "\u200e"


def has_right_to_left(text: str) -> bool:
    return re.search(_LETTER, text) is not None


def right_to_left_parts(names: Iterable[str]) -> re.Pattern[str]:
    """Matches each such name whole, with its digits and brackets, and any other such words."""
    whole = sorted(filter(has_right_to_left, names), key=len, reverse=True)
    return re.compile("|".join([*(rf"{re.escape(name)}(?!\w)" for name in whole), _WORDS]))


def fenced(text: str, names: Iterable[str] = ()) -> str:
    """Plain text with an invisible mark on both sides of each right-to-left part."""
    if not has_right_to_left(text):
        return text
    return right_to_left_parts(names).sub(rf"{_LEFT_TO_RIGHT_MARK}\g<0>{_LEFT_TO_RIGHT_MARK}", text)


def fenced_cell(cell: str | Text) -> str | Text:
    """A table's cell is one name, whatever it holds."""
    text = fenced(str(cell), [str(cell)])
    if isinstance(cell, str):
        return text
    return cell if text == cell.plain else Text(text, cell.style)
