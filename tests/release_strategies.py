"""One of each kind of user's strategy, written against the first release. Never adapt them."""

import random
from collections import Counter
from typing import Annotated

import numpy as np

import harness


def plain(position, move, bonus: Annotated[float, harness.Range(low=0, high=9)] = 1.0):
    board = position.board
    in_corner = move.row in (0, board.height - 1) and move.col in (0, board.width - 1)
    return 10 * (position.play(move).winner == move.mark) + bonus * in_corner


def with_rng(position, move, rng, noise: Annotated[float, harness.Range(above=0)] = 0.5):
    return plain(position, move) + noise * rng.random()


def with_random(position, move):
    return move.row + 2 * random.random()


def with_numpy_random(position, move):
    return move.col + 2 * np.random.random()


@harness.line_heuristic
def cubes(mine, theirs, k, power=3.0):
    return 0.0 if mine and theirs else mine**power - theirs**power + k * (mine == k)


class Crowding:
    def __init__(self, column_weight=1.0):
        self.column_weight = column_weight

    def score(self, turn):
        own = turn.grid == 1
        rows, columns = own.sum(axis=2, keepdims=True), own.sum(axis=1, keepdims=True)
        return np.asarray(rows + self.column_weight * columns)


class Noisy:
    def score(self, turn):
        return turn.random() + turn.random() - turn.grid.reshape(len(turn), -1)[:, ::-1]


class WholeTurn:
    """Its scores depend on everything else that a turn shows."""

    def score(self, turn: harness.Turn):
        assert isinstance(turn, harness.Turn)
        cells = np.arange(1, turn.board.cells + 1)
        in_line = np.array([np.isin(cells, line) for line in turn.board.lines])
        corner = np.array([position.mark_at(1) == turn.to_move for position in turn.positions])
        scores = (2 * turn.mine - turn.theirs) @ in_line + corner[:, None] * (cells + turn.ply) % 3
        return np.where(turn.candidates, scores + available.scores(turn), 0)


class Near:
    def __init__(self, row: int = 1):
        self.row = row

    def __call__(self, position, move):
        return position.grid[move.row].sum() - abs(move.row - self.row)


class Copycat:
    def __init__(self):
        self.wins = Counter()

    def __call__(self, position, move):
        return self.wins[str(move.cell)]

    def learn(self, game):
        if game.score != 0.5:
            self.wins.update(str(cell) for cell in game.moves[::-2])

    def save(self):
        return self.wins

    def load(self, data):
        self.wins = Counter(data)


class Moody:
    """A learner that draws in all three places where chance is seeded."""

    def __init__(self):
        self.row = random.random() * 3

    def __call__(self, position, move):
        return random.random() - abs(move.row - self.row)

    def learn(self, game):
        self.row = np.random.random() * game.board.height + (game.mark == "x")


near_top = Near(row=0)
crowded_columns = Crowding(column_weight=3)
cautious = harness.preset("two_ply", defense=2, doc="two_ply, but more afraid.")
only_rules = harness.preset(rules=["win", "corner"], ties="first")
squares = harness.preset(cubes, power=2, depth=2)
available = harness.heuristic("available")
deep_subgame = harness.heuristic("subgame", depth=2)
sampling = harness.heuristic("monte_carlo", playouts=3)


def open_corners(position, move):
    return available(position, move) + plain(position, move)
