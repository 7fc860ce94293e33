"""mnk play, serve and engine"""

import secrets
from pathlib import Path
from typing import Annotated

import typer

from harness.cli import common
from harness.cli.common import flag, operand
from harness.errors import Faults, InputError, about
from harness.inputs.values import Range, read_name, read_whole

commands = typer.Typer()

SeedFlag = Annotated[
    str | None, flag("N", "The same seed gives the same replies. Without it they vary.")
]


@commands.command(epilog="Example: mnk play -s two_ply --board 5x5x4 --mark o --first computer")
def play(
    strategy: Annotated[str, flag("SPEC", "Your opponent.", "--strategy", "-s")] = "ultimate",
    board: common.BoardFlag = "3x3",
    mark: Annotated[str, flag("x|o", "Your mark.")] = "x",
    first: Annotated[str, flag("me|computer", "Who begins.")] = "me",
    memory: Annotated[Path | None, flag("FILE", "Where a learner keeps what it learns.")] = None,
    seed: SeedFlag = None,
) -> None:
    """Play against a strategy in the terminal. Moves may be piped in."""
    from harness.entrants.loading import load_spec
    from harness.game.board import Board
    from harness.game.position import MARKS
    from harness.interactive.game import FIRST_MOVERS, Game
    from harness.interactive.opponent import Opponent
    from harness.interactive.terminal import TerminalPlay

    on, spec, faults = Board.parse(board), load_spec(strategy), Faults()
    with faults.at("--mark"):
        mark = read_name(mark, MARKS, "mark")
    with faults.at("--first"):
        first = read_name(first, FIRST_MOVERS, "player")
    with faults.at("--seed"):
        seed = None if seed is None else str(read_whole(seed))
    faults.raise_any()
    game = Game(secrets.token_hex(8), on, mark, first, seed=seed)
    TerminalPlay(Opponent(spec, on, spec.name, memory), game).run()


@commands.command(epilog="Example: mnk serve configs/classic.yaml --memory memories")
def serve(
    config: Annotated[
        Path | None, typer.Argument(help="A config whose strategies to offer as well.")
    ] = None,
    port: Annotated[str, flag("N", "The port to listen on. 0 takes any free one.")] = "8000",
    memory: Annotated[Path | None, flag("DIR", "Where learners keep what they learn.")] = None,
    max_size: Annotated[str, flag("N", "The longest side of a board that the page allows.")] = "19",
) -> None:
    """Play against any strategy in a browser, on this computer only."""
    from harness.game.board import MAX_SIDE
    from harness.interactive import server
    from harness.interactive.address import MIN_SIDE
    from harness.interactive.roster import Roster

    faults = Faults()
    with faults.at("--port"):
        number = read_whole(port, Range(0, 65535))
    with faults.at("--max-size"):
        max_side = read_whole(max_size, Range(MIN_SIDE, MAX_SIDE))
    faults.raise_any()
    if memory is not None and memory.exists() and not memory.is_dir():
        raise InputError(f"--memory: {memory} is a file, but `serve` needs a folder")
    server.serve(Roster(config, memory), number, max_side)


@commands.command(epilog='Example: printf "START 15\\nBEGIN\\n" | mnk engine ultimate')
def engine(
    strategy: Annotated[str, operand("SPEC", "The strategy that plays.")],
    seed: SeedFlag = None,
) -> None:
    """Be a Gomocup engine on standard input and output."""
    from harness.entrants.loading import load_spec
    from harness.gomocup.engine import Engine
    from harness.gomocup.pipes import private_pipes

    with about("--seed"):
        number = None if seed is None else read_whole(seed)
    with private_pipes() as pipes:  # first, since a user's file may print as it loads
        for answer in Engine(load_spec(strategy), number).answers(pipes.lines()):
            pipes.send(answer)
