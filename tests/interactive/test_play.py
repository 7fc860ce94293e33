import io
import re
import signal
import subprocess

import pytest
from support import MNK

import harness


@pytest.fixture
def play(mnk, monkeypatch):
    """Plays against `constant`, which takes the last free cell, unless the flags name another."""

    def run(typed, *flags):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return mnk("play", "-s", "constant", *flags)

    return run


def boards(out):
    """Each board that was drawn, in the notation of positions."""
    return [
        "/".join(
            "".join(cell.strip(" []") if re.search("[XO]", cell) else "." for cell in cells)
            for cells in (line.split("│")[1:-1] for line in drawing.splitlines() if "│" in line)
        )
        for drawing in re.findall("┌.*?┘", out, re.DOTALL)
    ]


def test_a_game_through_a_pipe():
    command = [*MNK, "play", "-s", "constant"]
    done = subprocess.run(command, input=b"1\n\xff\n2\n3\n", capture_output=True)
    out = done.stdout.decode()
    assert (done.returncode, done.stderr) == (0, b"")
    assert boards(out) == [".../.../...", "X../.../..O", "XX./.../.OO", "XXX/.../.OO"]
    assert "│[X]│[X]│[X]│" in out
    assert "You win!" in out


def test_ctrl_c_leaves_cleanly():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(
        [*MNK, "play", "-s", "constant"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **pipes,
    ) as process:
        seen = b""
        while b"Your move" not in seen:
            seen += process.stdout.read1()
            assert process.poll() is None
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
        assert process.stderr.read() == b""


@pytest.mark.parametrize(
    ("mark", "first", "expected"),
    [
        ("x", "me", "X../.../..O"),
        ("o", "me", "O../.../..X"),
        ("x", "computer", "X../.../.OO"),
        ("O", "computer", "O../.../.XX"),
    ],
)
def test_mark_and_turn_are_separate_choices(play, mark, first, expected):
    assert boards(play("1", "--mark", mark, "--first", first).out)[-1] == expected


def test_a_loss_and_a_draw(play):
    assert "constant wins." in play("1 2 4", "--mark", "o").out
    out = play("1 2", "--board", "2x2x3").out
    assert "every game will be drawn" in out
    assert "It's a draw." in out


@pytest.mark.parametrize(
    ("typo", "message"),
    [
        ("9", "Cell 9 is taken."),
        ("0", "cells 1 to 9, not 0"),
        ("fife", "'fife' isn't a cell"),
        ("²", "isn't a cell"),
        ("[bold]\x1b[2J", "'[bold]\\x1b[2j' isn't a cell"),
    ],
)
def test_a_mistake_asks_again(play, typo, message):
    out = play(f"1\n{typo}\n2\n").out
    assert message in out
    assert "\x1b" not in out
    assert boards(out)[-1] == "XX./.../.OO"


def test_undo_takes_back_a_turn_even_after_the_end(play):
    out = play("undo 1 2 3 4 undo undo").out
    assert "no move to take back" in out
    assert "The game is over." in out
    assert boards(out)[-2:] == ["XX./.../.OO", "X../.../..O"]


def test_again_and_quit(play):
    out = play("1 2 3 again 1 2 4 quit 5").out
    assert boards(out)[-1] == "XX./X../OOO"
    assert out.endswith("You won 1, drew 0 and lost 1.\n")


def test_why_gives_the_reason_for_its_last_move(play):
    out = " ".join(play("why 1 2 why", "-s", "two_ply").out.split())
    assert "two_ply hasn't moved yet." in out
    assert harness.score("a1 b2 b1", "two_ply")[0].reason in out


def test_hint_shows_the_strategys_scores(play):
    out = play("hint", "-s", "available", "--mark", "o").out
    rows = [line for line in out.split("hint")[-1].splitlines() if "│" in line]
    assert re.findall(r"\d\*?", "".join(rows)) == ["3", "2", "3", "2", "4*", "2", "3", "2", "3"]


def test_the_seed_fixes_the_games(play):
    def games(*flags):
        return boards(
            play("again " * 5, "-s", "random", "--board", 9, "--first", "computer", *flags).out
        )

    assert games("--seed", 0) == games("--seed", 0) != games("--seed", 1)
    assert len(set(games("--seed", 0))) > 1
    assert games() != games()


def test_a_learner_remembers_between_runs(play):
    flags = ("-s", "{use: pattern_learner, ties: last}", "--memory", "pupil.json")
    assert "You win!" in play("1 2 3 undo 3", *flags).out
    assert [(p.cells, p.wins) for p in harness.knowledge("pupil.json").patterns] == [((1, 2, 3), 1)]
    out = play("1 2 knowledge", *flags, "--mark", "o").out
    assert boards(out)[-1] == "OOX/.../..X"
    assert "played 3 to block the pattern 1-2-3" in out
    assert "Learner (X)" in out


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--mark", "z"), "--mark: unknown mark 'z'"),
        (("--first", "you"), "Choose from: me, computer"),
        (("--memory", "pupil.json"), "isn't a learner"),
    ],
)
def test_bad_flags(play, flags, message):
    reply = play("", *flags)
    assert (reply.status, reply.out) == (2, "")
    assert message in reply.err
