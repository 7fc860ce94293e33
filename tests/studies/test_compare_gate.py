"""mnk compare as a gate: `--strict`, faults, and two versions of one bot."""

import json

import pytest
from support import write

import harness

GATE = ("--random-plies", 2, "--jobs", 1, "--strict")


def test_strict_passes_only_h1(mnk):
    assert mnk("compare", "two_ply", "random", *GATE).status == 0
    assert mnk("compare", "two_ply", "random", *GATE, "--max-games", 4).status == 3
    reply = mnk("compare", "random", "two_ply", *GATE, "--json")
    assert (reply.status, json.loads(reply.out)["passed"]) == (3, False)


def test_the_interval_is_that_of_a_run_of_the_same_games():
    duel = harness.compare("subgame", "random", random_plies=2, jobs=1)
    config = {"games": duel.games, "openings": {"random_plies": 2}}
    row = harness.run(config | {"strategies": ["subgame", "random"]}, jobs=1).comparisons.iloc[0]
    assert (duel.score_low, duel.score_high) == pytest.approx((row.score_low, row.score_high))


def test_strict_says_when_the_lead_is_only_the_books(mnk):
    book = write("book.txt", "a1 b2\nb2 a1\n")
    reply = mnk("compare", "two_ply", "random", "--openings", book, "--strict", "--json")
    assert reply.json["for_book_only"]
    assert "only for the listed openings" in reply.err
    assert "listed" not in mnk("compare", "two_ply", "random", *GATE).err


def test_forfeits_are_losses_and_are_counted_as_a_run_counts_them(mnk):
    write("bad.py", "def f(position, move): return 1 / (position.ply != 4)")
    assert mnk("compare", "bad.py:f", "random", *GATE).status == 1
    duel = harness.compare("random", "bad.py:f", random_plies=2, faults="forfeit", jobs=1)
    config = {"games": duel.games, "openings": {"random_plies": 2}, "faults": "forfeit"}
    run = harness.run(config | {"strategies": ["random", "bad.py:f"]}, jobs=1)
    assert duel.forfeits == {"random": 0, "bad.py:f": run.faults.games.sum()}
    assert duel.passed
    assert "ZeroDivisionError" in duel.findings[-1]


def test_one_forfeit_that_repeats_is_no_evidence(mnk):
    write("bad.py", "def f(position, move): return move.cell / (position.ply < 2)")
    duel = harness.compare("{use: two_ply, ties: first}", "bad.py:f", faults="forfeit", jobs=1)
    assert (duel.decision, duel.games, duel.forfeits["bad.py:f"]) == ("undecided", 2, 2)


def test_a_hang_ends_the_test(mnk):
    write("slow.py", "def f(position, move):\n    while True: pass")
    timed = ("compare", "slow.py:f", "random", *GATE, "--move-time", 0.01)
    assert mnk(*timed).status == 1
    reply = mnk(*timed, "--faults", "forfeit")
    assert reply.status == 1
    assert "more than 20 games by timeouts and crashes" in reply.err


@pytest.mark.parametrize("flags", [("--faults", "ignore"), ("--move-time", 0)])
def test_bad_limits(mnk, flags):
    reply = mnk("compare", "random", "expert", *flags)
    assert reply.status == 2
    assert flags[0] in reply.err


@pytest.mark.parametrize(
    ("folder", "top", "inside"),
    [
        ("", "import taste", ""),
        ("", "", "import taste"),
        ("/mybot", "from mybot import taste", ""),
        ("/mybot", "", "from . import taste"),
    ],
)
def test_two_versions_share_no_modules(mnk, monkeypatch, folder, top, inside):
    for version, cell in (("new", 5), ("old", 2)):
        if folder:
            write(f"{version}{folder}/__init__.py", "")
        write(f"{version}{folder}/taste.py", f"CELL = {cell}")
        body = f"def f(position, move):\n    {inside}\n    return int(move.cell == taste.CELL)"
        write(f"{version}{folder}/bot.py", f"{top}\n{body}")
    monkeypatch.syspath_prepend("new")  # as `pip install -e .` would
    settings = {"random_plies": 2, "max_games": 200, "jobs": 1}
    versions = [f"{version}{folder}/bot.py:f" for version in ("new", "old")]
    duels = [harness.compare(*versions, faults=it, **settings) for it in ("stop", "forfeit")]
    for spec, cell in zip(versions, (5, 2), strict=True):  # the same bots, without imports
        write(spec.removesuffix(":f"), f"def f(position, move): return int(move.cell == {cell})")
    plain = harness.compare(*versions, **settings)
    assert [duel.pentanomial for duel in duels] == [plain.pentanomial] * 2
    assert plain.score > 0.55


@pytest.mark.parametrize("new", ["random", "new.py:f"])
def test_a_baseline_that_never_plays_shows_nothing(mnk, new):
    for name in ("old.py", "new.py"):
        write(name, "def f(position, move): return len(open('gone.txt').read())")
    reply = mnk("compare", new, "old.py:f", *GATE, "--faults", "forfeit", "--elo0", -50)
    assert reply.status == 3
    assert "old.py:f played no game to its end" in reply.out
    assert "gone.txt" in reply.out
