"""mnk run, report, replay, review and export"""

from pathlib import Path
from typing import Annotated

import typer

import harness
from harness.cli import common
from harness.cli.common import flag, operand, switch
from harness.errors import about
from harness.inputs.values import Range, read_whole

commands = typer.Typer()

ResultsFolder = Annotated[Path, operand("DIR", "The folder of a run.")]


commands.command("run", epilog="Example: mnk run configs/classic.yaml --games 10000")(
    common.config_command(
        "run",
        "tournament:results_view",
        "Play a config's tournament, and write tables, plots and a page.",
    )
)


@commands.command(epilog="Example: mnk report results/classic --plots pdf --tables latex")
@common.calls_api("tournament:results_view")
def report(
    out: ResultsFolder,
    plots: Annotated[
        list[str] | None, flag("svg|pdf", "Also write the plots in this format.")
    ] = None,
    tables: Annotated[
        list[str] | None, flag("markdown|latex", "Also write the tables in this format.")
    ] = None,
) -> None:
    """Write a run's tables, plots and page again from its games."""


@commands.command(epilog="Example: mnk replay results/classic --x random --o two_ply --game 3")
def replay(
    out: ResultsFolder,
    x: Annotated[str, flag("NAME", "Who moved first.", "--x")],
    o: Annotated[str, flag("NAME", "Who moved second.", "--o")],
    game: Annotated[str, flag("N", "The game's number, from 1.")] = "1",
    board: Annotated[str | None, flag("B", "By default the run's only board, or 3x3.")] = None,
    move: Annotated[str | None, flag("N", "Draw the scores before this move.")] = None,
    as_json: common.AsJson = False,
) -> None:
    """Show a stored game, and the move that lost it."""
    with about("--move"):
        number = None if move is None else read_whole(move, Range(low=1))
    common.answer(
        lambda: harness.replay(out, x=x, o=o, game=game, board=board),
        "replay:replay_view",
        as_json,
        move=number,
    )


@commands.command(epilog="Example: mnk review results/classic -s subgame")
def review(
    out: ResultsFolder,
    strategies: Annotated[
        list[str] | None,
        flag("NAME", "Review only this strategy. It can be repeated.", "--strategy", "-s"),
    ] = None,
    board: Annotated[str | None, flag("B", "Only this board.")] = None,
    games: Annotated[
        str | None,
        flag("N", "Games to read of each pairing. By default 100, or 1,000 on up to 16 cells."),
    ] = None,
    private: Annotated[
        bool, switch("--private", "Name no other entry on an entry's page.")
    ] = False,
    jobs: common.JobsFlag = None,
    as_json: common.AsJson = False,
) -> None:
    """Find why each strategy lost its games, and write a page for each."""
    common.answer(
        lambda: harness.review(
            out, strategies, board=board, games=games, jobs=jobs, progress=True, private=private
        ),
        "mistakes:reviews_view",
        as_json,
        out=out,
    )


@commands.command(epilog="Example: mnk export results/gomoku --format sgf --out games.sgf")
@common.calls_api("replay:export_view")
def export(
    results: ResultsFolder,
    format: Annotated[str, flag("sgf|psq", "The files' format.")],
    out: Annotated[Path, flag("PATH", "A file for SGF, a folder for PSQ.")],
    board: Annotated[str | None, flag("B", "Only this board.")] = None,
    x: Annotated[
        str | None, flag("NAME", "Only games in which this strategy moved first.", "--x")
    ] = None,
    o: Annotated[
        str | None, flag("NAME", "Only games in which this strategy moved second.", "--o")
    ] = None,
    games: Annotated[
        str | None, flag("N", "Only the first N games of each pairing and side.")
    ] = None,
    force: Annotated[bool, switch("--force", "Replace an earlier export.")] = False,
) -> None:
    """Write a run's games for Gomoku programs to read."""
