"""Learners' memories on disk: versioned JSON, written atomically."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.errors import InputError, RunError
from harness.files import NamesFiles, write_atomically
from harness.game import Board
from harness.inputs.text import read_text
from harness.inputs.values import shown

FORMAT = "mnk-harness memory"
FORMAT_VERSION = 1
MAX_BYTES = 200_000_000
_MAX_COUNT = 10**12


def is_count(value: object) -> bool:
    """Whether JSON data is a whole number that a memory could have counted up to."""
    return type(value) is int and 0 <= value <= _MAX_COUNT


@dataclass(frozen=True, eq=False)
class MemoryFile(NamesFiles):
    """`memories` holds each Memory's dump under its kind. `name` is the path as it was typed.

    `lessons` names the games against people that it has learned from. They share the file so
    that no kill can come between learning a game and noting that it was learned.
    """

    name: str
    board: Board
    memories: dict[str, Any]
    lessons: tuple[str, ...] = ()

    @classmethod
    def read(cls, path: Path, name: str | None = None) -> "MemoryFile":
        text = read_text(path, MAX_BYTES)
        try:
            data = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}: the memory is damaged: it isn't JSON ({error})") from None
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise InputError(f"{path}: this isn't a learner's memory")
        if data.get("format_version") != FORMAT_VERSION:
            raise InputError(
                f"{path}: the memory has format version {shown(data.get('format_version'))}, and "
                f"this release reads version {FORMAT_VERSION}. If it is newer, upgrade mnk-harness"
            )
        try:
            board = Board.parse(data.get("board"))
        except InputError as error:
            raise InputError(f"{path}: the memory is damaged: {error}") from None
        memories = data.get("memories")
        if not isinstance(memories, dict) or not memories or None in memories.values():
            raise InputError(f"{path}: the memory is damaged: `memories` is missing or empty")
        lessons = data.get("lessons", [])
        if not isinstance(lessons, list) or not all(isinstance(each, str) for each in lessons):
            raise InputError(f"{path}: the memory is damaged: `lessons` isn't a list of names")
        return cls(name or str(path), board, memories, tuple(lessons))

    def write(self, path: Path) -> None:
        text = self._text()
        if len(text) > MAX_BYTES:
            raise RunError(f"can't write {path}: a memory is limited to {MAX_BYTES:,} bytes")
        write_atomically(path, text, durable=True)

    @property
    def hashes(self) -> dict[str, str]:
        return {self.name: hashlib.sha256(self._text().encode()).hexdigest()}

    def plain(self, moved: Callable[[str], str]) -> str:
        return moved(self.name)

    def _text(self) -> str:
        header = {"format": FORMAT, "format_version": FORMAT_VERSION, "board": str(self.board)}
        lessons = {"lessons": self.lessons} if self.lessons else {}
        return json.dumps(header | {"memories": self.memories} | lessons) + "\n"
