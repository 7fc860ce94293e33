"""mnk compare, discover, tune and randomness"""

from pathlib import Path
from typing import Annotated, Any

import typer

import harness
from harness.cli import common
from harness.cli.common import flag, operand, switch

commands = typer.Typer()


@commands.command(epilog="Example: mnk compare two_ply subgame --board 5x5x4 --random-plies 2")
@common.calls_api("studies:duel_view")
def compare(
    a: Annotated[str, operand("A", "The strategy that may be stronger.")],
    b: Annotated[str, operand("B", "The one to beat.")],
    board: common.BoardFlag = "3x3",
    random_plies: common.RandomPliesFlag = "0",
    radius: Annotated[
        str | None, flag("N", "Keep the random moves within N rows and columns of the middle.")
    ] = None,
    openings: Annotated[
        str | None, flag("FILE", "Take the openings from this file, in turn.")
    ] = None,
    shuffle: Annotated[
        bool, switch("--shuffle", "Take them in an order that the seed fixes.")
    ] = False,
    elo0: Annotated[str, flag("N", "H0: A is only this much stronger.")] = "0",
    elo1: Annotated[str, flag("N", "H1: A is this much stronger.")] = "10",
    alpha: Annotated[str, flag("N", "The chance of deciding H1 when H0 holds.")] = "0.05",
    beta: Annotated[str, flag("N", "The chance of deciding H0 when H1 holds.")] = "0.05",
    max_games: Annotated[str, flag("N", "Give up, undecided, after this many.")] = "200,000",
    seed: common.SeedFlag = "0",
    jobs: common.JobsFlag = None,
    scheduler: common.SchedulerFlag = None,
    faults: Annotated[
        str, flag("stop|forfeit", "A move that fails ends the test, or the game.")
    ] = "stop",
    move_time: Annotated[
        str | None, flag("SECONDS", "The most that your code has for a move.")
    ] = None,
    strict: Annotated[
        bool, switch("--strict", "Exit with status 3 unless the decision is H1.")
    ] = False,
) -> None:
    """Play until it is known whether A is stronger than B."""


@commands.command(epilog="Example: mnk discover --board 8x8x5")
def discover(
    board: common.BoardFlag = "3x3",
    games: Annotated[str | None, flag("N", "Games of self-play to learn from.")] = None,
    depth: Annotated[str, flag("N", "Plies that self-play looks ahead; best even.")] = "2",
    seed: common.SeedFlag = "0",
    jobs: common.JobsFlag = None,
    out: Annotated[Path | None, flag("DIR", "By default results/discover_<board>.")] = None,
    force: common.ForceFlag = False,
    as_json: common.AsJson = False,
) -> None:
    """Learn a heuristic by self-play, and show what it learnt."""
    folder = out or Path("results") / f"discover_{harness.Board.parse(board)}"
    how: dict[str, Any] = {"games": games, "depth": depth, "seed": seed, "jobs": jobs}
    common.answer(
        lambda: harness.discover(board, **how, out=folder, force=force, progress=True),
        "discovery:discovery_view",
        as_json,
    )


commands.command("tune", epilog="Example: mnk tune configs/tune_factor.yaml")(
    common.config_command(
        "tune", "studies:tuning_view", "Find the best options, and confirm them on fresh games."
    )
)
commands.command("randomness", epilog="Example: mnk randomness configs/randomness.yaml")(
    common.config_command(
        "randomness", "randomness:randomness_view", "Find out whether chance helps each strategy."
    )
)
