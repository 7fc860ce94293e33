"""Finished shards, in a folder or in memory.

A shard's name holds its match, its first and last pair (from 1) and the CRC-32 of its bytes, so
the folder needs no index that a kill could leave out of step.
"""

import os
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from harness.errors import command, warn
from harness.files import write_atomically, writing
from harness.game import Board
from harness.game.board import BOARD_TEXT
from harness.game.streams import stream

SHARD_NAME = re.compile(f"({BOARD_TEXT}" + r"-[0-9a-f]{16})-(\d{10})-(\d{10})-([0-9a-f]{8})\.\w+")


def match_key(board: Board, *identity: object) -> str:
    """A file name's stem for a match. Users' names go through a hash, and never into a path."""
    return f"{board}-{stream(*identity):016x}"


class ShardStore:
    """With `repair`, damaged shards are deleted as they are found, to be played again."""

    def __init__(self, folder: Path | None, suffix: str, repair: bool = False) -> None:
        self._folder, self._suffix, self._repair = folder, suffix, repair
        self._in_memory: dict[str, bytes] = {}
        self._names: dict[str, set[str]] = defaultdict(set)
        for path in folder.glob(f"*{suffix}") if folder else ():
            if match := SHARD_NAME.fullmatch(path.name):
                self._names[match[1]].add(path.name)

    def put(self, key: str, pairs: range, data: bytes) -> None:
        """Store a shard, in place of any with just those pairs."""
        name = f"{key}-{pairs.start + 1:010}-{pairs.stop:010}-{zlib.crc32(data):08x}{self._suffix}"
        if self._folder is None:
            self._in_memory[name] = data
        else:
            write_atomically(self._folder / name, data, drafts=_drafts_folder(self._folder))
        self._names[key].add(name)
        same_pairs = name.rpartition("-")[0]
        for older in [it for it in self._names[key] if it != name and it.startswith(same_pairs)]:
            self._delete(key, older)

    def delete(self, key: str) -> None:
        for name in list(self._names[key]):
            self._delete(key, name)

    def get(self, key: str, within: range) -> Iterator[tuple[range, bytes]]:
        """The match's whole shards that hold any of those pairs, in order, each pair once."""
        reached = 0
        for name in sorted(self._names[key]):
            _, first, last, checksum = SHARD_NAME.findall(name)[0]
            pairs = range(int(first) - 1, int(last))
            if pairs.start >= within.stop or pairs.stop <= within.start:
                continue
            data = self._read(name)
            if pairs.start >= reached and f"{zlib.crc32(data):08x}" == checksum:
                reached = pairs.stop
                yield pairs, data
            else:
                self._discard(key, name)

    def reaches(self) -> dict[str, int]:
        """For each match that has shards, the last pair in them, from 1."""
        held = {key: max(names) for key, names in self._names.items() if names}
        return {key: int(SHARD_NAME.findall(name)[0][2]) for key, name in held.items()}

    def _read(self, name: str) -> bytes:
        try:
            return (self._folder / name).read_bytes() if self._folder else self._in_memory[name]
        except OSError:
            return b""

    def _discard(self, key: str, name: str) -> None:
        assert self._folder is not None
        self._names[key].remove(name)
        left_out = f"are left out; {command('run', resume=True)} plays them again"
        remedy = "are played again" if self._repair else left_out
        warn(f"{self._folder / name} is damaged. Its games {remedy}")
        if self._repair:
            self._delete(key, name)

    def _delete(self, key: str, name: str) -> None:
        self._names[key].discard(name)
        if self._folder is None:
            del self._in_memory[name]
        else:
            with writing(self._folder / name):
                (self._folder / name).unlink(missing_ok=True)


def _drafts_folder(folder: Path) -> Path:
    """Outside the shards' folder, since Polars would read even a hidden file there as a shard.

    But a file can't be renamed from one disk to another.
    """
    return folder if folder.is_symlink() or os.path.ismount(folder) else folder.parent


def gaps(have: list[range], want: range) -> list[range]:
    """The parts of `want` that the ordered ranges in `have` leave open."""
    starts = [want.start, *(max(pairs.stop, want.start) for pairs in have)]
    stops = [*(min(pairs.start, want.stop) for pairs in have), want.stop]
    return [range(start, stop) for start, stop in zip(starts, stops, strict=True) if start < stop]
