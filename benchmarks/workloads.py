"""Times one piece of work, and prints JSON. It uses only what every release has."""

import json
import sys
import time
from typing import Any

import harness

_RANDOM_PLIES = 4
_MOST_GAMES_LISTED = 10_000


def every_line(position: harness.Position, move: harness.Move) -> float:
    after, total = position.play(move), 0
    if after.winner:
        return 1e9
    for line in after.board.lines:
        marks = [after.mark_at(cell) for cell in line]
        mine, empty = marks.count(move.mark), marks.count(None)
        theirs = len(line) - mine - empty
        total += 0 if mine and theirs else 5**mine - 5**theirs
    return total


_WORKLOADS: dict[str, tuple[Any, str, int]] = {
    "depth_3": ({"use": "exponential", "depth": 3}, "15x15x5", 200),
    "depth_4": ({"use": "exponential", "depth": 4}, "15x15x5", 20),
    "every_line": (every_line, "9x9x5", 20),
    "random_3x3": ("random", "3x3", 2_000_000),
    "random_10x10": ("random", "10x10x5", 200_000),
    "two_ply": ("two_ply", "9x9x5", 10_000),
    "mcts": ("mcts", "10x10x5", 20),
    "ultimate": ("ultimate", "connect4", 40),
}


def main(name: str) -> None:
    spec, board, count = _WORKLOADS[name]
    config = {"openings": {"random_plies": _RANDOM_PLIES}, "strategies": {"a": spec, "b": spec}}
    warm_up = "4x4x3" if callable(spec) else board
    harness.run(config | {"boards": [warm_up]}, games=2, jobs=1)  # loads the compiled code
    began = time.process_time()
    results = harness.run(config | {"boards": [board]}, games=count, jobs=1)
    taken = time.process_time() - began
    games = results.pairings[["x_wins", "draws", "o_wins"]].to_numpy().tolist()
    if count <= _MOST_GAMES_LISTED:
        games += [moves.tolist() for moves in results.games.sort_values(["x", "game"]).moves]
    rate = results.timing.moves.sum() / taken
    print(json.dumps({"version": harness.__version__, "rate": rate, "games": games}))


if __name__ == "__main__":
    main(sys.argv[1])
