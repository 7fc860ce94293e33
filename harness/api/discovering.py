"""Finding a heuristic for a board from nothing."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from harness.api.preparing import Job
from harness.errors import Faults, argument
from harness.files import PathLike
from harness.game import Board
from harness.inputs.values import Range, Whole, read_whole
from harness.reporting.discovery_files import write_code, write_discovery_files
from harness.studies.discovery import verdict
from harness.studies.discovery.judging import Judge, judging_config
from harness.studies.discovery.learning import DEFAULT_GAMES, learn
from harness.studies.discovery.study import Study
from harness.studies.discovery.table import Table
from harness.studies.games import study_games
from harness.tournament.matches.local_pool import usable_cores
from harness.tournament.matches.runner import MatchRunner, read_jobs
from harness.tournament.storage.manifest import Manifest

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_GAMES = Range(1, 100_000_000)
_DEPTHS = Range(1, 6)


class Discovery(verdict.Discovery):
    __doc__ = verdict.Discovery.__doc__

    def plot(self, kind: str = "learning") -> "Figure":
        """The report's plot "learning" or "shapes"."""
        from harness.reporting.plots.discovery import discovery_plots
        from harness.reporting.plots.drawings import chosen_figure

        return chosen_figure(discovery_plots(self), kind)

    def _repr_html_(self) -> str:
        from harness.reporting.media.notebook import as_html
        from harness.reporting.views.discovery import discovery_view

        return as_html([*discovery_view(self), *self.warnings])


def discover(
    board: object,
    *,
    games: Whole | None = None,
    depth: Whole = 2,
    seed: Whole = 0,
    jobs: Whole | None = None,
    out: PathLike | None = None,
    force: bool = False,
    progress: bool = False,
) -> Discovery:
    """Learn a heuristic for the board by self-play, and test it against the built-in ones.

    It learns from `games` games, looking `depth` moves ahead. With `out` it writes the strategy and
    a report there, and an interruption leaves the best strategy so far.
    """
    on, faults = Board.parse(board), Faults()
    with faults.at(argument("games")):
        count = DEFAULT_GAMES if games is None else read_whole(games, _GAMES)
    with faults.at(argument("depth")):
        plies = read_whole(depth, _DEPTHS)
    with faults.at(argument("seed")):
        whole_seed = read_whole(seed)
    with faults.at():
        Table.zeros(on)  # it refuses a board that has no table
    faults.raise_any()

    path, config = None if out is None else Path(out), judging_config(on, count, whole_seed)
    manifest = Manifest.of("discover", config, path)
    settings = {"discover": {"games": count, "depth": plies}}
    manifest = replace(manifest, config=manifest.config | settings)
    study = Study(count, plies, progress)
    with (
        MatchRunner(jobs) as runner,
        Job(config, path, manifest).claimed(resume=False, force=force),
        study_games(runner, path, progress=False) as played,
    ):
        judge, threads = Judge(config, played), read_jobs(jobs) or usable_cores()
        try:
            study.learn(learn(on, count, plies, whole_seed, threads), judge)
            found = Discovery(**vars(study.conclude(judge, path)))
            if path is not None:
                write_discovery_files(found, manifest, path)
        except KeyboardInterrupt as interrupt:
            # A report is from a run that got to the end, and so has the better table.
            if path is not None and study.checkpoints and not (path / "report.html").exists():
                learnt_from, options = study.best()
                note = "Its run was interrupted, so it has no verdict from fresh games."
                write_code(on, learnt_from, options, note, path)
                interrupt.add_note(
                    f"The best table so far, from {learnt_from:,} games, is "
                    f"{path / 'strategy.py'}:found. {note}"
                )
            raise
    return found
