"""The engine and the solver on one core, with compiled code already loaded."""

from collections.abc import Callable, Iterator
from functools import partial

import harness
from benchmarks.figures import REPEATS, Figure, on_cores, play, seconds

# X, O, the board, games, random plies, and the least games a second.
_GAMES = [
    ("random", "random", "3x3", 3_000_000, 0, 2_000_000),
    ("random", "random", "10x10x5", 150_000, 0, 50_000),
    ("two_ply", "two_ply", "7x7x4", 40_000, 4, 15_000),
    ("two_ply", "two_ply", "9x9x5", 1000, 4, None),
    ("expert", "expert", "9x9x5", 2000, 4, None),
]
# The board, its value, and the most seconds.
_SOLVES = [("5x5x4", "draw", 5), ("6x6x5", "draw", 5), ("6x5x4", "x", 30), ("7x7x5", "draw", 180)]


def measure() -> Iterator[Figure]:
    with on_cores(1):
        for x, o, board, games, plies, target in _GAMES:
            rates = _rates(partial(play, x, o, board, games, plies), games)
            opening = f", {plies} random plies" if plies else ""
            yield Figure(f"`{x}` v `{o}`, {board}{opening}", rates, " games/s", target)
        config = {"games": 400_000, "series": 200, "strategies": ["pattern_learner", "random"]}
        rates = _rates(partial(harness.run, config, jobs=1), 400_000)
        yield Figure("`pattern_learner` v `random`, 3x3, series of 200", rates, " games/s", 200_000)
        for board, value, limit in _SOLVES:
            solve = partial(harness.solve, board=board)
            if solve().value != value:
                raise SystemExit(f"{board} should come out as {value}")
            times = [seconds(solve) for _ in range(REPEATS)]
            yield Figure(f"`solve` {board} ({value})", times, " s", at_most=limit)


def _rates(work: Callable[[], object], games: int) -> list[float]:
    work()
    return [games / seconds(work) for _ in range(REPEATS)]
