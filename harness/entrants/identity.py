"""What makes an entrant the same one: in a later shard, a later run, or a stored folder."""

import hashlib
from functools import singledispatch
from pathlib import Path

from harness.entrants.processes.command import Command
from harness.entrants.python.code_text import describe_code
from harness.entrants.spec import Spec
from harness.players.memory.file import MemoryFile


class Entrant:
    """A strategy under the name that seeds its games.

    A run stores games under the `name`, and a study under the `definition`, since it tries many
    versions of one name. The `fingerprint` covers the user's code as well.
    """

    def __init__(self, name: str, spec: Spec) -> None:
        self.name, self.spec = name, spec
        self.definition = (name, spec.plain())
        self.fingerprint = _sha256(repr((self.definition, code_hashes(spec))))


@singledispatch
def code_hashes(spec: Spec) -> dict[str, str]:
    """A SHA-256 for each of the user's files and objects that the strategy depends on."""
    origin, hashes = spec.origin, {}
    if origin.file is not None:
        folder = Path(origin.use.rpartition(":")[0]).parent
        for name, source in origin.file.sources.items():
            hashes[(folder / name).as_posix()] = _sha256(source)
    elif origin.given is not None:
        hashes[object_label(origin.use)] = _sha256(describe_code(origin.given))
    for value in spec.options.values():
        for part in value if isinstance(value, dict) else [value]:
            if isinstance(part, Spec):
                for label, sha in code_hashes(part).items():  # two lambdas share a label
                    hashes[label] = (
                        sha if hashes.get(label, sha) == sha else _sha256(hashes[label] + sha)
                    )
            elif isinstance(part, MemoryFile):
                hashes[part.name] = part.sha256()
            elif isinstance(part, Command):
                hashes |= part.hashes
    return hashes


def object_label(use: str) -> str:
    """What stands for a file's name where a strategy was given as a Python object."""
    return f"<Python object {use}>"


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
