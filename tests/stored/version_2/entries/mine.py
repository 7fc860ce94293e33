"""One of each kind of user's code. Hashes of this file are pinned, so it must never change."""

import functools
import math
import random

import numpy as np

import harness

LUCK = [random.random() for _ in range(64)]


def pick(cells, empty):
    """An index that depends on every cell, and on how its sign is spelt."""
    free = [at for at, sign in enumerate(cells) if sign == empty]
    total = sum((at + 1) * sum(map(ord, str(sign))) for at, sign in enumerate(cells))
    return free[total % 1009 % len(free)]


def plain(position, move, bonus=1.5):
    return bonus * move.row - move.col + position.ply * move.cell % 3


@harness.line_heuristic
def cubes(mine, theirs, k, power=3.0):
    return mine**power - theirs**power


class Batch:
    def score(self, turn):
        return turn.random()


class Learner:
    def __init__(self, step=1):
        self.step, self.cell = step, 0

    def __call__(self, position, move):
        return -abs(move.cell - self.cell)

    def learn(self, game):
        self.cell = game.moves[-1] + self.step

    def save(self):
        return self.cell

    def load(self, data):
        self.cell = data


cautious = harness.preset("two_ply", defense=2)
squares = harness.preset(cubes, power=2, depth=2, beam=3)


def move_bot(position):
    return position.legal_moves[position.crosses % len(position.legal_moves)]


def cell_bot(position, mark):
    return position.legal_moves[0 if mark == "x" else -1].cell


def flat_bot(board, empty=" "):
    return pick(board, empty)


def from_one(board):
    return pick(board, " ") + 1


def text_bot(board, mark, k):
    return pick([*board, mark, k], ".")


def rows_bot(board):
    return divmod(pick(sum(board, []), None), len(board[0]))


def xy_bot(board):
    return rows_bot(board)[::-1]


def array_bot(board):
    return np.unravel_index(pick(board.ravel().tolist(), 0), board.shape)


def column_bot(board):
    return pick(board[0], " ")


def rng_bot(board, rng):
    return rng.choice([at for at, sign in enumerate(board) if sign == " "])


def random_bot(board):
    return random.choice([at for at, sign in enumerate(board) if sign == " "])


def numpy_bot(board):
    return np.random.choice(np.flatnonzero(board == 0))


def agent(observation, configuration):
    top = observation.board[: configuration["columns"]]
    return pick([*top, observation["mark"], configuration.inarow, observation.step + 1], 0)


def short_agent(observation):
    return pick(observation.board[:5], 0)


@harness.bot(board="text")
def decorated_bot(board):
    return pick(board, ".")


class Player:
    def __init__(self):
        self.shift = random.randrange(1, 99)

    def move(self, board, mark):
        return pick([*board, mark, self.shift], " ")

    __call__ = move

    @staticmethod
    def static(board):
        return pick(board, " ")

    @classmethod
    def of_class(cls, board):
        return pick(board, " ")

    @harness.bot(board="text")
    def decorated(self, board):
        return pick(board, ".")

    def rate(self, position, move):
        return move.cell * self.shift % 7


player = Player()


def value(board, weight=2):
    total = 0.0
    for row in range(board.shape[0]):
        for col in range(1, board.shape[1]):
            total += board[row, col] * (row * col % 5 + weight * abs(board[row, col - 1]))
    return total


def value_for(board, mark):
    return sum(at * at % 7 for at, sign in enumerate(board) if sign == mark)


def position_value(position):
    return value(position.grid)


def noisy_value(board, rng):
    return value(board) + rng.random()


def infinite_value(board):
    return math.inf * int(board[1, 1]) if board[1, 1] else value(board)


@harness.evaluation(board="array")
def decorated_value(board):
    return value(board)


def own_depth(board, depth=1, beam=2):
    return value(board, depth - beam)


def own_budget(board, nodes=3, time=0.5):
    return value(board, nodes * time)


def own_sweep(position, move, sweep=1):
    return move.cell * sweep % 5


def own_names(board, mark="?", moves=3, state=None):
    return pick([*board, mark, moves, str(state)], " ")


def keyword_mark(board, *, mark):
    return pick([*board, mark], " ")


def any_options(position, move, **options):
    return move.cell * sum(options.values()) % 7


def odd_defaults(position, move, limit=math.inf, pair=(1, 2), key=abs, table={1: 2}, note=None):
    return key(move.row - pair[1]) + table.get(move.cell, 0)


def lucky(position, move):
    return LUCK[move.cell]


def remembering(board, known={}):
    return known.setdefault(board, pick(board, "."))


def scribbling(board):
    at = pick(board, " ")
    board[at] = "?"
    return at


cached = functools.cache(lambda board: pick(board, "."))
partly = functools.partial(plain, bonus=-2)
nameless = lambda position, move: move.cell % 4

if __name__ == "__main__":
    input("Your move? ")
