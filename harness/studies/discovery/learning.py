"""Learning a table by TD-leaf(λ), as in Baxter, Tridgell and Weaver's KnightCap.

A *round* is some games of self-play with fixed weights. Then the value of each move's leaf is
moved towards the values of the leaves that came after it, and in the end towards the result.
The step is Newton's: shapes overlap and differ a thousandfold in how often they occur, so plain
gradient steps would need many more games.
"""

import math
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import takewhile

import numpy as np

from harness.game import Board, streams
from harness.kernels import Array, kernel
from harness.studies.discovery.self_play import UNFINISHED, Leaves, self_play
from harness.studies.discovery.table import Table

DEFAULT_GAMES = 20_000
_GAMES_A_ROUND = 200
_CELLS_A_ROUND = 80_000  # a round's leaves are all in memory, and a game may fill the board
_CELLS_A_THREAD = 20_000  # with less work at each ply, threads only wait for Python's lock
_LAMBDA = 0.5
_DAMPING = 3.0  # added to the curvature, so that one game can't fling a rare shape's weight far
_SHRINKAGE = 0.03  # keeps finite the weight of a shape that always wins
_DECIMALS = 4


def learn(
    board: Board, games: int, depth: int, seed: int, jobs: int
) -> Iterator[tuple[int, Table]]:
    """Yield the games played so far and the table after each round, starting from zero weights.

    The steps shrink towards the end, so the last table is normally the best. No table depends on
    `jobs`. Raises InputError for a board that `Table.zeros` refuses, when first asked.
    """
    table, stream = Table.zeros(board), streams.stream("discover", seed, board)
    weights, curvature = np.zeros(table.weights.size), None
    round_size = min(_GAMES_A_ROUND, _CELLS_A_ROUND // board.cells)
    for played in range(0, games, round_size):
        keys = streams.game_keys(stream, np.arange(played, min(played + round_size, games)))
        gradient, latest = _derivatives(_play_round(table, depth, keys, jobs), weights)
        curvature = latest if curvature is None else (curvature + latest) / 2
        damped = curvature + _DAMPING * np.eye(len(weights))
        weights += (1 - played / games) * np.linalg.solve(damped, gradient - _SHRINKAGE * weights)
        table = Table(board, weights.reshape(2, -1).round(_DECIMALS) + 0.0)  # no −0.0
        yield played + len(keys), table


def _play_round(table: Table, depth: int, keys: Array, jobs: int) -> Leaves:
    """This thread plays a share too, since only here can Ctrl-C stop a deep search."""
    stopped = threading.Event()

    def play(share: Array) -> list[Leaves]:
        return list(takewhile(lambda _: not stopped.is_set(), self_play(table, depth, share)))

    work = len(keys) * table.board.cells ** (depth / 2)
    threads = max(min(jobs, len(keys), int(work // _CELLS_A_THREAD)), 1)
    first, *others = np.array_split(keys, threads)
    with ThreadPoolExecutor(threads) as pool:
        try:
            elsewhere = pool.map(play, others)
            return Leaves.joined([ply for share in (play(first), *elsewhere) for ply in share])
        finally:
            stopped.set()


def _derivatives(leaves: Leaves, weights: Array) -> tuple[Array, Array]:
    """The gradient and curvature of the λ-returns' log-likelihood, by the (2 × shapes,) weights."""
    size = len(weights)
    gradient, lower = np.zeros(size), np.zeros((size, size))
    _add_errors(leaves, weights, gradient, lower, np.empty(size, np.uint16), np.empty(size))
    return gradient, lower + np.tril(lower, -1).T


@kernel
def _add_errors(
    leaves: Leaves,
    weights: Array,
    gradient: Array,
    curvature: Array,
    present: Array,
    amounts: Array,
) -> None:
    """Add to the gradient and to the lower half of the curvature, from the last move back.

    A game's last move either strayed or expected the end, so no return crosses between games.

    weights, gradient: (2 × shapes,); curvature: that squared; present, amounts: as long, scratch
    """
    later = 0.5  # X's λ-return from the next move on
    shapes = leaves.counts.shape[2]
    for move in range(len(leaves.keys) - 1, -1, -1):
        if leaves.results[move] != UNFINISHED:
            later = leaves.results[move] / 2
            continue
        count, value = 0, 0.0
        for whose in range(2):
            sign = 1 if whose == leaves.movers[move] else -1  # for X
            for shape in range(shapes):
                if leaves.counts[move, whose, shape]:
                    present[count] = whose * shapes + shape
                    amounts[count] = sign * leaves.counts[move, whose, shape]
                    value += amounts[count] * weights[present[count]]
                    count += 1
        chance = 1 / (1 + math.exp(-value))
        if leaves.strayed[move]:
            later = chance
            continue
        for one in range(count):
            gradient[present[one]] += (later - chance) * amounts[one]
            slope = chance * (1 - chance) * amounts[one]
            for other in range(one + 1):
                curvature[present[one], present[other]] += slope * amounts[other]
        later = chance + _LAMBDA * (later - chance)
