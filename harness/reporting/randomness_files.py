"""Writing the study of randomness: its tables, plots and page."""

from pathlib import Path

from harness.files import write_atomically
from harness.reporting.csv_files import write_csv
from harness.reporting.pages.rendering import render_page
from harness.reporting.plot_files import write_plots
from harness.reporting.plots.drawings import images_of
from harness.reporting.plots.randomness import randomness_plots
from harness.studies.randomness.answer import change_in_points
from harness.studies.randomness.verdicts import RandomnessStudy
from harness.tournament.storage.manifest import Manifest


def write_randomness_files(study: RandomnessStudy, manifest: Manifest, out: Path) -> None:
    write_csv(study.findings, out / "randomness.csv")
    write_csv(study.series, out / "series.csv")
    plots = write_plots(images_of(randomness_plots(study)), out)
    boards = {
        board: rows.to_dict("records")
        for board, rows in study.findings.groupby("board", sort=False)
    }
    page = render_page(
        "randomness.html",
        manifest,
        results=study,
        boards=boards,
        plots=plots,
        change=change_in_points,
    )
    write_atomically(out / "report.html", page)
