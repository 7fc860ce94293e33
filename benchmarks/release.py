"""This checkout beside release 1.0, in turns, with a check that they play the same games."""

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

_RELEASE = "51c2826"
_ROOT = Path(__file__).resolve().parent.parent
# The names in workloads.py, what they are, and by how much we should beat the release.
_WORKLOADS = [
    ("depth_3", "`exponential` at depth 3, 15x15x5", 2),
    ("depth_4", "`exponential` at depth 4, 15x15x5", 2),
    ("every_line", "A function that plays the move and reads every line, 9x9x5", 3),
]
# Of different strengths, so that the plots have wins and losses to show.
_TWENTY = {f"slips {n}": {"use": "exponential", "epsilon": n / 20} for n in range(20)}


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        versions = [{}, {"PYTHONPATH": str(installed(_RELEASE, folder))}]
        with on_cores(1):
            for workload, what, target in _WORKLOADS:
                pairs = [_moves_a_second(workload, folder, versions) for _ in range(REPEATS)]
                yield from compared(what, " moves/s", "the release", pairs, target)

        (folder / "twenty.yaml").write_text(json.dumps({"games": 100, "strategies": _TWENTY}))
        twenty = partial(_run, folder / "twenty.yaml", folder)
        pairs = [[twenty(version) for version in versions] for _ in range(1 + REPEATS)][1:]
        yield from compared("`mnk run`, 20 strategies", " s", "the release", pairs, 2)

        classic = partial(_run, _ROOT / "configs" / "classic.yaml", folder)
        empty_caches = [{"NUMBA_CACHE_DIR": str(folder / f"cache {n}")} for n in range(REPEATS)]
        pairs = [[classic(version | cache) for version in versions] for cache in empty_caches]
        yield from compared("The first `mnk run`, compiling", " s", "the release", pairs, 1)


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
