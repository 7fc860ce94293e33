"""Whole commands as processes of their own: start-up, files and report included."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Any

from benchmarks.figures import REPEATS, Figure, on_cores, seconds

_MNK = [sys.executable, "-m", "harness"]
_CLASSIC = Path(__file__).resolve().parent.parent / "configs" / "classic.yaml"
_LONG_REPEATS = 3


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from _start_up(folder)
        yield from _long_runs(folder)
        yield from _long_series(folder)
        yield from _two_cores(folder)
        yield _ctrl_c(folder)
    yield _served_reply()


def _start_up(folder: Path) -> Iterator[Figure]:
    classic = ["run", str(_CLASSIC), "--out", str(folder / "classic")]
    cold = [
        run_mnk(classic, NUMBA_CACHE_DIR=str(folder / f"cache {n}"))[0]
        for n in range(_LONG_REPEATS)
    ]
    yield Figure("`mnk run configs/classic.yaml`, compiling", cold, " s", at_most=30)
    for what, arguments, limit in [
        ("run configs/classic.yaml", classic, 10),
        ("score X.O/.X./... -s two_ply", ["score", "X.O/.X./...", "-s", "two_ply"], 1.5),
        ("--help", ["--help"], 0.5),
    ]:
        run_mnk(arguments)
        times = [run_mnk(arguments)[0] for _ in range(REPEATS)]
        yield Figure(f"`mnk {what}`", times, " s", at_most=limit)


def _long_runs(folder: Path) -> Iterator[Figure]:
    exact = ["exact", "random", "random", "--board", "4x4x4"]
    with on_cores(1):
        for what, arguments, most_seconds, most_megabytes in [
            ("10 million random games, 3x3", _duel(folder, "random", "3x3", 10**7), 12, 600),
            ("20 million", _duel(folder, "random", "3x3", 2 * 10**7), None, 1000),
            (f"`mnk {' '.join(exact)}`", exact, 60, 2000),
        ]:
            times, sizes = zip(*(run_mnk(arguments) for _ in range(_LONG_REPEATS)), strict=True)
            yield Figure(f"{what}, one core", times, " s", at_most=most_seconds)
            yield Figure("The same: memory", sizes, " MB", at_most=most_megabytes)


def _long_series(folder: Path) -> Iterator[Figure]:
    config = folder / "series.yaml"
    config.write_text(f"{_CLASSIC.read_text()}series: 100000\n")
    flags = ["--games", "100000", "--out", str(folder / "series")]
    ratios, sizes = [], []
    for _ in range(_LONG_REPEATS):
        without, _size = run_mnk(["run", str(_CLASSIC), *flags])
        taken, size = run_mnk(["run", str(config), *flags])
        ratios.append(taken / without)
        sizes.append(size)
    yield Figure("Ten strategies, `series: 100000`: time over that without", ratios, "×", at_most=2)
    yield Figure("The same: memory", sizes, " MB", at_most=500)


def _two_cores(folder: Path) -> Iterator[Figure]:
    for strategy, games in [("random", 10**7), ("two_ply", 200_000)]:
        run, gains = _duel(folder, strategy, "10x10x5", games), []
        for _ in range(_LONG_REPEATS):
            by_cores = []
            for cores in (1, 2):
                with on_cores(cores):
                    by_cores.append(run_mnk([*run, "--jobs", str(cores)])[0])
            gains.append(by_cores[0] / by_cores[1])
        what = f"{games:,} `{strategy}` games, 10x10x5: two cores over one"
        yield Figure(what, gains, "×", at_least=1.5)


def _ctrl_c(folder: Path) -> Figure:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    waits = []
    for _ in range(_LONG_REPEATS):
        command = [*_MNK, *_duel(folder, "random", "10x10x5", 10**8), "--jobs", "2"]
        with subprocess.Popen(command, stderr=DEVNULL) as process:
            time.sleep(6)
            process.send_signal(signal.SIGINT)
            waits.append(seconds(process.wait))
    return Figure("From Ctrl-C to the end of a run on two cores", waits, " s", at_most=2)


def _served_reply() -> Figure:
    command = [*_MNK, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=PIPE, stderr=DEVNULL, text=True) as server:
        try:
            assert server.stdout is not None
            site = next(w for line in server.stdout for w in line.split() if w.startswith("http"))
            game = "move?id=1&width=10&height=10&k=5&mark=x&first=me&opponent=ultimate"
            times = [seconds(partial(_post, site, game, cell)) for cell in range(41, 46)]
        finally:
            server.terminate()
    return Figure("`mnk serve`: `ultimate`'s reply on 10x10x5", times, " s", at_most=1)


def _post(site: str, game: str, cell: int) -> Any:
    headers = {"Origin": site.rstrip("/")}
    request = urllib.request.Request(site + game, f"cell={cell}".encode(), headers)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as page:
        return page.read()


def _duel(folder: Path, strategy: str, board: str, games: int) -> list[str]:
    """The arguments for a run of a strategy against a copy of itself."""
    config = folder / f"{strategy} {board} {games}.yaml"
    settings = {"games": games, "boards": board, "strategies": {"a": strategy, "b": strategy}}
    openings = {"random_plies": 0 if strategy == "random" else 4}
    config.write_text(json.dumps(settings | {"openings": openings}))
    return ["run", str(config), "--force", "--out", str(folder / "duel")]


def run_mnk(arguments: list[str], **environment: str) -> tuple[float, float]:
    """The command's seconds, and the most megabytes that any of its processes held."""
    if "--out" in arguments:
        shutil.rmtree(arguments[arguments.index("--out") + 1], ignore_errors=True)
    began = time.perf_counter()
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            [*_MNK, *arguments], stdout=log, stderr=log, env=os.environ | environment
        )
        _, process.returncode, usage = os.wait4(process.pid, 0)
        if process.returncode:
            log.seek(0)
            raise SystemExit(f"mnk {' '.join(arguments)} failed:\n{log.read().decode()}")
    return time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e6
