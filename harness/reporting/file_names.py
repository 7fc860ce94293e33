"""The files that reports write, which a new run may replace."""

import re
from pathlib import Path

from harness.game.board import BOARD_TEXT

_PLOT = re.compile(
    rf"((results|head_to_head|sides|speed|learning|randomness|series|sweep)_{BOARD_TEXT}"
    r"|boards|tuning)\.png"
)
_TABLES = {
    "run": (
        *("pairings.csv", "standings.csv", "comparisons.csv", "timing.csv", "learning.csv"),
        *("overall.csv", "faults.csv"),
    ),
    "tune": ("trials.csv", "best.yaml"),
    "randomness": ("randomness.csv", "series.csv"),
}


def report_files(out: Path, command: str) -> list[Path]:
    files = [out / name for name in (*_TABLES.get(command, ()), "report.html")]
    plots = [path for path in out.glob("plots/*") if _PLOT.fullmatch(path.name)]
    return [path for path in files + plots if path.is_file()]
