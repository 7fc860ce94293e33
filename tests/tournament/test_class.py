"""Many entries through the command: globs, forfeits, withdrawals, logs and resubmissions."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from support import ROOT, games_of, read_csv, tables_of, write

import harness
from harness.tournament.config.reading import Config

pytestmark = pytest.mark.usefixtures("no_plots")

FLAT = {"role": "bot", "board": "flat"}
FIRST = "def f(board):\n    return board.index(' ')\n"
LAST = "def f(board):\n    return 8 - board[::-1].index(' ')\n"
# As X it fails before the first move. As O it plays on.
NEVER_OPENS = """
    def f(board):
        print("<b>thinking</b>\\x1b[2J" * 2000)
        if "X" not in board:
            raise ValueError("=<i>no idea</i>")
        return board.index(" ")
"""
EXITS = "import os\ndef f(board):\n    os._exit(3)\n"
UNLOADABLE = "print('hello')\nimport a_missing_package\n"


def a_class(files, **settings):
    for name, source in files.items():
        write(f"class/{name}.py", source)
    entries = {"class": {"use": "class/*.py:f", "as": FLAT}, "random": "random"}
    return write("class.yaml", json.dumps({"games": 8, "strategies": entries} | settings))


def run(mnk, *flags):
    return mnk("run", "class.yaml", "--out", "out", "--jobs", 1, *flags)


def shards(folder="out"):
    return {path.name: path.stat().st_ino for path in Path(folder, "games.parquet").iterdir()}


def test_a_glob_names_an_entry_after_each_file(mnk):
    files = dict.fromkeys(["b [1]", "a", "random", "__init__", ".hidden", "x\ty"], FIRST)
    config = Config.load(a_class(files, gauntlet=["class"]))
    assert config.plan.names == ("a", "b [1]", "class/random", "x\ufffdy", "random")
    assert config.plan.gauntlet == config.plan.names[:-1]
    write("teams/red/bot.py", "def f(position, move):\n    return move.row\n")
    assert mnk("check", write("a.yaml", "strategies: [teams/*/bot.py:f, random]"), "--json").json[
        "strategies"
    ] == ["red", "random"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("strategies: [nobody/*.py:f]", "line 1: strategies: no file matches 'nobody/*.py'"),
        ("strategies: [class/*.py]", "no file matches"),
        ("faults: forfiet\nstrategies: [random]", "Did you mean 'forfeit'?"),
        ("move_time: 0\nstrategies: [random]", "move_time: "),
        ("max_faults: -1\nstrategies: [random]", "max_faults: "),
    ],
)
def test_a_bad_setting_is_named(mnk, text, cause):
    reply = mnk("check", write("a.yaml", text))
    assert (reply.status, cause in reply.err) == (2, True), reply.err


def test_a_class_with_broken_entries_gets_its_leaderboard(mnk):
    files = {"good": FIRST, "shy <b>": NEVER_OPENS, "exits": EXITS, "unloadable": UNLOADABLE}
    a_class(files, faults="forfeit", max_faults=1)
    printed = run(mnk, "--json").json
    reasons = {each["strategy"]: each["reason"] for each in printed["withdrawn"]}
    assert list(reasons) == ["exits", "unloadable"]
    assert "max_faults" in reasons["exits"]
    assert "a_missing_package" in reasons["unloadable"]

    games = pd.read_parquet("out/games.parquet")
    assert set(games.x) == set(games.o) == {"good", "shy <b>", "random"}
    assert len(games) == printed["games"] == 3 * 8
    assert games.length.tolist() == games.moves.map(len).tolist()
    forfeited = games[games.x == "shy <b>"]
    assert set(zip(forfeited.end, forfeited.result, forfeited.length, strict=True)) == {
        ("error", "o", 0)
    }
    others = games[games.x != "shy <b>"]
    assert others.end.tolist() == ["full" if it == "draw" else "line" for it in others.result]

    standings = {row["strategy"]: row for row in read_csv("out/standings.csv")}
    assert {name: row["forfeits"] for name, row in standings.items()} == {
        "good": "0",
        "shy <b>": "8",
        "random": "0",
    }
    overall = {row.pop("strategy"): row for row in read_csv("out/overall.csv")}
    assert list(overall) == [*standings, "exits", "unloadable"]
    assert [row.pop("status") for row in overall.values()] == ["ranked"] * 3 + ["withdrawn"] * 2
    assert all(overall[name].items() <= row.items() for name, row in standings.items())
    faults = {(row["strategy"], row["kind"]): row for row in read_csv("out/faults.csv")}
    assert set(faults) == {("shy <b>", "error"), ("exits", "crash"), ("unloadable", "load")}
    first = faults["shy <b>", "error"]
    assert (first["board"], first["games"], first["position"]) == ("3x3x3", "8", ".../.../...")
    assert "no idea" in first["message"]

    assert Path("out/logs/unloadable.log").read_text() == "hello\n"
    (log,) = Path("out/logs").glob("shy_b_.*.log")
    assert log.read_text().startswith("<b>thinking</b>\ufffd")
    assert log.stat().st_size <= 100_000
    page = Path("out/report.html").read_text()
    assert "=&lt;i&gt;no idea" in page
    assert "a_missing_package" in page

    tables, stored = tables_of("out"), shards()
    shown = mnk("report", "out").out
    assert all(text in shown for text in ("Forfeits", "no idea", "Withdrawn", "unloadable"))
    assert run(mnk, "--resume", "--json").json["withdrawn"] == printed["withdrawn"]
    assert (tables_of("out"), shards()) == (tables, stored)
    assert "X forfeits: error" in mnk("replay", "out", "--x", "shy <b>", "--o", "random").out
    assert "is withdrawn" in mnk("replay", "out", "--x", "exits", "--o", "random").err

    write("class/exits.py", LAST)
    assert "--update" in run(mnk, "--resume").err
    updated = run(mnk, "--update", "--json").json
    assert [each["strategy"] for each in updated["withdrawn"]] == ["unloadable"]
    assert updated["games"] == 6 * 8
    assert stored.items() < shards().items()


def test_stored_crashes_count_towards_a_withdrawal(mnk):
    a_class({"exits": EXITS}, faults="forfeit", max_faults=2, games=2)
    assert run(mnk, "--json").json["withdrawn"] == []
    reply = run(mnk, "--resume", "--games", 4)
    assert reply.status == 1
    assert "no two entries are left to meet, since these are withdrawn:\n  exits: " in reply.err
    assert not shards()


def test_an_entry_that_does_not_load_stops_what_needs_it(mnk):
    tune = {"strategy": "random", "parameters": {"epsilon": [0, 1]}}
    a_class({"unloadable": "def f(:\n"}, faults="forfeit", tune=tune)
    for command, cause in [("run", "no two entries are left"), ("tune", "doesn't load")]:
        reply = mnk(command, "class.yaml")
        assert (reply.status, cause in reply.err, "line 1" in reply.err) == (2, True, True)


def test_an_update_gives_the_games_of_a_fresh_run(mnk):
    reads = (
        "def f(board):\n    return ''.join(board).index(' ', 8 * (board[8] in open('d').read()))"
    )
    write("d", "")
    a_class({"same": FIRST, "edited": FIRST, "gone": LAST, "reads": reads})
    assert run(mnk).status == 0
    before = shards()
    assert "seed was 0" in run(mnk, "--update", "--seed", 1).err
    Path("class/gone.py").unlink()
    a_class({"edited": LAST, "new": LAST})
    write("d", "a space")
    assert "'gone' is gone" in run(mnk, "--resume").err
    assert shards() == before
    reply = run(mnk, "--update")
    assert "'reads' plays all its games again" in reply.err
    assert mnk("run", "class.yaml", "--out", "fresh", "--jobs", 1).status == 0
    assert games_of("out") == games_of("fresh")
    assert tables_of("out") == tables_of("fresh")
    kept = [name for name, inode in before.items() if shards().get(name) == inode]
    untouched = pd.concat(pd.read_parquet(f"out/games.parquet/{name}") for name in kept)
    assert (set(untouched.x), len(untouched)) == ({"same", "random"}, 8)


def test_a_crash_that_does_not_happen_again_is_no_change(mnk):
    once = "import os\ndef f(board):\n    if os.path.exists(GATE):\n        os._exit(3)\n"
    gate = write("gate", "").resolve()
    a_class({"a": f"GATE = {str(gate)!r}\n{once}    return board.index(' ')\n"}, faults="forfeit")
    assert run(mnk, "--games", 2).status == 0
    gate.unlink()
    assert run(mnk, "--resume", "--json").json["faults"][0]["games"] == 2


def test_the_overall_score_pools_the_boards():
    config = {
        "games": 4000,
        "boards": ["3x3", "4x4x3"],
        "strategies": {"a": "random", "b": "random"},
    }
    results = harness.run(config, jobs=1)
    games, own = results.games, results.overall.set_index("strategy").loc["a"]
    for_x = games.result.map({"x": 1.0, "draw": 0.5, "o": 0.0}).astype(float)
    pairs = for_x.where(games.x == "a", 1 - for_x).groupby([games.board, games.game]).mean()
    assert (own.games, own.score) == (8000, pytest.approx(pairs.mean()))
    assert own.score_high - own.score_low == pytest.approx(2 * 1.96 * pairs.sem(), rel=0.02)


def test_games_of_format_1_gain_their_ends(tmp_path):
    stored = shutil.copytree(ROOT / "tests/stored/version_1", tmp_path / "stored")
    out = stored / "run"
    assert "end" not in pd.read_parquet(out / "games.parquet")
    opened = harness.load(out).games
    harness.run(stored / "run.yaml", out=out, games=16, resume=True, jobs=1)
    for games in (opened, pd.read_parquet(out / "games.parquet")):
        assert games.length.tolist() == games.moves.map(len).tolist()
        assert games.end.tolist() == ["full" if it == "draw" else "line" for it in games.result]


def test_check_warns_of_each_entry_that_fails(mnk):
    loops = "def f(board):\n    while True:\n        pass\n"
    a_class({"good": FIRST, "loops": loops, "bad": UNLOADABLE}, faults="forfeit", move_time=0.1)
    checked = mnk("check", "class.yaml", "--json").json
    assert checked["failing"] == ["bad", "loops"]
    assert {text.split()[0] for text in checked["warnings"]} == {"'bad'", "'loops'"}


def test_the_starter_class_plays(mnk):
    assert "Next: cd demo" in mnk("init", "--class", "demo").out
    printed = mnk("run", "demo/class.yaml", "--games", 40, "--jobs", 1, "--json").json
    assert len(printed["standings"]) == 5
    assert [(it["strategy"], it["kind"]) for it in printed["faults"]] == [("dev", "error")]
    assert "add --private" in mnk("report", "results/class").out


def test_a_tuning_counts_forfeits_as_losses(mnk):
    write("a.py", "def f(position, move, divisor=0):\n    print('hi')\n    return 1 / divisor\n")
    tune = {"strategy": "a", "parameters": {"divisor": [0, 1]}}
    entries = {"a": "a.py:f", "random": "random"}
    config = {"games": 40, "faults": "forfeit", "strategies": entries, "tune": tune}
    tuned = mnk("tune", write("a.yaml", json.dumps(config)), "--jobs", 1, "--json").json
    assert tuned["best"] == {"divisor": 1}
    assert min(trial["score"] for trial in tuned["trials"]) == 0
    assert "faults: forfeit" in Path("results/a/best.yaml").read_text()
    assert Path("results/a/logs/a.log").read_text().startswith("hi\n")


def test_a_study_of_randomness_counts_forfeits_as_losses():
    def fails(position, move):
        raise ValueError

    settings = {"subjects": ["b"], "epsilon": []}
    config = {"games": 4, "series": 2, "faults": "forfeit", "randomness": settings}
    study = harness.randomness(config | {"strategies": {"a": fails, "b": "subgame"}}, jobs=1)
    assert set(study.findings.query("opponent == 'a'").score) == {1}
