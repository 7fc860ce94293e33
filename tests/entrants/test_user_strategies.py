"""Strategies that users write: functions, line heuristics, classes and packages."""

import json
import os
import random
import subprocess
import sys
import threading

import numpy as np
import pytest
from support import MNK, games_of, write

import harness

pytestmark = pytest.mark.usefixtures("no_plots")


def play(strategy, games=200, **settings):
    config = {"games": games, "strategies": {"mine": strategy, "other": "random"}}
    return harness.run(config | settings, jobs=1)


def test_a_function_is_asked_once_for_each_position():
    asked = []

    def rightmost(position, move):
        asked.append((position, move.cell))
        return move.cell

    assert games_of(play(rightmost, 20_000)) == games_of(play("constant", 20_000))
    assert len(asked) < 1.25 * len(set(asked))  # a few are spot checks


def test_four_ways_to_write_a_heuristic_play_the_same_games():
    @harness.line_heuristic
    def by_line(mine, theirs, k):
        return mine > 0 and theirs == 0

    def by_move(position, move):
        after = position.play(move)
        marks = ({after.mark_at(cell) for cell in line} - {None} for line in after.board.lines)
        return sum(each == {move.mark} for each in marks)

    class ByBatch:
        def score(self, turn):
            cells = range(1, turn.board.cells + 1)
            through = np.array([[cell in line for cell in cells] for line in turn.board.lines])
            return 1.0 * ((turn.mine == 0) & (turn.theirs == 0)) @ through

    class ByGrid:
        def score(self, turn):
            lines = np.array(turn.board.lines) - 1
            is_empty = (turn.grid.reshape(len(turn), -1)[:, lines] == 0).all(axis=2)
            return is_empty @ np.eye(turn.board.cells)[lines].sum(axis=1)

    expected = games_of(play("available", 60, boards="5x3x3"))
    for strategy in (by_line, by_move, ByBatch, ByGrid):
        assert games_of(play(strategy, 60, boards="5x3x3")) == expected


class RandomBatch:
    def score(self, turn):
        return turn.random()


@pytest.mark.parametrize(
    "strategy",
    [
        lambda position, move, rng: rng.random(),
        lambda position, move: random.random(),
        lambda position, move: np.random.rand(),
        lambda position, move: random.random() if position.ply > 1 else 0,
        RandomBatch,
    ],
    ids=["rng", "random", "numpy", "only later", "batch"],
)
def test_chance_plays_as_written_and_is_seeded(strategy):
    random.seed(1)
    state, results = random.getstate(), play(strategy, 1200)
    assert random.getstate() == state
    # Frozen by a cache, it would have one reply to each position, and far fewer games.
    assert results.pairings.distinct_games.min() > 560
    assert results.pairings.x_wins.sum() / 1200 == pytest.approx(0.585, abs=0.05)
    assert games_of(play(strategy, 30)).items() <= games_of(results).items()


def test_a_private_generator_gets_a_warning():
    private = random.Random()
    with pytest.warns(harness.HarnessWarning, match="parameter named `rng`"):
        play(lambda position, move: private.random())


MINE = """
    import harness
    from helper import SIGN

    def column(position, move, which=0, scale=1.0):
        print("thinking")
        return SIGN * scale * (move.col == which)

    @harness.line_heuristic
    def twice(mine, theirs, k, bonus=2):
        return bonus * (mine == k)
"""


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_file_beside_the_config_takes_options_and_may_print(mnk, one_worker, jobs):
    write("my lab/mine.py", MINE)
    write("my lab/helper.py", "SIGN = 1")
    strategies = {"mine": {"use": "mine.py:column", "which": 2, "scale": 2.5}, "r": "random"}
    config = write("my lab/a.yaml", json.dumps({"games": 20, "strategies": strategies}))
    reply = mnk("run", config, "--jobs", jobs, "--json")
    assert reply.json["games"] == 20
    assert "thinking" in reply.err
    firsts = {moves[0] for key, (_, moves) in games_of("results/a").items() if key[1] == "mine"}
    assert firsts == {3, 6, 9}


def test_weighted_takes_a_users_line_heuristic(mnk):
    write("mine.py", MINE)
    write("helper.py", "SIGN = 1")
    spec = "{use: weighted, weights: {mine.py:twice: 10, available: 1}}"
    (seen,) = mnk("score", "XX./OO./...", "-s", spec, "--json").json
    assert seen["moves"][0]["score"] == 10 * 2 + 2


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("return 1 / 0", "raised ZeroDivisionError"),
        ("return float('nan')", "returned nan"),
        ("return 'good'", "returned 'good'"),
        ("return None", "is a `return` missing?"),
        ("raise SystemExit(0)", "called exit(0)"),
    ],
)
def test_a_failing_strategy_stops_the_run_and_says_where(mnk, one_worker, line, words):
    write("bad.py", f"def f(position, move):\n    if move.cell == 4:\n        {line}\n    return 0")
    jobs = 2 if "1 / 0" in line else 1
    reply = mnk(
        "run", write("a.yaml", "strategies: {naughty: bad.py:f, r: random}"), "--jobs", jobs
    )
    assert (reply.status, reply.out) == (1, "")
    where = "line 1: def f(" if line.startswith("return") and jobs == 1 else f"line 3: {line}"
    for part in ("'naughty'", words, "for move 4 in .../.../...", f"bad.py, {where}"):
        assert part in reply.err
    assert "Traceback" not in reply.err
    assert harness.load("results/a").games_played == 0


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def f(position, move:\n", "bad.py, line 1"),
        ("import no_such_module", "raised ModuleNotFoundError"),
        ("def ff(position, move): return 0", "Did you mean 'ff'?"),
        ("def f(position): return 0", "must take (position, move)"),
        ("def f(mine, theirs, k): return 0", "needs @harness.line_heuristic"),
        ("def f(position, move, bonus): return 0", "needs a value for 'bonus'"),
        (
            "import harness\nf = harness.line_heuristic(lambda a, b, k: 1 / a)",
            "for mine=0, theirs=0",
        ),
        ("class f: pass", "needs `score(self, turn)`"),
    ],
)
def test_a_fault_in_a_file_is_found_before_any_game(mnk, tmp_path, source, words):
    write("bad.py", source)
    reply = mnk("run", write("a.yaml", "strategies:\n  - random\n  - bad.py:f"))
    assert reply.status == 2
    assert "a.yaml, line 3" in reply.err
    assert words in reply.err
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize(
    ("header", "encoding"),
    [("", "utf-8-sig"), ("", "utf-16"), ("", "utf-16-le"), ("# coding: cp1252\r\n", "cp1252")],
)
def test_a_python_file_follows_its_coding_line(mnk, tmp_path, header, encoding):
    source = f"{header}def f(position, move):\r\n    return ord('€')\r\n"
    (tmp_path / "mine.py").write_bytes(source.encode(encoding))
    assert harness.evaluate_heuristic("mine.py:f", ".../.../...")[1][1] == 0x20AC


def test_a_report_runs_no_strategy_and_keeps_the_exact_odds(mnk, tmp_path):
    write("mine.py", "def f(position, move):\n    print('asked')\n    return move.row")
    assert "asked" in mnk("run", write("a.yaml", "games: 4\nstrategies: [mine.py:f, random]")).err
    page = (tmp_path / "results/a/report.html").read_text()
    assert f"{harness.exact('mine.py:f', 'random').x_wins:.2%}" in page
    assert "asked" not in mnk("report", "results/a").err
    assert (tmp_path / "results/a/report.html").read_text() == page


def test_more_opponents_cost_a_function_no_more_calls_for_the_exact_odds(mnk):
    write("mine.py", "def f(position, move):\n    print('asked')\n    return move.row")

    def calls(opponents):
        entries = {f"random {n}": "random" for n in range(opponents)} | {"mine": "mine.py:f"}
        config = write(f"{opponents}.yaml", json.dumps({"games": 2, "strategies": entries}))
        return mnk("run", config, "--jobs", "1").err.count("asked")

    alone = calls(1)
    assert alone > 1000
    # A pair of games has at most 9 + 8 + ... + 1 moves for it to score.
    assert calls(4) <= alone + 4 * 45


def test_a_batch_of_the_wrong_shape_is_explained():
    class Flat:
        def score(self, turn):
            return np.zeros(turn.board.cells)

    with pytest.raises(harness.RunError, match=r"shape \(9,\).*games × cells"):
        play(Flat)


def test_a_package_adds_strategies_through_an_entry_point(tmp_path):
    write(tmp_path / "extra.py", "def lowest(position, move):\n    return -move.cell")
    write(tmp_path / "extra-1.dist-info/METADATA", "Name: extra\nVersion: 1")
    entry = "[mnk_harness.strategies]\nlowest = extra:lowest"
    write(tmp_path / "extra-1.dist-info/entry_points.txt", entry)
    command = [*MNK, "score", "X../.../...", "-s", "lowest"]
    shown = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert b"plays 2" in shown


def test_a_script_with_no_main_guard_cached_helpers_and_its_own_strategies_module(tmp_path):
    """Workers are spawned, as on macOS and Windows, and must not run the script again."""
    write(tmp_path / "strategies.py", "def top(position, move):\n    return -move.row")
    script = """
        import functools, os, pathlib, harness, strategies
        BONUS = 2
        def left(position, move):
            return BONUS * (move.col == 0)
        @functools.cache
        def liking(cell):
            return 1 if cell < 2 else (liking(cell - 1) * 5 + cell) % 7
        class Taste:
            @functools.lru_cache(maxsize=2)
            def of(self, cell): return liking(cell)
            @functools.cached_property
            def weight(self): return 2
        def cached(position, move):
            pathlib.Path(f"{os.getpid()}.pid").touch()
            return Taste().of(move.cell) * Taste().weight
        entrants = {"a": left, "b": strategies.top, "c": lambda p, m: m.cell, "d": cached}
        config = {"games": 40, "strategies": entrants | {"e": "two_ply"}}
        one, two = (harness.run(config, jobs=n) for n in (1, 2))
        print(one.standings.equals(two.standings), one.pairings.equals(two.pairings))
    """
    command = [sys.executable, write(tmp_path / "script.py", script)]
    assert subprocess.check_output(command, cwd=tmp_path, text=True) == "True True\n"
    assert len(list(tmp_path.glob("*.pid"))) > 1, "no worker played"


def test_another_threads_draw_is_not_taken_for_the_strategys():
    others = [threading.Thread(target=random.random)]

    @harness.line_heuristic
    def counting(mine, theirs, k):
        for thread in [others.pop()] if others else []:
            thread.start()
            thread.join()
        return mine

    assert harness.evaluate_heuristic(counting, ".../.../...")[0] == 5
