"""Training a learner, and looking into what a pattern learner knows."""

from pathlib import Path
from typing import Any

from harness.entrants.catalog import installed
from harness.entrants.loading import load_spec
from harness.entrants.memory_keeper import MemoryKeeper
from harness.errors import Faults, InputError, argument, warn
from harness.files import PathLike
from harness.game import Board, Openings, Position
from harness.game.board import unwinnable_note
from harness.inputs.values import Range, Whole, read_whole
from harness.players.memory.file import MemoryFile
from harness.players.memory.knowledge import Knowledge, KnowsPatterns
from harness.players.memory.learned_ties import LearnedTies
from harness.studies.training import Training, train_learner
from harness.tournament.matches.referee import Referee

_MAX_GAMES = 100_000_000


def train(
    strategy: Any,
    against: Any,
    games: Whole,
    memory: PathLike,
    *,
    board: object = "3x3",
    random_plies: Whole = 0,
    seed: Whole = 0,
    progress: bool = False,
) -> Training:
    """Let a learner play one series, as X and O in turn, and save its memory.

    If the file exists the learner continues from it. It is written once, at the end.
    """
    on, spec, rival = Board.parse(board), load_spec(strategy), load_spec(against)
    faults = Faults()
    with faults.at(argument("games")):
        count = read_whole(games, Range(1, _MAX_GAMES))
    with faults.at(argument("seed")):
        seed = read_whole(seed)
    with faults.at():
        openings = Openings.of_flags(on, random_plies)
    faults.raise_any()
    if note := unwinnable_note(on):
        warn(note)

    keeper = MemoryKeeper(spec, on, Path(memory))
    with rival.player(on) as opponent:
        return train_learner(keeper, opponent, Referee(on, int(seed), openings), count, progress)


def knowledge(memory: PathLike, position: Position | str | None = None) -> Knowledge:
    """Show what a pattern learner's memory holds, and the move that it would play.

    The learner is the side to move in `position`, which defaults to the empty board.
    """
    file = MemoryFile.read(Path(memory))
    at = Position(file.board) if position is None else Position.parse(position, file.board)
    ties = "learned" if LearnedTies.kind in file.memories else "random"
    for name in file.memories.keys() & installed().keys():
        with load_spec({"use": name, "memory": file, "ties": ties}).player(file.board) as player:
            if isinstance(player.scorer, KnowsPatterns):
                return player.scorer.knowledge(at, at.to_move)
    kinds = " and ".join(file.memories)
    raise InputError(f"{file.name} is a memory of {kinds}; only a pattern learner's holds patterns")
