"""`require`: who passes, what is settled, and exit status 3."""

import json
import math
from fractions import Fraction
from pathlib import Path

import pandas as pd
import pytest
from support import contents, read_csv, write

import harness
from harness.reporting.views.requirements import summary

pytestmark = pytest.mark.usefixtures("no_plots")

CONFIG = {
    "games": 100,
    "openings": {"random_plies": 2},
    "strategies": ["random", "two_ply", "subgame"],
}
FIXED = {"mine": {"use": "two_ply", "ties": "first"}, "other": "constant"}


def graded(require, **settings):
    return harness.run(CONFIG | {"require": require} | settings, jobs=1)


def only_row(results):
    (row,) = results.to_dict()["requirements"]
    return row


def config_file(require, **settings):
    return write("a.yaml", json.dumps(CONFIG | {"require": require} | settings))


def test_grades_agree_with_counting_the_games():
    bars = {"random": Fraction(9, 10), "subgame": Fraction(1, 2)}
    strategies = ["two_ply", "random", "constant", "subgame", "expert"]
    results = graded(
        {"random": "90%", "subgame": 0.5}, strategies=strategies, boards=["3x3", "4x4x3"]
    )
    rows, games = results.requirements, results.games
    assert len(rows) == 2 * 3 * 2
    assert set(rows.strategy) == {"two_ply", "constant", "expert"}
    assert set(rows.passed) == set(rows.settled) == {True, False}
    for row in rows.itertuples():
        points = [
            1 if game.result == "draw" else 2 * (getattr(game, game.result) == row.strategy)
            for game in games[games.board == row.board].itertuples()
            if {game.x, game.o} == {row.strategy, row.against}
        ]
        score = Fraction(sum(points), 2 * len(points))
        assert (row.score, row.passed) == (float(score), score >= bars[row.against])
        assert row.settled == (not row.score_low < row.required <= row.score_high)
        assert pd.isna(row.games_needed) == (row.settled or score == bars[row.against])
    assert not results.passed


def test_a_score_on_the_bar_passes_and_one_just_below_never_reads_as_the_bar():
    two = {"strategies": ["subgame", "random"], "games": 2000}
    score = only_row(graded({"random": 0}, **two))["score"]
    for bar in (f"{100 * score:.3f}%", f"{score:.5f}", score):
        row = only_row(graded({"random": bar}, **two))
        assert (row["passed"], row["settled"], row["games_needed"]) == (True, False, None)
    assert not graded({"random": score + 1e-9}, **two).passed
    for bar in (math.floor(1e4 * score) / 1e4, math.ceil(1e4 * score) / 1e4, round(score, 3)):
        results = graded({"random": bar}, **two)
        cells = results.table("requirements").splitlines()[-1].split("|")
        required, shown = (float(cell.strip(" %")) for cell in cells[5:7])
        assert (shown >= required) == results.passed


@pytest.mark.parametrize("series", [1, 10])
def test_the_games_needed_settle_it(series):
    two = {"strategies": ["subgame", "random"], "series": series}
    truth = only_row(graded({"random": 0}, **two, games=20_000))["score"]
    row = only_row(graded({"random": truth - 0.04}, **two, games=40))
    assert not row["settled"]
    assert row["games_needed"] > 40
    assert row["games_needed"] % max(2, series) == 0
    row = only_row(graded({"random": truth - 0.04}, **two, games=max(4000, row["games_needed"])))
    assert (row["passed"], row["settled"]) == (True, True)


def test_a_dropped_point_settles_a_bar_of_everything():
    row = only_row(graded({"random": "100%"}, strategies=["two_ply", "random"], games=10))
    assert (row["passed"], row["settled"]) == (False, True)


def test_games_that_repeat_are_settled_and_say_so():
    results = graded({"other": "50%"}, strategies=FIXED, openings={})
    assert (only_row(results)["settled"], only_row(results)["games_needed"]) == (True, None)
    assert "true of those few games only" in summary(results)[-1]


def test_a_part_of_the_openings_that_decides_the_grade_is_not_settled():
    strategies = FIXED | {"other": {"use": "subgame", "ties": "last"}}
    book = {"strategies": strategies, "openings": {"moves": [[1, 2], [5, 1], [2, 5], [9, 5]]}}
    whole, part = (only_row(graded({"other": 0}, **book, games=n))["score"] for n in (8, 10))
    assert whole != part
    row = only_row(graded({"other": (whole + part) / 2}, **book, games=10))
    assert (row["settled"], row["games_needed"]) == (False, 16)
    after = only_row(graded({"other": (whole + part) / 2}, **book, games=16))
    assert (after["settled"], after["passed"]) == (True, not row["passed"])


def test_a_sweep_stands_for_its_entries_and_an_own_bar_wins():
    noisy = {"use": "two_ply", "sweep": {"epsilon": [0.1, 0.5]}}
    strategies = {"mine": "two_ply", "noisy": noisy}
    first, second = graded({"noisy": "40%"}, strategies=strategies).requirements.against
    rows = graded({second: "60%", "noisy": "40%"}, strategies=strategies).requirements
    assert dict(zip(rows.against, rows.required, strict=True)) == {first: 0.4, second: 0.6}


@pytest.mark.parametrize(
    ("require", "settings", "words"),
    [
        ({"randon": "90%"}, {}, "require.randon: unknown strategy 'randon'. Did you mean 'random'"),
        ({"random": 90}, {}, "write 90% or 0.9"),
        ({"random": "101%"}, {}, "from 0% to 100%"),
        ({"random": -0.1}, {}, "from 0% to 100%"),
        ({"random": None}, {}, "expected a number"),
        ({"random": 0.9, "Random": 0.8}, {}, "a bar for 'random' already"),
        (["random"], {}, "a score for each name"),
        ({"random": 0, "two_ply": 0, "subgame": 0}, {}, "none is left to judge"),
        ({"random": 0.5}, {"gauntlet": ["two_ply"]}, "'subgame' would never play 'random'"),
        (
            {"gone": 0.5},
            {"faults": "forfeit", "strategies": {"gone": "gone.py:f", "random": "random"}},
            "against 'gone': it doesn't load",
        ),
    ],
)
def test_a_bad_requirement_is_refused_before_any_game(mnk, require, settings, words):
    reply = mnk("run", config_file(require, **settings), "--out", "out")
    assert reply.status == 2
    assert words in reply.err
    assert not Path("out").exists()


def test_changing_the_bars_replays_nothing(mnk):
    def run(require):
        return mnk("run", config_file(require), "--out", "out", "--jobs", 1)

    reply = run({"random": "99%"})
    assert reply.status == 3
    assert "0 of 2 entries meet every requirement. two_ply and subgame fail." in reply.out
    header = "board strategy against required score score_low score_high passed settled"
    assert list(read_csv("out/requirements.csv")[0]) == [*header.split(), "games_needed"]
    assert mnk("review", "out", "--jobs", 1).status == 0
    assert "subgame fails the requirement." in Path("out/review/subgame.html").read_text()
    shards = {path: path.stat().st_mtime_ns for path in contents("out/games.parquet")}
    assert run({"random": "55%"}).status == 0
    assert not Path("out/review/subgame.html").exists()
    Path("out/requirements.csv").unlink()
    assert mnk("report", "out", "--tables", "markdown", "--json").json["passed"]
    assert [row["passed"] for row in read_csv("out/requirements.csv")] == ["True", "True"]
    assert list(harness.load("out").requirements.required) == [0.55, 0.55]
    assert "2 of 2 entries meet every requirement." in Path("out/report.html").read_text()
    assert run(None).status == 0
    assert not list(Path("out").glob("requirements.*"))
    assert {path: path.stat().st_mtime_ns for path in contents("out/games.parquet")} == shards


def test_a_partial_run_has_not_passed(mnk):
    assert mnk("run", config_file({"random": "10%"}), "--out", "out", "--jobs", 1).status == 0
    for path in contents("out/games.parquet"):
        if set(pd.read_parquet(path).x) == {"random", "subgame"}:
            path.unlink()
    results = harness.load("out")
    assert [row["passed"] for row in results.to_dict()["requirements"]] == [True, None]
    assert not results.passed
    assert "so far, in a partial run" in summary(results)[0]


def test_a_withdrawn_entry_fails_and_a_withdrawn_reference_fails_nobody(mnk):
    write("dies.py", "import os\ndef f(position, move): os._exit(1)")
    strategies = {"mine": "two_ply", "random": "random", "dies": "dies.py:f", "gone": "gone.py:f"}
    settings = {"strategies": strategies, "faults": "forfeit", "max_faults": 0}
    config = config_file({"random": "50%", "dies": "50%"}, **settings)
    reply = mnk("run", config, "--out", "out", "--jobs", 1)
    assert reply.status == 3
    assert "dies was withdrawn, so no entry is judged against it" in reply.out
    rows = read_csv("out/requirements.csv")
    assert {(row["strategy"], row["against"]): row["passed"] for row in rows} == {
        ("mine", "random"): "True",
        ("mine", "dies"): "",
        ("gone", "random"): "False",
        ("gone", "dies"): "False",
    }
    assert mnk("review", "out", "--jobs", 1).status == 0
    assert "fails the requirements, because it was" in Path("out/review/gone.html").read_text()
    assert "can&#39;t be judged on 1 of the 2" in Path("out/review/mine.html").read_text()


def test_check_is_strict_only_on_request(mnk):
    write("bad.py", "def f(position, move): return 1 / 0")
    config = write("a.yaml", "strategies: [random, bad.py:f]")
    assert mnk("check", config, "--json").json["passed"] is False
    assert mnk("check", config, "--strict").status == 3
    assert mnk("check", config_file({"random": 1}), "--strict").status == 0


def test_a_reference_that_forfeits_every_game_judges_nobody(mnk):
    write("old.py", "def f(position, move): return 1 / 0")
    settings = {"strategies": {"old": "old.py:f", "new": "random"}, "faults": "forfeit"}
    results = graded({"old": "50%"}, **settings)
    assert (results.passed, only_row(results)["passed"]) == (False, None)
    assert "old played no game to its end" in summary(results)[1]
    assert graded({"old": "0%"}, **settings).passed
