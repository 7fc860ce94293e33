"""What the report's losing moves add to a run, and the size of a large field's report."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.commands import run_mnk
from benchmarks.figures import Figure

_FIELD = ["random", "subgame", "exponential", "two_ply", "expert"]
# In a process of its own, so that loading the kernels counts.
_TIMING = """
import sys, time, harness
from harness.tournament.results.findings.own_losses import kept_losses
leaderboards, began = harness.load(sys.argv[1]).leaderboards, time.perf_counter()
list(map(kept_losses, leaderboards))
print(time.perf_counter() - began)
"""


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        for board in ("3x3", "7x7x4", "connect4", "15x15x5"):
            config = {"games": 100, "boards": board, "strategies": _FIELD}
            shares = [_share_of_losing_moves(config, Path(name)) for _ in range(4)][1:]
            yield Figure(f"Time added by losing moves, {board}", shares, "%", at_most=10)
        slips = {f"student_{n}": {"use": "subgame", "epsilon": n / 200} for n in range(200)}
        _, out = _run({"games": 4, "boards": "9x9x5", "strategies": slips}, Path(name))
        size = (out / "report.html").stat().st_size / 1e6
        yield Figure("The report of 200 entries, 9x9x5", [size], " MB", at_most=3)


def _run(config: dict[str, Any], parent: Path) -> tuple[float, Path]:
    folder = Path(tempfile.mkdtemp(dir=parent))
    (folder / "a.yaml").write_text(json.dumps(config | {"openings": {"random_plies": 2}}))
    took, _ = run_mnk(["run", str(folder / "a.yaml"), "--out", str(folder / "out")])
    return took, folder / "out"


def _share_of_losing_moves(config: dict[str, Any], parent: Path) -> float:
    took, out = _run(config, parent)
    judging = float(subprocess.check_output([sys.executable, "-P", "-c", _TIMING, out]))
    return 100 * judging / (took - judging)
