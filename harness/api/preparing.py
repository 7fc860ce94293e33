"""The steps that all commands share which play a config into a folder."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from harness.errors import InputError, warn
from harness.files import PathLike, user_path
from harness.reporting.file_names import remove_review, report_files
from harness.tournament.config.forecast import cautions
from harness.tournament.config.reading import Config, ConfigSource
from harness.tournament.storage import folder
from harness.tournament.storage.folder import Claim
from harness.tournament.storage.manifest import Manifest


@dataclass(frozen=True)
class Job:
    config: Config
    out: Path | None
    manifest: Manifest

    @classmethod
    def read(
        cls, command: str, config: ConfigSource, out: PathLike | None, seed: object, games: object
    ) -> "Job":
        """Read the config, and warn of what looks unintended in it."""
        loaded = Config.load(config, seed=seed, games=games)
        if loaded.unloaded and command != "run":
            raise InputError(*loaded.load_failures)
        for caution in cautions(loaded):
            warn(caution)
        path = None if out is None else Path(out)
        return cls(loaded, path, Manifest.of(command, loaded, path))

    def claimed(
        self, resume: bool, force: bool, update: bool = False
    ) -> AbstractContextManager[Manifest]:
        """Its value is the manifest, with what the folder knew already."""
        if self.out is None:
            return nullcontext(self.manifest)
        files = [user_path(name, self.config.folder) for name in self.manifest.user_files]
        inputs = [*filter(None, [self.config.path]), *files]
        resume = resume or update
        return folder.claimed(
            Claim(
                self.out, self.manifest, resume, force, report_files, inputs, update, remove_review
            )
        )
