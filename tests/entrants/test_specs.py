"""Dotted paths, and what a host does for an entry: loading it once, and showing it its game."""

import os
import sys
from pathlib import Path

import pytest
from support import games_of, write

import harness

SUPERVISED = {"faults": "forfeit", "move_time": 5}
SHAPES = {"use": "shapes", "counts": [1, 3, 9], "shapes": {".XX.": 4, "..XX.": 5}}


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def as_read(entry, **settings):
    config = {"boards": "5x5x4", "strategies": {"it": entry, "other": "random"}} | settings
    return harness.check(config).config["strategies"]


def test_a_path_sets_an_entry_of_a_list_or_a_mapping():
    read = as_read(SHAPES | {"counts.2": 7, "shapes...XX.": 2})["it"]
    assert (read["counts"], read["shapes"]) == ([1, 7, 9], {".XX.": 4, "..XX.": 2})
    inner = as_read({"use": "opponent_model", "base": SHAPES, "base.counts.3": 20})["it"]
    assert inner["base"]["counts"] == [1, 3, 20]
    with pytest.raises(harness.InputError, match=r"no entry '4'\. It has '1', '2' and '3'"):
        as_read(SHAPES | {"counts.4": 7})


def test_a_path_can_be_swept():
    read = as_read(SHAPES | {"sweep": {"Counts.2": [2, 4.0]}})
    assert read["it counts.2=2"]["counts"] == [1, 2, 9]
    assert read["it counts.2=4"]["counts"] == [1, 4, 9]


def test_a_default_from_the_users_file_stays_itself_and_runs_only_in_its_host():
    write(
        "mine.py",
        """
        import os

        class Taste:
            def __setstate__(self, state):
                open(f"opened-{os.getpid()}", "w").close()

        USUAL = Taste()
        USUAL.weight = 1

        def f(position, move, taste=USUAL, table=(1, 2)):
            assert taste is USUAL
            return table[move.cell % 2]
        """,
    )
    entry = {"use": "mine.py:f", "table.1": 5}
    config = {"games": 10, "strategies": {"it": entry, "other": "random"}}
    loaded = set(sys.modules)
    supervised = harness.run(config | SUPERVISED, jobs=1)
    assert not [name for name in set(sys.modules) - loaded if name.endswith(".mine")]
    assert not Path(f"opened-{os.getpid()}").exists()
    plain = harness.run(config, jobs=1)
    assert games_of(supervised) == games_of(plain)
    assert supervised.config["strategies"] == plain.config["strategies"]


@pytest.mark.parametrize(("jobs", "most"), [(1, 1), (2, 3)])
def test_a_supervised_tuning_starts_an_entry_once_to_load_it_and_once_in_each_worker(jobs, most):
    write(
        "mine.py",
        """
        with open("starts.log", "a") as log:
            print("started", file=log)

        def f(position, move, bonus=1.0):
            return -abs(move.cell - bonus)
        """,
    )
    tune = {"strategy": "it", "parameters": {"bonus": list(range(1, 10))}}
    config = {"games": 20, "strategies": {"it": "mine.py:f", "other": "random"}, "tune": tune}
    assert len(harness.tune(config | SUPERVISED, jobs=jobs).trials) == 9
    assert 1 <= len(Path("starts.log").read_text().split()) <= most


def tuned_bot(source, jobs=1, settings=SUPERVISED, **form):
    start = "import os\nwith open('starts.log', 'a') as log: print(os.getpid(), file=log)\n"
    write("mine.py", start + source)
    bot = {"use": "mine.py:f", "as": {"role": "bot", "board": "text"} | form}
    tune = {"strategy": "it", "parameters": {"step": list(range(1, 10))}}
    config = {"games": 8, "strategies": {"it": bot, "other": "random"}, "tune": tune}
    return harness.tune(config | settings, jobs=jobs).trials


# Only with `step: 7` does it keep state, and then it fails unless each game has a fresh copy.
STEPPING = """
calls = []
def f(board, step=1):
    calls.append(board)
    assert step != 7 or len(calls) <= 5
    free = [cell for cell, sign in enumerate(board) if sign == "."]
    return free[step % len(free)]
"""


def test_one_more_process_tries_a_tuned_bot_for_state_with_all_its_options():
    declared = tuned_bot(STEPPING, state="game")
    assert len(declared) == 9
    assert not declared.equals(tuned_bot(STEPPING, state="none"))
    for jobs, most in (1, 2), (2, 4):
        Path("starts.log").unlink()
        trials = tuned_bot(STEPPING + f"# with {jobs} jobs, so no earlier verdict serves", jobs)
        assert 2 <= len(set(Path("starts.log").read_text().split())) <= most
        assert trials.equals(declared)


def test_trying_a_bot_for_state_leaves_nothing_in_the_process_that_plays():
    source = """
import signal
def handler(*_): pass
signal.signal(signal.SIGTERM, handler)
def f(board, step=1):
    assert signal.getsignal(signal.SIGTERM) is handler
    return board.index(".")
"""
    assert len(tuned_bot(source, settings={"move_time": 5})) == 9  # a fault would stop it


@pytest.mark.parametrize("settings", [{}, SUPERVISED])
def test_a_scorer_that_follows_games_is_told_the_moves_so_far(settings):
    write(
        "mine.py",
        """
        from harness.players.scorer import Scorer
        from harness.search.scores import Scores

        class Follower(Scorer):
            follows_games = uses_chance = True

            def score(self, batch, candidates, exact):
                with open("seen.log", "a") as log:
                    print(batch.history.opening_plies, *batch.history.moves, file=log)
                return Scores.zeros(batch)
        """,
    )
    strategies = {"it": "mine.py:Follower", "other": "random"}
    config = {"games": 6, "openings": {"random_plies": 2}, "strategies": strategies}
    games = games_of(harness.run(config | settings, jobs=1))
    expected = {
        " ".join(map(str, [2, *(cell - 1 for cell in moves[:ply])]))
        for (_, x, *_), (_, moves) in games.items()
        for ply in range(2 if x == "it" else 3, min(len(moves), 8), 2)
    }
    seen = Path("seen.log").read_text().splitlines()
    assert {line for line in seen if len(line.split()) <= 8} == expected
