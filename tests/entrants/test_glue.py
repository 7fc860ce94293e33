"""`via`, `load` and `root`: code that no plain `as` fits plays as a plain twin of it does."""

import json
import sys
from pathlib import Path

import pytest
import yaml
from support import games_of, write

import harness
from harness.entrants.loading import load_spec
from harness.errors import InputError

pytestmark = pytest.mark.usefixtures("no_plots", "mnk")

COURSE = {
    "course/__init__.py": "",
    "course/rules.py": """
        import enum
        class Disc(enum.Enum):
            NONE, FIRST, SECOND = range(3)
        class Board:
            def __init__(self, cells):
                self.cells = [Disc(cell) for cell in cells]
    """,
    "submissions/ada.py": """
        from course.rules import Disc
        class Player:
            def __init__(self, disc):
                self.end = 0 if disc is Disc.FIRST else -1
            def search(self, board, skip):
                free = [n for n, cell in enumerate(board.cells) if cell is Disc.NONE]
                return (free[skip:] or free)[self.end], 0.5
        name = input("Your name? ")
    """,
    "glue.py": """
        from course.rules import Board, Disc
        def seat(code, mark, skip=0):
            player = code.Player(Disc(mark))
            return lambda board: player.search(Board(board), skip)[0]
    """,
}
FLAT = {"role": "bot", "board": "flat", "marks": [1, 2, 0]}
GLUED = FLAT | {"via": "glue.py:seat", "load": "definitions", "root": "."}
ADA = {"use": "submissions/ada.py", "as": GLUED}


@harness.bot(board="flat", marks=[1, 2, 0])
def twin(board, mark, skip=0):
    free = [n for n, cell in enumerate(board) if not cell]
    return (free[skip:] or free)[0 if mark == 1 else -1]


@pytest.fixture(autouse=True)
def course(mnk):
    for name, text in COURSE.items():
        write(name, text)


def played(entry, **settings):
    config = {"games": 8, "strategies": {"ada": entry, "random": "random"}}
    return games_of(harness.run(config | settings, jobs=1))


@pytest.mark.parametrize("settings", [{}, {"faults": "forfeit"}], ids=str)
def test_one_glue_seats_a_class(settings):
    entry = {"use": "submissions/*.py", "as": GLUED, "skip": 1}
    assert played(entry, **settings) == played({"use": twin, "skip": 1})


def test_the_command_line_takes_glue(mnk):
    spec = yaml.safe_dump(ADA, default_flow_style=True, width=999)
    assert mnk("score", "x../.../...", "-s", spec, "--json").status == 0
    assert mnk("compare", spec, "random", "--max-games", 8, "--jobs", 1).status == 0


def test_glue_among_the_submissions_is_not_one_of_them():
    write("submissions/glue.py", "def seat(code): return lambda board: board.index(0)")
    entry = {"use": "submissions/*.py", "as": GLUED | {"via": "submissions/glue.py:seat"}}
    assert harness.check({"self_play": True, "strategies": {"class": entry}}).strategies == ["ada"]


class Stepper:
    def __init__(self, mark):
        self.mark = mark


def seat_stepper(code, mark, skip=0):
    stepper = code(mark)
    return lambda board: twin(board, stepper.mark, skip)


def test_the_decorators_take_glue():
    keys = {"board": "flat", "marks": [1, 2, 0]}
    write("other.py", "def seat(code): return lambda board, mark: code(board, mark)")
    expected = played(twin)
    assert played(harness.bot(Stepper, via=seat_stepper, **keys)) == expected
    assert played(harness.bot(twin, via="other.py:seat", **keys)) == expected
    assert played(harness.bot("submissions/ada.py", **GLUED)) == expected
    with pytest.raises(InputError, match="are for a file"):
        harness.bot(twin, load="definitions")


@pytest.mark.parametrize("compiled", [False, True])
def test_glue_makes_an_evaluation_for_each_side(compiled):
    write("theirs.py", "def rate(weight, board, piece): return weight * (board[0, 1] == piece)")
    write(
        "rate.py",
        """
        def seat(rate, mark, weight=1):
            def value(board):
                return rate(weight, board, mark)
            return value
        """,
    )
    form = FLAT | {"role": "evaluation", "board": "array"}
    glued = form | {"via": "rate.py:seat", "compiled": compiled}
    plain = {"use": lambda board, mark: -2 * (board[0, 1] == mark), "as": form, "depth": 2}
    assert played({"use": "theirs.py:rate", "as": glued, "weight": -2, "depth": 2}) == played(plain)


def test_a_change_to_the_glue_is_a_change_to_the_entry():
    before = load_spec(ADA).hashes
    assert sorted(before) == sorted(COURSE)
    config = {"games": 2, "strategies": {"ada": ADA, "random": "random"}}
    harness.run(config, out="out", jobs=1)
    write("glue.py", COURSE["glue.py"].replace("skip)[0]", "skip + 0)[0]"))
    with pytest.raises(InputError, match=r"glue\.py"):
        harness.run(config, out="out", jobs=1)
    glues = (lambda code: code, lambda code: code.other)
    one, other = (load_spec(harness.bot(twin, board="flat", via=it)).hashes for it in glues)
    assert one != other


def test_the_best_config_of_a_tuning_finds_its_glue_and_root():
    tune = {"strategy": "ada", "parameters": {"skip": [0, 1]}}
    config = {"games": 4, "strategies": {"ada": ADA, "random": "random"}, "tune": tune}
    harness.tune(config, out="deep/out", jobs=1)
    form = yaml.safe_load(Path("deep/out/best.yaml").read_text())["strategies"]["ada"]["as"]
    assert (form["via"], form["root"]) == ("../../glue.py:seat", "../..")
    assert harness.check("deep/out/best.yaml").strategies == ["ada", "random"]


def test_keys_at_their_defaults_change_nothing():
    write("a.py", "def f(board): return board.index(0)")
    plain = load_spec({"use": "a.py:f", "as": FLAT}).plain()
    assert load_spec({"use": "a.py:f", "as": FLAT | {"load": "all"}}).plain() == plain
    assert not {"via", "load", "root", "state"} & set(plain["as"])


@pytest.mark.parametrize(
    ("glue", "cause"),
    [
        ("def seat(code): code.Player", "its glue returned None"),
        ("def seat(code): return code.Gamer", r"AttributeError.*glue ran\s+glue.py, line 1"),
        ("def seat(): pass", "a function that takes the code"),
        ("def seat(code, rng): pass", "glue gets no `rng`"),
        ("def seat(code, skip): pass", "needs a value for 'skip'"),
        ("def saet(code): pass", "Did you mean 'saet'"),
    ],
)
def test_a_fault_of_the_glue_is_named(glue, cause):
    write("glue.py", glue)
    with pytest.raises(InputError, match=cause):
        harness.check({"strategies": {"ada": ADA, "random": "random"}})


@pytest.mark.parametrize(
    ("keys", "cause"),
    [({"via": "lost.py:seat"}, "no such file"), ({"root": "lost"}, "names no folder")],
)
def test_no_entry_is_withdrawn_for_a_wrong_path_in_the_config(keys, cause):
    config = {"faults": "forfeit", "strategies": {"ada": ADA | {"as": GLUED | keys}}}
    with pytest.raises(InputError, match=cause):
        harness.check(config)


def test_a_fresh_copy_shares_nothing_and_leaves_nothing(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    write("tally.py", "seen = []")
    write(
        "a.py",
        """
        import pickle, sys, tally
        sys.path.insert(0, "somewhere")
        class Token: pass
        def f(board, own=[]):
            tally.seen.append(pickle.loads(pickle.dumps(Token())))
            own.append(1)
            return len(tally.seen) + len(own)
        """,
    )
    bot = load_spec({"use": "a.py:f", "as": "bot"}).origin.resolve()[0]
    first, second = bot.afresh(), bot.afresh()
    assert [first(0), first(0), second(0), first(0)] == [2, 4, 2, 6]
    sizes = []
    for _ in range(6):
        first = bot.afresh()
        sizes.append((len(sys.modules), len(sys.path), len(sys.meta_path)))
    assert sizes[2] == sizes[-1]


def test_a_fresh_copy_of_an_object_leaves_its_class_alone():
    class Counter:
        calls = 0

        def __call__(self, board):
            type(self).calls += 1
            return self.calls

    bot = harness.bot(Counter())
    first, second = bot.afresh(), bot.afresh()
    assert [first(0), first(0), second(0), Counter.calls] == [1, 2, 1, 0]


KAGGLE = """
    import json
    def agent(observation, configuration):
        raise AssertionError("Kaggle takes the last callable")
    def act(observation, configuration):
        with open("given.json", "w") as file:
            json.dump(configuration | observation, file)
        return observation.board.index(0, 1)
    VERSION = 2
"""


@pytest.mark.parametrize(
    ("board", "cell", "limits"),
    [("connect4", 37, [1000, 2, 1200, 60, 60]), ("3x3", 2, [10, 1, 1200, 2, 2])],
)
def test_a_kaggle_file_enters_as_it_was_submitted(board, cell, limits):
    """The limits are those in Kaggle's connectx.json, tictactoe.json and schemas.json."""
    write("main.py", KAGGLE)
    empty = "/".join(["." * 7] * 6 if board == "connect4" else ["..."] * 3)
    (scored,) = harness.score(empty, {"use": "main.py", "as": "connectx"}, board=board)
    assert [move.cell for move in scored.moves if move.best] == [cell]
    given = json.loads(Path("given.json").read_text())
    names = ["episodeSteps", "actTimeout", "runTimeout", "agentTimeout", "remainingOverageTime"]
    assert [given[name] for name in names] == limits
    assert Path(given["__raw_path__"]).samefile("main.py")
    with pytest.raises(InputError, match="name the function too"):
        harness.score(empty, {"use": "main.py", "as": "bot"}, board=board)
