"""mnk train and knowledge"""

from pathlib import Path
from typing import Annotated

import typer

from harness.cli import common
from harness.cli.common import flag, operand

commands = typer.Typer()


@commands.command(
    epilog="Example: mnk train pattern_learner --against random --games 500 --memory pupil.json"
)
@common.calls_api("learners:training_view")
def train(
    strategy: Annotated[str, operand("SPEC", "A learner, such as pattern_learner.")],
    against: Annotated[str, flag("SPEC", "Its opponent.")],
    games: Annotated[str, flag("N", "How many games to play, as X and O in turn.")],
    memory: Annotated[
        Path,
        flag("FILE", "The file to save the memory in. If it exists, training continues from it."),
    ],
    board: common.BoardFlag = "3x3",
    random_plies: common.RandomPliesFlag = "0",
    seed: common.SeedFlag = "0",
) -> None:
    """Let a learner play one long series, and save its memory."""


@commands.command(
    context_settings=common.TAKES_POSITION, epilog="Example: mnk knowledge pupil.json XX./.O./..."
)
@common.calls_api("learners:knowledge_view")
def knowledge(
    memory: Annotated[Path, operand("FILE", "A memory from `mnk train`, `play` or `serve`.")],
    position: Annotated[
        str | None, typer.Argument(help="The learner is to move. By default the empty board.")
    ] = None,
) -> None:
    """Show what a pattern learner knows, and what it would play."""
