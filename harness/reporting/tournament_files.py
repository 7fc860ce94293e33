"""Writing a tournament's tables, plots and page."""

from collections.abc import Mapping
from pathlib import Path

from harness.entrants.spec import Spec
from harness.files import write_atomically
from harness.reporting.csv_files import write_csv
from harness.reporting.pages.tournament import tournament_page
from harness.reporting.plots import style
from harness.reporting.plots.tournament import tournament_plots
from harness.tournament.results.results import Results


def write_tournament_files(results: Results, specs: Mapping[str, Spec], out: Path) -> None:
    """`specs` are the strategies whose code is at hand; the page gives their exact odds."""
    for name, table in results._tables.items():
        if name != "learning" or results.config["series"] > 1:
            write_csv(table, out / f"{name}.csv")
    learners = {name for name, spec in results.config["strategies"].items() if spec.get("learn")}
    plots = style.save_plots(tournament_plots(results._boards, learners), out)
    write_atomically(out / "report.html", tournament_page(results, specs, plots))
