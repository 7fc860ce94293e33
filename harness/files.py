"""Paths as configs spell them, and writing files that are whole or absent."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from harness.errors import RunError

PathLike = str | os.PathLike[str]
UNFINISHED_SUFFIX = ".unfinished"


def user_path(text: str, folder: Path) -> Path:
    """A path from a config, which lies in `folder`. Windows' backslashes work everywhere."""
    path = Path(text.replace("\\", "/"))
    return folder / (Path.home().joinpath(*path.parts[1:]) if path.parts[:1] == ("~",) else path)


class NamesFiles(ABC):
    """An option's value that depends on the user's files."""

    @property
    @abstractmethod
    def hashes(self) -> dict[str, str]:
        """A SHA-256 for each file."""

    @abstractmethod
    def plain(self, moved: Callable[[str], str]) -> object:
        """As a config writes it. `moved` rewrites the paths of files."""


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write, such as a full disk, into our own error."""
    try:
        yield
    except OSError as error:
        raise RunError(f"can't write {path}: {error.strerror or error}") from None


def write_atomically(
    path: Path,
    content: bytes | str | Iterable[bytes],
    durable: bool = False,
    drafts: Path | None = None,
) -> None:
    """Write a file so that a kill or a full disk leaves either the old one or the new one.

    So does a power cut if it is `durable`, which takes some milliseconds. Long content can come
    in chunks. Until it is whole it lies in the folder `drafts`, by default its own.
    """
    content = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    unfinished = (drafts or path.parent) / f".{path.name}.{os.getpid()}{UNFINISHED_SUFFIX}"
    with writing(path):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with unfinished.open("wb") as file:
                file.writelines([content] if isinstance(content, bytes) else content)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            unfinished.replace(path)
        finally:
            with suppress(OSError):
                unfinished.unlink()
