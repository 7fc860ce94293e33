"""What makes an entrant the same one: in a later shard, a later run, or a stored folder."""

from harness.entrants.python.code_text import sha256
from harness.entrants.spec import Spec


class Entrant:
    """A strategy under the name that seeds its games.

    A run stores games under the `name`, and a study under the `definition`, since it tries many
    versions of one name. The `fingerprint` covers the user's code as well.
    """

    def __init__(self, name: str, spec: Spec) -> None:
        self.name, self.spec = name, spec
        self.definition = (name, spec.plain())
        self.fingerprint = sha256(repr((self.definition, spec.hashes)))
