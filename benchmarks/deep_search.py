"""`exponential` beside a plain alpha-beta in C, on the same positions, which it must play alike."""

import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from pathlib import Path

from benchmarks.figures import Figure, built, on_cores, play, rates_in_turn
from harness import Board, Position

_BOARD, _RANDOM_PLIES = Board(15, 15, 5), 4
_GAMES_BY_DEPTH = {2: 1000, 3: 60, 4: 10}


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, on_cores(1):
        program = built("alpha_beta", Path(folder))
        for depth, games in _GAMES_BY_DEPTH.items():
            yield from _race(program, depth, games)


def _race(program: Path, depth: int, count: int) -> Iterator[Figure]:
    spec = {"use": "exponential", "depth": depth, "ties": "first"}
    ours = partial(play, spec, spec, str(_BOARD), count, _RANDOM_PLIES)
    played, questions, moves = ours(), [], []
    for cells in map(played.cells_of, range(count)):
        positions = list(accumulate(cells[:-1], Position.play, initial=Position(_BOARD)))
        questions += [str(each).replace("/", "") for each in positions[_RANDOM_PLIES:]]
        moves += cells[_RANDOM_PLIES:]
    command = list(map(str, (program, _BOARD.width, _BOARD.k, depth)))
    theirs = partial(subprocess.check_output, command, input="\n".join(questions).encode())
    if list(map(int, theirs().split())) != moves:
        raise SystemExit(f"at depth {depth} the C program chooses other moves")
    work, size = f"Depth {depth}, {_BOARD}", len(moves)
    yield from rates_in_turn(work, " moves/s", (ours, size), "C", (theirs, size), 0.5)
