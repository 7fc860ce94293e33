"""What `solve`, `exact` and `audit` show."""

from collections.abc import Sequence

from rich.text import Text

from harness.analysis.auditing import Audit, Blunder, LosingMove
from harness.analysis.odds import Odds
from harness.game import Board
from harness.game.cells import cell_name, cell_names, name_moves
from harness.game.position import positions_of
from harness.inputs.values import either
from harness.reporting.blocks import Blocks, Cell, Diagram, Gallery, Heading, Table
from harness.reporting.views.scores import describe_choice
from harness.solver.solving import Solution
from harness.stats import wording

_RESULTS = {"x": "X wins", "o": "O wins", "draw": "a draw"}


def solution_view(solution: Solution) -> Blocks:
    position, result = solution.position, _RESULTS[solution.value]
    subject = f"{position} on {position.board}" if position.ply else str(position.board)
    if position.result:
        return [f"{subject} is over: {result}", Diagram(position, position.winning_cells, {})]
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
    return [
        Heading(f"{subject}, {mover} to move: {result} under perfect play"),
        Diagram(position, labels=labels),
        advice,
        Text(f"* keeps the result. Positions searched: {solution.positions:,}.", "dim"),
    ]


def odds_view(odds: Odds) -> Blocks:
    plies = odds.openings.random_plies
    opening = f", after {plies} random {'ply' if plies == 1 else 'plies'}" if plies else ""
    yield Heading(f"Exact odds on {odds.board}{opening}")
    chances = {
        f"X wins ({odds.x})": odds.x_wins,
        "Draw": odds.draws,
        f"O wins ({odds.o})": odds.o_wins,
    }
    yield Table(("Result", "Chance"), [(it, wording.chance(p)) for it, p in chances.items()])
    yield Text(f"Unfinished positions that their games can reach: {odds.positions:,}.", "dim")


def audit_view(audit: Audit) -> Blocks:
    share = wording.percent(audit.blunder_positions / audit.positions)
    how_many = f"{audit.blunder_positions:,} ({share})" if audit.blunder_positions else "none"
    yield Heading(f"{audit.strategy} on {audit.board}")
    positions = f"{audit.positions:,} unfinished positions"
    yield f"It can give up game value in {how_many} of the {positions}."
    if audit.blunders:
        yield "The earliest, which its own play may never reach:"
        columns = ("Position", "To move", "Could", "With", "But plays", "Chance")
        yield Table(columns, list(map(_blunder_row, audit.blunders)), text_columns=5)
    for mark, chance, game, move in (
        ("X", audit.beaten_as_x, audit.lost_game_as_x, audit.losing_move_as_x),
        ("O", audit.beaten_as_o, audit.lost_game_as_o, audit.losing_move_as_o),
    ):
        if game is None:
            yield Heading(f"As {mark} it can't be beaten.")
            continue
        how_often = f"{wording.chance(chance)} of the time"
        yield Heading(f"As {mark} the best possible opponent beats it {how_often}.")
        yield from _lost_game(audit.board, game, move)


def _blunder_row(blunder: Blunder) -> list[Cell]:
    position = blunder.position
    return [
        Diagram(position, blunder.wrong),
        position.to_move.upper(),
        "draw" if blunder.value == "draw" else "win",
        either(cell_names(blunder.right, position.board)),
        either(cell_names(blunder.wrong, position.board)),
        wording.chance(blunder.probability),
    ]


def _lost_game(board: Board, game: Sequence[int], losing: LosingMove | None) -> Blocks:
    yield f"A shortest lost game: {', '.join(cell_names(game, board))}"
    positions, diagrams = positions_of(board, game), []
    for number, cell in enumerate(game, start=1):
        before, after = positions[number - 1 : number + 1]
        title = Text(f"{number}. {before.to_move.upper()} plays {cell_name(cell, board)}")
        if losing and number == losing.number:
            title = Text(f"{title}??", "bold red")
        diagrams.append(Diagram(after, after.winning_cells or [cell], {}, title))
    yield Gallery(diagrams)
    if losing is None:
        yield "No move was to blame: the game is lost from the start."
        return
    verb = "drawn" if losing.blunder.value == "draw" else "won"
    played, *right = cell_names((losing.cell, *losing.blunder.right), board)
    yield (
        f"The losing move is move {losing.number}, at cell {played}. "
        f"Cell {either(right)} would have {verb}. Its scores there:"
    )
    yield Diagram(losing.scores, caption=f"It {describe_choice(losing.scores)}.")
