"""mnk init, list and check"""

from pathlib import Path
from typing import Annotated

import typer

import harness
from harness.cli import common

commands = typer.Typer()


@commands.command(epilog="Example: mnk init demo")
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write them.")] = Path(),
    classroom: Annotated[
        bool, typer.Option("--class", help="Write a class instead: a config and submissions.")
    ] = False,
    as_json: common.AsJson = False,
) -> None:
    """Write a starter config and a heuristic to edit."""
    common.answer(
        lambda: harness.init(folder, classroom=classroom),
        "projects:starter_view",
        as_json,
        lambda paths: {"files": list(map(str, paths))},
    )


@commands.command("list", epilog="Example: mnk list")
def list_strategies(as_json: common.AsJson = False) -> None:
    """Show the strategies and their options."""
    common.answer(harness.list_strategies, "projects:listings_view", as_json)


@commands.command(epilog="Example: mnk check configs/boards.yaml")
def check(config: common.ConfigArgument, as_json: common.AsJson = False) -> None:
    """Find a config's faults and its size, and try your own entries."""
    common.answer(lambda: common.warn_of(harness.check(config)), "projects:check_view", as_json)
