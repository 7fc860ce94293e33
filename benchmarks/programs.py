"""How quickly a trivial C program is asked over the `line` protocol."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import REPEATS, Figure, built, on_cores, play


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        program = built("first_empty", Path(folder))
        for board in ("3x3x3", "15x15x5"):
            for cores in (1, 2):
                with on_cores(cores):
                    rates = [_moves_a_second(program, board) for _ in range(1 + REPEATS)][1:]
                yield Figure(f"A C program, {board}, {cores} core(s)", rates, " moves/s", 20_000)


def _moves_a_second(program: Path, board: str) -> float:
    """Nothing is cached. A move into the last empty cell isn't asked for, and isn't counted."""
    began = time.perf_counter()
    games = play({"use": "program", "command": program}, "random", board, 8000)
    asked = (games.lengths.clip(max=games.moves.shape[1] - 1) + 1) // 2
    return float(asked.sum()) / (time.perf_counter() - began)
