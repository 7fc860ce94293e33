"""mnk solve, exact and audit"""

from typing import Annotated

import typer

from harness.cli import common
from harness.cli.common import flag, operand

commands = typer.Typer()

WalkBudget = Annotated[
    str | None, flag("N", "Give up after visiting this many positions. By default 10 million.")
]


@commands.command(
    context_settings=common.TAKES_POSITION,
    epilog="Example: mnk solve X../.O./..X, or mnk solve --board 5x5x4",
)
@common.calls_api("exact_answers:solution_view")
def solve(
    position: Annotated[
        str | None, typer.Argument(help="As in X.O/.X./... or b2a1c3. By default the empty board.")
    ] = None,
    board: common.PositionBoardFlag = None,
    max_positions: Annotated[
        str | None,
        flag(
            "N",
            "Give up after searching this many positions. The default depends on the board, and "
            "is 20 million for 7x7.",
        ),
    ] = None,
) -> None:
    """Find the result under perfect play, and every move that keeps it."""


@commands.command(epilog="Example: mnk exact rule_book random --board 4x3x3")
@common.calls_api("exact_answers:odds_view")
def exact(
    x: Annotated[str, typer.Argument(help="The strategy that moves first.")],
    o: Annotated[str, typer.Argument(help="The one that moves second.")],
    board: common.BoardFlag = "3x3",
    random_plies: common.RandomPliesFlag = "0",
    max_positions: WalkBudget = None,
) -> None:
    """Compute the true odds of a game between two strategies, with no sampling."""


@commands.command(epilog="Example: mnk audit subgame")
@common.calls_api("exact_answers:audit_view")
def audit(
    strategy: Annotated[str, operand("SPEC", "The strategy to examine.")],
    board: common.BoardFlag = "3x3",
    examples: Annotated[str, flag("N", "List the first N positions in which it errs.")] = "5",
    max_positions: WalkBudget = None,
) -> None:
    """Show where a strategy errs, and how to beat it."""
