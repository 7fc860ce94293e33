"""Learning a table by TD-leaf(λ), as in Baxter, Tridgell and Weaver's KnightCap.

A *round* is some games of self-play with fixed weights. Then the value of each move's leaf is
moved towards the values of the leaves that came after it, and in the end towards the result.
The step is Newton's: shapes overlap and differ a thousandfold in how often they occur, so plain
gradient steps would need many more games.
"""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain

import numpy as np

from harness.game import Board, streams
from harness.kernels import Array, kernel
from harness.studies.discovery.self_play import UNFINISHED, Leaves, self_play
from harness.studies.discovery.table import Table

DEFAULT_GAMES = 20_000
_ROUND = 200  # games
_FEWEST_GAMES_FOR_A_JOB = 50  # with fewer, the threads only wait for each other
_LAMBDA = 0.5
_FIRST_RATE = 1.0
_DAMPING = 10.0
_DECAY = 0.1
_MEMORY = 0.5
_DECIMALS = 4


def learn(
    board: Board, games: int, depth: int, seed: int, jobs: int
) -> Iterator[tuple[int, Table]]:
    """Yield the games played so far and the table after each round, starting from zero weights.

    The steps shrink towards the end, so the last table is normally the best. No table depends on
    `jobs`. Raises InputError for a board that `Table.zeros` refuses, when first asked.
    """
    table, stream = Table.zeros(board), streams.stream("discover", seed, board)
    weights, size = np.zeros(table.weights.size), table.weights.size
    curvature = np.zeros((size, size))
    with ThreadPoolExecutor(jobs) as pool:
        for played in range(0, games, _ROUND):
            keys = streams.game_keys(stream, np.arange(played, min(played + _ROUND, games)))
            shares = np.array_split(keys, np.clip(len(keys) // _FEWEST_GAMES_FOR_A_JOB, 1, jobs))
            # In this thread, Ctrl-C can stop a deep search.
            play = pool.map if len(shares) > 1 else map
            leaves = Leaves.joined([*chain(*play(partial(self_play, table, depth), shares))])
            gradient, latest = -_DECAY * weights, np.zeros((size, size))
            scratch = np.empty(size, np.uint16), np.empty(size)
            _add_errors(leaves, weights, _LAMBDA, gradient, latest, *scratch)
            latest += np.tril(latest, -1).T
            curvature = np.where(played, _MEMORY * curvature + (1 - _MEMORY) * latest, latest)
            step = np.linalg.solve(curvature + _DAMPING * np.eye(size), gradient)
            weights += _FIRST_RATE * (1 - played / games) * step
            table = Table(board, weights.reshape(2, -1).round(_DECIMALS) + 0.0)
            yield played + len(keys), table


@kernel
def _add_errors(
    leaves: Leaves,
    weights: Array,
    decay: float,
    gradient: Array,
    curvature: Array,
    present: Array,
    amounts: Array,
) -> None:
    """Add the log-likelihood's gradient and the lower half of its curvature, for the λ-returns.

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
        later = chance + decay * (later - chance)
