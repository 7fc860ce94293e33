"""The first step of every command that plays a config."""

from pathlib import Path

from harness.errors import warn
from harness.files import PathLike
from harness.tournament.config.forecast import cautions
from harness.tournament.config.reading import Config, ConfigSource
from harness.tournament.storage.manifest import Manifest


def prepare(
    command: str, config: ConfigSource, out: PathLike | None, seed: object, games: object
) -> tuple[Config, Path | None, Manifest]:
    """Read the config, and warn of what looks unintended in it."""
    loaded = Config.load(config, seed=seed, games=games)
    for caution in cautions(loaded):
        warn(caution)
    path = None if out is None else Path(out)
    return loaded, path, Manifest.of(command, loaded, path)
