"""A memory file that a learner starts from and writes back to, perhaps beside other processes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from harness.entrants.loading import with_options
from harness.entrants.spec import Spec
from harness.errors import InputError, RunError
from harness.files import writing
from harness.game import Board
from harness.players.memory.file import MemoryFile
from harness.players.player import Player

_SECONDS_TO_WAIT = 20


class MemoryKeeper:
    """Until the file exists, the learner starts as its spec says.

    Resume, learn and save inside one `locked` block, and no other process's lesson is lost.
    """

    def __init__(self, spec: Spec, board: Board, path: Path) -> None:
        if not spec.is_learner:
            raise InputError(
                f"{spec.name} isn't a learner, so it has no memory to keep. Try pattern_learner, "
                "opponent_model, or any strategy with `ties: learned`"
            )
        if not spec.learns:
            raise InputError(f"{spec.name} has `learn: false`, so its memory can't change")
        self._spec, self._board, self.name = spec, board, str(path)
        self._path = Path(os.path.realpath(path))  # so that a link stays a link
        self.file: MemoryFile | None = None  # as it was when last resumed

    def resume(self, key: int = 0) -> Player:
        """The learner as the file now has it, at the start of one series with this random key."""
        exists = self.stamp() is not None
        self.file = MemoryFile.read(Path(self.name)) if exists else None
        spec = with_options(self._spec, {"memory": self.file}) if exists else self._spec
        player = spec.player(self._board, self._spec.name)
        player.begin_series(np.array([key], np.uint64))
        return player

    def save(self, player: Player, *lessons: str) -> None:
        earlier = self.file.lessons if self.file else ()
        replace(player.memory_file(), lessons=earlier + lessons).write(self._path)

    def stamp(self) -> tuple[int, ...] | None:
        """Something that changes whenever the file does; None while there is no file."""
        try:
            status = self._path.stat()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise InputError(f"{self.name}: can't be read: {error.strerror}") from None
        return status.st_ino, status.st_mtime_ns, status.st_size

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other writers out. The system lifts the lock of a process that is killed."""
        from filelock import FileLock, Timeout

        lock = FileLock(self._path.parent / f".{self._path.name}.lock", timeout=_SECONDS_TO_WAIT)
        with writing(self._path):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire()
            except Timeout:
                raise RunError(f"{self.name} is in use by another process") from None
        try:
            yield
        finally:
            lock.release()
