"""`compiled: true`: the same answers as plain Python, and the same help when something is wrong."""

import os
import subprocess
import sys

import numpy as np
import pytest
from support import games_of, write

import harness
from harness import InputError, RunError
from harness.kernels.jit import load_numba

pytestmark = pytest.mark.usefixtures("no_plots")

ARRAY = {"role": "evaluation", "board": "array"}
COMPILED = ARRAY | {"compiled": True}
MINE = """
    import helpers
    import numpy as np
    from numba import njit

    STEPS = [(0, 1), (1, 0), (1, 1), (1, -1)]

    def pairs(board, me, k, bonus=2, by_row=(1, 2, 3), style="plain"):
        total = 0.0
        for r in range(board.shape[0]):
            for c in range(board.shape[1]):
                if board[r, c] != 0:
                    worth = by_row[r] + c / k
                    for dr, dc in STEPS:
                        worth += bonus * helpers.same(board, r, c, r + dr, c + dc)
                    total += worth if board[r, c] == me else -worth
        board[:] = 7
        return total if style == "plain" else -total

    def corner(board, row=0):
        return board[row, 0] * np.inf if board[row, 0] else 0.0

    @njit
    def beyond(board):
        return board[0, 3]

    def flat(board):
        return board.flat[9]

    def faulty(board, fault=0):
        if fault == 0:
            return board[3, 0]
        if fault == 1:
            return beyond(board)
        if fault == 2:
            return board.ravel()[np.arange(0, 10, 9)].sum()
        if fault == 3:
            return 1 / int(board[2, 2])
        return np.nan

    def silent(board):
        if board[0, 0] == 1:
            return 1

    def a_move(board):
        return 1, 2

    def printed(board):
        return helpers.text(board)

    def endless(board):
        total = 1.0
        while total > 0:
            total = abs(np.sin(total)) + 1
        return total
"""
HELPERS = """
    import json

    def same(board, r, c, r2, c2):
        inside = 0 <= r2 < board.shape[0] and 0 <= c2 < board.shape[1]
        return 1 if inside and board[r2, c2] == board[r, c] else 0

    def text(board):
        return len(json.dumps(board.tolist()))
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("mine.py", MINE)
    write("helpers.py", HELPERS)


def games(entry, **settings):
    config = {"games": 6, "boards": "4x3x3", "openings": {"random_plies": 2}}
    strategies = {"mine": entry, "other": "random"}
    return games_of(harness.run(config | settings | {"strategies": strategies}, jobs=1))


def scores(entry, position="X../.../..O"):
    return {move.cell: move.score for move in harness.score(position, entry)[0].moves}


@pytest.mark.parametrize("view", ["player", "x", "mover"])
@pytest.mark.parametrize("search", [{"depth": 1}, {"depth": 2}, {"depth": 3}])
def test_it_plays_as_it_does_uncompiled(view, search):
    form = ARRAY | {"marks": [1, 2, 0], "view": view}
    entry = {"use": "mine.py:pairs", "bonus": 1.5} | search
    assert games(entry | {"as": form | {"compiled": "yes"}}) == games(entry | {"as": form})


@harness.line_heuristic
def squares(mine, theirs, k):
    return mine**2 - theirs**2 if mine * theirs == 0 else 0


def squares_to_the_mover(board):
    total = 0
    for row, col in np.ndindex(board.shape):
        for down, across in ((0, 1), (1, 0), (1, 1), (1, -1)):
            if row + 2 * down < board.shape[0] and 0 <= col + 2 * across < board.shape[1]:
                a, b = board[row, col], board[row + down, col + across]
                c = board[row + 2 * down, col + 2 * across]
                if min(a, b, c) * max(a, b, c) >= 0:
                    total += (a + b + c) * abs(a + b + c)
    return -total if board.sum() else total


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("depth", [2, 3, 4])
def test_a_beam_keeps_the_moves_that_a_line_heuristic_keeps(compiled, depth):
    form = {"board": "array", "marks": [1, -1, 0], "view": "mover", "compiled": compiled}
    entry = {"use": harness.evaluation(squares_to_the_mover, **form), "depth": depth, "beam": 2}
    for position in ["X..../...../....O", "X..../..X../....O"]:
        found, twin = (
            [(move.label, move.best) for move in each.moves]
            for each in harness.score(position, [entry, entry | {"use": squares}], board="5x3x3")
        )
        assert found == twin
        assert ("skipped", False) in found


def test_new_values_and_boards_compile_nothing():
    entry = {"use": "mine.py:pairs", "as": COMPILED, "depth": 2}
    games(entry)
    other = {"bonus": 0.25, "by_row": [5, -0.5, 1]}
    with load_numba().core.event.install_recorder("numba:compile") as compiles:
        played = games(entry | other, boards="5x3x4")
    assert not compiles.buffer
    assert played == games(entry | other | {"as": ARRAY}, boards="5x3x4")


def test_text_options_indices_and_infinity():
    entry = {"use": "mine.py:pairs", "style": "upside down"}
    assert scores(entry | {"as": COMPILED}) == pytest.approx(scores(entry | {"as": ARRAY}))
    found = scores({"use": "mine.py:corner", "as": COMPILED, "row": 1})
    assert (found[4], found[5]) == (1e299, 0)


def test_a_table_that_has_changed_is_read_again():
    table = np.ones((3, 3))
    weighed = harness.evaluation(lambda board: (board * table).sum(), board="array", compiled=True)
    assert scores(weighed)[5] == 1
    table[1, 1] = 9
    assert scores(weighed)[5] == 9


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("faulty", {"fault": 0}, r"IndexError .* for OX.*\n.*line \d+: return board\[3, 0\]"),
        ("faulty", {"fault": 1}, "IndexError"),
        ("faulty", {"fault": 2}, "IndexError"),
        ("faulty", {"fault": 3}, r"ZeroDivisionError.*\n.*line \d+: return 1 / int"),
        ("faulty", {"fault": 4}, "returned nan"),
        ("flat", {}, r"use `.ravel\(\)`\n.*line \d+: return board.flat"),
        ("silent", {}, "is a `return` missing"),
    ],
)
def test_a_failure_is_never_a_score(name, options, message):
    with pytest.raises((RunError, InputError), match=message):
        scores({"use": f"mine.py:{name}", "as": COMPILED, "depth": 2} | options, "OX./.../...")


@pytest.mark.parametrize(
    ("name", "form", "message"),
    [
        ("printed", {}, r"can't compile it: .*\n  helpers.py, line 9: return len\(json"),
        ("a_move", {}, r"must return a number\n  mine.py, line \d+: def a_move"),
        ("pairs", {"board": "rows"}, "needs `role: evaluation` and `board: array`"),
        ("pairs", {"marks": ["X", "O", " "]}, "int8"),
    ],
)
def test_what_cannot_be_compiled_gets_a_short_message(name, form, message):
    with pytest.raises(InputError, match=message) as refusal:
        games({"use": f"mine.py:{name}", "as": COMPILED | form})
    assert len(str(refusal.value)) < 400


def test_supervised_it_plays_the_same_and_is_timed_without_its_compiling():
    entry = {"use": "mine.py:pairs", "as": COMPILED, "depth": 2}
    assert games(entry, move_time=0.2) == games(entry)


def test_the_search_stays_in_its_cache_whether_or_not_the_evaluation_is_compiled():
    entries = [{"use": "mine.py:corner", "as": form, "depth": 2} for form in (COMPILED, ARRAY)]
    harness.score("X../.../...", entries)
    script = f"""if True:
        import harness
        from numba.core import event
        with event.install_recorder("numba:compile") as compiled:
            harness.score("X../.../...", {entries})
        print(sum("_score_rows" in str(each.data["dispatcher"]) for _, each in compiled.buffer))
    """
    environment = os.environ | {"NUMBA_DEBUG_CACHE": "1"}
    log = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert any("data loaded" in line and "_score_rows" in line for line in log.splitlines())
    assert "data saved" not in log
    assert log.endswith("\n0\n")
