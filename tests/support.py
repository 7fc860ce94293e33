"""What several test files need: reference values, configs, plain results, and real processes."""

import csv
import re
import sys
import textwrap
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from harness.entrants.python.turn import Turn
from harness.players.scorer import Scorer
from harness.search.scores import Scores

ROOT = Path(__file__).parent.parent
REFERENCE = ROOT / "tests" / "reference"
MNK = [sys.executable, "-m", "harness"]


def reference_rows(name):
    return read_csv(REFERENCE / name)


def write(path, text):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text), encoding="utf-8")
    return path


def tuning_of(strategy, parameters, against="two_ply", trials=12, **settings):
    section = {"strategy": "tuned", "parameters": parameters, "trials": trials}
    config = {"strategies": {"tuned": strategy, "default": against}, "tune": section}
    return {"games": 400, "openings": {"random_plies": 2}} | config | settings


@cache
def _hashing_table(seed, cells):
    return (np.random.default_rng(seed).random((cells, cells)) * 1000).round(3)


class Hashing(Scorer):
    """Scores by a hash of the position: another salt gives other games, but no more strength.

    As a user's class it would be watched for chance, which takes longer than its scoring.
    """

    def __init__(self, board, salt=0):
        super().__init__(board)
        self._table = _hashing_table(salt, board.cells)

    def score(self, batch, candidates, exact):
        turn = Turn(batch, candidates)
        values = (turn.grid.reshape(len(batch), -1) + 2) @ self._table % 1
        return Scores.of_unknown_terms(values * turn.candidates, turn.candidates)


def games_of(source):
    """Every game of a folder or of Results, as {(board, x, o, game): (result, moves)}."""
    is_folder = isinstance(source, str | Path)
    table = pd.read_parquet(Path(source) / "games.parquet") if is_folder else source.games
    games = {
        (row.board, row.x, row.o, row.game): (row.result, tuple(row.moves.tolist()))
        for row in table.itertuples()
    }
    assert len(games) == len(table), "a game is stored twice"
    return games


def tables_of(folder):
    """The bytes of a folder's CSV files, timing.csv aside."""
    files = [path for path in Path(folder).glob("*.csv") if path.name != "timing.csv"]
    assert files
    return {path.name: path.read_bytes() for path in files}


def read_csv(path):
    with Path(path).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def hosts_and_helpers():
    """This process's descendants, but for the idle fork servers and the reaper."""
    own = psutil.Process()
    family = set(own.children(recursive=True))
    for child in own.children():
        with suppress(psutil.Error):
            if re.search(r"fork_?server|reaper\.py", str(child.cmdline())):
                family.discard(child)
    return family


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


# A strategy that waits for as long as the file named by GATE exists, and leaves its process id.
GATED = """
    import os, time

    def f(position, move):
        gate = os.environ.get("GATE", "")
        if os.path.exists(gate):
            open(f"{gate}-{os.getpid()}", "w").close()
        while os.path.exists(gate):
            time.sleep(0.02)
        return move.row
"""
