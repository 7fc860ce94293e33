"""A stored game in the terminal, and the summaries of a review and an export."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from rich.console import Group, RenderableType
from rich.text import Text

from harness.analysis.auditing import positions_of
from harness.analysis.review import KINDS, Loss, Review
from harness.errors import InputError
from harness.game import MARKS, Board, Position
from harness.game.cells import cell_name, cell_names
from harness.inputs.values import listing
from harness.reporting.file_names import REVIEW_FOLDER, REVIEW_INDEX
from harness.reporting.game_records import Export
from harness.reporting.media.terminal import (
    MARK_STYLES,
    describe_choice,
    draw_board,
    draw_scores,
    plain_table,
    with_coordinates,
)
from harness.solver.tablebase import has_tablebase
from harness.tournament.replay import Replay

_MISTAKES = {
    "missed_win": "missed a win",
    "missed_block": "missed a block",
    "opened_win": "opened a winning cell",
    "allowed_fork": "allowed a fork",
    "allowed_forced_win": "allowed a forced win",
    "opening": "lost from the opening",
    "forfeit": "forfeited",
}
_MOST_CELLS_NAMED = 12


def render_replay(replay: Replay, move: int | None = None) -> Group:
    """`move` asks for the scores before that move, in place of the whole game."""
    positions, loss = positions_of(replay.board, replay.moves), replay.loss
    heading = Text(f"Game {replay.game} on {replay.board}: {replay.x} (X) against {replay.o} (O)\n")
    if move is not None:
        if move > len(replay.moves):
            raise InputError(f"--move: this game has {len(replay.moves)} moves")
        return Group(heading, _move_line(replay, move), *_scores(replay, positions, move))
    final = positions[-1]
    winner = {"x": f"X wins ({replay.x}).", "o": f"O wins ({replay.o}).", "draw": "A draw."}
    forfeit = "" if final.result else f" {final.to_move.upper()} forfeits: {replay.end}."
    return Group(
        heading,
        *(_move_line(replay, number) for number in range(1, len(replay.moves) + 1)),
        Text(f"\n{winner[replay.result]}{forfeit}", "bold"),
        _numbered_board(replay, final),
        *([Text(f"\n{_describe(loss, replay.board)}")] if loss and loss.kind != "forfeit" else []),
        Text("--move N draws the mover's scores before that move.", "dim"),
    )


def _move_line(replay: Replay, number: int) -> Text:
    cell, view = replay.moves[number - 1], replay.assessments[number - 1]
    played = (
        f"{number:>3}. {MARKS[(number - 1) % 2].upper()} plays {cell_name(cell, replay.board):<5}"
    )
    notes = ["opening"] * (number <= replay.opening_plies)
    if view:
        notes.append(f"score {next(each.label for each in view.moves if each.cell == cell)}")
        notes += [f"rule: {view.rule}"] * bool(view.rule)
    line = Text.assemble(played, (", ".join(notes), "dim"))
    if replay.loss and replay.loss.ply == number:
        line.append(f"  ?? the losing move: it {_MISTAKES[replay.loss.kind]}", "bold red")
    return line


def _scores(replay: Replay, positions: list[Position], number: int) -> list[Text]:
    view, last = replay.assessments[number - 1], replay.moves[max(0, number - 2) : number - 1]
    if view is None:
        return [draw_board(positions[number - 1], None, last)]
    key = "* marks its best moves, and [ ] the last move."
    return [draw_scores(view, last), Text(f"It {describe_choice(view)}."), Text(key, "dim")]


def _numbered_board(replay: Replay, final: Position) -> Text:
    """Each mark with its move's number, in a line for each row."""
    board, room = replay.board, len(str(len(replay.moves))) + 3
    cells = [Text(".".center(room), "dim")] * board.cells
    for number, cell in enumerate(replay.moves, start=1):
        mark = MARKS[(number - 1) % 2]
        sign = f"{mark.upper()}{number}"
        sign = f"[{sign}]" if cell in final.winning_cells else sign
        sign += "?" * bool(replay.loss and replay.loss.ply == number)
        cells[cell - 1] = Text(sign.center(room), MARK_STYLES[mark])
    starts = range(0, board.cells, board.width)
    lines = [Text().join(cells[start : start + board.width]) for start in starts]
    return with_coordinates(lines, board, range(board.height), room, (room - 1) // 2)


def _describe(loss: Loss, board: Board) -> str:
    if loss.ply is None:
        return "No move was to blame: the opening gave the winner a proven win, and it kept it."
    cells = listing(cell_names(loss.better, board), _MOST_CELLS_NAMED, "or")
    if has_tablebase(board):
        better = f"{cells} would have held"
    elif loss.better:
        better = f"No loss was found after {cells}"
    else:
        better = "No better move is known, so the game may have been lost sooner"
    return f"After move {loss.ply} the opponent's win is proven. {better}."


def render_reviews(reviews: Sequence[Review], out: Path) -> Group:
    parts: list[RenderableType] = []
    for board in dict.fromkeys(review.board for review in reviews):
        columns = ("Games", "Lost", "Missed wins", "Missed blocks", "Most often, it")
        table = plain_table("Strategy", *columns)
        for each in (review for review in reviews if review.board == board):
            counts = (each.games, len(each.losses), each.missed_wins, each.missed_blocks)
            kinds = Counter(loss.kind for loss in each.losses)
            kind = max(KINDS, key=kinds.__getitem__)
            commonest = f"{_MISTAKES[kind]} ({kinds[kind]:,})" if kinds else ""
            table.add_row(Text(each.strategy), *(f"{count:,}" for count in counts), commonest)
        parts += [Text(f"\n{board}", "bold underline"), table]
    index = out / REVIEW_FOLDER / REVIEW_INDEX
    return Group(*parts, Text(f"\nEach strategy has a page; open {index}"))


def render_export(export: Export) -> Text:
    games = "1 game" if export.games == 1 else f"{export.games:,} games"
    return Text(f"Wrote {games} to {export.out}.")
