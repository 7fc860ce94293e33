"""This checkout beside each release, in turns, with a check that they play the same games."""

import compileall
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.figures import REPEATS, Figure, compared, on_cores, seconds

_ROOT = Path(__file__).resolve().parent.parent
_NO_LOSS = 0.9  # equal code can measure this much apart
_COMMAND_TURNS = 15  # one turn of a run of seconds can be a quarter off, either way
# By their names in workloads.py.
_WORKLOADS = {
    "depth_3": "`exponential` at depth 3, 15x15x5",
    "depth_4": "`exponential` at depth 4, 15x15x5",
    "every_line": "A function that plays the move and reads every line, 9x9x5",
    "random_3x3": "`random`, 3x3",
    "random_10x10": "`random`, 10x10x5",
    "two_ply": "`two_ply`, 9x9x5",
    "mcts": "`mcts`, 10x10x5",
    "ultimate": "`ultimate`, connect4",
}
# For each release, the workloads and the least speed over its own that they must keep.
_FLOORS = {
    "51c2826": {"depth_3": 2.0, "depth_4": 2.0, "every_line": 2.0},
    "e86510f": dict.fromkeys(_WORKLOADS, _NO_LOSS),
}
# Of different strengths, so that the plots have wins and losses to show.
_TWENTY = {f"slips {n}": {"use": "exponential", "epsilon": n / 20} for n in range(20)}


def measure() -> Iterator[Figure]:
    for release in _FLOORS:
        with tempfile.TemporaryDirectory() as name:
            yield from _beside(release, Path(name))


def _beside(release: str, folder: Path) -> Iterator[Figure]:
    versions = [{}, {"PYTHONPATH": str(installed(release, folder))}]
    with on_cores(1):
        for workload, floor in _FLOORS[release].items():
            pairs = [_moves_a_second(workload, folder, versions) for _ in range(REPEATS)]
            yield from compared(_WORKLOADS[workload], " moves/s", release, pairs, floor)

    (folder / "twenty.yaml").write_text(json.dumps({"games": 100, "strategies": _TWENTY}))
    classic = _ROOT / "configs" / "classic.yaml"
    for what, config in (("20 strategies", folder / "twenty.yaml"), ("classic.yaml", classic)):
        pairs = [[_run(config, folder, it) for it in versions] for _ in range(1 + _COMMAND_TURNS)]
        yield from compared(f"`mnk run`, {what}", " s", release, pairs[1:], _NO_LOSS)

    empty_caches = [{"NUMBA_CACHE_DIR": str(folder / f"cache {n}")} for n in range(3)]
    pairs = [[_run(classic, folder, it | cache) for it in versions] for cache in empty_caches]
    yield from compared("The first `mnk run`, compiling", " s", release, pairs, _NO_LOSS)


def installed(release: str, folder: Path) -> Path:
    """The release, from this clone's history, in a folder that can go on PYTHONPATH."""
    for package in ("harness", "strategies"):  # as pip does for the release
        compileall.compile_dir(_ROOT / package, quiet=1)
    source, target = folder / "source", folder / "release"
    subprocess.run(["git", "clone", "--quiet", _ROOT, source], check=True)
    subprocess.run(["git", "-C", source, "checkout", "--quiet", release], check=True)
    install = ["pip", "install", "--quiet", "--no-deps", "--target", str(target), str(source)]
    subprocess.run([sys.executable, "-m", *install], check=True)
    return target


def _python(folder: Path, version: dict[str, str], *arguments: str | Path) -> str:
    command, environment = [sys.executable, "-P", *arguments], os.environ | version
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    return done.stdout


def _moves_a_second(workload: str, folder: Path, versions: list[dict[str, str]]) -> list[float]:
    script = Path(__file__).with_name("workloads.py")
    ours, theirs = (json.loads(_python(folder, each, script, workload)) for each in versions)
    if ours["version"] == theirs["version"] or ours["games"] != theirs["games"]:
        raise SystemExit(f"{workload}: the two should be different versions with the same games")
    return [ours["rate"], theirs["rate"]]


def _run(config: Path, folder: Path, version: dict[str, str]) -> float:
    out = tempfile.mkdtemp(dir=folder)
    return seconds(partial(_python, folder, version, "-m", "harness", "run", config, "--out", out))
