"""Whether moves keep to their `time` while every core is busy, and how deep they get in it."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import accumulate, product
from typing import Any

import numpy as np

import harness
from benchmarks.figures import Figure, play
from harness import Board, Position
from harness.entrants.loading import load_spec
from harness.game import Batch
from harness.kernels.clock import processor_seconds
from harness.players.player import Player

_BOARDS, _RANDOM_PLIES = ("15x15x5", "connect4"), 4
_POSITIONS_BY_SECONDS = {0.01: 50, 0.1: 15}


def _neighbours(board: Any) -> float:
    across, down = board[:, 1:] + board[:, :-1], board[1:] + board[:-1]
    return float((across**3).sum() + (down**3).sum())


_DEEPENING = [
    "exponential",
    "shapes",
    *(
        harness.evaluation(_neighbours, board="array", view="x", compiled=it)
        for it in (False, True)
    ),
]
_SEARCHERS = ["ultimate", "mcts", "monte_carlo"]


def measure() -> Iterator[Figure]:
    with _every_core_busy():
        for board, (seconds, count) in product(_BOARDS, _POSITIONS_BY_SECONDS.items()):
            yield from _figures(_positions(board, count), seconds)


def _figures(positions: list[Position], seconds: float) -> Iterator[Figure]:
    board, shares, deep_enough = positions[0].board, [], []
    for use in [*_DEEPENING, *_SEARCHERS]:
        with load_spec({"use": use, "time": seconds}).player(board) as player:
            _timed_move(player, positions[0])  # loads the kernels
            moves = [_timed_move(player, position) for position in positions]
        shares.append([taken / seconds for taken, _ in moves])
        for position, (_, depth) in zip(positions, moves, strict=True):
            if use in _DEEPENING and not _is_settled(use, position, depth):
                deep_enough.append(not _finishes(use, position, depth + 1, seconds / 3))
    where, used = f"{board} at {seconds} s", np.array(shares)
    highest, in_time = used.mean(axis=1).max(), (used < 1.5).mean()
    yield Figure(f"{where}: highest mean time of a strategy", [highest], "×", at_most=1)
    yield Figure(f"{where}: of {used.size} moves, under 1.5×", [100 * in_time], "%", at_least=99)
    yield Figure(f"{where}: longest move", [used.max()], "×")
    share = 100 * float(np.mean(deep_enough))
    yield Figure(f"{where}: of {len(deep_enough)} moves, deep enough", [share], "%", at_least=90)


def _timed_move(player: Player, position: Position) -> tuple[float, int]:
    """Its processor seconds, and its depth."""
    batch, began = Batch.of([position]), processor_seconds()
    player.choose(batch)
    depths = player.scorer.depths
    return processor_seconds() - began, 0 if depths is None else int(depths[0])


def _is_settled(use: Any, position: Position, depth: int) -> bool:
    """Whether a deeper search could change nothing: there is no choice, or it saw the end."""
    if depth in (0, position.board.cells - position.ply):
        return True
    with load_spec({"use": use, "depth": depth}).player(position.board) as player:
        player.scorer.repeats = False  # so that it is asked nothing twice
        batch, legal = Batch.of([position]), [move.cell - 1 for move in position.legal_moves]
        best = player.scores(batch, exact=False).values[0, legal].max()
        return player.scorer.label(float(best)) is not None


def _finishes(use: Any, position: Position, depth: int, seconds: float) -> bool:
    """Whether a fixed search does. One that deepening can't reach in six times that isn't tried."""
    with load_spec({"use": use, "depth": depth, "time": 6 * seconds}).player(position.board) as it:
        if _timed_move(it, position)[1] < depth:
            return False
    with load_spec({"use": use, "depth": depth}).player(position.board) as player:
        player.scorer.uses_chance, player.scorer.repeats = True, False  # no cache, and no checks
        _timed_move(player, position)  # builds its tables
        return _timed_move(player, position)[0] <= seconds


def _positions(board: str, count: int) -> list[Position]:
    """Spread evenly over ten games of `two_ply`."""
    games, start = (
        play("two_ply", "two_ply", board, 10, _RANDOM_PLIES),
        Position(Board.parse(board)),
    )
    found = [
        position
        for cells in map(games.cells_of, range(10))
        for position in list(accumulate(cells[:-1], Position.play, initial=start))[_RANDOM_PLIES:]
    ]
    return [found[place * len(found) // count] for place in range(count)]


@contextmanager
def _every_core_busy() -> Iterator[None]:
    """Starts a spinning process for each core that has no other work."""
    idle = (os.cpu_count() or 1) - int(os.getloadavg()[0])
    with ExitStack() as stack:
        for _ in range(idle):
            spinner = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: 0"]))
            stack.callback(spinner.kill)
        yield
