"""mnk init, list and check"""

from pathlib import Path
from typing import Annotated

import typer

import harness
from harness.cli import common
from harness.cli.common import operand, switch

commands = typer.Typer()


@commands.command(epilog="Example: mnk init demo")
def init(
    folder: Annotated[Path, operand("DIR", "The folder to write into.")] = Path(),
    classroom: Annotated[
        bool, switch("--class", "Write a class instead: a config and submissions.")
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
@common.calls_api("projects:listings_view")
def list_strategies() -> None:
    """Show the strategies and their options."""


@commands.command(epilog="Example: mnk check configs/boards.yaml")
@common.calls_api("projects:check_view")
def check(
    config: common.ConfigArgument,
    strict: Annotated[bool, switch("--strict", "Exit with status 3 if an entry fails.")] = False,
) -> None:
    """Check a config for mistakes, count its games, and try your own entries."""
