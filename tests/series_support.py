"""Series played side by side, for the learners' tests."""

import numpy as np

from harness import Board
from harness.entrants.loading import load_spec
from harness.game.openings import Openings
from harness.tournament.matches.referee import Referee


class Series:
    """`count` series of `pairs` pairs. The learner is X in the first game of each pair."""

    def __init__(self, learner, opponent, count, pairs, board="3x3", random_plies=0, first=0):
        self.count, self.pairs, board = count, pairs, Board.parse(board)
        self.learner = load_spec(learner).player(board, "learner")
        other = load_spec(opponent).player(board, "opponent")
        referee = Referee(board, 0, Openings(random_plies))
        starts = np.arange(first, first + count) * pairs
        self.seatings = referee.play_series(self.learner, other, starts, pairs)
        as_x, as_o = (games.results.reshape(count, pairs) for games in self.seatings)
        # (series, pairs, side): the learner's half points
        self.points = np.stack([as_x, 2 - as_o], axis=2)

    def games(self, series):
        """(the learner's side, the moves from 1, its half points), in the order of play."""
        for pair in range(self.pairs):
            for side, games in enumerate(self.seatings):
                moves = games.cells_of(series * self.pairs + pair)
                yield side, moves, self.points[series, pair, side]
