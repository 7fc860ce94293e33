"""Finding a stored run's strategies again, to show their scores and work out exact odds."""

from contextlib import suppress
from pathlib import Path

from harness.entrants.spec import Spec
from harness.errors import InputError
from harness.tournament.storage.manifest import Manifest


def stored_spec(manifest: Manifest, out: Path, name: str) -> Spec:
    """The strategy as it played. Raises InputError if its code is gone or has changed."""
    plain = manifest.config["strategies"][name]
    if f"<Python object {plain['use']}>" in manifest.user_files:
        raise InputError("it was given as a Python object")
    spec = Spec.parse(plain, (out.resolve() / manifest.config_folder).resolve())
    for file, sha in spec.hashes().items():
        if manifest.user_files.get(file) != sha:
            raise InputError(f"{file} has changed since the run")
    return spec


def stored_specs(manifest: Manifest, out: Path) -> dict[str, Spec]:
    """Those of the run's strategies that can be found again."""
    specs = {}
    for name in manifest.plan.names:
        with suppress(InputError):
            specs[name] = stored_spec(manifest, out, name)
    return specs
