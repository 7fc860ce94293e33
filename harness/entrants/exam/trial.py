"""Trying a user's entry on a few positions, in a process of its own, before any game."""

import random
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import NamedTuple, TypeVar

import numpy as np

from harness.entrants.exam.puzzles import Puzzle, puzzles
from harness.entrants.limits import COSTLY_FAULTS, Limits
from harness.entrants.processes import hosts
from harness.entrants.spec import Spec
from harness.errors import InputError, RunError
from harness.game import MARKS, Batch, Board, Position
from harness.game.batch import History
from harness.kernels import Array
from harness.players.scorer import Scorer

_GAMES_TRIED = 3

T = TypeVar("T")


@dataclass
class Tactics:
    """How an entry's own code, without its `rules`, did in the puzzles of one board and side."""

    strategy: str
    board: str
    side: str
    wins_offered: int = 0
    wins_taken: int = 0
    blocks_needed: int = 0
    blocks_made: int = 0

    def add(self, puzzle: Puzzle, is_solved: bool) -> None:
        if puzzle.kind == "block":
            self.blocks_needed += 1
            self.blocks_made += is_solved
        else:
            self.wins_offered += 1
            self.wins_taken += is_solved


class Trial(NamedTuple):
    """`failure` is the first thing that went wrong."""

    failure: str | None
    tactics: list[Tactics]


@hosts.kept()
def try_out(name: str, spec: Spec, boards: Sequence[Board], limits: Limits) -> Trial:
    """Ask a user's entry about a few ordinary positions of each board, and then the puzzles."""
    move_time = limits.move_time or limits.start_time + (spec.time_budget or 0)
    limits = replace(limits, faults="stop", move_time=move_time)
    failure, tactics = None, list[Tactics]()
    try:
        for board in boards if spec.is_users else ():
            sides = {side: Tactics(name, str(board), side) for side in MARKS}
            tactics += sides.values()
            hosted = replace(spec.prepared(board), limits=limits)
            hosted.check(board)
            with closing(hosted.scorer(board)) as scorer:
                if scorer.memory:
                    scorer.memory.begin(np.zeros(1, np.uint64), None)
                for error in _errors(hosted, scorer, sides):
                    failure = failure or f"{error}{scorer.advice()}"
                    if error.fault in COSTLY_FAULTS:
                        return Trial(failure, tactics)
                failure = failure or scorer.warning
    except (InputError, RunError) as error:
        failure = failure or str(error)
    return Trial(failure, tactics)


def _errors(spec: Spec, scorer: Scorer, sides: Mapping[str, Tactics]) -> Iterator[RunError]:
    """Its failures as they happen. It fills in `sides`, where a puzzle that fails is a miss."""
    answers, seconds = {}, spec.limits.start_time
    try:
        if scorer.depends_on_history:
            _play_some_games(scorer, seconds)
        else:
            for position in _for_a_while(_some_positions(scorer.board), seconds):
                batch = Batch.of([position])
                answers[position] = scorer.score(batch, batch.legal, exact=False).values
        if spec.is_program and not scorer.uses_chance:
            _check_determinism(scorer, answers)
    except RunError as error:
        yield error
    for seed, puzzle in enumerate(_for_a_while(puzzles(scorer.board), seconds)):
        is_solved = False
        try:
            is_solved = puzzle.is_solved_by(scorer, seed)
        except RunError as error:
            if not scorer.depends_on_history:  # or it may need the game that a puzzle lacks
                yield error
        sides[MARKS[puzzle.position.ply % 2]].add(puzzle, is_solved)


def _play_some_games(scorer: Scorer, seconds: float) -> None:
    """On each side in turn, against random moves. Raises what the scorer raises."""
    chance, end = random.Random(0), time.monotonic() + seconds
    for game in range(2 * _GAMES_TRIED):
        position, moves = Position(scorer.board), tuple[int, ...]()
        while not position.result and time.monotonic() < end:
            cell = chance.choice(position.legal_moves).cell - 1
            if position.ply % 2 == game % 2:
                batch = Batch.of([position], np.array([game], np.uint64))
                batch.history = History(moves)
                scores = scorer.score(batch, batch.legal, exact=False).values[0]
                cell = max((it.cell - 1 for it in position.legal_moves), key=scores.__getitem__)
            position, moves = position.play(cell + 1), (*moves, cell)


def _for_a_while(items: Iterable[T], seconds: float) -> Iterator[T]:
    end = time.monotonic() + seconds
    return takewhile(lambda _: time.monotonic() < end, items)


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
