"""`mnk engine`, talked to as a Gomocup manager would."""

import re
import subprocess
from contextlib import contextmanager

import pytest
from support import MNK, games_of, write

import harness
from harness.entrants.loading import load_spec
from harness.gomocup.engine import Engine

FIRST_FREE = "{use: random, ties: first}"


@contextmanager
def engine(*arguments, ending="\r\n", **how):
    """Yields a function that sends lines, and waits for the one that answers them."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([*MNK, "engine", *map(str, arguments)], **pipes, **how) as process:

        def ask(*lines):
            process.stdin.write("".join(line + ending for line in lines).encode())
            return process.stdout.readline().decode().removesuffix("\n")

        try:
            yield ask
            assert ask("END") == ""
            assert process.wait() == 0
        finally:
            process.kill()


def transcript(text, *arguments, **how):
    how = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | how
    return subprocess.run([*MNK, "engine", *arguments], input=text, check=False, **how)


def answers(text, spec, seed):
    return list(Engine(load_spec(spec), seed).answers(text.splitlines()))


def test_a_strategy_makes_the_moves_that_it_makes_in_a_tournament():
    spec = "{use: exponential, depth: 2, ties: last}"
    config = {"boards": ["9x6x5", "8x8x5"], "games": 6, "strategies": {"it": spec, "r": "random"}}
    games = games_of(harness.run(config, jobs=1))
    assert len(games) == 12
    with engine(spec) as ask:
        for (board, x, _, game), (_, moves) in games.items():
            width = int(board[0])
            assert ask("START 8" if width == 8 else "RECTSTART 9,6") == "OK"
            places = [f"{(cell - 1) % width},{(cell - 1) // width}" for cell in moves]
            for ply in range(x != "it", len(moves), 2):
                lines = [f"TURN {places[ply - 1]}" if ply else "BEGIN"]
                if game == 2:  # in any order
                    stones = [f"{places[at]},{1 + (ply - at) % 2}" for at in range(ply)]
                    lines = ["BOARD", *sorted(stones), "DONE"]
                assert ask("INFO time_left 1000", *lines) == places[ply]


def board(own, theirs):
    return ["BOARD", *(f"{it},1" for it in own), *(f"{it},2" for it in theirs), "DONE"]


def test_what_it_cant_play_is_refused_and_changes_nothing():
    five, scattered = [f"{x},2" for x in range(5)], ["0,0", "2,0", "4,0", "0,4", "2,4"]
    cells = [(f"{x},{y}", (x // 2 + y) % 2) for x in range(5) for y in range(6)]
    full = [[place for place, side in cells if side == owner] for owner in (0, 1)]
    conversation = [
        (["ABOUT"], rf'name="random\(ties=first\)", version="{harness.__version__}"'),
        (["BEGIN"], "ERROR .*START first"),
        (["RESTART"], "ERROR .*START first"),
        (["START 33"], "ERROR .*32.*"),
        (["START 4"], "ERROR five in a row don't fit on 4x4"),
        (["START"], "ERROR expected size .*"),
        (["START " + "9" * 10_000], "ERROR expected size .*"),
        (["RECTSTART 7"], "ERROR expected width,height .*"),
        (["", " rectstart\t5 , 6 "], "OK"),
        (["BEGIN"], "0,0"),
        (["BEGIN"], "ERROR the game has begun.*"),
        (["TURN 0,0"], "ERROR 0,0 is taken"),
        (["TURN 5,0"], "ERROR 5,0 is off the board, which is 0,0 to 4,5"),
        (["TURN 0,-1"], "ERROR 0,-1 is off .*"),
        (["TURN h8"], "ERROR expected x,y .*"),
        (["INFO rule 4", "TURN 2,0"], "ERROR rule '4' isn't supported.*"),
        (["INFO rule 0", "INFO", "INFO folder C:\\a b", "TURN 1,0"], "2,0"),
        (board(["1,1"], []), "ERROR it can't be the engine's turn.*"),
        (board([], ["1,1", "2,2"]), "ERROR it can't be the engine's turn.*"),
        (board(["1,1"], ["1,1"]), "ERROR 1,1 is taken"),
        (["BOARD", "1,1,3", "2,2,1", "DONE"], "ERROR a stone's field is 1 or 2, not 3"),
        (board(five, scattered), "ERROR the game is over: there are five in a row"),
        (board(scattered, five), "ERROR the game is over: there are five in a row"),
        (board(*full), "ERROR the game is over: the board is full"),
        (["SWAP2BOARD", "1,1", "DONE"], "UNKNOWN command 'SWAP2BOARD'"),
        (["HELLO\x1b 1"], r"UNKNOWN command 'HELLO\\x1b'"),
        (["TURN 3,0"], "4,0"),
        (["TAKEBACK 4,0"], "OK"),
        (["TAKEBACK 3,0"], "OK"),
        (["TAKEBACK 3,0"], "ERROR 3,0 has no stone"),
        (["TURN 4,0"], "3,0"),
        (board([], ["0,0"]), "1,0"),
        (["RESTART"], "OK"),
        (["TURN 1,0"], "0,0"),
        (["START 40"], "ERROR .*"),
        (["TURN 3,3"], "ERROR .*START first"),
    ]
    # After a lone CR it must answer without waiting for a LF.
    with engine(FIRST_FREE, ending="\r") as ask:
        for lines, expected in conversation:
            assert re.fullmatch(expected, ask(*lines)), lines


@pytest.mark.parametrize("errors", [subprocess.PIPE, subprocess.STDOUT])
def test_users_code_can_neither_speak_nor_listen(errors, tmp_path):
    code = """
        import atexit, os, sys
        print("loading")
        atexit.register(print, "leaving")

        def f(position, move):
            print("1,1")
            os.write(1, b"2,2\\n")
            print("3,3", file=sys.stderr)
            assert sys.stdin.read() == ""
            if position.mark_at(25):
                raise ValueError("two\\nlines")
            return -move.cell
    """
    write(tmp_path / "noisy.py", code)
    text = b"\xef\xbb\xbfSTART 5\nBEGIN\n\xff\nTURN 4,4\r\nTURN 1,0"
    done = transcript(text, "noisy.py:f", cwd=tmp_path, stderr=errors)
    expected = "OK\n0,0\nUNKNOWN .*\nERROR .*two lines.*noisy.py, line 12.*\n2,0\n"
    assert re.fullmatch(expected, done.stdout.decode())
    assert done.returncode == 0
    if errors == subprocess.PIPE:
        assert set(done.stderr.split()) == {b"loading", b"1,1", b"2,2", b"3,3", b"leaving"}


def test_kernels_are_ready_when_it_answers_start(tmp_path):
    code = """
        from numba.core.dispatcher import Dispatcher

        compile = Dispatcher.compile

        def noted(self, signature):
            with open("compiled", "a") as file:
                print(self, file=file)
            return compile(self, signature)

        Dispatcher.compile = noted
        import harness
        spied = harness.preset("ultimate")
    """
    write(tmp_path / "spy.py", code)
    answers("START 9", "ultimate", 1)  # compiles here, in turn with the other tests
    with engine("spy.py:spied", "--seed", 1, cwd=tmp_path) as ask:
        assert ask("START 9") == "OK"
        at_start = (tmp_path / "compiled").read_text()
        assert ask(*board(["0,0", "8,8", "0,8"], ["3,4", "4,4", "5,4"])) in ("2,4", "6,4")
        assert ask(*board(["1,1", "2,1", "3,1", "4,1"], ["0,1", "4,4", "8,8", "0,8"])) == "5,1"
        assert (tmp_path / "compiled").read_text() == at_start


def test_the_seed_fixes_chance_and_games_differ():
    text = "START 20\nBEGIN\n" * 5 + "BOARD\n1,1,2\n"
    first = transcript(text, "random", "--seed", "1", encoding="utf-8").stdout.split()
    again, other = (answers(text, "random", seed) for seed in (1, 2))
    assert first == again != other
    assert len(first) == 10
    assert len(set(first)) > 3


def test_a_bad_spec_is_bad_input():
    done = transcript(b"START 15\n", "two_plie", stderr=subprocess.STDOUT)
    assert done.returncode == 2
    assert b"two_ply" in done.stdout
