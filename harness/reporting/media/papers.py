"""A table as Markdown or LaTeX. Whatever a name holds, it stays text."""

import re
import unicodedata
from collections.abc import Sequence

from harness.reporting.blocks import Table
from harness.reporting.direction import fenced

_MARKDOWN_SIGNS = re.compile(r"[\\`*<>|&~^$:@{}]|(?<![^\W_])_|_(?![^\W_])|(?<=www)\.", re.I)
_LATEX_SIGNS = str.maketrans(
    {sign: f"\\{sign}" for sign in "{}$&#%_"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "'": r"\textquotesingle{}",
        '"': r"\texttt{\char34}",  # the default font encoding has it only in this face
        "−": "$-$",
        "–": r"\textendash{}",
        "≥": r"$\geq$",
        "≤": r"$\leq$",
        "∞": r"$\infty$",
        "±": r"$\pm$",
        "µ": r"\textmu{}",
    }
)


def formatted(table: Table, format: str, comment: str = "") -> str:
    """`format` is "markdown" or "latex"."""
    rows = [list(map(str, row)) for row in (table.columns, *table.rows)]
    if format == "latex":
        return (f"% {comment}\n" if comment else "") + _latex(rows, table.text_columns)
    return (f"<!-- {comment} -->\n\n" if comment else "") + _markdown(rows, table.text_columns)


def _markdown(cells: list[list[str]], texts: int) -> str:
    rows = [[*map(_markdown_text, row[:texts]), *row[texts:]] for row in cells]
    heading, *body = _aligned(rows, texts)
    rule = [
        ":".ljust(len(cell), "-") if index < texts else ":".rjust(len(cell), "-")
        for index, cell in enumerate(heading)
    ]
    return "".join(f"| {' | '.join(row)} |\n" for row in (heading, rule, *body))


def _markdown_text(text: str) -> str:
    # After a backslash, a square bracket would begin a formula in some dialects.
    escaped = _MARKDOWN_SIGNS.sub(r"\\\g<0>", text).replace("[", "&#91;").replace("]", "&#93;")
    return fenced(escaped, [escaped])


def _latex(cells: list[list[str]], texts: int) -> str:
    rows = [list(map(_latex_text, row)) for row in cells]
    for row in rows:  # TeX would take these signs for an argument of the line break before them
        if row[0].lstrip().startswith(("[", "*")):
            row[0] = "{}" + row[0]
    heading, *body = (" & ".join(row) + r" \\" for row in _aligned(rows, texts))
    alignment = ("l" * texts).ljust(len(rows[0]), "r")
    lines = [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", heading, r"\midrule", *body]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])


def _latex_text(text: str) -> str:
    # TeX joins -- and ,, into one sign, and knows é only as one character.
    escaped = unicodedata.normalize("NFC", text).translate(_LATEX_SIGNS)
    return re.sub(r"([-,])(?=\1)", r"\1{}", escaped)


def _aligned(rows: Sequence[Sequence[str]], text_columns: int) -> list[list[str]]:
    """Padded, so that the source reads as a table too."""
    widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
    return [
        [
            cell.ljust(width) if index < text_columns else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        ]
        for row in rows
    ]
