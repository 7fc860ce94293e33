"""Flat Monte Carlo: the same number of random games after every move."""

import math
from typing import Annotated

import numpy as np

from harness.entrants.budgets import metered
from harness.entrants.options import TIME, work_budget
from harness.game import Batch, Board, Turns, streams
from harness.game.rules import most_moves
from harness.kernels import Array, allow_interrupt, cellsets, kernel
from harness.kernels.hashing import mix
from harness.kernels.meter import Meter
from harness.players.scorer import Scorer
from harness.search.scores import Scores

from .playouts import Playground, load, new_playground, play, play_out, reset

_PLAYOUTS_BETWEEN_INTERRUPTS = 1 << 12
_QUICKEST_ROUND = 1e-8  # seconds, for a clock that is too coarse to tell


class MonteCarlo(Scorer):
    """Scores a move by its mean result, from −1 to 1, over random playouts."""

    uses_chance = True

    def __init__(
        self,
        board: Board,
        playouts: Annotated[int | None, work_budget(10**7)] = 100,
        time: Annotated[float | None, TIME] = None,
    ) -> None:
        super().__init__(board)
        self._playouts, self._seconds = playouts, time
        # A round is one playout after each move.
        self._seconds_per_round = 3e-9 * most_moves(board) * min(board.cells, 200)

    def score(self, batch: Batch, candidates: Array, exact: bool) -> Scores:
        scores, ground = Scores.zeros(batch), new_playground(self.board)
        all_turns = Turns.of(batch, candidates, exact)
        seeds = streams.draws(batch.keys, batch.ply, streams.FOR_SCORER)
        for turns, meter in metered(all_turns, self._seconds, self._seconds_per_round):
            if meter is None:
                playouts = self._playouts or 1
                _add_results(ground, turns, seeds, playouts, scores.values)
            else:
                playouts = _add_results_in_time(ground, turns, seeds, meter, scores.values)
            scores.values[turns.rows] /= playouts
        return scores

    def merit(self, score: float, label: str) -> str:
        return f"averages {label} in random games"

    def seconds_per_move(self) -> float:
        return self._seconds or (self._playouts or 0) * self._seconds_per_round


def _add_results_in_time(
    ground: Playground, turns: Turns, seeds: Array, meter: Meter, totals: Array
) -> int:
    """Play whole rounds, at least one, while there is time for them. Returns how many."""
    played, rounds, left = 0, 1, meter.seconds_left()
    while rounds > 0:
        _add_results(ground, turns, seeds + np.uint64(played * totals.shape[1]), rounds, totals)
        played += rounds
        before, left = left, meter.seconds_left()
        if left <= 0:
            break
        a_round = max((before - left) / rounds, _QUICKEST_ROUND)
        rounds = min(2 * rounds, math.ceil(meter.interval / a_round), int(left / a_round))
    return played


@kernel
def _add_results(
    ground: Playground, turns: Turns, seeds: Array, playouts: int, totals: Array
) -> None:
    """seeds: (games,); totals: (games, cells)."""
    played, side = 0, turns.side
    for row in turns.rows:
        for cell in range(totals.shape[1]):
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
            totals[row, cell] += total
