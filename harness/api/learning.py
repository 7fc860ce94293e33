"""Training a learner, and looking into what a pattern learner knows."""

from dataclasses import asdict, dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from harness.entrants.memory_keeper import MemoryKeeper
from harness.entrants.spec import Spec
from harness.errors import Faults, InputError, warn
from harness.files import PathLike
from harness.game import streams
from harness.game.board import Board, unwinnable_note
from harness.game.openings import Openings
from harness.game.position import Position
from harness.inputs.values import Range, Whole, read_whole
from harness.kernels.arrays import Array
from harness.players.memory.file import MemoryFile
from harness.players.memory.knowledge import Knowledge, KnowsPatterns
from harness.players.memory.learned_ties import PositionResults
from harness.players.player import Player
from harness.progress import progress_bar
from harness.tournament.matches.referee import Table

_MAX_GAMES = 100_000_000
_STAGES = 5
_PATTERN_LEARNER = "pattern_learner"


@dataclass(frozen=True)
class Stage:
    """The learner's results from game `first` to game `last`, which count from 1."""

    first: int
    last: int
    wins: int
    draws: int
    losses: int
    score: float


@dataclass(frozen=True)
class Training:
    """The learner's results, in all and in `stages`. `continued` says that the file existed."""

    strategy: str
    against: str
    board: str
    memory: str
    continued: bool
    games: int
    wins: int
    draws: int
    losses: int
    score: float
    stages: tuple[Stage, ...]

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"stages": [asdict(stage) for stage in self.stages]}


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
    on, spec, rival = Board.parse(board), Spec.parse(strategy), Spec.parse(against)
    faults = Faults()
    with faults.at("games"):
        count = read_whole(games, Range(1, _MAX_GAMES))
    with faults.at("seed"):
        seed = read_whole(seed)
    with faults.at():
        openings = Openings.parse({"random_plies": random_plies})
        openings.check(on)
    faults.raise_any()
    if note := unwinnable_note(on):
        warn(note)

    keeper, opponent = MemoryKeeper(spec, on, Path(memory)), Player(rival, on)
    with keeper.locked():
        learner = keeper.resume(streams.stream("train", seed))
        learner.memory_file()  # a learner that can't save should say so before it plays
        # Going on from a file must not meet the same chance all over again.
        table_seed = streams.stream(seed, keeper.file.sha256()) if keeper.file else int(seed)
        points = _play_series(Table(on, table_seed, openings), learner, opponent, count, progress)
        keeper.save(learner)

    whole = _stage(points, 0, count)
    ends = sorted({count * part // _STAGES for part in range(_STAGES + 1)})
    return Training(
        *(spec.name, rival.name, str(on), str(memory), keeper.file is not None),
        *(count, whole.wins, whole.draws, whole.losses, whole.score),
        stages=tuple(_stage(points, *span) for span in pairwise(ends)),
    )


def knowledge(memory: PathLike, position: Position | str | None = None) -> Knowledge:
    """What a pattern learner knows, as the side to move in a position; by default the first."""
    file = MemoryFile.read(Path(memory))
    if _PATTERN_LEARNER not in file.memories:
        raise InputError(
            f"{file.name} is a memory of {' and '.join(file.memories)}; only "
            f"{_PATTERN_LEARNER}'s holds patterns"
        )
    ties = "learned" if PositionResults.kind in file.memories else "random"
    player = Player(Spec.parse({"use": _PATTERN_LEARNER, "memory": file, "ties": ties}), file.board)
    assert isinstance(player.scorer, KnowsPatterns)
    at = Position(file.board) if position is None else Position.parse(position, file.board)
    return player.scorer.knowledge(at, at.to_move)


def _play_series(
    table: Table, learner: Player, opponent: Player, count: int, progress: bool
) -> Array:
    """(count,): the half points that the learner took from each game."""
    opponent.begin_series(np.array([streams.stream("against", table.seed)], np.uint64))
    points = np.empty(count, np.int8)
    with progress_bar(progress, count, "games") as bar:
        for game in range(count):
            x, o = (opponent, learner) if game % 2 else (learner, opponent)
            # Namesakes share their random keys, so then each game needs a number of its own.
            number = game if x.name == o.name else game // 2
            result = table.play_and_learn(x, o, np.array([number])).results[0]
            points[game] = 2 - result if game % 2 else result
            bar.update()
    return points


def _stage(points: Array, start: int, stop: int) -> Stage:
    losses, draws, wins = np.bincount(points[start:stop], minlength=3).tolist()
    return Stage(start + 1, stop, wins, draws, losses, (wins + draws / 2) / (stop - start))
