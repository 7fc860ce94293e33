"""Each entry imports what it would if its author ran it alone, whatever its neighbours are."""

import sys

import pytest
from support import write

import harness
from harness.entrants.loading import load_spec

pytestmark = pytest.mark.usefixtures("no_plots", "mnk")


def first_moves(strategies, **settings):
    config = {"games": 2, "strategies": strategies | {"r": "random"}, "gauntlet": ["r"]}
    games = harness.run(config | settings, jobs=1).games
    return {row.x: row.moves[0] for row in games.itertuples() if row.x != "r"}


def liking(cell):
    return f"\ndef f(position, move): return move.cell == {cell}\n"


@pytest.mark.parametrize(
    "source",
    [
        "f = lambda position, move: 0",
        "def deepcopy(it): return [9]",
        "from copy import deepcopy",
        "raise SystemExit",
        "def (:",
    ],
)
def test_a_submission_named_like_a_library_harms_no_neighbour(source):
    write("s/copy.py", source)
    write("s/ada.py", "import copy" + liking("copy.deepcopy([3])[0]"))
    assert first_moves({"class": "s/*.py:f"}, faults="forfeit")["ada"] == 3
    if "def deepcopy" not in source:  # alone, that can't be told from a helper of its own
        assert list(load_spec("s/ada.py:f").hashes) == ["s/ada.py"]


def test_a_helper_named_like_a_library_is_still_found():
    write("queue.py", "class Queue: cell = 4")
    write("code.py", "CELL = 6" + liking(1))
    write("a.py", "from queue import *" + liking("Queue.cell"))
    write("b.py", "import code as mine" + liking("mine.CELL"))
    entries = {"a": "a.py:f", "b": "b.py:f", "c": "code.py:f"}
    assert first_moves(entries) == {"a": 4, "b": 6, "c": 1}


ON_THE_PATH = "import os, sys\nsys.path.insert(0, os.path.dirname(__file__) + '/{}')\n"


def test_a_folder_put_on_the_path_hides_no_library(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.delitem(sys.modules, "colorsys", raising=False)
    write("s/colorsys.py", liking(1))
    write("s/ada.py", ON_THE_PATH.format("") + "import colorsys" + liking("colorsys.ONE_THIRD * 9"))
    assert first_moves({"class": "s/*.py:f"}) == {"ada": 3, "colorsys": 1}


@pytest.mark.parametrize(
    ("lib", "source"),
    [
        ("src/lib", "from lib import pick"),
        ("src/lib", "import importlib\npick = importlib.import_module('lib.pick')"),
        ("src/lib", "import lib\nfrom importlib import import_module as m\npick = m('lib.pick')"),
        ("src/lib", "pick = __import__('lib.pick').pick"),
        ("src/lib", ON_THE_PATH.format("lib") + "import pick"),
        ("lib", ON_THE_PATH.format("../lib") + "import pick"),
        ("lib", ON_THE_PATH.format("..") + "from lib import pick"),
    ],
)
def test_two_submissions_keep_their_own_modules_of_one_name(lib, source, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    for name, cell in [("ada", 2), ("ben", 7)]:
        write(f"{name}/{lib}/pick.py", f"CELL = {cell}")
        write(f"{name}/src/bot.py", source + liking("pick.CELL"))
    assert first_moves({"class": "*/src/bot.py:f"}) == {"ada": 2, "ben": 7}


@pytest.mark.parametrize(
    "statement",
    [
        "from game.rules import CELL",
        "from ..rules import CELL",
        "from . import CELL",
        "from top import CELL",
    ],
)
def test_imports_start_above_the_topmost_package(statement):
    for name in ("game/rules.py", "game/bots/__init__.py", "top.py"):
        write(f"repo/{name}", "CELL = 8")
    write("repo/game/__init__.py", "")
    write("repo/game/bots/game.py", statement + liking("CELL"))
    assert first_moves({"a": "repo/game/bots/game.py:f"}) == {"a": 8}
    assert "repo/game/__init__.py" in load_spec("repo/game/bots/game.py:f").hashes


def test_a_file_that_runs_without_its_package_keeps_its_hashes():
    write("game/__init__.py", "")
    write("game/rules.py", "CELL = 8")
    either = "try: from game.rules import CELL\nexcept ImportError: from rules import CELL"
    write("game/bot.py", either + liking("CELL"))
    assert list(load_spec("game/bot.py:f").hashes) == ["game/bot.py", "game/rules.py"]


def test_a_root_with_a_star_is_each_submissions_own():
    for name, cell in [("ada", 2), ("ben", 7)]:
        write(f"s/{name}/rules.py", f"CELL = {cell}")
        bot = "from rules import CELL\ndef f(at): return at.legal_moves[0] if at.ply else CELL"
        write(f"s/{name}/ai/bot.py", bot)
    entry = {"use": "s/*/ai/bot.py:f", "as": {"role": "bot", "root": "s/*"}}
    assert first_moves({"class": entry}) == {"ada": 2, "ben": 7}
