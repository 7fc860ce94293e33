"""The engine and the solver on one core, with compiled code already loaded."""

import time
from collections.abc import Callable, Iterator
from functools import partial, reduce

import numpy as np

import harness
from benchmarks.figures import REPEATS, Figure, on_cores, play, seconds
from harness.entrants.loading import load_spec
from harness.game import Batch, Position
from harness.kernels import Array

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
        yield _compiled_over_plain(_open_lines, "loops over cells")
        yield _compiled_over_plain(_straight_sums, "sums of slices")
        yield _shapes_over_lines()
        for board, value, limit in _SOLVES:
            solve = partial(harness.solve, board=board)
            if solve().value != value:
                raise SystemExit(f"{board} should come out as {value}")
            times = [seconds(solve) for _ in range(REPEATS)]
            yield Figure(f"`solve` {board} ({value})", times, " s", at_most=limit)


def _open_lines(board: Array, k: int, factor: float = 3.0) -> float:
    """An evaluation as people write them."""
    height, width = board.shape
    total = 0.0
    for row in range(height):
        for col in range(width):
            for down, across in ((0, 1), (1, 0), (1, 1), (1, -1)):
                if row + (k - 1) * down < height and 0 <= col + (k - 1) * across < width:
                    mine = theirs = 0
                    for step in range(k):
                        mark = board[row + step * down, col + step * across]
                        if mark == 1:
                            mine += 1
                        elif mark == -1:
                            theirs += 1
                    if mine == 0 or theirs == 0:
                        total += factor**mine - factor**theirs
    return total


def _straight_sums(board: Array, k: int, factor: float = 3.0) -> float:
    """Another, with NumPy's slices, for a square board."""
    total = 0.0
    for line in range(len(board)):
        for start in range(len(board) - k + 1):
            across, down = (
                board[line, start : start + k].sum(),
                board[start : start + k, line].sum(),
            )
            total += factor**across - factor**-across + factor**down - factor**-down
    return total


def _compiled_over_plain(function: Callable[..., float], style: str) -> Figure:
    compiled, plain = (
        {"use": harness.evaluation(function, board="array", compiled=it), "depth": 2}
        for it in (True, False)
    )
    board, chance = harness.Board.parse("9x9x5"), np.random.default_rng(0)
    openings = [chance.permutation(board.cells)[:10] + 1 for _ in range(24)]
    positions = [reduce(Position.play, cells.tolist(), Position(board)) for cells in openings]

    def choose(spec: object) -> float:
        with load_spec(spec).player(board) as player:
            return seconds(partial(player.choose, Batch.of(positions)))

    choose(compiled), choose(plain)
    ratios = [choose(plain) / choose(compiled) for _ in range(REPEATS)]
    return Figure(f"Depth 2, 9x9x5, {style}: compiled over plain", ratios, "×", 50)


def _shapes_over_lines() -> Figure:
    def moves_a_second(use: str) -> float:
        spec, began = {"use": use, "depth": 2}, time.perf_counter()
        games = play(spec, spec, "15x15x5", 100, 4)
        return float((games.lengths - 4).sum()) / (time.perf_counter() - began)

    moves_a_second("shapes"), moves_a_second("exponential")
    ratios = [moves_a_second("shapes") / moves_a_second("exponential") for _ in range(REPEATS)]
    return Figure("Moves at depth 2, 15x15x5: `shapes` over `exponential`", ratios, "×", 0.25)


def _rates(work: Callable[[], object], games: int) -> list[float]:
    work()
    return [games / seconds(work) for _ in range(REPEATS)]
