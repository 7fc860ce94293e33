"""mnk train and knowledge"""

from pathlib import Path
from typing import Annotated

import typer

import harness
from harness.cli import common

commands = typer.Typer()


@commands.command(
    epilog="Example: mnk train pattern_learner --against random --games 500 --memory pupil.json"
)
def train(
    spec: Annotated[str, typer.Argument(help="A learner, such as pattern_learner.")],
    against: Annotated[str, typer.Option(metavar="SPEC", help="Its opponent.")],
    games: Annotated[str, typer.Option(metavar="N", help="It is X and O in turn.")],
    memory: Annotated[
        Path, typer.Option(metavar="FILE", help="Where to save. If it exists, go on from it.")
    ],
    board: common.BoardFlag = "3x3",
    random_plies: common.RandomPliesFlag = "0",
    seed: common.SeedFlag = "0",
    as_json: common.AsJson = False,
) -> None:
    """Let a learner play one long series, and save its memory."""
    common.answer(
        lambda: harness.train(
            *(spec, against, games, memory),
            board=board,
            random_plies=random_plies,
            seed=seed,
            progress=True,
        ),
        "learners:training_view",
        as_json,
    )


@commands.command(
    context_settings=common.TAKES_POSITION, epilog="Example: mnk knowledge pupil.json XX./.O./..."
)
def knowledge(
    file: Annotated[Path, typer.Argument(help="A memory from `mnk train`, `play` or `serve`.")],
    position: Annotated[
        str | None, typer.Argument(help="The learner is to move. By default the empty board.")
    ] = None,
    as_json: common.AsJson = False,
) -> None:
    """Show what a pattern learner knows, and what it would play."""
    common.answer(lambda: harness.knowledge(file, position), "learners:knowledge_view", as_json)
