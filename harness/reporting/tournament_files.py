"""Writing a tournament's tables, plots and page."""

from collections.abc import Callable, Collection
from pathlib import Path

from harness.files import write_atomically
from harness.reporting.csv_files import write_csv, write_long_csv
from harness.reporting.file_names import (
    REPORT_MARK,
    TABLE_SUFFIXES,
    reviewed_entries,
    write_unless_foreign,
)
from harness.reporting.media.papers import formatted
from harness.reporting.pages.tournament import tournament_page
from harness.reporting.plot_files import Plots, write_plots
from harness.reporting.views.tables import tournament_table
from harness.tournament.results.results import Results
from harness.tournament.results.tables import LEARNING_COLUMNS, learning_blocks
from harness.tournament.storage.exact_file import ExactOdds


def write_tournament_files(
    results: Results,
    exact: ExactOdds,
    plots: Callable[[], Plots],
    out: Path,
    formats: Collection[str],
) -> None:
    """Tables also come in the `formats`. The plots are asked for last, as they may be under way."""
    for name, table in results.tables.items():
        write_csv(table, out / f"{name}.csv")
        for format, suffix in TABLE_SUFFIXES.items():
            if format in formats:
                text = formatted(tournament_table(results, name), format, REPORT_MARK)
                write_unless_foreign(out / f"{name}{suffix}", text)
    if results.config["series"] > 1:
        write_long_csv(
            LEARNING_COLUMNS, learning_blocks(results.leaderboards), out / "learning.csv"
        )
    reviews = reviewed_entries(out, results.config["strategies"])
    page = tournament_page(results, exact, lambda: write_plots(plots(), out), reviews)
    write_atomically(out / "report.html", page)
