"""A learner's training and knowledge."""

from collections.abc import Sequence

from rich.text import Text

from harness.game import Board
from harness.game.cells import cell_name, cell_names
from harness.players.memory.knowledge import Column, Knowledge, Pattern, Reason
from harness.reporting.blocks import Blocks, Diagram, Gallery, Heading, Table
from harness.studies.training import Stage, Training

_PATTERN_KEY = (
    "Each row is a live pattern as bits, the highest cell on the left and 1 for an empty cell, "
    "then = H sum (wins). A cell's V sum counts the patterns in which it is empty."
)
_REASONS: dict[Reason, str] = {
    "finish": "to finish its pattern {}",
    "block": "to block the pattern {}, which was one move from winning",
    "build": "because its pattern {} has the lowest H sum, and that cell the highest V sum in it",
    "random": "at random, since it knows no live pattern to build or to block",
}


def describe_reason(reason: Reason, cells: Sequence[int], board: Board) -> str:
    """The words that follow "It plays 3"."""
    words = _REASONS[reason].format(name_pattern(cells, board))
    is_limited = board.gravity and reason in ("build", "random")
    return f"{words}, counting only what can be played now" if is_limited else words


def name_pattern(cells: Sequence[int], board: Board) -> str:
    return "-".join(cell_names(cells, board))


def training_view(training: Training) -> Blocks:
    def figures(games: Stage | Training) -> list[str]:
        return [f"{games.wins:,}", f"{games.draws:,}", f"{games.losses:,}", f"{games.score:.1%}"]

    rows = [[f"{it.first:,} to {it.last:,}", *figures(it)] for it in training.stages]
    total = [Text(cell, "bold") for cell in ("all", *figures(training))]
    yield Heading(f"{training.strategy} against {training.against} on {training.board}")
    yield Table(("games", "wins", "draws", "losses", "score"), [*rows, total])
    saved = "Added what it learned to" if training.continued else "Saved its memory in"
    yield f"{saved} {training.memory}"


def knowledge_view(knowledge: Knowledge) -> Blocks:
    position, board, choice = knowledge.position, knowledge.position.board, knowledge.choice
    yield f"It knows {len(knowledge.patterns)} of the {len(board.lines)} lines of {board}."
    if position.ply:
        yield Diagram(position)
    chosen = choice.pattern if choice else None
    columns = {"Learner": knowledge.learner, "Opponent": knowledge.opponent}
    yield Gallery([_draw_column(title, it, board, chosen) for title, it in columns.items()])
    if choice:
        reason = describe_reason(choice.reason, chosen.cells if chosen else (), board)
        cell = f"{cell_name(choice.cell, board)} " if choice.cell and chosen else ""
        yield f"It plays {cell}{reason}."
    yield Text(_PATTERN_KEY, "dim")


def _draw_column(title: str, column: Column, board: Board, chosen: Pattern | None) -> Text:
    # Each bit gets the room of the widest V sum, so that the sums stand under their cells.
    room = len(str(max(column.v_sums)))

    def aligned(digits: Sequence[object]) -> str:
        signs = [f"{digit:>{room + (room > 1)}}" for digit in digits]
        starts = range(0, board.cells, board.width)
        return " ".join("".join(signs[at : at + board.width]) for at in starts)

    rows = [
        Text(
            f"{aligned(each.bits.replace(' ', ''))} = {each.h_sum} ({each.wins})",
            "bold green" if each is chosen else "",
        )
        for each in column.live
    ]
    sums = aligned(column.v_sums[::-1])
    lines = [
        Text(f"{title} ({column.mark.upper()})", "bold"),
        *(rows or [Text("no live pattern", "dim")]),
        Text("─" * len(sums), "dim"),
        Text(f"{sums}   V sums"),
    ]
    return Text("\n", no_wrap=True, overflow="ignore").join(lines)
