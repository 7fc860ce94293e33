"""Getting started: the strategies there are, a starter project, and checking a config."""

from importlib import resources
from pathlib import Path

from harness.entrants.catalog import Listing, installed
from harness.entrants.loading import with_defaults
from harness.entrants.options import FOR_LEARNERS, SHARED
from harness.entrants.processes import hosts
from harness.errors import InputError
from harness.files import PathLike, write_atomically
from harness.tournament.config.forecast import (
    Check,
    cautions,
    misreading_notes,
    repetition_notes,
    trials,
)
from harness.tournament.config.reading import Config, ConfigSource
from harness.tournament.config.state_notes import state_unknown_notes

_STARTER_FILES = ("tournament.yaml", "mine.py")
_CLASS_FILES = ("class.yaml", *(f"submissions/{name}.py" for name in ("ada", "ben", "cleo", "dev")))


def list_strategies() -> list[Listing]:
    """Every installed strategy, with its options' defaults."""
    common = {name: option.default for name, option in (SHARED | FOR_LEARNERS).items()}
    listings = []
    for name in installed():
        spec = with_defaults(name)
        options = {
            option: value
            for option, value in spec.plain().items()
            if option != "use" and (option not in common or value != common[option])
        }
        summary = " ".join(spec.doc.partition("\n\n")[0].split())
        listings.append(Listing(name, summary, options))
    return listings


def init(folder: PathLike = ".", *, classroom: bool = False) -> list[Path]:
    """Write a starter config and heuristic into the folder, and return their paths.

    With `classroom`, write a config for a class and a few submissions instead.
    """
    names = _CLASS_FILES if classroom else _STARTER_FILES
    paths = [Path(folder) / name for name in names]
    if Path(folder).is_file():
        raise InputError(f"{folder} is a file; name a folder")
    for path in filter(Path.exists, paths):
        raise InputError(f"{path} exists already, and was left as it is. Name another folder")
    for name, path in zip(names, paths, strict=True):
        write_atomically(path, (resources.files("harness.api") / "starter" / name).read_bytes())
    return paths


@hosts.kept()
def check(config: ConfigSource) -> Check:
    """Find a config's faults and its size, and try each user's entry on a few positions.

    Raises InputError with all faults of the config. An entry that fails, or that seems to misread
    its board, gets a warning.
    """
    loaded = Config.load(config)
    if not (loaded.tune or loaded.randomness):
        loaded.require_meetings()
    plan, names = loaded.plan.without(loaded.unloaded), list(loaded.plan.names)
    boards, pairings = list(map(str, plan.boards)), len(plan.boards) * len(plan.meetings)
    tried = trials(loaded)
    failures = {name: trial.failure for name, trial in tried.items() if trial.failure}
    warnings = [
        *loaded.load_failures,
        *(f"{name!r} fails: {what}" for name, what in failures.items()),
        *misreading_notes(loaded, failures),
        *cautions(loaded),
        *state_unknown_notes(loaded, failures),
        *repetition_notes(loaded, failures),
    ]
    failing = [name for name in names if name in failures or name in loaded.unloaded]
    tactics = [row for trial in tried.values() for row in trial.tactics]
    games = plan.total_games
    return Check(boards, names, pairings, games, warnings, loaded.plain(), failing, tactics)
