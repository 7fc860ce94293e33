"""A stored game in the terminal."""

from rich.console import Group
from rich.text import Text

from harness.game import Position
from harness.reporting.terminal.drawing import draw_board, draw_scores, side_by_side
from harness.tournament.replay import Replay


def render_replay(replay: Replay) -> Group:
    position, blocks = Position(replay.board), []
    for ply, (cell, view) in enumerate(zip(replay.moves, replay.assessments, strict=True)):
        last = replay.moves[max(0, ply - 1) : ply]
        title = Text(f"{ply + 1}. {position.to_move.upper()} plays {cell}", "bold")
        why = (
            "opening"
            if ply < replay.opening_plies
            else f"rule: {view.rule}"
            if view and view.rule
            else ""
        )
        board = draw_scores(view, last) if view else draw_board(position, None, last)
        blocks.append([title, board, Text(why, "dim")])
        position = position.play(cell)
    winner = {"x": f"X wins ({replay.x})", "o": f"O wins ({replay.o})", "draw": "A draw"}
    final = draw_board(position, {}, position.winning_cells)
    forfeit = "" if position.result else f"{position.to_move.upper()} forfeits: {replay.end}"
    blocks.append([Text(winner[replay.result], "bold"), final, *[Text(forfeit)] * bool(forfeit)])
    return Group(
        Text(f"Game {replay.game} on {replay.board}: {replay.x} (X) against {replay.o} (O)\n"),
        side_by_side(blocks),
        Text("Free cells show the mover's scores, * its best moves, and [ ] the last move.", "dim"),
    )
