"""The files that reports write, which a new run may replace."""

import html
import re
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from harness.errors import command, warn
from harness.files import write_atomically, writing
from harness.game.board import BOARD_TEXT
from harness.tournament.storage.logs import file_stem

REVIEW_FOLDER, REVIEW_INDEX = "review", "index.html"
# Pages are named after strategies, so only this tells them from the user's own files.
REVIEW_MARK = '<meta name="generator" content="mnk review">'
_REVIEW_TITLE = re.compile(r"<title>Review of (.*?) · mnk-harness</title>", re.DOTALL)
BEST_OPENINGS = "best_openings.txt"
PLOT_FORMATS = ("svg", "pdf")
TABLE_SUFFIXES = {"markdown": ".md", "latex": ".tex"}
# A file in one of those formats may be the user's own, unless it has this.
REPORT_MARK = "Written by mnk, whose next report replaces it"
_PLOT = re.compile(
    rf"((results|head_to_head|sides|speed|learning|randomness|series|sweep|budget)_{BOARD_TEXT}"
    r"|boards|tuning)"
)
_TABLES = {
    "run": (
        *("pairings.csv", "standings.csv", "comparisons.csv", "timing.csv", "learning.csv"),
        *("overall.csv", "faults.csv", "requirements.csv"),
    ),
    "tune": ("trials.csv", "best.yaml", BEST_OPENINGS),
    "randomness": ("randomness.csv", "series.csv"),
    "discover": (
        *("strategy.py", "standalone.py", "weights.csv"),
        *("plots/learning.png", "plots/shapes.png"),
    ),
}


def report_files(out: Path, writer: str) -> list[Path]:
    files = [out / name for name in (*_TABLES.get(writer, ()), "report.html", "plots/key.txt")]
    plots = _plots(out, "png")
    reviews = review_pages(out)
    return [path for path in files + plots + reviews + files_for_papers(out) if path.is_file()]


def files_for_papers(out: Path) -> list[Path]:
    """The plots and tables that a report wrote in further formats."""
    plots = [path for format in PLOT_FORMATS for path in _plots(out, format)]
    suffixes = TABLE_SUFFIXES.values()
    tables = [(out / name).with_suffix(suffix) for name in _TABLES["run"] for suffix in suffixes]
    return list(filter(_is_marked, plots + tables))


def formats_in(out: Path) -> list[str]:
    """The further formats that a folder has, and that its next report must therefore write."""
    present = {path.suffix for path in files_for_papers(out)}
    suffixes = {format: f".{format}" for format in PLOT_FORMATS} | TABLE_SUFFIXES
    return [format for format, suffix in suffixes.items() if suffix in present]


def write_unless_foreign(path: Path, content: str | bytes) -> None:
    if path.exists() and not _is_marked(path):
        warn(f"{path} isn't from a report, so it was left as it is. Move it to get a new one")
    else:
        write_atomically(path, content)


def review_page_names(strategies: Collection[str]) -> dict[str, str]:
    """A file for each, apart from the index and from each other even where case is ignored."""
    uses = Counter(name.casefold() for name in (*strategies, Path(REVIEW_INDEX).stem))
    return {name: f"{file_stem(name, uses[name.casefold()] > 1)}.html" for name in strategies}


def review_pages(out: Path) -> list[Path]:
    """The index and the pages that reviews wrote. A copy under another name is the user's."""
    return sorted(filter(_is_review_page, out.glob(f"{REVIEW_FOLDER}/*.html")))


def reviewed_entries(out: Path, strategies: Collection[str]) -> dict[str, str]:
    """The file of each strategy that has a review's page."""
    present = {path.name for path in review_pages(out)}
    return {name: file for name, file in review_page_names(strategies).items() if file in present}


def remove_review(out: Path) -> None:
    """For a folder whose games or bars change, as the pages' verdicts then no longer hold."""
    pages = review_pages(out)
    for path in pages:
        with writing(path):
            path.unlink()
    if pages:
        warn(
            f"the pages in {out / REVIEW_FOLDER} were about the earlier results, so they were "
            f"removed. {command('review')} writes new ones"
        )


def _plots(out: Path, format: str) -> list[Path]:
    return [path for path in out.glob(f"plots/*.{format}") if _PLOT.fullmatch(path.stem)]


def _is_marked(path: Path) -> bool:
    with suppress(OSError):
        return REPORT_MARK.encode() in path.read_bytes()
    return False


def _is_review_page(path: Path) -> bool:
    with suppress(OSError):
        text = path.read_text("utf-8", "replace")
        if REVIEW_MARK in text and (title := _REVIEW_TITLE.search(text)):
            if path.name == REVIEW_INDEX:
                return True
            name = html.unescape(title[1])
            return path.stem in (file_stem(name), file_stem(name, is_taken=True))
    return False
