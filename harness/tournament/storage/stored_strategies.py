"""A run's games, and its strategies as far as they can be found again."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from harness.entrants.catalog import object_label
from harness.entrants.loading import load_spec
from harness.entrants.spec import Spec
from harness.errors import InputError
from harness.inputs.values import listing
from harness.tournament.storage.game_files import GameStore
from harness.tournament.storage.manifest import Manifest


@dataclass(frozen=True)
class StoredRun:
    """`specs` are the strategies that are at hand already."""

    manifest: Manifest
    store: GameStore
    specs: dict[str, Spec] = field(default_factory=dict)

    def spec(self, name: str) -> Spec:
        """Raises InputError if its code is gone or has changed."""
        if name not in self.specs:
            self.specs[name] = _stored_spec(self.manifest, self.store.out or Path(), name)
        return self.specs[name]

    def __reduce__(self) -> tuple[Any, ...]:
        return StoredRun, (self.manifest, self.store)  # a lambda can't be pickled


def _stored_spec(manifest: Manifest, out: Path, name: str) -> Spec:
    plain = manifest.config["strategies"][name]
    if object_label(plain["use"]) in manifest.user_files:
        raise InputError("it was given as a Python object")
    folder = (out.resolve() / manifest.config_folder).resolve()
    spec = load_spec(plain, folder, manifest.limits)
    if changed := manifest.changed_files(name, spec.hashes):
        raise InputError(f"{listing(changed)} changed since the run")
    return spec
