"""A stored game, move by move, and the summary of an export."""

from rich.text import Text

from harness.errors import InputError
from harness.game import MARKS, Position
from harness.game.cells import cell_name
from harness.game.position import positions_of
from harness.reporting.blocks import Blocks, Diagram
from harness.reporting.game_records import Export
from harness.reporting.media.terminal_boards import MARK_STYLES, with_coordinates
from harness.reporting.numbering import Numbering
from harness.reporting.views.mistakes import CAUSES, verdict
from harness.solver.tablebase import has_tablebase
from harness.stats.wording import counted
from harness.tournament.replay import Replay


def replay_view(replay: Replay, move: int | None = None) -> Blocks:
    """`move` asks for the scores before that move, in place of the whole game."""
    board, positions = replay.board, positions_of(replay.board, replay.moves)
    yield from (f"Game {replay.game} on {board}: {replay.x} (X) against {replay.o} (O)", "")
    if move is not None:
        yield from _one_move(replay, positions, move)
        return
    yield from (_move_line(replay, number) for number in range(1, len(replay.moves) + 1))
    final = positions[-1]
    winner = {"x": f"X wins ({replay.x}).", "o": f"O wins ({replay.o}).", "draw": "A draw."}
    forfeit = "" if final.result else f" {final.to_move.upper()} forfeits: {replay.end}."
    yield from ("", Text(winner[replay.result] + forfeit, "bold"), _numbered_board(replay, final))
    if replay.loss and replay.loss.kind != "forfeit":
        yield from ("", verdict(replay.loss, Numbering(board), has_tablebase(board)))
    yield Text("--move N draws the mover's scores before that move.", "dim")


def _move_line(replay: Replay, number: int) -> Text:
    cell, view = replay.moves[number - 1], replay.assessments[number - 1]
    mover = MARKS[(number - 1) % 2].upper()
    line = Text(f"{number:>3}. {mover} plays {cell_name(cell, replay.board):<5}")
    notes = ["opening"] if number <= replay.opening_plies else []
    if view:
        notes.append(f"score {next(each.label for each in view.moves if each.cell == cell)}")
        if view.rule:
            notes.append(f"rule: {view.rule}")
    line.append(", ".join(notes), "dim")
    if replay.loss and replay.loss.ply == number:
        line.append(f"  ?? the losing move: {CAUSES[replay.loss.kind].title.lower()}", "bold red")
    return line


def _one_move(replay: Replay, positions: list[Position], number: int) -> Blocks:
    if number > len(replay.moves):
        raise InputError(f"--move: this game has {len(replay.moves)} moves")
    view, last = replay.assessments[number - 1], replay.moves[max(0, number - 2) : number - 1]
    yield _move_line(replay, number)
    yield Diagram(view or positions[number - 1], last)
    if view:
        yield view.reason
        yield Text("* marks its best moves, and [ ] the last move.", "dim")


def _numbered_board(replay: Replay, final: Position) -> Text:
    """Each mark with its move's number, in a line for each row."""
    board, room = replay.board, len(str(len(replay.moves))) + 3
    cells = [Text(".".center(room), "dim")] * board.cells
    for number, cell in enumerate(replay.moves, start=1):
        mark = MARKS[(number - 1) % 2]
        sign = f"{mark.upper()}{number}"
        sign = f"[{sign}]" if cell in final.winning_cells else sign
        if replay.loss and replay.loss.ply == number:
            sign += "?"
        cells[cell - 1] = Text(sign.center(room), MARK_STYLES[mark])
    starts = range(0, board.cells, board.width)
    lines = [Text().join(cells[start : start + board.width]) for start in starts]
    return with_coordinates(lines, board, range(board.height), room, (room - 1) // 2)


def export_view(export: Export) -> Blocks:
    yield f"Wrote {counted(export.games, 'game')} to {export.out}."
