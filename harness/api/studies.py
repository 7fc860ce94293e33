"""The studies that are described by a config: tuning, and whether randomness helps."""

from typing import TYPE_CHECKING

from harness.api.preparing import Job
from harness.entrants.processes import hosts
from harness.errors import InputError
from harness.files import PathLike
from harness.inputs.values import Whole
from harness.studies.games import study_games
from harness.studies.randomness import verdicts
from harness.studies.randomness.effects import measure_effects
from harness.studies.randomness.subjects import subjects_of
from harness.studies.randomness.version_1 import stored_study
from harness.studies.tuning import verdict
from harness.tournament.config.reading import ConfigSource
from harness.tournament.config.study_settings import RandomnessSettings, TuneSettings
from harness.tournament.matches.runner import MatchRunner

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Tuning(verdict.Tuning):
    __doc__ = verdict.Tuning.__doc__

    _settings: TuneSettings

    def plot(self) -> "Figure":
        """The trials' scores, as the report plots them."""
        from harness.reporting.plots.drawings import chosen_figure
        from harness.reporting.plots.tuning import tuning_plots

        return chosen_figure(tuning_plots(self, self._settings), "tuning")


class RandomnessStudy(verdicts.RandomnessStudy):
    __doc__ = verdicts.RandomnessStudy.__doc__

    def plot(self, kind: str = "randomness", board: object = None) -> "Figure":
        """The report's plot "randomness" or "series", by default on the first board."""
        from harness.reporting.plots.drawings import chosen_figure
        from harness.reporting.plots.randomness import randomness_plots

        return chosen_figure(randomness_plots(self), kind, board)


@hosts.kept()
def tune(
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
) -> Tuning:
    """Find the best values for the config's `tune` section, and confirm them on fresh games.

    The other arguments are those of `run`.
    """
    job = Job.read("tune", config, out, seed, games)
    loaded, path = job.config, job.out
    if loaded.tune is None:
        raise InputError(
            f"{loaded.path or 'the config'} has no `tune` section. Add one, as in "
            "`tune: {strategy: two_ply, parameters: {factor: [2, 3, 5]}}`"
        )
    with MatchRunner(jobs, scheduler) as runner, job.claimed(resume, force) as manifest:
        with study_games(runner, path, progress) as played:
            tuning = Tuning(**vars(verdict.run_tuning(loaded, manifest, played, path)))
            tuning._settings = loaded.tune
        if path is not None:
            from harness.reporting.tuning_files import write_tuning_files

            write_tuning_files(tuning, loaded, manifest, path)
    return tuning


@hosts.kept()
def randomness(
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
) -> RandomnessStudy:
    """Find out whether random ties and random moves help the config's strategies.

    The other arguments are those of `run`.
    """
    job = Job.read("randomness", config, out, seed, games)
    loaded, path, manifest = job.config, job.out, job.manifest
    settings = loaded.randomness or RandomnessSettings()
    if path is not None and not force and (stored := stored_study(path, manifest, settings)):
        return RandomnessStudy(**vars(stored))
    subjects = subjects_of(loaded, settings)
    with MatchRunner(jobs, scheduler) as runner, job.claimed(resume, force):
        with study_games(runner, path, progress) as played:
            effects = measure_effects(subjects, loaded.plan, settings, played)
        study = verdicts.conclude(effects, settings.margin, played.count, path)
        study.warnings.extend(verdicts.book_caveats(effects, loaded.plan, settings))
        if path is not None:
            from harness.reporting.randomness_files import write_randomness_files

            write_randomness_files(study, manifest, path)
    return RandomnessStudy(**vars(study))
