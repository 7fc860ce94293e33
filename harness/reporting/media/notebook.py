"""Blocks as HTML for a notebook, whose theme supplies the fonts and rules. All text is escaped."""

from collections.abc import Sequence
from html import escape

from rich.text import Text

from harness.game import Position
from harness.game.board_html import board_html
from harness.reporting.blocks import (
    Block,
    Blocks,
    Cell,
    Diagram,
    Gallery,
    Heading,
    Items,
    Legend,
    Table,
)
from harness.reporting.direction import fenced, fenced_cell

_MOST_ROWS = 60
_MOST_ITEMS = 8
_LOOKS = {
    "bold": "font-weight:bold",
    "dim": "opacity:.7",
    "blue": "color:#2B8CD8",
    "dark_orange": "color:#D97A00",
}


def as_html(blocks: Blocks) -> str:
    # MathJax would set a name with two dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(_html, blocks))}</div>'


def _html(block: Block) -> str:
    match block:
        case Heading(text):
            return f"<p><b>{escape(fenced(text))}</b></p>"
        case Items(items, source):
            shown = "".join(f"<li>{_text(item)}</li>" for item in items[:_MOST_ITEMS])
            return f"<ul>{shown}</ul>{_more(len(items) - _MOST_ITEMS, f'are in the {source}')}"
        case Diagram(subject, marked):
            caption = f"{block.title}\n{block.caption}".strip()
            if isinstance(subject, Position):
                return board_html(subject.board, subject.mark_at, caption, marked)
            return subject.html(caption)
        case Gallery(parts):
            return f"<div>{''.join(map(_html, parts))}</div>"
        case Legend():
            key = "A frame marks the moves that it would play, and more blue is better."
            return _html(Text(key, "dim"))
        case Table():
            return _table(block) + _more(len(block.rows) - _MOST_ROWS, "rows aren't shown")
        case _:
            return f"<p>{_text(block)}</p>" if block else ""


def _text(text: str | Text) -> str:
    styles = str(text.style).split() if isinstance(text, Text) else []
    looks = ";".join(["white-space:pre-wrap", *filter(None, map(_LOOKS.get, styles))])
    return f'<span style="{looks}">{escape(str(text))}</span>'


def _more(count: int, where: str) -> str:
    return _html(Text(f"{count:,} more {where}.", "dim")) if count > 0 else ""


def _table(table: Table) -> str:
    def line(tag: str, row: Sequence[Cell]) -> str:
        cells = (
            f'<{tag} style="text-align:{"left" if index < table.text_columns else "right"}">'
            f"{_html(cell) if isinstance(cell, Diagram) else _text(fenced_cell(cell))}</{tag}>"
            for index, cell in enumerate(row)
        )
        return f"<tr>{''.join(cells)}</tr>"

    body = "".join(line("td", row) for row in table.rows[:_MOST_ROWS])
    head = f"<thead>{line('th', table.columns)}</thead>"
    return f'<table style="margin-left:0;table-layout:auto">{head}<tbody>{body}</tbody></table>'
