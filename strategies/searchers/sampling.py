"""Flat Monte Carlo: the same number of random games after every move."""

from typing import Annotated

import numpy as np

from harness.game import Batch, Board, Turns, streams
from harness.game.rules import most_moves
from harness.inputs.values import Range
from harness.kernels import Array, allow_interrupt, cellsets, kernel
from harness.kernels.hashing import mix
from harness.players.scorer import Scorer
from harness.search.scores import Scores

from .playouts import Playground, load, new_playground, play, play_out, reset

_PLAYOUTS_BETWEEN_INTERRUPTS = 1 << 12


class MonteCarlo(Scorer):
    """Scores a move by its mean result, from −1 to 1, over random playouts."""

    uses_chance = True

    def __init__(self, board: Board, playouts: Annotated[int, Range(1, 10**7)] = 100) -> None:
        super().__init__(board)
        self._playouts = playouts

    def score(self, batch: Batch, candidates: Array, exact: bool) -> Scores:
        scores = Scores.zeros(batch)
        turns = Turns.of(batch, candidates, exact)
        seeds = streams.draws(batch.keys, batch.ply, streams.FOR_SCORER)
        _mean_results(new_playground(self.board), turns, seeds, self._playouts, scores.values)
        return scores

    def seconds_per_move(self) -> float:
        return 3e-9 * self._playouts * most_moves(self.board) * min(self.board.cells, 200)


@kernel
def _mean_results(
    ground: Playground, turns: Turns, seeds: Array, playouts: int, means: Array
) -> None:
    """seeds: (games,); means: (games, cells)."""
    played, side = 0, turns.side
    for row in turns.rows:
        for cell in range(means.shape[1]):
            if not cellsets.has(turns.candidates, row, cell):
                continue
            # Each move has its own numbers, so its score is the same whichever others are scored.
            seed = mix(seeds[row] + np.uint64(cell))
            move_count, total = load(ground, turns, row, seed), 0
            for _ in range(playouts):
                reset(ground, move_count)
                won, replies = play(ground, side, cell, move_count)
                total += 1 if won else -play_out(ground, 1 - side, replies)
                played += 1
                if played % _PLAYOUTS_BETWEEN_INTERRUPTS == 0:
                    allow_interrupt()
            means[row, cell] = total / playouts
