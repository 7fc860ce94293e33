"""The exam: counting an entry's wins and blocks, and telling a wrong `as` from weak play."""

import json
import re
import sys
import warnings
from pathlib import Path

import pytest
from support import write

import harness

pytestmark = pytest.mark.usefixtures("no_plots")

CODE = """
import random
LINES = [(0,1,2), (3,4,5), (6,7,8), (0,3,6), (1,4,7), (2,5,8), (0,4,8), (2,4,6)]
def free(b): return [i for i in range(9) if b[i] == ' ']
def ends(b, mark):
    return [i for i in free(b) if any(all(j == i or b[j] == mark for j in it) for it in LINES)]
def choose(b, me, other): return (ends(b, me) or ends(b, other) or free(b))[0]
def lines(b, mark, count):
    return sum(sorted(b[i] for i in it) == [' '] * (3 - count) + [mark] * count for it in LINES)

def sound(b, me): return choose(b, me, 'O' if me == 'X' else 'X')
def plays_o(b): return choose(b, 'O', 'X')
def lower(b, me): return (ends(b, me.lower()) or ends(b, 'x') or ends(b, 'o') or free(b))[0]
def lower_by_chance(b, me): return random.choice(ends(b, me.lower()) or free(b))
def transposed(b, me): return divmod(sound(sum(b, []), me), 3)[::-1]
def from_one(b, me): return sound(b, me) + 1
def for_x(b): return lines(b, 'X', 3) - lines(b, 'O', 3)
def for_o(b): return -for_x(b)
def negated(b, me): return -lines(b, me, 3)
def negated_cubes(b): return -sum(int(b.ravel()[list(it)].sum()) ** 3 for it in LINES)

def anywhere(b): return random.choice(free(b))
def hashed(b): return random.Random(str(b)).choice(free(b))
def first(b): return free(b)[0]
def wins_or_blocks(b): return random.choice(ends(b, 'X') + ends(b, 'O') or free(b))
def blocks_first(b, me): return choose(b, 'O' if me == 'X' else 'X', me)
def centre(b): return (b[4] == 'X') - (b[4] == 'O')
def twos(b): return lines(b, 'X', 2) - lines(b, 'O', 2)
def own_twos(b, me): return lines(b, me, 2)
def textbook(b): return 3 * twos(b) + lines(b, 'X', 1) - lines(b, 'O', 1)
def seat(code, mark): return lambda b: code.lower(b, mark)
latched = []
def latches(b, me):
    latched.append(me)
    return sound(b, latched[0])
def latches_lower(b, me):
    latched.append(me)
    return lower(b, latched[0])
def hangs(b):
    while True: pass
"""
BOT = {"role": "bot", "board": "flat"}
VALUE = {"role": "evaluation", "board": "flat"}
FOR_X = VALUE | {"view": "x"}


@pytest.fixture
def no_trials(mnk):
    """Here code is really tried."""
    write("a.py", CODE)


def entry(name, form=BOT, **options):
    return {"use": f"a.py:{name}", "as": form} | options


def config_of(entries, **settings):
    strategies = entries | {"other": "random"}
    return {"games": 4, "openings": {"random_plies": 2}, "strategies": strategies} | settings


def counts(check, name):
    rows = [row for row in check.to_dict()["tactics"] if row["strategy"] == name]
    keys = ("wins_taken", "wins_offered", "blocks_made", "blocks_needed")
    return [sum(row[key] for row in rows) for key in keys]


def warnings_of_run(config):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        results = harness.run(config, jobs=1)
    return results, [str(it.message) for it in caught if it.category is harness.HarnessWarning]


def test_a_wrong_key_is_named():
    cases = {
        "swapped": (entry("plays_o", BOT | {"sides": ["X", "O", " "]}), 'sides: [O, X, " "]'),
        "one mark": (entry("plays_o"), 'sides: [O, X, " "]` in place of `marks'),
        "case": (entry("lower"), 'marks: [x, o, " "]'),
        "case and chance": (entry("lower_by_chance"), 'marks: [x, o, " "]'),
        "transposed": (entry("transposed", BOT | {"board": "rows"}), "answer: xy"),
        "off by one": (entry("from_one"), "answer: cell"),
        "negated": (entry("for_o", FOR_X, depth=2), 'marks: [O, X, " "]`. Its value may be neg'),
        "negated for me": (entry("negated", VALUE), "Its value may be negated"),
        "array": (entry("negated_cubes", VALUE | {"board": "array"}), "sides: [-1, 1, 0]"),
        "glue": ({"use": "a.py", "as": BOT | {"via": "a.py:seat"}}, 'marks: [x, o, " "]'),
        "view": (entry("for_x", VALUE | {"view": "mover"}), "view: x"),
    }
    check = harness.check(config_of({name: case[0] for name, case in cases.items()}))
    assert check.failing == ["transposed", "off by one"]
    for name, (_, words) in cases.items():
        (warning,) = [it for it in check.warnings if it.startswith(repr(name))]
        assert words in warning


def test_sound_and_weak_entries_are_not_accused():
    bots = ("sound", "anywhere", "hashed", "first", "wins_or_blocks", "blocks_first")
    entries = {name: entry(name) for name in bots} | {"own_twos": entry("own_twos", VALUE)}
    entries |= {name: entry(name, FOR_X) for name in ("for_x", "centre", "twos", "textbook")}
    check = harness.check(config_of(entries))
    assert check.warnings == []
    wins, blocks = counts(check, "sound")[1::2]
    assert wins + blocks == 15
    assert counts(check, "sound") == [wins, wins, blocks, blocks]
    assert counts(check, "for_x") == [wins, wins, 0, blocks]
    assert counts(check, "other") == [0, 0, 0, 0]


def test_a_bot_with_state_is_examined_afresh():
    entries = {"sound": entry("latches"), "blind": entry("latches_lower", BOT | {"state": "game"})}
    check = harness.check(config_of(entries))
    (warning,) = [it for it in check.warnings if "misread" in it]
    assert re.match(r"'blind' may misread .* 15 if `as` has `marks: \[x, o", warning)
    assert sum(counts(check, "sound")[::2]) == 15


def test_functions_classes_and_programs_are_counted_on_each_board():
    write(
        "b.py",
        "def f(position, move): return 5 + bool(position.play(move).winner)\n"
        "class C:\n  def __call__(self, position, move): return -f(position, move)\n"
        "def flat(position, move): return 1",
    )
    first_free = "it.split()[1].replace('/', '').index('.') + 1"
    write("p.py", f"import sys\nfor it in sys.stdin: print({first_free}, flush=True)")
    program = {"use": "program", "command": [sys.executable, "p.py"]}
    entries = {"f": "b.py:f", "c": "b.py:C", "flat": "b.py:flat", "p": program}
    check = harness.check(config_of(entries, boards=["3x3", "5x5x4"]))
    assert [(it.board, it.side) for it in check.tactics if it.strategy == "p"] == [
        (board, side) for board in ("3x3x3", "5x5x4") for side in "xo"
    ]
    wins, blocks = counts(check, "p")[1::2]
    assert wins + blocks == 15 + 18
    assert counts(check, "f") == [wins, wins, 0, blocks]
    assert counts(check, "c") == counts(check, "flat") == [0, wins, 0, blocks]
    assert check.failing == ["flat"]


@pytest.mark.parametrize("board", ["3x3", "connect4"])
def test_scores_that_are_all_alike_get_a_warning(board):
    (warning,) = harness.check(config_of({"a": lambda position, move: 0}, boards=board)).warnings
    assert "the same score" in warning


def test_the_starters_are_not_accused(mnk):
    harness.init(classroom=True)
    reply = mnk("check", "class.yaml")
    assert "misread" not in reply.out + reply.err
    assert re.search(r"ada\W+3x3x3(\W+(\d) of \2){4}", reply.out)


def test_a_run_warns_once_and_counts_no_fault():
    entries = {f"s{number}": entry("lower") for number in range(6)}
    results, (warning,) = warnings_of_run(config_of(entries, faults="forfeit"))
    assert re.match(r"'s0' may misread .*`marks: \[x, o, .* So may 's1', .* 2 others", warning)
    assert results.faults.empty


def test_a_misreading_stands_beside_the_results_and_is_printed_once(mnk, no_plots):
    write("a.yaml", json.dumps(config_of({"blind": entry("lower")})))
    reply = mnk("run", "a.yaml", "--jobs", 1, "--json")
    assert reply.err.count("may misread") == 1
    assert reply.json["warnings"][-1].startswith("'blind' may misread")
    assert "may misread its board" in Path("results/a/report.html").read_text("utf-8")


def test_a_run_leaves_a_bot_in_this_process_undisturbed(monkeypatch):
    seen = []

    @harness.bot(board="flat")
    def bot(board):
        seen.append(board)
        return board.index("x") - 1 if "x" in board else board.index(" ")

    warnings_of_run(config_of({"a": bot}))
    with_exam, seen[:] = seen[:], []
    monkeypatch.setattr("harness.tournament.config.forecast.misreading", lambda *_: None)
    warnings_of_run(config_of({"a": bot}))
    assert with_exam == seen != []


def test_an_entry_that_hangs_is_passed_over():
    entries = {"hangs": entry("hangs"), "blind": entry("lower")}
    config = config_of(entries, faults="forfeit", move_time=0.05, max_faults=0)
    assert warnings_of_run(config)[1][0].startswith("'blind' may misread")
