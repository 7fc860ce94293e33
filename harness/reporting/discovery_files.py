"""Writing a discovery: its table as code and as CSV, its plots and its page."""

import textwrap
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from harness.files import write_atomically
from harness.game import Board
from harness.reporting.csv_files import write_csv
from harness.reporting.media.notebook import as_html
from harness.reporting.pages.rendering import render_page
from harness.reporting.plot_files import write_plots
from harness.reporting.views import discovery as view
from harness.studies.discovery.verdict import Discovery
from harness.tournament.storage.manifest import Manifest


def write_code(board: Board, games: int, strategy: dict[str, Any], note: str, out: Path) -> None:
    """strategy.py and standalone.py, from the options of `shapes`."""
    to_move, waiting = strategy["shapes"], strategy["their_shapes"]
    values = {
        "board": board,
        "length": board.k + 1,
        "origin": textwrap.fill(f"It was learnt from {games:,} games of self-play. {note}", 96),
        "depth": strategy["depth"],
        "rules": repr(strategy["rules"]).replace("'", '"'),
        "weights": "\n".join(f'    "{it}": ({to_move[it]}, {waiting[it]}),' for it in to_move),
    }
    values["threats"] = (
        f" + threats(grid)\n{_template('threats.py')}".rstrip() if board.gravity else ""
    )
    for name in ("strategy.py", "standalone.py"):
        write_atomically(out / name, Template(_template(name)).substitute(values))


def _template(name: str) -> str:
    return (files("harness.reporting.pages") / "templates" / f"{name}.txt").read_text("utf-8")


def write_discovery_files(found: Discovery, manifest: Manifest, out: Path) -> None:
    from harness.reporting.plots.discovery import discovery_plots
    from harness.reporting.plots.drawings import images_of

    write_code(found.board, found.chosen_at, found.strategy, found.verdict, out)
    write_csv(found.weights, out / "weights.csv")
    page = render_page(
        "discovery.html",
        manifest,
        results=found,
        plots=write_plots(images_of(discovery_plots(found)), out),
        view=view,
        examples=[as_html([view.example_of(rule)]) for rule in found.rules_of_thumb],
    )
    write_atomically(out / "report.html", page)
