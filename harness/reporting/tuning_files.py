"""Writing a tuning's table, best config, plot and page."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from harness.entrants.loading import with_options
from harness.files import user_path, write_atomically
from harness.game import Board
from harness.game.opening_files import Opening, are_columns, cells_of
from harness.inputs.values import describe_value
from harness.inputs.yaml_text import config_text
from harness.reporting.csv_files import write_csv
from harness.reporting.file_names import BEST_OPENINGS
from harness.reporting.pages.rendering import render_page
from harness.reporting.plot_files import write_plots
from harness.reporting.plots.drawings import images_of
from harness.reporting.plots.tuning import tuning_plots
from harness.studies.tuning.trials import opponents_of
from harness.studies.tuning.verdict import Tuning, column_of, roles_of
from harness.tournament.config.limit_settings import plain_limits
from harness.tournament.config.reading import Config
from harness.tournament.storage.manifest import Manifest

# A config may hold only so many values, and a long list of them is slow to read.
_MOST_STONES_IN_A_CONFIG = 10_000


def write_tuning_files(tuning: Tuning, config: Config, manifest: Manifest, out: Path) -> None:
    assert config.tune is not None
    opponents = opponents_of(config, config.tune)
    write_csv(tuning.trials, out / "trials.csv")

    def from_out(path: str) -> str:
        return Path(
            os.path.relpath(user_path(path, config.folder).resolve(), out.resolve())
        ).as_posix()

    tuned = config.strategies[tuning.strategy]
    if tuning.best != tuning.start:
        tuned = with_options(tuned, tuning.best, config.folder)
    specs = {tuning.strategy: tuned} | opponents
    best = (
        config.plan.plain()
        | plain_limits(config.limits)
        | {"strategies": {name: spec.plain(from_out) for name, spec in specs.items()}}
    )
    moves = config.plan.conditions.openings.moves
    if sum(map(len, moves)) > _MOST_STONES_IN_A_CONFIG:
        write_atomically(out / BEST_OPENINGS, _book_text(moves, config.plan.boards))
        best["openings"] = {"file": BEST_OPENINGS}
    notes = [tuning.verdict, *tuning.edge_notes] + [
        f"{name} was a Python object: put its file in `use`, as in mine.py:{spec.origin.use}"
        for name, spec in specs.items()
        if spec.origin.given is not None
    ]
    comments = "".join(f"# {' '.join(note.split())}\n" for note in notes)
    write_atomically(out / "best.yaml", comments + config_text(best))
    plots = write_plots(images_of(tuning_plots(tuning, config.tune)), out)
    page = render_page(
        "tuning.html",
        manifest,
        results=tuning,
        opponents=list(opponents),
        plots=plots,
        trials=[
            (row, roles_of(tuning, row))
            for row in tuning.trials.sort_values("score", ascending=False, kind="stable").to_dict(
                "records"
            )
        ],
        column_of=column_of,
        describe_value=describe_value,
    )
    write_atomically(out / "report.html", page)


def _book_text(moves: Sequence[Opening], boards: Sequence[Board]) -> str:
    """As short as a file can spell them, since its size is limited too."""

    def line(opening: Opening) -> str:
        stones = list(map(str, opening))
        if all("," in stone for stone in stones):
            return ",".join(stones)
        if all(stone[0].isalpha() for stone in stones):
            return "".join(stones)
        if all(are_columns(opening, board) and board.width < 10 for board in boards):
            return "".join(stones)
        is_numbers = all(map(str.isdigit, stones))
        return " ".join(stones if is_numbers else map(str, cells_of(opening, boards[0])))

    # One sign tells a file's offsets from cell numbers.
    return re.sub(r"(?m)^(?=\d+,)", "+", "\n".join(map(line, moves)), count=1) + "\n"
