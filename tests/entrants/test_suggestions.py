"""Positions with a win or a block, and the `as` that is suggested by trying code on them."""

import re
from pathlib import Path

import pytest
from support import write

import harness
from harness import Board, Position, RunError
from harness.entrants.exam.puzzles import puzzles

pytestmark = pytest.mark.usefixtures("no_plots")

RULES = """
import random
LINES = [(0,1,2), (3,4,5), (6,7,8), (0,3,6), (1,4,7), (2,5,8), (0,4,8), (2,4,6)]
def choose(cells, me, other, empty):
    free = [i for i in range(9) if cells[i] == empty]
    for mark in (me, other):
        for i in free:
            if any(all(j == i or cells[j] == mark for j in line) for line in LINES):
                return i
    return free[0]
"""


@pytest.fixture
def no_trials():
    """Here code is really tried."""


def wins_at_once(position):
    return [move.cell for move in position.legal_moves if position.play(move).winner]


@pytest.mark.parametrize("board", ["3x3", "5x3x3", "connect4", "5x4x3g", "9x9x5"])
def test_a_puzzle_has_one_right_move(board):
    found = puzzles(Board.parse(board))
    assert len(found) == (15 if board == "3x3" else 18)
    assert {it.position.to_move for it in found if it.kind == "block"} == {"x", "o"}
    assert {it.position.to_move for it in found if it.kind != "block"} == {"x", "o"}
    for position, kind, cell, _ in found:
        assert not Position.parse(str(position), board).result
        moves = [move.cell for move in position.legal_moves]
        safe = [move for move in moves if not wins_at_once(position.play(move))]
        if kind == "block":
            assert not wins_at_once(position)
            assert safe == [cell]
        else:
            assert wins_at_once(position) == [cell]


@pytest.mark.parametrize("board", ["2x2x2", "3x3x1"])
def test_a_board_without_room_has_no_puzzles(board):
    assert not puzzles(Board.parse(board))


@pytest.mark.parametrize(
    "source",
    [
        "def f(b):\n    print('thinking')\n    return choose(b, 'o', 'x', '-') + 1",
        "def f(b, me):\n    return divmod(choose(sum(b, []), me, 3 - me, 0), 3)[::-1]",
        "def f(b):\n    return -sum(int(b.ravel()[list(it)].sum()) ** 3 for it in LINES)",
    ],
)
def test_the_suggested_form_takes_a_win_as_either_side(mnk, source):
    write("a.py", RULES + source)
    refused = mnk("score", "X../.../..O", "-s", "a.py:f")
    assert "thinking" not in refused.out + refused.err
    line = re.search("did best with `(.*?)`", " ".join(refused.err.split()))[1]
    for position, cell in [("XX./OO./...", 3), ("XX./OO./X..", 6)]:
        assert f"plays {cell}" in mnk("score", position, "-s", f"{{use: a.py:f, {line}}}").out


def test_a_bot_that_hangs_on_other_boards_and_is_weak_is_said_to_be_uncertain():
    def bot(board):
        while hasattr(board, "legal_moves"):
            pass
        return board.index("-")

    with pytest.raises(RunError, match=r'"-"\]}`, but found only .* ran out of time'):
        harness.score("X../.../...", harness.bot(bot, board="flat"))


def test_a_kaggle_agent_is_recognised():
    def agent(obs, config):
        return next(col for col in range(config.columns) if not obs.board[col])

    with pytest.raises(RunError, match="with `as: connectx`"):
        harness.score(Position("connect4"), agent)


def test_it_is_said_when_no_form_fits():
    with pytest.raises(RunError, match="none of the usual forms"):
        harness.score("X../.../...", harness.bot(lambda board: board[99], board="flat"))


def test_trying_leaves_the_code_as_it_was():
    seen = []

    def bot(board):
        seen.append(board)
        return input() if isinstance(board, str) else board.index(".")

    with pytest.raises(RunError, match="it ran with"):
        harness.score("X../.../...", harness.bot(bot, board="flat"))
    assert seen == [list("X        ")]


@pytest.mark.parametrize("faults", ["stop", "forfeit"])
def test_only_a_failure_that_ends_the_run_is_tried_and_it_is_no_timeout(mnk, faults):
    write("a.py", "def f(b):\n    if '-' in b: open('tried', 'w').close()\n    return b.index('-')")
    entries = "{a: {use: 'a.py:f', as: {role: bot, board: flat}}, b: random, c: constant}"
    config = f"games: 4\nmove_time: 0.2\nfaults: {faults}\nstrategies: {entries}"
    reply = mnk("run", write("a.yaml", config), "--jobs", "1")
    said = " ".join((reply.out + reply.err).split())
    assert "took more than" not in said
    assert Path("tried").exists() == ("it ran with" in said) == (faults == "stop")
    if faults == "forfeit":
        checked = mnk("check", "a.yaml")
        assert "it ran with" in " ".join((checked.out + checked.err).split())
