"""A program's command line, and the files that make it the program it is."""

import hashlib
import os
import re
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.errors import InputError
from harness.files import NamesFiles, user_path
from harness.inputs.values import is_nothing, is_number, printable, read_list, shown

# What the system can start. On Windows, `shutil.which` may accept a script, or miss an .exe.
_ENDINGS = (".exe", ".com", ".bat", ".cmd") if os.name == "nt" else ("",)


@dataclass(frozen=True)
class Folder(NamesFiles):
    """Where a program starts. `text` is as the config has it."""

    text: str
    path: Path

    @classmethod
    def read(cls, value: object, folder: Path) -> "Folder | None":
        if value is None or isinstance(value, Folder):
            return value
        path = user_path(text := _read_word(value), folder.absolute())
        if not os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises for too long a name
            raise InputError(f"there is no folder {shown(text)} in {folder.absolute()}")
        return cls(text, path)

    @property
    def hashes(self) -> dict[str, str]:
        return {}

    def plain(self, moved: Callable[[str], str]) -> str:
        return moved(self.text)


@dataclass(frozen=True)
class Command(NamesFiles):
    """Its files are the executable, and each word that names one. `starting_in` finds them.

    It starts in `folder`, or else in `home`, which is the config's.
    """

    words: tuple[str, ...]
    home: Path
    folder: Folder | None = None
    env: dict[str, str] = field(default_factory=dict)
    _by_word: dict[str, str] | None = None

    @classmethod
    def read(cls, value: object, home: Path) -> "Command":
        if isinstance(value, Command):
            return value
        words = tuple(read_list(value, _read_word))
        if not (words and words[0].strip()):
            raise InputError("name the program, as in ./bot or [runghc, Heuristic.hs]")
        return cls(words, home.absolute())

    def starting_in(self, folder: Folder | None) -> "Command":
        """With its files hashed. Raises InputError if there is no such program."""
        if self._by_word is not None and folder == self.folder:
            return self
        moved = replace(self, folder=folder)
        files = {word: moved.start / word for word in self.words[1:]}
        files = {self.words[0]: Path(moved._executable())} | files
        hashes = {word: sha for word, path in files.items() if (sha := _sha256(path))}
        return replace(moved, _by_word=hashes)

    @property
    def start(self) -> Path:
        return self.folder.path if self.folder else self.home

    @property
    def hashes(self) -> dict[str, str]:
        return {self._from_home(word): sha for word, sha in (self._by_word or {}).items()}

    def plain(self, moved: Callable[[str], str]) -> list[str]:
        """Paths that start in `folder` move with that."""
        first, *rest = self.words
        first = moved(first) if self._is_at_home(first) else first
        files = {} if self.folder else self.hashes
        return [first, *(moved(word) if word in files else word for word in rest)]

    def arguments(self) -> list[str]:
        """What to start on this machine. Raises InputError if it is no longer the same program."""
        executable, hashes = Path(self._executable()), self._by_word or {}
        # An interpreter may differ between machines, and later arguments may be its own output.
        if {self.home, self.start} & set(executable.parents) and not executable.is_symlink():
            own = {self.words[0]: executable}
        else:
            own = {word: self.start / word for word in self.words[1:] if word in hashes}
        for word, path in list(own.items())[:1]:
            if _sha256(path) != hashes.get(word):
                raise InputError(f"{printable(str(path))} isn't as it was when the config was read")
        return [str(executable), *self.words[1:]]

    def _executable(self) -> str:
        first = self.words[0]
        return _executable(first, self.home if self._is_at_home(first) else self.start)

    def _is_at_home(self, word: str) -> bool:
        return _is_file(user_path(word, self.home)) and not self._is_in_folder(word)

    def _is_in_folder(self, word: str) -> bool:
        return self.folder is not None and _is_file(user_path(word, self.start))

    def _from_home(self, word: str) -> str:
        if self.folder and self._is_in_folder(word):
            return user_path(word, Path(self.folder.text)).as_posix()
        return word


def read_env(value: object) -> dict[str, str] | None:
    if is_nothing(value):
        return None
    if not isinstance(value, Mapping):
        raise InputError(f"expected entries such as {{OMP_NUM_THREADS: 4}}, not {shown(value)}")
    for name, each in value.items():
        if not re.fullmatch(r"[^=\0]+", str(name)):
            raise InputError(f"{shown(name)} can't be a variable's name; write `NAME: value`")
        if not _is_word(each):
            raise InputError(f"{shown(name)} needs text or a number, not {shown(each)}")
    return {str(name): str(each) for name, each in value.items()} or None


def _is_word(value: object) -> bool:
    return (is_number(value) or isinstance(value, str | os.PathLike)) and "\0" not in str(value)


def _read_word(value: object) -> str:
    if not _is_word(value):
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
