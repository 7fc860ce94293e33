"""A program's command line, and the files that make it the program it is."""

import hashlib
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness.errors import InputError
from harness.files import NamesFiles, user_path
from harness.inputs.values import is_number, printable, read_list, shown

# What the system can start. On Windows, `shutil.which` may accept a script, or miss an .exe.
_ENDINGS = (".exe", ".com", ".bat", ".cmd") if os.name == "nt" else ("",)


@dataclass(frozen=True)
class Command(NamesFiles):
    """It starts in `folder`. Its files are the executable, and each word that names one."""

    words: tuple[str, ...]
    folder: Path
    _hashes: dict[str, str]

    @classmethod
    def read(cls, value: object, folder: Path) -> "Command":
        if isinstance(value, Command):
            return value
        words, folder = tuple(read_list(value, _read_word)), folder.absolute()
        if not (words and words[0].strip()):
            raise InputError("name the program, as in ./bot or [runghc, Heuristic.hs]")
        files = {word: folder / word for word in words[1:]}
        files = {words[0]: Path(_executable(words[0], folder))} | files
        hashes = {word: sha for word, path in files.items() if (sha := _sha256(path))}
        return cls(words, folder, hashes)

    @property
    def hashes(self) -> dict[str, str]:
        return self._hashes

    def plain(self, moved: Callable[[str], str]) -> list[str]:
        first, *rest = self.words
        first = moved(first) if _is_file(user_path(first, self.folder)) else first
        return [first, *(moved(word) if word in self.hashes else word for word in rest)]

    def arguments(self) -> list[str]:
        """What to start on this machine. Raises InputError if it is no longer the same program."""
        executable = _executable(self.words[0], self.folder)
        # An interpreter may differ between machines, and later arguments may be its own output.
        if self.folder in Path(executable).parents and not Path(executable).is_symlink():
            own = {self.words[0]: Path(executable)}
        else:
            own = {word: self.folder / word for word in self.words[1:] if word in self.hashes}
        for word, path in list(own.items())[:1]:
            if _sha256(path) != self.hashes.get(word):
                raise InputError(f"{printable(str(path))} isn't as it was when the config was read")
        return [executable, *self.words[1:]]


def _read_word(value: object) -> str:
    if not (is_number(value) or isinstance(value, str | os.PathLike)) or "\0" in str(value):
        raise InputError(f"expected a path or an argument, not {shown(value)}; put it in quotes")
    return str(value)


def _executable(word: str, folder: Path) -> str:
    """A path from the folder, or else a name on the PATH."""
    path, is_bare = user_path(word, folder), not {"/", "\\"} & set(word)
    places = [f"{path}{ending}" for ending in ("", *_ENDINGS)]
    if is_bare:
        places.append(word)
    for found in map(shutil.which, places):
        if found and found.lower().endswith(_ENDINGS):
            return str(Path(found).absolute())
    if _is_file(path):
        raise InputError(
            f"{shown(word)} isn't executable. Compile it, run `chmod +x` on it, or name its "
            "interpreter first, as in [python3, bot.py]"
        )
    message = f"there is no program {shown(word)} in {folder}"
    if is_bare:
        message += " or on the PATH"
    if len(word.split()) > 1:
        message += f". No shell splits a command, so write [{printable(', '.join(word.split()))}]"
    raise InputError(message)


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 - Path.is_file raises for too long a name


def _sha256(path: Path) -> str | None:
    if not (_is_file(path) and os.access(path, os.R_OK)):
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
