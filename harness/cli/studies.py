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
        bool, switch("--shuffle", "Shuffle the openings of the file, by the seed.")
    ] = False,
    elo0: Annotated[
        str, flag("N", "A lead of this many Elo, or less, should get a no (H0).")
    ] = "0",
    elo1: Annotated[
        str, flag("N", "A lead of this many Elo, or more, should get a yes (H1).")
    ] = "10",
    alpha: Annotated[str, flag("N", "The accepted chance of a wrong yes.")] = "0.05",
    beta: Annotated[str, flag("N", "The accepted chance of a wrong no.")] = "0.05",
    max_games: Annotated[str, flag("N", "Give up, undecided, after this many.")] = "200,000",
    seed: common.SeedFlag = "0",
    jobs: common.JobsFlag = None,
    scheduler: common.SchedulerFlag = None,
    faults: Annotated[
        str, flag("stop|forfeit", "Whether a move that fails stops the test or loses that game.")
    ] = "stop",
    move_time: Annotated[
        str | None, flag("SECONDS", "The processor time that your code may take for a move.")
    ] = None,
    strict: Annotated[
        bool, switch("--strict", "Exit with status 3 unless the answer is yes.")
    ] = False,
) -> None:
    """Play until it is known whether A is stronger than B."""


@commands.command(epilog="Example: mnk discover --board 8x8x5")
def discover(
    board: common.BoardFlag = "3x3",
    games: Annotated[
        str | None, flag("N", "Games of self-play to learn from. By default 20,000.")
    ] = None,
    depth: Annotated[
        str, flag("N", "How many moves self-play looks ahead. An even number learns best.")
    ] = "2",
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
