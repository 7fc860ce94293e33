"""Writing a tournament's tables, plots and page."""

from itertools import chain
from pathlib import Path

from harness.files import write_atomically
from harness.reporting.csv_files import write_csv, write_long_csv
from harness.reporting.pages.tournament import tournament_page
from harness.reporting.plots import style
from harness.reporting.plots.sweeps import sweep_plots
from harness.reporting.plots.tournament import tournament_plots
from harness.tournament.results.results import Results
from harness.tournament.results.tables import LEARNING_COLUMNS, learning_blocks
from harness.tournament.storage.exact_file import ExactOdds


def write_tournament_files(results: Results, exact: ExactOdds, out: Path) -> None:
    for name, table in results.tables.items():
        write_csv(table, out / f"{name}.csv")
    if results.config["series"] > 1:
        write_long_csv(
            LEARNING_COLUMNS, learning_blocks(results.leaderboards), out / "learning.csv"
        )
    learners = {name for name, spec in results.config["strategies"].items() if spec.get("learn")}
    figures = chain(
        tournament_plots(results.leaderboards, learners),
        sweep_plots(results.leaderboards, results.manifest.sweeps),
    )
    plots = style.save_plots(figures, out)
    write_atomically(out / "report.html", tournament_page(results, exact, plots))
