"""Holding today's answers to those that a release stored in tests/stored."""

import hashlib
import json
from pathlib import Path

import pytest
from support import games_of


class Release:
    """The keys in `unpinned` must exist, but their values may differ."""

    def __init__(self, folder, unpinned):
        self.expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
        self.unpinned = unpinned

    def assert_holds(self, now, released, where, unpinned=()):
        """`now` has all that `released` has, and its dicts may have more."""
        if isinstance(released, dict):
            assert released.keys() <= now.keys(), where
            for key in released.keys() - {*self.unpinned, *unpinned}:
                self.assert_holds(now[key], released[key], f"{where}.{key}", unpinned)
        elif isinstance(released, list):
            assert len(now) == len(released), where
            for index, pair in enumerate(zip(now, released, strict=True)):
                self.assert_holds(*pair, f"{where}[{index}]", unpinned)
        elif isinstance(released, float) and where.endswith("low"):
            assert now <= released + 1e-9, where  # an interval may be corrected, but only outwards
        elif isinstance(released, float) and where.endswith(("high", "p_value", "p_holm")):
            assert now >= released - 1e-9, where
        elif isinstance(released, float):
            assert now == pytest.approx(released, rel=1e-9), where
        else:
            assert now == released, where

    def assert_as_released(self, name, data, unpinned=()):
        self.assert_holds(json.loads(json.dumps(data)), self.expected[name], name, unpinned)


def digest(data):
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


def digest_of_games(source):
    return digest(sorted(games_of(source).items()))


def attributes(result, names):
    return {name: getattr(result, name) for name in names.split()}


def rows(table):
    return json.loads(table.to_json(orient="records", double_precision=15))


def stamps(folder):
    """What tells each file from one that was written again."""
    files = {path: path.stat() for path in Path(folder).iterdir()}
    assert files
    return {path: (stat.st_ino, stat.st_mtime_ns) for path, stat in files.items()}


def games_begun():
    """How many games the stored tunings' opponent has been asked to play here."""
    log = Path("games.log")
    return sum(map(int, log.read_text().split())) if log.exists() else 0
