"""Finding a stored run's strategies again, to show their scores."""

from pathlib import Path

from harness.entrants.identity import code_hashes, object_label
from harness.entrants.spec import Spec
from harness.entrants.supervision.spec import supervised_spec
from harness.errors import InputError
from harness.inputs.values import listing
from harness.tournament.storage.manifest import Manifest


def stored_spec(manifest: Manifest, out: Path, name: str) -> Spec:
    """The strategy as it played. Raises InputError if its code is gone or has changed."""
    plain = manifest.config["strategies"][name]
    if object_label(plain["use"]) in manifest.user_files:
        raise InputError("it was given as a Python object")
    folder = (out.resolve() / manifest.config_folder).resolve()
    if manifest.limits.supervises:
        spec = supervised_spec(plain, folder, list(manifest.plan.boards), manifest.limits)
    else:
        spec = Spec.parse(plain, folder)
    if changed := manifest.changed_files(name, code_hashes(spec)):
        raise InputError(f"{listing(changed)} changed since the run")
    return spec
