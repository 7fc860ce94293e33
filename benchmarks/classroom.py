"""Classes of plain-Python entries, broken or many, and what supervision costs a quick bot."""

import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import psutil

import harness
from benchmarks.figures import REPEATS, Figure, compared, on_cores, seconds
from benchmarks.release import installed

_RELEASE = "e86510f"
_AS = {"role": "bot", "board": "flat", "marks": ["X", "O", " "]}
_WORKING_ENTRIES = 17
_QUICK_GAMES = 3000
_SAMPLING_SECONDS = 2.0  # reading the memory of a hundred processes takes time from them

# Looks `depth` moves ahead, and breaks ties by chance or by a taste of its own.
_WORKING = """
import random

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]

def value(board, cell, me, depth):
    after = board[:cell] + [me] + board[cell + 1:]
    if any(after[a] == after[b] == after[c] == me for a, b, c in LINES):
        return 1
    free = [each for each in range(9) if after[each] == " "]
    if depth == 1 or not free:
        return 0
    return -max(value(after, each, "O" if me == "X" else "X", depth - 1) for each in free)

def choose_move(board, me):
    free = [cell for cell in range(9) if board[cell] == " "]
    return max(free, key=lambda cell: (value(board, cell, me, {depth}), {tie}))
"""
_FAULTY = """
import ctypes, os, time

def choose_move(board, me):
    if board[4] != " ":
        {fault}
    return board.index(" ")
"""
_BROKEN = {
    "syntax": "def choose_move(board, me)\n    return 0\n",
    "raises": _FAULTY.format(fault="return 1 // 0"),
    "illegal": _FAULTY.format(fault="return 4"),
    "loops": _FAULTY.format(fault="while True: pass"),
    "sleeps": _FAULTY.format(fault="time.sleep(3600)"),
    "segfaults": _FAULTY.format(fault="ctypes.string_at(0)"),
    "floods": _FAULTY.format(fault="while True: print('thinking' * 100)"),
    "eats": _FAULTY.format(fault="board = [b'x' * 10**7 for _ in range(200)]"),
}
_QUICK = """
import random

def choose_move(board):
    return random.choice([cell for cell, mark in enumerate(board) if mark == " "])
"""


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        yield from _whole_class(Path(name))
        with on_cores(2):
            yield from _large_classes(Path(name))
        yield from _supervision(Path(name))


def _whole_class(folder: Path) -> Iterator[Figure]:
    working = {
        f"student_{n}": _WORKING.format(
            depth=1 + n % 3, tie="random.random()" if n % 2 else f"(cell * {n} + 3) % 11"
        )
        for n in range(_WORKING_ENTRIES)
    }
    for name, source in (working | _BROKEN).items():
        (folder / f"entry_{name}.py").write_text(source)
    config, out = folder / "class.yaml", folder / "out"
    settings = {"games": 200, "faults": "forfeit", "move_time": 0.2}
    entries = {"class": {"use": "entry_*.py:choose_move", "as": _AS}}
    config.write_text(json.dumps(settings | {"strategies": entries}))
    with on_cores(2):
        took, megabytes = _watched(["run", str(config), "--out", str(out)], {})
    overall = harness.load(out).overall
    at_fault = set(overall.strategy[(overall.status == "withdrawn") | (overall.forfeits > 0)])
    if at_fault != _BROKEN.keys() or not (out / "report.html").is_file():
        raise SystemExit(f"the class's results are wrong:\n{overall}")
    yield Figure("25 entries, 8 of them broken, on two cores", [took], " s", at_most=90)
    yield Figure("Memory, summed over all processes", [megabytes], " MB", at_most=3000)


def _large_classes(folder: Path) -> Iterator[Figure]:
    """The versions must play the same games. A small class first compiles the kernels of each."""
    versions = [{}, {"PYTHONPATH": str(installed(_RELEASE, folder))}]
    for version in versions:
        _random_class(folder, 2, version)
    (fifty, _, ours), (before, _, theirs) = (_random_class(folder, 50, it) for it in versions)
    if _moves_in(ours) != _moves_in(theirs):
        raise SystemExit("the release played other games with the class of 50")
    yield from compared("50 random bots", " s", "the release", [[fifty, before]], 5)
    hundred, megabytes, _ = _random_class(folder, 100, {})
    share = (hundred / math.comb(100, 2)) / (fifty / math.comb(50, 2))
    yield Figure("100 random bots", [hundred], " s")
    yield Figure("Their time for a pairing, over that of 50", [share], "×", at_most=1)
    yield Figure("Their memory, summed over all processes", [megabytes], " MB", at_most=3000)


def _random_class(parent: Path, size: int, version: dict[str, str]) -> tuple[float, float, Path]:
    """The run's seconds, megabytes and folder."""
    folder = Path(tempfile.mkdtemp(dir=parent))
    for n in range(size):
        (folder / f"student_{n}.py").write_text(_QUICK)
    config, out = folder / "class.yaml", folder / "out"
    settings = {"games": 20, "faults": "forfeit", "move_time": 1}
    entries = {"class": {"use": "student_*.py:choose_move", "as": _AS}}
    config.write_text(json.dumps(settings | {"strategies": entries}))
    return *_watched(["run", str(config), "--out", str(out)], version), out


def _moves_in(out: Path) -> list[list[int]]:
    return [moves.tolist() for moves in harness.load(out).games.moves]


def _watched(arguments: list[str], version: dict[str, str]) -> tuple[float, float]:
    """The command's seconds, and the peak of its processes' megabytes.

    A page that several processes share is counted once, as their proportional set sizes do.
    """
    began, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as log:
        command = psutil.Popen(
            [sys.executable, "-P", "-m", "harness", *arguments],
            stdout=log,
            stderr=log,
            env=os.environ | version,
        )
        while command.poll() is None:
            peak = max(peak, sum(map(_bytes_of, [command, *command.children(recursive=True)])))
            with suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
                command.wait(_SAMPLING_SECONDS)
        if command.returncode:
            log.seek(0)
            raise SystemExit(f"mnk {' '.join(arguments)} failed:\n{log.read().decode()}")
    return time.perf_counter() - began, peak / 1e6


def _bytes_of(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return int(process.memory_full_info().pss)
    return 0


def _supervision(folder: Path) -> Iterator[Figure]:
    """Whole runs, so the supervised ones pay for starting their processes too."""
    (folder / "quick.py").write_text(_QUICK)
    entries = {"quick": {"use": f"{folder}/quick.py:choose_move", "as": _AS}, "random": "random"}
    plain: dict[str, Any] = {"boards": "9x9x5", "games": _QUICK_GAMES, "strategies": entries}
    configs = (plain, plain | {"faults": "forfeit", "move_time": 0.2})
    harness.run(plain, games=2)
    with on_cores(1):
        times = [
            [seconds(partial(harness.run, config, jobs=1)) for config in configs]
            for _ in range(REPEATS)
        ]
    rates = [_QUICK_GAMES / alone for alone, _ in times]
    yield Figure("A quick bot against `random`, 9x9x5", rates, " games/s")
    shares = [alone / supervised for alone, supervised in times]
    yield Figure("Its speed when supervised, over that", shares, "×", at_least=0.5)
