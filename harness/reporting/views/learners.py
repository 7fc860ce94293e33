"""A learner's training and knowledge, for the terminal."""

from collections.abc import Sequence

from rich.console import Group
from rich.text import Text

from harness.game import Board
from harness.game.cells import cell_name, cell_names
from harness.inputs.values import printable
from harness.players.memory.knowledge import Column, Knowledge, Pattern, Reason
from harness.reporting.media.terminal import draw_board, plain_table, side_by_side
from harness.studies.training import Stage, Training

_PATTERN_KEY = (
    "Each row is a live pattern as bits, the highest cell on the left and 1 for an empty cell, "
    "then = H sum (wins). A cell's V sum counts the patterns in which it is empty."
)
_REASONS: dict[Reason, str] = {
    "finish": "to finish its pattern {}",
    "block": "to block the pattern {}, which was one move from winning",
    "build": "because its pattern {} has the lowest H sum, and that cell the highest V sum in it",
    "random": "at random, having no live pattern and nothing to block",
}


def describe_reason(reason: Reason, cells: Sequence[int], board: Board) -> str:
    """The words that follow "It plays 3"."""
    words = _REASONS[reason].format(name_pattern(cells, board))
    is_limited = board.gravity and reason in ("build", "random")
    return words + ", counting only what can be played now" * is_limited


def name_pattern(cells: Sequence[int], board: Board) -> str:
    return "-".join(cell_names(cells, board))


def render_training(training: Training) -> Group:
    table = plain_table("games", "wins", "draws", "losses", "score")
    rows: dict[str, Stage | Training] = {f"{s.first:,} to {s.last:,}": s for s in training.stages}
    for label, tally in (rows | {"all": training}).items():
        counts = (f"{count:,}" for count in (tally.wins, tally.draws, tally.losses))
        table.add_row(label, *counts, f"{tally.score:.1%}", style="bold" * (tally is training))
    heading = f"{training.strategy} against {training.against} on {training.board}\n"
    saved = "Added what it learned to" if training.continued else "Saved its memory in"
    return Group(Text(printable(heading)), table, Text(printable(f"\n{saved} {training.memory}")))


def render_knowledge(knowledge: Knowledge) -> Group:
    position, choice = knowledge.position, knowledge.choice
    known, lines = len(knowledge.patterns), len(position.board.lines)
    parts = [Text(f"It knows {known} of the {lines} lines of {position.board}.")]
    if position.ply:
        parts.append(draw_board(position))
    chosen = choice.pattern if choice else None
    columns = [
        _draw_column("Learner", knowledge.learner, position.board, chosen),
        _draw_column("Opponent", knowledge.opponent, position.board, chosen),
    ]
    verdict = []
    if choice:
        reason = describe_reason(choice.reason, chosen.cells if chosen else (), position.board)
        cell = f"{cell_name(choice.cell, position.board)} " if choice.cell and chosen else ""
        verdict = [Text(f"It plays {cell}{reason}.")]
    return Group(*parts, Text(), side_by_side(columns), *verdict, Text(_PATTERN_KEY, "dim"))


def _draw_column(title: str, column: Column, board: Board, chosen: Pattern | None) -> list[Text]:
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
    return [
        Text(f"{title} ({column.mark.upper()})", "bold"),
        *(rows or [Text("no live pattern", "dim")]),
        Text("─" * len(sums), "dim"),
        Text(f"{sums}   V sums"),
    ]
