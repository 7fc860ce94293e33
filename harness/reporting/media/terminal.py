"""Blocks in the terminal. Users' text is never markup, and holds no control characters."""

from collections.abc import Iterator
from typing import cast

from rich import box, table
from rich.columns import Columns
from rich.console import Console, JustifyMethod, RenderableType
from rich.measure import Measurement
from rich.text import Text

from harness.game import Position
from harness.game.cells import column_letters
from harness.inputs.values import printable
from harness.reporting.blocks import Block, Cell, Diagram, Gallery, Heading, Items, Legend, Table
from harness.reporting.direction import fenced, fenced_cell
from harness.reporting.media.terminal_boards import draw_board

_WIDTH_IN_A_PIPE = 120
_FIGURE_WIDTH = 7
_LONGEST_NAME_IN_A_GRID = 30


class _Unbroken(Columns):
    def __rich_measure__(self, console: Console, options: object) -> Measurement:
        """Never narrower than the widest part, which would lose a board's last columns."""
        lines = (line for part in self.renderables for line in cast(Text, part).split())
        widest = max(line.cell_len for line in lines)
        return Measurement(widest, max(widest, console.width))


def show(*blocks: Block) -> None:
    """Print to standard output. A table that is too wide runs on, rather than lose digits."""
    console = Console(markup=False, highlight=False, emoji=False)
    width = console.width if console.is_terminal else max(console.width, _WIDTH_IN_A_PIPE)
    unbounded = console.options.update_width(10_000)
    for block in _spaced(blocks):
        for part in _rendered(block, width):
            is_text = isinstance(part, Text)
            needed = 0 if is_text else Measurement.get(console, unbounded, part).minimum
            console.width = max(width, needed)
            console.print(part, soft_wrap=is_text and not console.is_terminal, crop=False)


def _spaced(blocks: tuple[Block, ...]) -> Iterator[Block]:
    """With a blank line above a heading, below a table, and on both sides of a board."""
    for above, block in zip(("", *blocks), blocks, strict=False):
        is_apart = isinstance(block, Heading | Diagram | Gallery)
        if (is_apart or isinstance(above, Table | Diagram | Gallery)) and "" not in (above, block):
            yield ""
        yield block


def _rendered(block: Block, width: int) -> Iterator[RenderableType]:
    match block:
        case Heading(text):
            yield _text(Text(fenced(text), "bold underline"))
        case Items(items):
            yield from map(_text, items)
        case Diagram():
            yield _diagram(block)
        case Gallery(parts):
            drawn = [_diagram(it) if isinstance(it, Diagram) else _text(it) for it in parts]
            yield _Unbroken(drawn, padding=(1, 4))
        case Legend(board):
            counting = "" if column_letters(board) else " Cells count from 1 in reading order."
            yield Text(f"* marks the moves that it would play.{counting}", "dim")
        case Table(is_grid=True):
            yield from _strips(block, width)
        case Table():
            yield _table(block)
        case _:
            yield _text(block)


def _text(text: str | Text) -> Text:
    safe = Text(printable(text)) if isinstance(text, str) else text.copy()
    safe.plain = printable(safe.plain)
    return safe


def _diagram(diagram: Diagram) -> Text:
    subject = diagram.subject
    if isinstance(subject, Position):
        board = draw_board(subject, diagram.labels, diagram.marked)
    else:
        labels = {
            move.cell: Text(f"{move.label}*", "bold green") if move.best else Text(move.label)
            for move in subject.moves
        }
        board = draw_board(subject.position, labels, diagram.marked)
    lines = map(_text, filter(None, [diagram.title, board, diagram.caption]))
    return Text("\n", no_wrap=True, overflow="ignore").join(lines)


def _table(block: Table) -> table.Table:
    drawn = table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    rows = [list(map(_cell, row)) for row in block.rows]
    for index, column in enumerate(block.columns):
        is_text = index < block.text_columns
        may_wrap = is_text and any(len(row[index]) > _FIGURE_WIDTH for row in rows)
        justify: JustifyMethod = "left" if is_text else "right"
        drawn.add_column(_text(column), justify=justify, no_wrap=not may_wrap, overflow="fold")
    for row in rows:
        drawn.add_row(*row)
    return drawn


def _cell(cell: Cell) -> Text:
    """A board in a table stands in its notation."""
    return _text(str(cell.subject) if isinstance(cell, Diagram) else fenced_cell(cell))


def _strips(grid: Table, width: int) -> Iterator[RenderableType]:
    """As many tables as it takes to fit all the columns into the terminal."""
    texts = grid.text_columns
    name_width = min(max(len(str(row[texts - 1])) for row in grid.rows), _LONGEST_NAME_IN_A_GRID)
    across = max(4, (width - name_width - 4) // _FIGURE_WIDTH)
    for start in range(texts, len(grid.columns), across):
        span = slice(start, start + across)
        rows = [[*row[:texts], *row[span]] for row in grid.rows]
        strip = _table(Table([*grid.columns[:texts], *grid.columns[span]], rows, texts))
        strip.padding, strip.columns[texts - 1].max_width = (0, 0), _LONGEST_NAME_IN_A_GRID
        if start > texts:
            yield Text()
        yield strip
