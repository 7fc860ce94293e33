"""Writing a tournament's tables, plots and page."""

from collections.abc import Collection
from pathlib import Path

from harness.files import write_atomically
from harness.reporting.csv_files import write_csv, write_long_csv
from harness.reporting.file_names import (
    PLOT_FORMATS,
    REPORT_MARK,
    TABLE_SUFFIXES,
    files_for_papers,
    write_unless_foreign,
)
from harness.reporting.pages.tournament import tournament_page
from harness.reporting.plots.drawings import save_plots
from harness.reporting.plots.tournament import tournament_plots
from harness.reporting.tables.formats import formatted
from harness.reporting.tables.tournament import tournament_table
from harness.tournament.results.results import Results
from harness.tournament.results.tables import LEARNING_COLUMNS, learning_blocks
from harness.tournament.storage.exact_file import ExactOdds


def write_tournament_files(
    results: Results, exact: ExactOdds, out: Path, formats: Collection[str] = ()
) -> None:
    """Plots and tables also come in the `formats`, and in those that the folder has already."""
    present = {path.suffix for path in files_for_papers(out)}
    for name, table in results.tables.items():
        write_csv(table, out / f"{name}.csv")
        for format, suffix in TABLE_SUFFIXES.items():
            if format in formats or suffix in present:
                text = formatted(tournament_table(results, name), format, REPORT_MARK)
                write_unless_foreign(out / f"{name}{suffix}", text)
    if results.config["series"] > 1:
        write_long_csv(
            LEARNING_COLUMNS, learning_blocks(results.leaderboards), out / "learning.csv"
        )
    plot_formats = [each for each in PLOT_FORMATS if each in formats or f".{each}" in present]
    plots = save_plots(tournament_plots(results), out, plot_formats)
    write_atomically(out / "report.html", tournament_page(results, exact, plots))
