"""The values of `exponential` as an evaluation in plain Python, for equal_time.yaml."""

from collections import Counter
from functools import cache
from itertools import product
from math import isqrt

DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


@cache
def lines_through(size: int, k: int) -> list[list[int]]:
    """For each cell of a square board, the numbers of the lines of k cells that hold it."""
    through: list[list[int]] = [[] for _ in range(size * size)]
    starts = product(range(size), range(size), DIRECTIONS)
    for line, (row, col, (down, right)) in enumerate(starts):
        if row + down * (k - 1) < size and 0 <= col + right * (k - 1) < size:
            for step in range(k):
                through[(row + down * step) * size + col + right * step].append(line)
    return through


def evaluate(board: list[int], k: int = 5, factor: float = 5.0) -> float:
    """`board` has 1 for my marks, −1 for theirs and 0 for an empty cell, row after row."""
    through = lines_through(isqrt(len(board)), k)
    mine: Counter[int] = Counter()
    theirs: Counter[int] = Counter()
    for cell, mark in enumerate(board):
        if mark:
            (mine if mark > 0 else theirs).update(through[cell])
    gain = sum(factor**marks for line, marks in mine.items() if line not in theirs)
    loss = sum(factor**marks for line, marks in theirs.items() if line not in mine)
    return gain - loss
