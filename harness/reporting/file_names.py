"""The files that reports write, which a new run may replace."""

import re
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from harness.game.board import BOARD_TEXT
from harness.tournament.storage.logs import file_stem

REVIEW_FOLDER, REVIEW_INDEX = "review", "index.html"
# Pages are named after strategies, so only this tells them from the user's own files.
REVIEW_MARK = '<meta name="generator" content="mnk review">'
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
    files = [out / name for name in (*_TABLES.get(command, ()), "report.html", "plots/key.txt")]
    plots = [path for path in out.glob("plots/*") if _PLOT.fullmatch(path.name)]
    reviews = [path for path in out.glob(f"{REVIEW_FOLDER}/*.html") if _is_review_page(path)]
    return [path for path in files + plots + reviews if path.is_file()]


def review_page_names(strategies: Collection[str]) -> dict[str, str]:
    """A file for each, apart from the index and from each other even where case is ignored."""
    uses = Counter(name.casefold() for name in (*strategies, Path(REVIEW_INDEX).stem))
    return {name: f"{file_stem(name, uses[name.casefold()] > 1)}.html" for name in strategies}


def _is_review_page(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return REVIEW_MARK.encode() in file.read(1000)
    return False
