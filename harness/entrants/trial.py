"""Trying a user's entry on a few positions, in a process of its own, before any game."""

import random
import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace

import numpy as np

from harness.entrants.limits import Limits
from harness.entrants.processes import hosts
from harness.entrants.spec import Spec
from harness.errors import InputError, RunError
from harness.game import Batch, Board, Position
from harness.kernels import Array
from harness.players.scorer import Scorer

_GAMES_TRIED = 3
_BOARDS_TRIED = 3


@hosts.kept()
def try_out(spec: Spec, boards: Sequence[Board], limits: Limits) -> list[str]:
    """What goes wrong when a user's entry is asked about a few positions of each board."""
    limits = replace(limits, faults="stop", move_time=limits.move_time or limits.start_time)
    if not spec.is_users:
        return []
    try:
        spec = replace(spec, limits=limits)
        for board in boards[:_BOARDS_TRIED]:
            spec.check(board)
            with closing(spec.scorer(board)) as scorer:
                if scorer.memory:
                    scorer.memory.begin(np.zeros(1, np.uint64), None)
                answers = {}
                enough = time.monotonic() + limits.start_time
                for position in _some_positions(board):
                    if time.monotonic() < enough:
                        batch = Batch.of([position])
                        try:
                            answers[position] = scorer.score(batch, batch.legal, exact=False).values
                        except RunError as error:
                            return [f"{error}{scorer.advice()}"]
                if spec.is_program and not scorer.uses_chance:
                    _check_determinism(scorer, answers)
                if scorer.warning:
                    return [scorer.warning]
    except (InputError, RunError) as error:
        return [str(error)]
    return []


def _check_determinism(scorer: Scorer, answers: Mapping[Position, Array]) -> None:
    for key, (position, before) in enumerate(answers.items(), start=1):
        batch = Batch.of([position], np.array([key], np.uint64))
        if (scorer.score(batch, batch.legal, exact=False).values != before).any():
            raise RunError(f"is called `deterministic`, but gave two answers for {position}")


def _some_positions(board: Board) -> list[Position]:
    """Each first move's reply on a small board, and the starts and ends of some random games."""
    chance, start = random.Random(0), Position(board)
    middle = len(start.legal_moves) // 2
    positions = [start, *map(start.play, start.legal_moves[max(0, middle - 4) : middle + 5])]
    for _ in range(_GAMES_TRIED):
        game = [start]
        while not game[-1].result:
            game.append(game[-1].play(chance.choice(game[-1].legal_moves)))
        positions += game[2:4] + game[-3:]
    return [position for position in dict.fromkeys(positions) if not position.result]
