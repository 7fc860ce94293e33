"""A board as HTML for a notebook. The styles are inline, and suit light and dark themes alike."""

from collections.abc import Callable, Collection, Mapping
from html import escape
from typing import NamedTuple

from harness.game.board import Board
from harness.game.cells import cell_name

_MARK_COLOURS = {"x": "#2B8CD8", "o": "#D97A00"}
_FRAME = "box-shadow:inset 0 0 0 3px #D97A00;font-weight:bold"
_WIDEST_ROOMY = 7


class Label(NamedTuple):
    """What a free cell shows, and how strongly it is shaded, from 0 to 1."""

    text: str
    shade: float = 0.0


def board_html(
    board: Board,
    mark_at: Callable[[int], str | None],
    caption: str,
    framed: Collection[int] = (),
    labels: Mapping[int, Label] | None = None,
) -> str:
    """A table with the caption below. Free cells show their names, and any labels."""
    side = 3.4 if labels else 2.4 if board.width <= _WIDEST_ROOMY else 1.9
    box = (
        f"width:{side}em;min-width:{side}em;height:{side}em;padding:0;line-height:1.15;"
        "text-align:center;vertical-align:middle;border:1px solid #8888"
    )
    cells = []
    for cell in range(1, board.cells + 1):
        content, looks = _content(cell_name(cell, board), mark_at(cell), (labels or {}).get(cell))
        cells.append(f'<td style="{box};{looks}{_FRAME * (cell in framed)}">{content}</td>')
    rows = "".join(
        f'<tr style="background:none">{"".join(cells[start : start + board.width])}</tr>'
        for start in range(0, board.cells, board.width)
    )
    # MathJax would set a name with two dollar signs as a formula.
    return (
        '<div class="tex2jax_ignore mathjax_ignore" '
        'style="display:inline-block;vertical-align:top;margin:0 1.5em .8em 0">'
        '<table style="border-collapse:collapse;table-layout:auto;margin:0 0 .3em;font-size:13px">'
        f"{rows}</table>"
        f'<div style="max-width:{max(side * board.width, 10):g}em;font-size:13px;'
        f'overflow-wrap:anywhere;white-space:pre-line">{escape(caption)}</div></div>'
    )


def _content(name: str, mark: str | None, label: Label | None) -> tuple[str, str]:
    """A cell's markup, and its own styles."""
    if mark:
        return f'<b style="font-size:1.4em;color:{_MARK_COLOURS[mark]}">{mark.upper()}</b>', ""
    faint = f'<span style="font-size:.75em;font-weight:normal;opacity:.65">{name}</span>'
    if label is None:
        return faint, ""
    shade = f"background:rgba(43,140,216,{0.05 + 0.5 * label.shade:.2f});"
    return f"{faint}<br>{escape(label.text)}", shade
