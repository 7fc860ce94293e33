"""Every kind of entrant plays as in the second release, and its games are stored under one name.

The entrants' code is in tests/stored/version_2/entries, since its bytes are hashed.
"""

import json
import os
import runpy
import shutil
import sys
from pathlib import Path

import pytest
from release_support import Release, digest, digest_of_games

import harness

pytestmark = pytest.mark.usefixtures("no_plots", "among_the_entries")

STORED = Path(__file__).parents[1] / "stored" / "version_2"
assert_as_released = Release(STORED, unpinned=()).assert_as_released
needs_scripts = pytest.mark.skipif(os.name == "nt", reason="Windows can't start a script")


@pytest.fixture(scope="module")
def entries(tmp_path_factory):
    folder = shutil.copytree(STORED / "entries", tmp_path_factory.mktemp("release") / "entries")
    shutil.copytree(STORED / "memories", folder / "memories")
    # An editor or a checkout might tidy these, so they aren't stored.
    source = "def f(position, move):\n    return move.cell * ord('é') % 7\n"
    (folder / "wide.py").write_bytes(source.encode("utf-16"))
    (folder / "NOTEPAD.PY").write_bytes(source.replace("\n", "\r\n").encode("utf-8-sig"))
    (folder / "latin.py").write_bytes(f"# coding: latin-1\n{source}".encode("latin-1"))
    return folder


@pytest.fixture
def among_the_entries(entries, monkeypatch):
    monkeypatch.chdir(entries)


def mine(name, form=None, options=None):
    keys = [f"use: mine.py:{name}", form and f"as: {form}", options]
    return f"{{{', '.join(filter(None, keys))}}}"


def bot(name, keys, options=None):
    return mine(name, f"{{role: bot, {keys}}}", options)


def evaluation(name, keys="board: array", options=None):
    return mine(name, f"{{role: evaluation, {keys}}}", options)


BUILT_IN = {
    "a preset": "two_ply",
    "a beam": "{use: exponential, depth: 3, beam: 3}",
    "a beam at depth 2": "{use: subgame, depth: 2, beam: 2}",
    "a deep beam": "{use: weighted, depth: 4, beam: 2}",
    "shapes": "shapes",
    "shapes at depth 2": "{use: shapes, depth: 2, center: 0.1}",
    "shapes with a beam": "{use: shapes, depth: 3, beam: 3}",
    "own shapes": "{use: shapes, counts: [1, 4], shapes: {.XX.: 5, BXX_: 1, XO: 0.5}, depth: 2}",
    "their shapes": "{use: shapes, counts: [1], their_counts: [2, 9], their_shapes: {.X.X: 3}}",
    "cells": f"{{use: shapes, cells: {[[1, 2, 5, 3, 0], [4, 7, 9, 6, 1]] * 2}}}",
    "ultimate": "{use: ultimate, nodes: 100}",
    "mcts": "{use: mcts, simulations: 20}",
    "monte_carlo": "{use: monte_carlo, playouts: 3}",
    "every shared option": "{use: subgame, rules: [win], ties: [8, 3], epsilon: 0.1, "
    "temperature: 1}",
    "a base": "{use: opponent_model, base: {use: exponential, depth: 2, beam: 3}}",
}
FUNCTIONS = {
    "a function": mine("plain", options="bonus: 2"),
    "a line heuristic": mine("cubes", options="depth: 3, beam: 3"),
    "a weighted line heuristic": "{use: weighted, weights: {'mine.py:cubes': 1, available: 2}}",
    "a batch scorer": "mine.py:Batch",
    "a learner": mine("Learner", options="step: 2"),
    "a user's preset": "mine.py:cautious",
    "a preset of a user's": "mine.py:squares",
    "a heuristic": "wrapped.py:available",
    "a scoring method": "mine.py:Player.rate",
}
BOTS = {
    "a Move": mine("move_bot", "bot"),
    "a cell": mine("cell_bot", "bot"),
    "flat": bot("flat_bot", "board: flat"),
    "marks": bot("flat_bot", "board: flat, marks: [1, 2.5, ' ']"),
    "sides": bot("flat_bot", "board: flat, sides: [O, X, ' ']"),
    "answer cell": bot("from_one", "board: flat, answer: cell"),
    "text": bot("text_bot", "board: text"),
    "cs50": mine("rows_bot", "cs50"),
    "xy": bot("xy_bot", "board: rows, marks: [x, o, null], answer: xy"),
    "array": bot("array_bot", "board: array"),
    "array with marks": bot("array_bot", "board: array, marks: [1, 2, 0]"),
    "rng": bot("rng_bot", "board: flat"),
    "random": bot("random_bot", "board: flat"),
    "numpy.random": bot("numpy_bot", "board: array"),
    "a bot with tactics": bot("flat_bot", "board: flat", "rules: [win, block], epsilon: 0.2"),
    "a decorated bot": "mine.py:decorated_bot",
    "a method": bot("Player.move", "board: flat"),
    "an instance's method": bot("player.move", "board: flat"),
    "a static method": bot("Player.static", "board: flat"),
    "a class method": bot("Player.of_class", "board: flat"),
    "a decorated method": "mine.py:Player.decorated",
    "a callable class": bot("Player", "board: flat"),
    "a callable instance": bot("player", "board: flat"),
}
EVALUATIONS = {
    "an evaluation": evaluation("value"),
    "at depth 2": evaluation("value", options="depth: 2, weight: 3"),
    "with a beam": evaluation("value", options="depth: 3, beam: 2"),
    "view x": evaluation("value", "board: array, marks: [1, -1, 0], view: x"),
    "view mover": evaluation("value", "board: array, view: mover"),
    "of a position": evaluation("position_value", "view: mover"),
    "with its mark": evaluation("value_for", "board: text", "depth: 2"),
    "with chance": evaluation("noisy_value"),
    "infinite": evaluation("infinite_value"),
    "a decorated evaluation": mine("decorated_value", options="temperature: 1"),
    "compiled": evaluation("value", "board: array, compiled: true", "depth: 2, weight: 0.5"),
}
ODD = {
    "its own depth and beam": evaluation("own_depth", options="depth: 5, beam: 1"),
    "its own nodes and time": evaluation("own_budget", options="nodes: 4, time: 2"),
    "its own sweep": mine("own_sweep", options="sweep: 3"),
    "its own mark, moves and state": bot("own_names", "board: flat", "state: game"),
    "a mark by keyword": bot("keyword_mark", "board: flat"),
    "any options": mine("any_options", options="a: 1, b: 2.5"),
    "defaults that aren't data": "mine.py:odd_defaults",
    "chance at import": "mine.py:lucky",
    "a table of positions": bot("remembering", "board: text"),
    "writes on its board": bot("scribbling", "board: flat"),
    "functools.cache": bot("cached", "board: text"),
    "functools.partial": "mine.py:partly",
    "a lambda": "mine.py:nameless",
    "decorated, with another form": bot("decorated_bot", "board: text, sides: [A, B, .]"),
    "other spellings": "{Use: ' ./mine.py : Flat-Bot', AS: {Role: Bot, Board: FLAT}}",
    "a spec inside a spec": "{use: {use: exponential, factor: 2}, depth: 2}",
    "an option inside an option": "{use: weighted, weights.available: 3}",
    "a package and a data file": "imports.py:Weighted",
    "an imported function": "imports.py:borrowed",
    "a file named random": "odd/random.py:choose",
    "its neighbour": "odd/my bot.v2.py:choose",
    "UTF-16": "wide.py:f",
    "a byte-order mark and CRLF": "NOTEPAD.PY:f",
    "a coding line": "latin.py:f",
}
WITH_GRAVITY = {
    "a column": bot("column_bot", "board: rows, answer: column"),
    "connectx": mine("agent", "connectx"),
    "connectx with one argument": mine("short_agent", "connectx"),
    "stored patterns": "{use: pattern_learner, memory: memories/patterns.json}",
    "stored replies": "{use: opponent_model, memory: memories/replies.json, learn: false}",
    "stored ties": "{use: subgame, ties: learned, memory: memories/ties.json}",
    "a class's stored memory": mine("Learner", options="memory: memories/own.json"),
}
PROGRAMS = {
    "a seeded program": "{use: program, command: ./line.py}",
    "a deterministic program": "{use: program, command: [./line.py, fixed], deterministic: true}",
    "a scoring program": "{use: program, command: [./line.py, scores, step.txt]}",
    "an engine": "{use: program, command: ./engine.py, protocol: gomocup, deterministic: true, "
    "time: 2, info: {shift: 3}}",
}
PLAIN, GRAVITY, GOMOKU = "5x4x3", "5x4x3g", "6x6x5"
CONFIG = {"seed": 11, "games": 12, "series": 4, "openings": {"random_plies": 1}}
RIVAL = "{use: available, epsilon: 0.3}"


def assert_play_as_released(name, specs, board, **settings):
    """Each spec has a digest of its own, so that a failure names the one that changed."""
    config = CONFIG | {"boards": board, "gauntlet": ["rival"]} | settings
    games = harness.run(config | {"strategies": specs | {"rival": RIVAL}}, jobs=1).games
    games = games.assign(moves=games.moves.map(lambda moves: moves.tolist()))
    games = games[["x", "o", "game", "result", "end", "moves"]].sort_values(["x", "o", "game"])
    own = {each: games[(games.x == each) | (games.o == each)].values.tolist() for each in specs}
    assert all(own.values())
    assert_as_released(f"games of {name} on {board}", {key: digest(own[key]) for key in own})


def assert_stored_as_released(name, specs, board, out, **settings):
    """A run compares the manifest's entries, and a study names its files by a hash of them."""
    tune = {"strategy": "tuned", "parameters": {"factor": [5]}}
    config = {"games": 2, "boards": board, "tune": tune} | settings
    harness.tune(config | {"strategies": {"tuned": "exponential"} | specs}, out=out, jobs=1)
    manifest = json.loads((out / "manifest.json").read_text(encoding="utf-8"))
    # As text, since the order of the keys counts, and so does a key too many.
    stored = {
        each: json.dumps([manifest["config"]["strategies"][each], manifest["code"][each]])
        for each in specs
    }
    assert_as_released(f"identity of {name}", stored)
    matches = sorted({path.name.split("-")[1] for path in (out / "outcomes").iterdir()})
    assert len(matches) == len(specs)
    assert_as_released(f"file names of {name}", " ".join(matches))


GROUPS = {
    "built-ins": (BUILT_IN, [PLAIN, GRAVITY]),
    "functions": (FUNCTIONS, [PLAIN, GRAVITY]),
    "bots": (BOTS, [PLAIN]),
    "evaluations": (EVALUATIONS, [PLAIN, GRAVITY]),
    "odd entries": (ODD, [PLAIN]),
    "entries for gravity": (WITH_GRAVITY, [GRAVITY]),
}


@pytest.mark.parametrize("name", GROUPS)
def test_entrants_play_as_released(name):
    assert_play_as_released(name, *GROUPS[name])


@pytest.mark.parametrize("name", GROUPS)
def test_entrants_are_stored_as_released(name, tmp_path):
    specs, boards = GROUPS[name]
    if "a table of positions" in specs:
        # Its default is that table, so the release stored it as the games above had filled it.
        assert_play_as_released(name, specs, boards)
    assert_stored_as_released(name, specs, boards[0], tmp_path)


def test_the_first_releases_strategies_and_rules_play_as_released_with_gravity():
    names = "random constant rule_book expert combined two_ply pattern_learner opponent_model"
    rules = "win block win_or_block fork block_fork center corner opposite_corner open_corner"
    specs = {name: name for name in names.split()}
    specs |= {rule: {"use": "random", "rules": [rule]} for rule in [*rules.split(), "reply_center"]}
    specs |= {f"depth {depth}": {"use": "exponential", "depth": depth} for depth in (1, 2, 3, 4)}
    specs |= {name: BUILT_IN[name] for name in ("ultimate", "mcts", "monte_carlo")}
    assert_play_as_released("the first strategies", specs, ["connect4", "9x8x4g"])
    assert_play_as_released("solvers", {"perfect": "perfect", "ultimate": "ultimate"}, "4x3x3g")


def test_shapes_and_beams_play_as_released_on_a_large_board():
    specs = {name: BUILT_IN[name] for name in BUILT_IN if "shapes" in name or "beam" in name}
    assert_play_as_released("shapes and beams", specs, "11x11x5", games=4)


@needs_scripts
def test_programs_play_and_are_stored_as_released(tmp_path):
    assert_play_as_released("programs", PROGRAMS, GOMOKU)
    assert_play_as_released("programs", {"line": PROGRAMS["a seeded program"]}, GRAVITY)
    assert_stored_as_released("programs", PROGRAMS, GOMOKU, tmp_path)


# Each costs a process, so these are only one of each kind.
SUPERVISED = {
    "a function": FUNCTIONS["a function"],
    "a learner": WITH_GRAVITY["a class's stored memory"],
    "a weighted line heuristic": FUNCTIONS["a weighted line heuristic"],
    "a bot": WITH_GRAVITY["connectx"],
    "an evaluation": EVALUATIONS["with chance"],
}


def test_supervised_entrants_play_as_released():
    specs = {name: SUPERVISED[name] for name in ("a learner", "an evaluation")}
    assert_play_as_released("supervised entries", specs, GRAVITY, faults="forfeit")


@needs_scripts
def test_supervised_entrants_are_stored_as_released(tmp_path):
    specs = SUPERVISED | {"a program": PROGRAMS["a seeded program"]}
    assert_stored_as_released("supervised entries", specs, GRAVITY, tmp_path, move_time=30)


@pytest.fixture
def objects():
    code = runpy.run_path("mine.py")
    names = "plain cubes Batch Learner cautious squares decorated_bot partly nameless"
    return {name: code[name] for name in names.split()} | {
        "bot": harness.bot(code["rows_bot"], board="rows", marks=["X", "O", None]),
        "bare bot": harness.bot(code["move_bot"]),
        "class": harness.bot(code["Player"], board="flat"),
        "as": {"use": code["text_bot"], "as": {"role": "bot", "board": "text"}},
        "evaluation": {"use": harness.evaluation(code["value"], board="array"), "depth": 2},
        "heuristic": harness.heuristic("exponential", depth=2, beam=3),
        "weighted": {"use": "weighted", "weights": {code["cubes"]: 2}},
    }


def test_python_objects_play_as_released(objects):
    assert_play_as_released("objects", objects, PLAIN)


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="an object's hash is of its bytecode")
def test_python_objects_are_stored_as_released(objects, tmp_path):
    assert_stored_as_released("objects", objects, PLAIN, tmp_path)


def test_globs_and_sweeps_name_and_seed_their_entries_as_released():
    strategies = {
        "class": {"use": "odd/my *.py:choose", "sweep": {"epsilon": [0, 0.5]}},
        "deep": "**/random.py:choose",
        "odd": "constant",
        "random": "random",
        "grid": {"use": "weighted", "sweep": {"weights.available": [1, 2], "rules": [[], ["win"]]}},
    }
    results = harness.run(CONFIG | {"strategies": strategies, "gauntlet": ["random"]}, jobs=1)
    names = list(results.config["strategies"])
    assert_as_released("globs and sweeps", [names, digest_of_games(results)])
    assert {"epsilon", "weights.available", "rules"} <= set(results.standings)
