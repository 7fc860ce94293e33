"""Boards and scores for the terminal. Users' text goes in as Text, so it is never markup."""

from collections.abc import Collection, Mapping, Sequence
from typing import cast

from rich import box
from rich.columns import Columns
from rich.console import Console, Group, RenderableType
from rich.measure import Measurement
from rich.table import Table
from rich.text import Text

from harness.game import Board, Position
from harness.game.cells import cell_name, cell_names, column_letters, name_moves
from harness.inputs.values import printable
from harness.players.assessment import Assessment, format_score

MARK_STYLES = {"x": "bold blue", "o": "bold dark_orange"}
_WIDTH_IN_A_PIPE = 120


def show(renderable: RenderableType) -> None:
    """Print to standard output. A table that is too wide runs on, rather than lose digits."""
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = max(console.width, _WIDTH_IN_A_PIPE)
    parts = renderable.renderables if isinstance(renderable, Group) else [renderable]
    width = console.width
    for part in parts:
        if isinstance(part, Group):
            show(part)
            continue
        unbounded = console.options.update_width(10_000)
        needed = (
            0 if isinstance(part, str | Text) else Measurement.get(console, unbounded, part).minimum
        )
        console.width = max(width, needed)
        is_one_line = isinstance(part, str | Text) and not console.is_terminal
        console.print(part, soft_wrap=is_one_line, crop=False)


def plain_table(*columns: str, text_columns: int = 1) -> Table:
    """A table whose first columns hold text, and the rest numbers."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, column in enumerate(columns):
        is_text = index < text_columns
        table.add_column(
            Text(column),
            justify="left" if is_text else "right",
            no_wrap=not is_text,
            overflow="fold",
        )
    return table


def draw_board(
    position: Position,
    labels: Mapping[int, Text] | None = None,
    highlighted: Collection[int] = (),
) -> Text:
    """The board in a frame. Free cells show their labels, by default their names.

    A highlighted mark stands in brackets, so that it shows without colour too.
    """
    board = position.board
    cells = []
    for cell in range(1, board.cells + 1):
        if mark := position.mark_at(cell):
            sign = f"[{mark.upper()}]" if cell in highlighted else mark.upper()
            cells.append(Text(sign, MARK_STYLES[mark]))
        else:
            name = Text(cell_name(cell, board), "dim")
            cells.append(name if labels is None else labels.get(cell, Text("")))
    width = max(3, *(len(cell) + (0 if labels is None else 2) for cell in cells))

    def rule(left: str, between: str, right: str) -> Text:
        return Text(left + between.join(["─" * width] * board.width) + right, "dim")

    lines, bar = [rule(*"┌┬┐")], Text("│", "dim")
    for start in range(0, board.cells, board.width):
        row = Text.assemble(bar)
        for text in cells[start : start + board.width]:
            room = width - len(text)
            row += Text.assemble(" " * (room - room // 2), text, " " * (room // 2), bar)
        lines += [row, rule(*"├┼┤")]
    lines[-1] = rule(*"└┴┘")
    return with_coordinates(lines, board, range(1, len(lines), 2), width + 1, 1 + width // 2)


def with_coordinates(
    lines: Sequence[Text], board: Board, rows: Sequence[int], step: int, first: int
) -> Text:
    """A drawing's lines, with the columns' letters and the rows' numbers if the board has those.

    `rows` are the lines that hold cells. The columns are `step` apart, from `first` on. With
    gravity their numbers stand below.
    """
    if board.gravity:
        footer = "".join(f"{column:<{step}}" for column in range(1, board.width + 1))
        lines = [*lines, Text(" " * first + footer.rstrip(), "bold")]
    if letters := column_letters(board):
        numbers = {line: str(number) for number, line in enumerate(rows, start=1)}
        room = len(str(board.height))
        heading = " " * (room + 1 + first) + (" " * (step - 1)).join(letters)
        lines = [Text(heading)] + [
            Text.assemble(f"{numbers.get(index, ''):>{room}} ", line)
            for index, line in enumerate(lines)
        ]
    drawing = Text("\n").join(lines)
    drawing.no_wrap, drawing.overflow = True, "ignore"
    return drawing


def draw_scores(assessment: Assessment, highlighted: Collection[int] = ()) -> Text:
    """The board with each free cell's score in it, and a star on the best moves."""
    labels = {
        move.cell: Text(f"{move.label}*", "bold green") if move.best else Text(move.label)
        for move in assessment.moves
    }
    return draw_board(assessment.position, labels, highlighted)


def describe_choice(assessment: Assessment, marked: str = "starred") -> str:
    """Such as "plays 3 or 7, by the rule block". `marked` is how the best cells are drawn."""
    best = [move for move in assessment.moves if move.best]
    named = name_moves((move.cell for move in best), assessment.position.board)
    choice = f"any of the {len(best)} {marked} cells" if len(best) > 6 else named
    share = sum(move.probability for move in best)
    how_often = "" if share > 1 - 1e-9 else f" ({share:.0%} of the time)"
    rule = f", by the rule {assessment.rule}" if assessment.rule else ""
    return f"plays {choice}{how_often}{rule}"


class _Blocks(Columns):
    def __rich_measure__(self, console: Console, options: object) -> Measurement:
        """Never narrower than the widest block, which would lose a board's last columns."""
        lines = (line for block in self.renderables for line in cast(Text, block).split())
        widest = max(line.cell_len for line in lines)
        return Measurement(widest, max(widest, console.width))


def side_by_side(blocks: Sequence[Sequence[Text]]) -> Columns:
    """Blocks of lines in columns, as many to a row as fit."""
    joined = [Text("\n").join([*block, Text()]) for block in blocks]
    for block in joined:
        block.no_wrap, block.overflow = True, "ignore"
    return _Blocks(joined, padding=(0, 4))


def render_scores(assessments: Sequence[Assessment]) -> Group:
    position = assessments[0].position
    heading = f"{position} on {position.board}, {position.to_move.upper()} to move"
    blocks = [
        [Text(printable(each.strategy), "bold"), draw_scores(each), Text(describe_choice(each))]
        for each in assessments
    ]
    notes = "* marks the moves that it would play."
    if not column_letters(position.board):
        notes += " Cells count from 1 in reading order."
    if any(each.sampled for each in assessments):
        notes += " Scores that involve chance are one sample; --seed draws another."
    explanations = [part for each in assessments for part in _explanation(each)]
    return Group(Text(heading + "\n"), side_by_side(blocks), Text(notes, "dim"), *explanations)


def _explanation(assessment: Assessment) -> list[RenderableType]:
    if not (explanation := assessment.explanation):
        return []
    cell, *later = cell_names(explanation.moves, assessment.position.board)
    label = next(move.label for move in assessment.moves if move.cell == explanation.moves[0])
    line = f", after the best play that it sees: {', '.join(later)}" * bool(later)
    heading = Text(printable(f"\n{assessment.strategy} scores {cell} as {label}{line}"), "bold")
    table = plain_table("Whose", "What", "Count", "Adds", text_columns=2)
    for term in explanation.terms:
        table.add_row(term.whose, term.name, str(term.count), format_score(term.value))
    board = draw_board(explanation.position, highlighted=explanation.moves)
    return [heading, board, *[table] * bool(explanation.terms)]
