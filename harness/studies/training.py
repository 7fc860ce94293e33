"""Letting a learner play one long series, and saving what it learned."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from harness.entrants.memory_keeper import MemoryKeeper
from harness.game import streams
from harness.game.json_data import JsonData
from harness.kernels import Array
from harness.players.player import Player
from harness.progress import progress_bar
from harness.tournament.matches.referee import Referee

_STAGES = 5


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
class Training(JsonData):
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


def train_learner(
    keeper: MemoryKeeper, opponent: Player, referee: Referee, count: int, progress: bool
) -> Training:
    points = np.empty(count, np.int8)
    with keeper.locked(), keeper.resume(streams.stream("train", referee.seed)) as learner:
        learner.memory_file()  # a learner that can't save should say so before it plays
        if keeper.file:  # going on from a file must not meet the same chance all over again
            referee.seed = streams.stream(referee.seed, keeper.file.hashes[keeper.file.name])
        opponent.begin_series(np.array([streams.stream("against", referee.seed)], np.uint64))
        with progress_bar(progress, count, "games") as bar:
            for game in range(count):
                points[game] = referee.play_next(learner, opponent, game)
                bar.update()
        keeper.save(learner)
    whole = _stage(points, 0, count)
    ends = sorted({count * part // _STAGES for part in range(_STAGES + 1)})
    return Training(
        *(learner.name, opponent.name, str(referee.board), keeper.name, keeper.file is not None),
        *(count, whole.wins, whole.draws, whole.losses, whole.score),
        stages=tuple(_stage(points, *span) for span in pairwise(ends)),
    )


def _stage(points: Array, start: int, stop: int) -> Stage:
    losses, draws, wins = np.bincount(points[start:stop], minlength=3).tolist()
    return Stage(start + 1, stop, wins, draws, losses, (wins + draws / 2) / (stop - start))
