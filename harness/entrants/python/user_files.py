"""A user's Python file as a value, so that it can be hashed and sent to other machines."""

import functools
import hashlib
import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from harness.entrants.python.imports import Reader, default_root
from harness.errors import InputError


@dataclass(frozen=True)
class UserFiles:
    """The sources of an entry's file, of its glue's, and of all of the user's that those import.

    Their imports start from the `starts`, which all lie in `base`. `homes` and `cut` are as in
    `Reader`. `root` is the entry's, whether or not its imports need it.
    """

    entry: Path | None
    glue: Path | None
    sources: dict[Path, str]
    homes: dict[Path, dict[str, Path | None]]
    cut: Path | None
    starts: tuple[Path, ...]
    root: Path | None
    base: Path

    @classmethod
    def read(
        cls,
        entry: Path | None,
        glue: Path | None = None,
        root: Path | None = None,
        only_definitions: bool = False,
        entries: Collection[Path] = (),
    ) -> "UserFiles":
        """`entries` are the files that are entered beside it."""
        entry, glue = entry and located(entry), glue and located(glue)
        root = root and root.resolve()
        reader = Reader({*entries, *filter(None, [entry])}, entry if only_definitions else None)
        starts = reader.read(entry, root) if entry else []
        root = root or (entry and default_root(entry))
        if glue:
            starts += reader.read(glue, None, [*starts, *filter(None, [root])])
            starts += filter(None, [root])
        try:
            base = Path(os.path.commonpath(starts))
        except ValueError:
            raise InputError("its file, `via` and `root` must be on one drive") from None
        return cls(entry, glue, reader.sources, reader.homes, reader.cut, (*starts,), root, base)

    @functools.cached_property
    def version(self) -> str:
        text = repr((self.entry, self.glue, self.sources, self.homes, self.cut, self.starts))
        return hashlib.sha256(text.encode()).hexdigest()[:12]


def located(file: Path) -> Path:
    """One spelling for each file. A link to a file stays in the folder that holds the link."""
    try:
        return file.parent.resolve() / file.name
    except (OSError, ValueError, RuntimeError):  # reading it will say what is wrong
        return file.absolute()
