"""The studies that are described by a config: tuning, and whether randomness helps."""

from harness.api.preparing import prepare
from harness.errors import InputError
from harness.files import PathLike
from harness.inputs.values import Whole
from harness.studies.games import open_arena
from harness.studies.randomness.effects import measure_effects
from harness.studies.randomness.subjects import subjects_of
from harness.studies.randomness.verdicts import RandomnessStudy, conclude
from harness.studies.tuning.trials import Bench
from harness.studies.tuning.verdict import Tuning, run_tuning
from harness.tournament.config.reading import ConfigSource
from harness.tournament.config.study_settings import RandomnessSettings
from harness.tournament.matches.runner import Workers
from harness.tournament.storage import folder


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
    loaded, path, manifest = prepare("tune", config, out, seed, games)
    if loaded.tune is None:
        raise InputError(
            f"{loaded.path or 'the config'} has no `tune` section. Add one, as in "
            "`tune: {strategy: two_ply, parameters: {factor: [2, 3, 5]}}`"
        )
    with Workers(jobs, scheduler) as workers, folder.claimed(path, manifest, resume, force):
        with open_arena(workers, path, progress) as arena:
            tuning = run_tuning(Bench(loaded, loaded.tune, arena), path)
        if path is not None:
            from harness.reporting.tuning_files import write_tuning_files

            write_tuning_files(tuning, loaded, manifest, path)
    return tuning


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
    loaded, path, manifest = prepare("randomness", config, out, seed, games)
    settings = loaded.randomness or RandomnessSettings()
    subjects = subjects_of(loaded, settings)
    with Workers(jobs, scheduler) as workers, folder.claimed(path, manifest, resume, force):
        with open_arena(workers, path, progress) as arena:
            effects = measure_effects(subjects, loaded.plan, settings, arena)
        study = conclude(effects, settings.margin, arena.games, path)
        if path is not None:
            from harness.reporting.randomness_files import write_chance_files

            write_chance_files(study, manifest, path)
    return study
