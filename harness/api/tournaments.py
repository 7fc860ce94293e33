"""Running a tournament, and reading a stored one."""

from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from harness.api.painter import Painter
from harness.api.preparing import Job
from harness.entrants.spec import Spec
from harness.errors import Faults, InputError, argument, command, warn
from harness.files import PathLike
from harness.inputs.values import Whole, read_list, read_name
from harness.reporting.file_names import PLOT_FORMATS, TABLE_SUFFIXES, formats_in, remove_review
from harness.reporting.plot_files import Plots
from harness.tournament.config.forecast import hasty_misreading_notes
from harness.tournament.config.reading import Config, ConfigSource
from harness.tournament.matches.runner import MatchRunner, read_jobs
from harness.tournament.results.findings.exact_checks import cheap_exact_odds
from harness.tournament.round_robin import RoundRobin
from harness.tournament.storage import folder, logs
from harness.tournament.storage.exact_file import read_exact_odds, write_exact_odds
from harness.tournament.storage.game_files import GameStore
from harness.tournament.storage.manifest import Manifest
from harness.tournament.storage.stored_strategies import StoredRun
from harness.tournament.storage.withdrawal import too_few_left

if TYPE_CHECKING:
    from harness.api.results import Results


def run(
    config: ConfigSource,
    *,
    out: PathLike | None = None,
    seed: Whole | None = None,
    games: Whole | None = None,
    jobs: Whole | None = None,
    resume: bool = False,
    force: bool = False,
    scheduler: str | None = None,
    progress: bool = False,
    update: bool = False,
) -> "Results":
    """Play the tournament in a YAML file or a dict. With `out`, store it and report on it there.

    `seed` and `games` override the config's. `jobs` is the number of processes, by default one
    for each core; `scheduler` is the address of a Dask cluster to use instead. `resume` finishes
    or extends the run in `out`, and `force` replaces it. `update` resumes too, plays the pairings
    of changed entries again, and drops those of entries that are gone.
    """
    job = Job.read("run", config, out, seed, games)
    job.config.require_meetings()
    _require_entries(job.manifest)
    slow_import = "reporting.tournament_files" if job.out else "api.results"
    runner = MatchRunner(jobs, scheduler, needed_later=[f"harness.{slow_import}"])
    with (
        runner,
        job.claimed(resume, force, update) as manifest,
        closing(Painter(job.out is not None and read_jobs(jobs) != 1)) as painter,
    ):
        _require_entries(manifest)
        for name, entry in job.config.unloaded.items():
            warn(f"{name!r} is withdrawn: {manifest.withdrawn[name].reason}")
            logs.delete_log(job.out, name)
            logs.add_to_logs(job.out, {name: entry.printed})
        doubts = hasty_misreading_notes(job.config)
        for note in doubts:
            warn(note)
        store = GameStore(job.out, repair=True)
        tournament = RoundRobin(
            manifest, store, lambda: remove_review(job.out) if job.out else None
        )
        tournament.play(job.config.strategies, runner, progress, update)
        if job.out is None:
            return _results(tournament, job.config.strategies, doubts)
        formats = formats_in(job.out)
        plots = painter.start(tournament.manifest, tournament.totals, formats)
        results = _results(tournament, job.config.strategies, doubts)
        write_exact_odds(job.out, cheap_exact_odds(tournament.plan, _trusted(job.config)))
        _write_report(results, plots, job.out, formats)
    return results


def load(out: PathLike) -> "Results":
    """The results in a folder, worked out from its games. The run may be partial."""
    return _results(_stored(Path(out)), {})


def report(
    out: PathLike,
    *,
    plots: str | Sequence[str] | None = None,
    tables: str | Sequence[str] | None = None,
) -> "Results":
    """Write a folder's tables, plots and page again from its games.

    `plots` adds "svg" or "pdf" files, and `tables` "markdown" or "latex"; a list adds both.
    """
    path, faults, formats = Path(out), Faults(), []
    with faults.at(argument("plots")):
        formats += read_list(plots or [], read_name, ("png", *PLOT_FORMATS), "format")
    with faults.at(argument("tables")):
        formats += read_list(tables or [], read_name, ("csv", *TABLE_SUFFIXES), "format")
    faults.raise_any()
    manifest = run_manifest(path)
    with folder.locked(path):
        tournament = _stored(path)
        results = _results(tournament, {})
        if (manifest.complete or manifest.has_lost_games) and not results.complete:
            Manifest.amend(path, complete=False, has_lost_games=True)
            lost = manifest.plan.total_games - results.games_played
            raise InputError(
                f"{lost:,} of the games in {path} are gone or damaged, so its tables were left as "
                f"they are. {command('run', resume=True)} plays them again"
            )
        formats += formats_in(path)
        plots_of_run = Painter().start(tournament.manifest, tournament.totals, formats)
        _write_report(results, plots_of_run, path, formats)
    return results


def _require_entries(manifest: Manifest) -> None:
    if manifest.leaves_too_few:
        raise InputError(too_few_left(manifest.withdrawn))


def _trusted(config: Config) -> dict[str, Spec]:
    """The strategies to ask about every position. A supervised one may hang in any of them."""
    return {
        name: spec
        for name, spec in config.strategies.items()
        if not (config.limits.supervises and spec.hashes)
    }


def run_manifest(out: Path) -> Manifest:
    manifest = Manifest.read(out)
    if manifest.command != "run":
        again = "Run that again to see them; it plays nothing twice"
        raise InputError(
            f"{out} holds the results of {command(manifest.command)}, which keeps no moves. "
            f"{again if manifest.can_resume else 'When it finishes, it writes its own report.html'}"
        )
    return manifest


def _stored(out: Path) -> RoundRobin:
    tournament = RoundRobin(run_manifest(out), GameStore(out))
    tournament.read_stored()
    return tournament


def _results(
    tournament: RoundRobin, specs: dict[str, Spec], warnings: Sequence[str] = ()
) -> "Results":
    # pandas and SciPy take seconds to import, and the first games needn't wait for that.
    from harness.api.results import Results

    run = StoredRun(tournament.manifest, tournament.store, dict(specs))
    results = Results(run, tournament.totals)
    results.warnings += warnings
    return results


def _write_report(
    results: "Results", plots: Callable[[], Plots], out: Path, formats: Sequence[str]
) -> None:
    from harness.reporting.tournament_files import write_tournament_files

    write_tournament_files(results, read_exact_odds(out), plots, out, formats)
