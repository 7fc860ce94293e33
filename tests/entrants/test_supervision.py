"""Users' entries in processes of their own: what is survived, and that nothing else changes."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
import release_strategies as users
from support import GATED, MNK, games_of, has_ended, hosts_and_helpers, wait_until, write

import harness

pytestmark = pytest.mark.usefixtures("no_plots")

# It goes wrong when it is O and X has opened in cell 1, and otherwise takes the last free cell.
FAULTY = """
    import ctypes, os, sys, time
    def f(position, move):
        if position.ply == 1 and position.mark_at(1):
            {}
        return move.cell
"""
BOOK = {"moves": [[1], [2], [3], [4]]}


def against_constant(mine, **settings):
    config = {"games": 8, "openings": BOOK, "faults": "forfeit", "move_time": 0.2}
    return config | {"strategies": {"mine": mine, "other": "constant"}} | settings


@pytest.mark.parametrize(
    ("line", "end"),
    [
        ("1 / 0", "error"),
        ("sys.exit(0)", "error"),
        ("input()", "error"),
        ("raise KeyboardInterrupt", "error"),
        ("return 'good'", "illegal"),
        ("while True: pass", "timeout"),
        ("sum(range(10**15))", "timeout"),
        ("while True: print('x' * 999)", "timeout"),
        ("time.sleep(999)", "timeout"),
        ("ctypes.string_at(0)", "crash"),
        ("os._exit(0)", "crash"),
    ],
)
def test_a_fault_loses_its_own_game_and_no_other(mnk, line, end):
    write("mine.py", FAULTY.format(line))
    before = hosts_and_helpers()
    results = harness.run(against_constant("mine.py:f"), jobs=1)
    expected = games_of(harness.run(against_constant("constant"), jobs=1))
    assert games_of(results) == expected | {("3x3x3", "other", "mine", 1): ("x", (1,))}
    assert [each for each in results.games.end if each not in ("line", "full")] == [end]
    wait_until(lambda: hosts_and_helpers() <= before, seconds=5)


def test_eating_memory_is_a_crash(mnk):
    write("mine.py", FAULTY.format("[b'x' * 10**6 for _ in range(3000)]"))
    results = harness.run(against_constant("mine.py:f", move_time=30, max_memory=150), jobs=1)
    assert list(results.games.end).count("crash") == 1


@pytest.mark.skipif(not psutil.LINUX, reason="needs fork, and private sizes")
@pytest.mark.parametrize(("own_megabytes", "crashes"), [(0, 0), (50, 1)])
def test_pages_that_forked_helpers_share_count_once(mnk, own_megabytes, crashes):
    source = f"""
        import os, time
        TABLE = b"x" * 60_000_000
        def f(position, move):
            if position.ply == 1 and position.mark_at(1) and move.cell == 2:
                for _ in range(4):
                    if not os.fork():
                        own = b"y" * {own_megabytes} * 1_000_000
                        time.sleep(20 if own else 0.2)
                        os._exit(0)
                for _ in range(4):
                    os.wait()
            return move.cell
    """
    write("mine.py", source)
    results = harness.run(against_constant("mine.py:f", move_time=30, max_memory=250), jobs=1)
    assert ["250 MB" in message for message in results.faults.message] == [True] * crashes


def test_a_default_with_a_lock_inside_loads_and_is_the_functions_own(mnk):
    source = """
        from threading import Lock
        def f(position, move, locks=[Lock()], more={"a": (Lock(),)}, likes={"cell": 2, "of": abs}):
            with locks[0], more["a"][0]:
                return move.cell == likes["cell"]
    """
    write("mine.py", source)
    config = against_constant({"use": "mine.py:f", "likes.cell": 5})
    plain = config | {"faults": "stop", "move_time": None}
    assert games_of(harness.run(config, jobs=1)) == games_of(harness.run(plain, jobs=1))


def test_without_forfeits_a_timeout_stops_the_run(mnk):
    write("mine.py", FAULTY.format("while True: pass"))
    reply = mnk("run", write("a.yaml", json.dumps(against_constant("mine.py:f", faults="stop"))))
    assert reply.status == 1
    assert "'mine' took more than 0.2 s of processor time in X../.../..." in reply.err


def test_time_off_the_processor_does_not_count(mnk):
    write("mine.py", FAULTY.format("time.sleep(0.05)"))  # for each of 8 moves
    results = harness.run(against_constant("mine.py:f"), jobs=1)
    assert set(results.games.end) <= {"line", "full"}


def test_the_limit_is_for_each_move_and_not_for_a_batch(mnk):
    source = """
        import time
        class Steady:
            def score(self, turn):
                until = time.process_time() + 0.004 * len(turn)
                while time.process_time() < until: pass
                return 0 * turn.grid
    """
    write("mine.py", source)
    config = against_constant("mine.py:Steady", games=120, move_time=0.1, openings=None)
    assert set(harness.run(config, jobs=1).games.end) <= {"line", "full"}


def test_every_kind_of_code_plays_the_games_that_it_plays_unsupervised(mnk):
    source = """
        import random, harness, numpy as np
        def plain(position, move, likes=lambda move: move.row): return likes(move)
        def chancy(position, move, rng): return random.random() + np.random.rand() + rng.random()
        def bot(board): return random.choice([n for n, sign in enumerate(board) if sign == " "])
        def value(board): return board[0, 0] + 2 * board[1, 1]
        @harness.line_heuristic
        def line(mine, theirs, k): return mine - theirs**2
        class Batch:
            def score(self, turn): return turn.random()
        preset = harness.preset(plain, rules=["win"], epsilon=0.1)
    """
    write("mine.py", source)
    strategies = {name: f"mine.py:{name}" for name in ("plain", "chancy", "Batch", "preset")} | {
        "bot": {"use": "mine.py:bot", "as": {"role": "bot", "board": "flat"}},
        "value": {
            "use": "mine.py:value",
            "as": {"role": "evaluation", "board": "array", "view": "player"},
            "depth": 2,
        },
        "nested": {"use": "weighted", "weights": {"mine.py:line": 2}, "temperature": 1},
        "learner": users.Moody,
        "object": lambda position, move: -move.col,
        "other": "random",
    }
    config = {"games": 8, "series": 4, "strategies": strategies, "gauntlet": "other"}
    supervised = harness.run(config | {"faults": "forfeit", "move_time": 2}, jobs=1)
    assert games_of(supervised) == games_of(harness.run(config, jobs=1))


@pytest.mark.parametrize("pick", ["free[0]", "random.choice(free)"])
def test_no_import_of_ours_is_charged_to_a_move(mnk, pick):
    source = f"""
        import random, sys
        def f(board):
            print(len(sys.modules))
            free = [n for n, sign in enumerate(board) if sign == " "]
            return {pick}
    """
    write("mine.py", source)
    bot = {"use": "mine.py:f", "as": {"role": "bot", "board": "flat", "state": "none"}}
    config = {"games": 40, "faults": "forfeit", "strategies": {"mine": bot, "other": "random"}}
    log = harness.run(config, out="out", jobs=1).out / "logs/mine.log"
    assert len(set(log.read_text().split())) == 1


def test_numpys_draws_are_seeded_though_they_begin_late(mnk):
    source = """
        import random, numpy as np
        def f(board):
            free = [n for n, sign in enumerate(board) if sign == " "]
            random.shuffle(free)
            return free[0] if len(free) > 5 else int(np.random.choice(free))
    """
    write("mine.py", source)
    bot = {"use": "mine.py:f", "as": {"role": "bot", "board": "flat", "state": "none"}}
    config = {"games": 40, "strategies": {"mine": bot, "other": "random"}}
    games = games_of(harness.run(config | {"faults": "forfeit"}, jobs=1))
    bot["as"]["state"] = "game"  # which seeds both generators for every move
    assert games == games_of(harness.run(config, jobs=1))


def test_a_failure_to_learn_loses_the_next_game_of_that_series(mnk):
    source = """
        class Pupil:
            games = 0
            def __call__(self, position, move): return 0
            def learn(self, game):
                self.games += 1
                assert self.games != 2
    """
    write("mine.py", source)
    config = {"games": 12, "series": 6, "faults": "forfeit"}
    config["strategies"] = ["mine.py:Pupil", "pattern_learner"]
    games = harness.run(config, jobs=1).games
    assert sorted(games[games.end == "error"].game) == [2, 5]


def test_a_supervised_entry_is_tuned_as_any_other(mnk):
    write("mine.py", "def f(position, move, cell=2):\n    return move.cell == cell")
    tune = {"strategy": "mine", "parameters": {"Cell": [2, 5]}}
    config = {"games": 400, "strategies": {"mine": "mine.py:f", "r": "random"}, "tune": tune}
    supervised = harness.tune(config | {"move_time": 2}, out="out", jobs=1)
    assert supervised.trials.equals(harness.tune(config, jobs=1).trials)
    best = harness.check("out/best.yaml").config["strategies"]["mine"]
    assert (best["use"], best["cell"]) == ("../mine.py:f", 5)


def test_a_study_stops_for_an_entry_that_is_past_max_faults(mnk):
    write("mine.py", FAULTY.format("os._exit(0)"))
    tune = {"strategy": "other", "parameters": {"ties": ["first", "last"]}}
    with pytest.raises(harness.RunError, match=r"'mine'.*max_faults"):
        harness.tune(against_constant("mine.py:f", max_faults=1, tune=tune), jobs=1)


def test_a_log_holds_what_was_printed_and_nothing_else(mnk):
    write("mine.py", FAULTY.format(r"print('hi\nhi', end='\r\n')"))
    harness.run(against_constant("mine.py:f", games=400, openings={"random_plies": 1}), out="a")
    assert set(Path("a/logs/mine.log").read_text().splitlines()) == {"hi"}


def test_check_finds_the_ordinary_faults_of_a_class(mnk):
    pick = "return random.choice([n for n in range(9) if board[n] == ' '])"
    write("s/random.py", f"import random\ndef f(board): {pick}")
    write("s/neighbour.py", f"import random\ndef f(board): {pick}")
    write("s/center.py", "def f(board): return 4")
    write("s/side.py", "def f(board, me='X'): return board.index(' ')")
    write("s/_helpers.py", "")
    entries = {"class": {"use": "s/*.py:f", "as": {"role": "bot", "board": "flat"}}}
    check = harness.check({"faults": "forfeit", "strategies": entries})
    assert check.strategies == ["center", "neighbour", "random", "side"]
    assert check.failing == ["center", "side"]
    assert "always gets me='X'" in check.warnings[1]


@pytest.mark.parametrize(
    ("jobs", "ending"), [(1, signal.SIGINT), (1, signal.SIGKILL), (2, signal.SIGKILL)]
)
def test_no_process_is_left_behind(mnk, jobs, ending):
    stuck = "os.posix_spawnp('sleep', ['sleep', '99'], {}); "
    stuck += "open('stuck', 'w'); sum(range(10**15))"
    write("mine.py", FAULTY.format(stuck))
    write("a.yaml", json.dumps(against_constant("mine.py:f", move_time=99)))
    with subprocess.Popen([*MNK, "run", "a.yaml", "--jobs", str(jobs)]) as run:
        try:
            wait_until(Path("stuck").exists)
            family = psutil.Process(run.pid).children(recursive=True)
            assert "sleep" in [each.name() for each in family]
            run.send_signal(ending)
            wait_until(lambda: all(map(has_ended, family)), seconds=20)
        finally:
            run.kill()


@pytest.mark.parametrize("jobs", [1, 2])
def test_without_supervision_ctrl_c_names_the_strategy(mnk, jobs):
    write("mine.py", GATED)
    write("a.yaml", "games: 2\nstrategies: {dawdler: mine.py:f, other: random}")
    command = [*MNK, "run", "a.yaml", "--jobs", str(jobs)]
    environment = os.environ | {"GATE": str(write("gate", "").absolute())}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as run:
        try:
            wait_until(lambda: list(Path().glob("gate-*")))
            run.send_signal(signal.SIGINT)
            assert "The strategy 'dawdler' was choosing" in run.communicate(timeout=30)[1]
        finally:
            run.kill()


def test_a_script_ends_with_no_warning_of_a_process_or_a_pipe_left_open(mnk):
    command = [sys.executable, "-IS", "-c", "for _ in open(0): print(1, flush=True)"]
    script = f"import harness; harness.score('b2', {{'use': 'program', 'command': {command}}})"
    done = subprocess.run(
        [sys.executable, "-W", "always::ResourceWarning", "-c", script], capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
