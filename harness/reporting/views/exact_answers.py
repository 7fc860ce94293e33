"""What `solve`, `exact` and `audit` show in the terminal."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from harness.analysis.auditing import Audit, Blunder, LosingMove, positions_of
from harness.analysis.odds import Odds
from harness.game.cells import cell_name, cell_names, name_moves
from harness.inputs.values import either, printable
from harness.reporting.media.terminal import (
    describe_choice,
    draw_board,
    draw_scores,
    plain_table,
    side_by_side,
)
from harness.solver.solving import Solution
from harness.stats import wording

_RESULTS = {"x": "X wins", "o": "O wins", "draw": "a draw"}


def render_solution(solution: Solution) -> Group:
    position, result = solution.position, _RESULTS[solution.value]
    subject = f"{position} on {position.board}" if position.ply else str(position.board)
    if position.result:
        drawing = draw_board(position, {}, position.winning_cells)
        return Group(Text(f"{subject} is over: {result}\n"), drawing)
    mover, board = position.to_move.upper(), position.board
    if solution.value not in ("draw", position.to_move):
        advice = f"Every move loses for {mover}."
    else:
        every = len(solution.best) == len(position.legal_moves)
        verb = "draws" if solution.value == "draw" else "wins"
        best = "any move" if every else name_moves(solution.best, board)
        advice = f"{mover} {verb} with {best}."
    labels = {move.cell: Text(cell_name(move.cell, board), "dim") for move in position.legal_moves}
    labels |= {cell: Text(f"{cell_name(cell, board)}*", "bold green") for cell in solution.best}
    return Group(
        Text(f"{subject}, {mover} to move: {result} under perfect play\n", "bold"),
        draw_board(position, labels),
        Text(f"\n{advice}"),
        Text(f"* keeps the result. Positions searched: {solution.positions:,}.", "dim"),
    )


def render_odds(odds: Odds) -> Group:
    plies = odds.openings.random_plies
    opening = f", after {plies} random {'ply' if plies == 1 else 'plies'}" if plies else ""
    table = plain_table("Result", "Chance")
    table.add_row(Text(f"X wins ({printable(odds.x)})"), wording.chance(odds.x_wins))
    table.add_row("Draw", wording.chance(odds.draws))
    table.add_row(Text(f"O wins ({printable(odds.o)})"), wording.chance(odds.o_wins))
    return Group(
        Text(f"Exact odds on {odds.board}{opening}\n", "bold"),
        table,
        Text(f"\nUnfinished positions that their games can reach: {odds.positions:,}.", "dim"),
    )


def render_audit(audit: Audit) -> Group:
    share = audit.blunder_positions / audit.positions
    how_many = f"{audit.blunder_positions:,} ({share:.1%})" if share else "none"
    positions = f"{audit.positions:,} unfinished positions"
    parts: list[RenderableType] = [
        Text(f"{printable(audit.strategy)} on {audit.board}\n", "bold"),
        Text(f"It can give up game value in {how_many} of the {positions}."),
    ]
    if audit.blunders:
        parts += [
            Text("The earliest, which its own play may never reach:\n"),
            _list(audit.blunders),
        ]
    for mark, chance, game, move in (
        ("X", audit.beaten_as_x, audit.lost_game_as_x, audit.losing_move_as_x),
        ("O", audit.beaten_as_o, audit.lost_game_as_o, audit.losing_move_as_o),
    ):
        if game is None:
            parts.append(Text(f"\nAs {mark} it can't be beaten.", "bold"))
            continue
        how_often = f"{wording.chance(chance)} of the time"
        parts += [
            Text(f"\nAs {mark} the best possible opponent beats it {how_often}.", "bold"),
            Text(f"A shortest lost game: {', '.join(cell_names(game, audit.board))}\n"),
            _draw_game(audit, game, move),
            _explain(move)
            if move
            else Text("No move was to blame: the game is lost from the start."),
        ]
    return Group(*parts)


def _list(blunders: Sequence[Blunder]) -> Table:
    table = plain_table(
        "Position", "To move", "Could", "With", "But plays", "Chance", text_columns=5
    )
    for each in blunders:
        table.add_row(
            str(each.position),
            each.position.to_move.upper(),
            "draw" if each.value == "draw" else "win",
            either(cell_names(each.right, each.position.board)),
            either(cell_names(each.wrong, each.position.board)),
            wording.chance(each.probability),
        )
    return table


def _draw_game(audit: Audit, game: Sequence[int], losing: LosingMove | None) -> RenderableType:
    blocks = []
    positions = positions_of(audit.board, game)
    for number, cell in enumerate(game, start=1):
        mover = positions[number - 1].to_move.upper()
        caption = Text(f"{number}. {mover} plays {cell_name(cell, audit.board)}")
        if losing and number == losing.number:
            caption = Text(f"{caption}??", "bold red")
        after = positions[number]
        blocks.append([caption, draw_board(after, {}, after.winning_cells or [cell])])
    return side_by_side(blocks)


def _explain(move: LosingMove) -> Group:
    verb = "drawn" if move.blunder.value == "draw" else "won"
    cell, *right = cell_names((move.cell, *move.blunder.right), move.blunder.position.board)
    return Group(
        Text(
            f"The losing move is move {move.number}, at cell {cell}. "
            f"Cell {either(right)} would have {verb}. Its scores there:"
        ),
        draw_scores(move.scores),
        Text(f"It {describe_choice(move.scores)}."),
    )
