"""mnk run, report and replay"""

from pathlib import Path
from typing import Annotated

import typer

import harness
from harness.cli import common

commands = typer.Typer()

ResultsFolder = Annotated[Path, typer.Argument(metavar="DIR", help="The folder of a run.")]


commands.command("run", epilog="Example: mnk run configs/classic.yaml --games 10000")(
    common.config_command(
        "run",
        "tournament:render_results",
        "Play a config's tournament, and write tables, plots and a page.",
    )
)


@commands.command(epilog="Example: mnk report results/classic")
def report(out: ResultsFolder, as_json: common.AsJson = False) -> None:
    """Write a run's tables, plots and page again from its games."""
    common.answer(lambda: common.warn_of(harness.report(out)), "tournament:render_results", as_json)


@commands.command(epilog="Example: mnk replay results/classic --x random --o two_ply --game 3")
def replay(
    out: ResultsFolder,
    x: Annotated[str, typer.Option("--x", metavar="NAME", help="Who moved first.")],
    o: Annotated[str, typer.Option("--o", metavar="NAME", help="Who moved second.")],
    game: Annotated[str, typer.Option(metavar="N", help="Its number, from 1.")] = "1",
    board: Annotated[
        str | None, typer.Option(metavar="B", help="By default the run's only board, or 3x3.")
    ] = None,
    as_json: common.AsJson = False,
) -> None:
    """Show a stored game move by move, with the mover's scores."""
    common.answer(
        lambda: harness.replay(out, x=x, o=o, game=game, board=board),
        "replay:render_replay",
        as_json,
    )
