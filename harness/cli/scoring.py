"""mnk score"""

from pathlib import Path
from typing import Annotated

import typer

from harness.cli import common
from harness.cli.common import flag

commands = typer.Typer()


@commands.command(
    context_settings=common.TAKES_POSITION,
    epilog="Example: mnk score X.O/.X./... -s subgame -s two_ply",
)
@common.calls_api("scores:scores_view")
def score(
    position: Annotated[
        str, typer.Argument(help="Rows from the top, as in X.O/.X./..., or moves, as in b2a1c3.")
    ],
    strategies: Annotated[
        list[str],
        flag(
            "SPEC", "The strategy, such as two_ply. Repeat -s to see several.", "--strategy", "-s"
        ),
    ],
    board: common.PositionBoardFlag = None,
    plot: Annotated[Path | None, flag("FILE", "Save a heat map: .png, .svg or .pdf.")] = None,
    explain: Annotated[
        str | None, flag("CELL|best", "For `shapes`: show what this move's score is made of.")
    ] = None,
    seed: common.SeedFlag = "0",
) -> None:
    """Show the score that a strategy gives each legal move."""
