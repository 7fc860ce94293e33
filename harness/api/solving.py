"""Exact answers: a position's value, a pairing's odds and a strategy's weaknesses."""

from typing import Any

from harness.analysis import auditing
from harness.analysis.budget import MAX_POSITIONS
from harness.analysis.odds import Odds, exact_odds
from harness.entrants.loading import load_spec
from harness.errors import about, argument, warn
from harness.game import Board, Openings, Position
from harness.game.board import unwinnable_note
from harness.game.notation import PositionLike
from harness.inputs.values import Range, Whole, read_whole
from harness.solver.solving import Solution, solve_position

_BUDGETS = Range(1, 10**15)
_EXAMPLES = Range(0, 10_000)


class Audit(auditing.Audit):
    __doc__ = auditing.Audit.__doc__

    def _repr_html_(self) -> str:
        from harness.reporting.media.notebook import as_html
        from harness.reporting.views.exact_answers import audit_view

        return as_html(audit_view(self))


def solve(
    position: Position | PositionLike | None = None,
    *,
    board: object = None,
    max_positions: Whole | None = None,
    progress: bool = False,
) -> Solution:
    """The result under perfect play of a position, by default the empty board, and its best moves.

    Raises InputError if the search would visit more than `max_positions` positions.
    """
    if position is None:
        position = Position(Board.parse("3x3" if board is None else board))
    position = Position.parse(position, board)
    _read_board(position.board)
    return solve_position(position, _read_budget(max_positions), progress)


def exact(
    x: Any,
    o: Any,
    *,
    board: object = "3x3",
    random_plies: Whole = 0,
    max_positions: Whole | None = None,
    progress: bool = False,
) -> Odds:
    """The true odds of a game between two strategies, with no sampling.

    Raises InputError if either samples or learns, or if their games pass through more than
    `max_positions` positions.
    """
    on = _read_board(board)
    openings = Openings.of_flags(on, random_plies)
    budget = _read_budget(max_positions) or MAX_POSITIONS
    with load_spec(x).player(on) as first, load_spec(o).player(on) as second:
        return exact_odds(first, second, openings, budget, progress)


def audit(
    strategy: Any,
    *,
    board: object = "3x3",
    examples: Whole = 5,
    max_positions: Whole | None = None,
    progress: bool = False,
) -> Audit:
    """Find the positions in which a strategy errs, and the shortest games that it loses.

    The result lists the first `examples` of those positions. Raises InputError if the strategy
    samples or learns, or if the board has more than `max_positions` positions.
    """
    budget = _read_budget(max_positions) or MAX_POSITIONS
    with about(argument("examples")):
        count = read_whole(examples, _EXAMPLES)
    with load_spec(strategy).player(_read_board(board)) as player:
        return Audit(**vars(auditing.audit_player(player, count, budget, progress)))


def _read_board(value: object) -> Board:
    board = Board.parse(value)
    if note := unwinnable_note(board):
        warn(note)
    return board


def _read_budget(value: Whole | None) -> int | None:
    with about(argument("max_positions")):
        return None if value is None else read_whole(value, _BUDGETS)
