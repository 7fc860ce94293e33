import os

import pytest

from harness.entrants.limits import Limits
from harness.entrants.loading import load_spec, with_options
from harness.entrants.paths import with_entries
from harness.errors import InputError
from harness.game import Board

SUPERVISED = Limits(faults="forfeit")
LOCKED_LINE = """
import os, pathlib, threading
import harness

pathlib.Path(__file__).with_name(f"ran in {os.getpid()}").touch()

@harness.line_heuristic
def line(mine, theirs, k, lock=threading.Lock()):
    with lock:
        return mine
"""


def test_a_default_that_cannot_be_pickled_loads_under_supervision(tmp_path):
    (tmp_path / "mine.py").write_text(LOCKED_LINE)
    spec = load_spec("mine.py:line", tmp_path, SUPERVISED, [Board.parse("3x3")])
    assert spec.plain() == load_spec("mine.py:line", tmp_path).plain()


def test_a_users_part_that_is_added_later_is_supervised_too(tmp_path):
    (tmp_path / "mine.py").write_text(LOCKED_LINE)
    spec = load_spec({"use": "weighted", "weights": {"available": 1}}, tmp_path, SUPERVISED)
    with_options(spec, {"weights.mine.py:line": 2}, tmp_path).check(Board.parse("3x3"))
    assert list(tmp_path.glob("ran in *"))
    assert not (tmp_path / f"ran in {os.getpid()}").exists()


def test_a_last_dot_belongs_to_the_key():
    assert with_entries({".XX": 1, ".XX.": 2}, {".XX.": 3}, str) == {".XX": 1, ".XX.": 3}
    for key in (".XX", "XX"):
        with pytest.raises(InputError, match="no entry"):
            with_entries({key: 1}, {f"{key}.": 3}, str)
