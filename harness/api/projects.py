"""Getting started: the strategies there are, a starter project, and checking a config."""

from importlib import resources
from pathlib import Path

from harness.entrants.catalog import Listing, installed
from harness.entrants.options import FOR_LEARNERS, SHARED
from harness.entrants.spec import Spec
from harness.errors import InputError
from harness.files import PathLike, write_atomically
from harness.tournament.config.forecast import Check, cautions, repetition_notes
from harness.tournament.config.reading import Config, ConfigSource

_STARTER_FILES = ("tournament.yaml", "mine.py")


def list_strategies() -> list[Listing]:
    """Every installed strategy, with its options' defaults."""
    common = {name: option.default for name, option in (SHARED | FOR_LEARNERS).items()}
    listings = []
    for name in installed():
        spec = Spec.with_defaults(name)
        options = {
            option: value
            for option, value in spec.plain().items()
            if option != "use" and (option not in common or value != common[option])
        }
        summary = " ".join(spec.doc.partition("\n\n")[0].split())
        listings.append(Listing(name, summary, options))
    return listings


def init(folder: PathLike = ".") -> list[Path]:
    """Write a starter config and heuristic into the folder, and return their paths."""
    paths = [Path(folder) / name for name in _STARTER_FILES]
    if Path(folder).is_file():
        raise InputError(f"{folder} is a file; name a folder")
    for path in filter(Path.exists, paths):
        raise InputError(f"{path} exists already, and was left as it is. Name another folder")
    for path in paths:
        write_atomically(
            path, (resources.files("harness.api") / "starter" / path.name).read_bytes()
        )
    return paths


def check(config: ConfigSource) -> Check:
    """Find a config's faults and its size without playing. Raises InputError with all faults."""
    loaded = Config.load(config)
    if not (loaded.tune or loaded.randomness):
        loaded.require_meetings()
    plan = loaded.plan
    boards, pairings = list(map(str, plan.boards)), len(plan.boards) * len(plan.meetings)
    warnings = [*cautions(loaded), *repetition_notes(loaded)]
    return Check(boards, list(plan.names), pairings, plan.total_games, warnings, loaded.plain())
