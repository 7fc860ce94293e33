"""Bots and evaluations, entered with `as` in the shapes that people write them in."""

import json
import random
import re
import signal
import subprocess
from functools import cache
from itertools import cycle

import numpy as np
import pytest
from support import MNK, ROOT, games_of, write

import harness
from harness import HarnessWarning, InputError, Position, RunError

pytestmark = pytest.mark.usefixtures("no_plots")

EMPTY = ".../.../..."
WIDE = "4x2x3"  # rows and columns can't be mistaken for each other


def play(strategy, games=200, **settings):
    config = {"games": games, "strategies": {"mine": strategy, "other": "random"}}
    return harness.run(config | settings, jobs=1)


def odds(strategy, board="3x3"):
    seatings = [(strategy, "random"), ("random", strategy)]
    found = [harness.exact(x, o, board=board) for x, o in seatings]
    return pytest.approx([share for each in found for share in (each.x_wins, each.o_wins)])


def scores(strategy, position, board=None):
    return harness.evaluate_heuristic(strategy, position, board=board)[1]


FREE_CELLS = {
    "position": lambda board: [move.cell - 1 for move in board.legal_moves],
    "rows": lambda board: [
        4 * r + c for r, row in enumerate(board) for c, it in enumerate(row) if it == " "
    ],
    "flat": lambda board: [index for index, it in enumerate(board) if it == " "],
    "array": lambda board: [4 * r + c for r, c in np.argwhere(board == 0)],
    "text": lambda board: [index for index, it in enumerate(board) if it == "."],
}
ANSWERS = [
    ("cell", lambda index: index + 1),
    ("index", lambda index: index),
    ("index", lambda index: divmod(index, 4)),
    ("cell", lambda index: np.array(divmod(index, 4))),
    ("xy", lambda index: [index % 4, index // 4]),
    ("index", lambda index: Position(WIDE).legal_moves[index]),
]


@pytest.mark.parametrize("board", FREE_CELLS)
def test_every_board_and_answer_gets_the_odds_of_the_built_in(board):
    expected = odds("constant", WIDE).expected
    for (answer, spell), other_board in zip(ANSWERS, cycle(FREE_CELLS)):
        form = {"role": "bot", "board": board, "answer": answer}
        if board != other_board:  # a trial for state is slow, so each board and answer gets one
            form["state"] = "none"
        last = {"use": lambda it, spell=spell: spell(FREE_CELLS[board](it)[-1]), "as": form}
        assert odds(last, WIDE) == expected


@pytest.mark.parametrize(
    ("keys", "board", "mark"),
    [
        ({}, Position.parse("XO./..X/..."), "o"),
        ({"board": "text"}, "XO...X...", "O"),
        ({"board": "text", "sides": "[1, 2, 0]"}, "210002000", "1"),
        ({"board": "flat"}, list("XO   X   "), "O"),
        ({"board": "flat", "marks": "[1, '2', null]"}, [1, "2", *[None] * 3, 1, *[None] * 3], "2"),
        ({"board": "rows", "sides": "[a, b, _]"}, [list("ba_"), list("__b"), list("___")], "a"),
        ({"board": "array"}, [[-1, 1, 0], [0, 0, -1], [0, 0, 0]], 1),
        ({"board": "array", "marks": "[X, O, 0]"}, [["X", "O", 0], [0, 0, "X"], [0, 0, 0]], "O"),
    ],
)
def test_what_a_bot_is_given(mnk, keys, board, mark):
    source = """
        def f(board, me, k, rng, style="calm"):
            print(repr((board.tolist() if hasattr(board, "shape") else board, me, k, style)))
            return 2, 2
    """
    write("a.py", source)
    form = ", ".join(f"{key}: {value}" for key, value in ({"role": "bot"} | keys).items())
    reply = mnk("score", "XO./..X/...", "-s", f"{{use: a.py:f, as: {{{form}}}, style: wild}}")
    assert repr((board, mark, 3, "wild")) in reply.err
    assert "plays 9" in reply.out


@pytest.mark.parametrize(
    "pick",
    [
        lambda cells, rng: random.choice(cells),
        lambda cells, rng: np.random.choice(cells),
        lambda cells, rng: rng.choice(cells),
    ],
)
def test_a_bot_that_opens_in_a_random_corner_always_does(pick):
    @harness.bot(board="flat")
    def cornered(board, rng):
        return board.index(" ") if "X" in board else pick([0, 2, 6, 8], rng)

    games = games_of(play(cornered))
    assert {moves[0] for key, (_, moves) in games.items() if key[1] == "mine"} == {1, 3, 7, 9}
    assert games_of(play(cornered, 30)).items() <= games.items()
    with pytest.raises(InputError):
        harness.exact(cornered, "random")


def test_whether_a_bots_chance_makes_it_fail_depends_on_the_seed_alone():
    careless = harness.bot(lambda board: random.choice([0, 99]), board="flat")

    def fails(seed):
        try:
            return not harness.score(EMPTY, careless, seed=seed)
        except RunError:
            return True

    first = [fails(seed) for seed in range(20)]
    assert 0 < sum(first) < 20
    assert [fails(seed) for seed in range(20)] == first


def test_a_bot_is_cached_and_audited_and_may_spoil_its_board():
    asked = []

    @harness.bot(board="rows")
    def last(board):
        asked.append(str(board))
        move = max((r, c) for r in range(3) for c in range(3) if board[r][c] == " ")
        board[0].clear()
        return move

    assert games_of(play(last, 5000)) == games_of(play("constant", 5000))
    assert len(asked) < 1.25 * len(set(asked))
    assert harness.audit(last).blunder_positions == harness.audit("constant").blunder_positions


CLASSES = """
    import harness

    class Player:
        def __init__(self):
            self.order = range(8, -1, -1)

        def get_move(self, board, skip=0):
            return [cell for cell in self.order if board[cell] == "1"][skip]

        @harness.bot(board="text")
        def decorated(self, board):
            return next(cell for cell in self.order if board[cell] == ".")

        @staticmethod
        def static(position):
            return position.legal_moves[-1]

        def rate(self, position, move):
            return -self.order.index(move.cell - 1)

    class Needy(Player):
        def __init__(self, letter):
            pass

    ready = Player()
"""
FLAT = {"role": "bot", "board": "flat", "marks": ["X", None, "1"]}


def test_methods_play_in_workers_and_are_stored_with_their_form(mnk, one_worker):
    write("b.py", CLASSES)
    strategies = {
        "method": {"use": "b.py:Player.get_move", "as": FLAT},
        "instance": {"use": "b.py:ready.get_move", "as": FLAT},
        "decorated": "b.py:Player.decorated",
        "static": {"use": "b.py:Player.static", "as": "bot"},
        "scoring": "b.py:Player.rate",
    }
    config = write("a.yaml", json.dumps({"games": 2, "strategies": strategies}))
    assert mnk("run", config, "--jobs", 2).status == 0
    assert {moves for _, moves in games_of("results/a").values()} == {(9, 8, 7, 6, 5, 4, 3)}
    stored = harness.check(config).config["strategies"]["method"]
    assert stored["as"] == FLAT | {"answer": "index"}
    assert scores(stored | {"skip": 1}, EMPTY)[8] == 1
    assert all(harness.replay("results/a", x="method", o="static", game=1).assessments)


@cache
def line_values(cells, me, other):
    counts = [[[cells[c - 1] for c in line].count(it) for it in (me, other)] for line in LINES]
    return sum(
        32 * (mine == 3) - 32 * (theirs == 3) or (0 if mine and theirs else mine - theirs)
        for mine, theirs in counts
    )


LINES = harness.Board.parse("4x3x3").lines
SUBGAMES = {
    "sides": harness.evaluation(lambda it: line_values(tuple(it.flat), 1, -1), board="array"),
    "told": harness.evaluation(
        lambda it, me: line_values(tuple(it), me, "XO".replace(me, "")), board="flat"
    ),
    "x": harness.evaluation(lambda it: line_values(it, "X", "O"), board="text", view="x"),
    "mover": harness.evaluation(lambda it: line_values(tuple(it.grid.flat), 1, -1), view="mover"),
}


@pytest.mark.parametrize("depth", [1, 2, 3, 4])
def test_an_evaluation_that_restates_subgame_chooses_as_it_does(depth):
    def choices(use):
        entry = {"use": use, "depth": depth}
        games = games_of(play(entry, 8, boards="4x3x3", openings={"random_plies": 2}))
        positions = ("X.../.O../..X.", "XO../.OX./....", "XOXO/XOXO/....")
        seen = [harness.score(position, entry, board="4x3x3")[0] for position in positions]
        return games, [[(it.label, it.probability) for it in each.moves] for each in seen]

    expected = choices("subgame")
    for view, evaluation in SUBGAMES.items():
        assert choices(evaluation) == expected, view


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_an_evaluation_may_be_infinite_and_a_win_is_better_still(depth):
    @harness.evaluation(board="flat", sides=[1, -1, 0])
    def extreme(board):
        return -np.inf if board[7] == 1 else np.inf if board[8] == 1 else 0

    (seen,) = harness.score(EMPTY, {"use": extreme, "depth": depth})
    assert [(it.label, it.probability) for it in seen.moves[7:]] == [("-inf", 0), ("inf", 1)]
    json.dumps(seen.to_dict(), allow_nan=False)
    best, _ = harness.evaluate_heuristic({"use": extreme, "depth": depth}, "XX./O../O..")
    assert best == (9 if depth == 1 else 3)


def test_an_evaluations_chance_is_seeded():
    noisy = {"use": harness.evaluation(lambda it: random.random(), view="x"), "depth": 2}
    games = games_of(play(noisy, 40))
    assert len({moves[0] for key, (_, moves) in games.items() if key[1] == "mine"}) > 4
    assert games_of(play(noisy, 10)).items() <= games.items()


@pytest.mark.parametrize(
    ("role", "line", "words"),
    [
        ("bot", "return 4", "but that cell is taken"),
        ("bot", "return 9", "set `answer: cell`"),
        ("bot", "return -1", "off the board"),
        ("bot", "return 0, 3", "off the board"),
        ("bot", "return True", "no move"),
        ("bot", "return 0, 0, 10", "picks the move out"),
        ("bot", "board[0] = 1", "is a `return` missing?"),
        ("bot", "return board[9]", "raised IndexError"),
        ("evaluation", "return 1 / 0", "raised ZeroDivisionError"),
        ("evaluation", "raise SystemExit(3)", "called exit(3)"),
        ("evaluation", "return float('nan')", "returned nan"),
        ("evaluation", "return 1, 1", "set `role: bot`"),
    ],
)
def test_a_failure_names_the_position_and_the_line(mnk, role, line, words):
    write("a.py", f"def f(board):\n    {line}")
    depth = ", depth: 3" * (role == "evaluation")
    spec = f"{{use: a.py:f, as: {{role: {role}, board: flat, sides: [1, -1, 0]}}{depth}}}"
    reply = mnk("score", ".../.X./...", "-s", spec)
    assert reply.status == 1
    for part in (words, "on 3x3x3", "a.py, line"):
        assert part in reply.err
    assert "Traceback" not in reply.err


def test_ctrl_c_stops_a_search_wherever_it_strikes():
    endless = {
        "use": harness.evaluation(lambda it: hash(it) % 99, board="text", view="x"),
        "depth": 9,
    }
    scores(endless | {"depth": 2}, EMPTY)
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        for _ in range(20):
            with pytest.raises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_VIRTUAL, 0.01)
                scores(endless, Position("9x9x5"))
    finally:
        signal.signal(signal.SIGVTALRM, before)


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("Player.static, as: cs5", "Did you mean 'cs50'?"),
        ("Player.static, as: {board: rows}", "add `role: bot`"),
        ("Player.static, as: {role: bot, marks: [X, O, .]}", "add `board: rows`"),
        ("Player.static, as: {role: bot, board: rows, marks: [X, O, ]}", "needs its quotes"),
        ("Player.static, as: {role: bot, board: rows, marks: [X, X, .]}", "must differ"),
        ("Player.static, as: {role: bot, board: text, sides: [1, -1, 0]}", "one character"),
        ("Player.static, as: {role: bot, view: x}", "for an evaluation"),
        ("Player.static, as: bot, depth: 2", "unknown option"),
        ("Player.static, as: evaluation", "whom a high value favours"),
        ("Player.getmove, as: bot", "Did you mean 'get_move'?"),
        ("Player, as: bot", "Player.get_move"),
        ("Needy.get_move, as: bot", "'letter'"),
    ],
)
def test_a_wrong_as_is_found_before_any_game(mnk, spec, words):
    write("b.py", CLASSES)
    reply = mnk("run", write("a.yaml", f"strategies:\n  - random\n  - {{use: b.py:{spec}}}"))
    assert reply.status == 2
    assert "a.yaml, line 3" in reply.err
    assert words in reply.err


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda position, player: 5, "the same score.*`as: bot`"),
        (lambda position, move: 0, "the same score, so"),
        (lambda position, move: move.row * 0.0, "the same score, so"),
        (lambda position, it: it and position.legal_moves[0].cell, "the same score, so"),
    ],
)
def test_scores_that_choose_nothing_get_a_warning(function, words):
    with pytest.warns(HarnessWarning, match=words):
        play(function)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "function",
    [
        lambda position, move: move.cell,
        lambda position, move: 5 + (position.play(move).winner is not None),
        lambda position, move: random.random() if position.ply > 3 else 0,
    ],
)
def test_sound_scores_get_none(function):
    assert play(function, 100, boards="4x4x4").games_played == 100


@pytest.mark.parametrize(
    "start",
    [
        "name = input('Who?')",
        "def ask():\n  while True:\n    try: return int(input())\n    except: pass\nask()",
        "import sys\nsys.exit()",
    ],
)
def test_a_file_that_starts_its_own_game_is_told_of_the_main_guard(tmp_path, start):
    write(tmp_path / "a.py", f"def f(position): return 1\n{start}")
    command = [*MNK, "score", EMPTY, "-s", "{use: a.py:f, as: bot}"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=60)
    assert done.returncode == 2
    assert b'if __name__ == "__main__"' in done.stderr
    assert b"a.py, line" in done.stderr


def test_the_docs_examples_play(mnk, capfd):
    page = (ROOT / "docs/how-to/bots.md").read_text(encoding="utf-8")
    code, config, compiled, script = re.findall(r"(?ms)^```\w+\n(.*?)^```$", page)[:4]
    write("theirs.py", code)
    assert len(harness.run(write("a.yaml", config), games=4, jobs=1).standings) == 3
    assert len(harness.run(write("b.yaml", compiled), games=4, jobs=1).standings) == 2
    exec(script, {})
    assert float(capfd.readouterr().out) == harness.exact("constant", "random").x_wins
