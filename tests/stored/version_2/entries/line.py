#!/usr/bin/env python3
"""A program of the `line` protocol. It answers with a cell, by the seed or not, or with scores."""

import sys

for question in sys.stdin:
    board, position, seed = question.split()
    cells, width = position.replace("/", ""), int(board.split("x")[0])
    free = [at for at, sign in enumerate(cells) if sign == "."]
    if board.endswith("g"):
        free = [at for at in free if at + width not in free]
    if "scores" in sys.argv:
        print(*(at * len(free) % 5 for at in range(len(cells))), flush=True)
    else:
        print(free[(sum(free) if "fixed" in sys.argv else int(seed)) % len(free)] + 1, flush=True)
