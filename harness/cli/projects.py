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
    as_json: common.AsJson = False,
) -> None:
    """Write a starter config and a heuristic to edit."""
    from harness.reporting.terminal.projects import render_starter

    common.answer(
        lambda: harness.init(folder),
        render_starter,
        as_json,
        lambda paths: {"files": list(map(str, paths))},
    )


@commands.command("list", epilog="Example: mnk list")
def list_strategies(as_json: common.AsJson = False) -> None:
    """Show the strategies and their options."""
    from harness.reporting.terminal.projects import render_listings

    common.answer(harness.list_strategies, render_listings, as_json, common.each_to_dict)


@commands.command(epilog="Example: mnk check configs/boards.yaml")
def check(config: common.ConfigArgument, as_json: common.AsJson = False) -> None:
    """Find a config's faults and its size, without playing."""
    from harness.reporting.terminal.projects import render_check

    common.answer(lambda: common.warn_of(harness.check(config)), render_check, as_json)
