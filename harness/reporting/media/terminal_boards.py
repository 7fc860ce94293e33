"""Boards drawn with characters."""

from collections.abc import Collection, Mapping, Sequence

from rich.text import Text

from harness.game import Board, Position
from harness.game.cells import cell_name, column_letters

MARK_STYLES = {"x": "bold blue", "o": "bold dark_orange"}


def draw_board(
    position: Position, labels: Mapping[int, Text] | None, highlighted: Collection[int]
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
    return Text("\n", no_wrap=True, overflow="ignore").join(lines)
