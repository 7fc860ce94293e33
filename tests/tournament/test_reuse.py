"""A folder's games are reused only for the code and the config that played them."""

import json
import os
import random
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st
from support import contents, games_of, tables_of, write

import harness

pytestmark = pytest.mark.usefixtures("no_plots")

RUN = "games: 40\nstrategies: {mine: mine.py:f, r: random}\n"
TUNE = RUN + "tune: {strategy: r, parameters: {ties: [first, last]}}\n"


@pytest.fixture
def finished(mnk):
    write("mine.py", "def f(position, move):\n    return move.row")
    assert mnk("run", write("a.yaml", RUN)).status == 0
    return Path("results/a")


def test_a_change_in_the_first_of_two_lambdas(tmp_path):
    def run(first):
        strategies = {"a": first, "b": lambda position, move: move.row}
        return harness.run({"games": 4, "strategies": strategies}, out=tmp_path, resume=True)

    run(lambda position, move: move.col)
    # The two play alike, so only the code tells them apart.
    with pytest.raises(harness.InputError, match="the strategy 'a' changed"):
        run(lambda position, move: 2 * move.col)


@pytest.mark.parametrize(
    "statement",
    [
        "from helpers.values import BEST",
        "from helpers import values; BEST = values.BEST",
        "import helpers.values; BEST = helpers.values.BEST",
        "from helpers.more import BEST",
    ],
)
def test_a_change_in_a_subfolder_is_named_and_then_used(mnk, statement):
    write("mine.py", f"{statement}\ndef f(position, move):\n    return move == BEST")
    write("helpers/more.py", "from .values import BEST")
    write("helpers/values.py", "BEST = 5")
    assert mnk("run", write("a.yaml", RUN)).status == 0
    write("helpers/values.py", "BEST = 2")
    assert "helpers/values.py changed" in mnk("run", "a.yaml", "--resume", "--games", 80).err
    assert harness.evaluate_heuristic("mine.py:f", ".../.../...")[0] == 2


@pytest.mark.parametrize(
    ("command", "config", "words"),
    [
        ("run", RUN, "'mine' now plays"),
        ("run", RUN.replace("random}", "pattern_learner}\nseries: 20"), "'mine' now plays"),
        ("tune", TUNE, "no longer plays as it did"),
    ],
)
def test_a_change_that_no_hash_sees_shows_in_the_games(mnk, monkeypatch, command, config, words):
    source = (
        "import os\ndef f(position, move):\n    return -abs(move.cell - int(os.environ['BEST']))"
    )
    write("mine.py", source)
    monkeypatch.setenv("BEST", "9")
    assert mnk(command, write("a.yaml", config)).status == 0
    assert mnk(command, "a.yaml").status == 0
    before = contents("results")
    monkeypatch.setenv("BEST", "2")
    reply = mnk(command, "a.yaml", "--resume")
    assert (reply.status, contents("results")) == (2, before)
    assert words in reply.err


def test_a_strategy_that_is_known_not_to_repeat_can_be_resumed(tmp_path):
    private, mood = random.Random(1), ["wild"]

    def moody(position, move):
        return private.random() if mood[0] == "wild" else 0

    config = {"games": 20, "strategies": {"a": moody, "b": "random"}}
    before = games_of(harness.run(config, out=tmp_path))
    mood[0] = "calm"  # so that only the first run can have shown it
    after = games_of(harness.run(config, out=tmp_path, games=40, resume=True))
    assert before.items() < after.items()


def test_a_change_at_the_end_of_a_long_chain_of_calls(tmp_path):
    def run(value):
        code = {}
        chain = "".join(f"def f{n}(p, m): return f{n + 1}(p, m)\n" for n in range(45))
        exec(f"{chain}def f45(p, m): return {value}", code)
        return harness.run({"games": 2, "strategies": [code["f0"], "random"]}, out=tmp_path)

    run(1)
    with pytest.raises(harness.InputError, match="changed"):
        run(2)


def test_outcomes_that_outlive_their_manifest_are_not_another_seeds(mnk):
    write("mine.py", "def f(position, move):\n    return move.row")
    assert mnk("tune", write("a.yaml", TUNE)).status == 0
    for path in Path("results/a").iterdir():
        if path.is_file():
            path.unlink()
    assert "different run" in mnk("tune", "a.yaml", "--seed", 7, "--resume").err
    assert mnk("tune", "a.yaml", "--seed", 7, "--force").status == 0
    assert mnk("tune", "a.yaml", "--seed", 7, "--out", "fresh").status == 0
    assert tables_of("results/a") == tables_of("fresh")


def test_a_run_never_deletes_its_own_input(mnk):
    write("mine.py", "def f(position, move):\n    return move.row")
    assert mnk("tune", write("a.yaml", TUNE), "--out", "t").status == 0
    before, reply = contents("t"), mnk("run", "t/best.yaml", "--out", "t", "--force")
    assert (reply.status, contents("t")) == (2, before)
    assert "its own input" in reply.err


@pytest.mark.parametrize("lost", ["one shard", "all"])
def test_report_leaves_the_tables_of_a_run_that_has_lost_games(mnk, finished, lost):
    tables, games = tables_of(finished), finished / "games.parquet"
    shutil.rmtree(games) if lost == "all" else min(games.iterdir()).unlink()
    for _ in range(2):
        assert (mnk("report", finished).status, tables_of(finished)) == (2, tables)
    assert not json.loads((finished / "manifest.json").read_text())["complete"]
    assert not harness.load(finished).complete
    assert (mnk("run", "a.yaml", "--resume").status, tables_of(finished)) == (0, tables)


@pytest.mark.parametrize("damage", ["", "{", None])
def test_the_games_outlive_a_damaged_manifest(mnk, finished, damage):
    shards, manifest = contents(finished / "games.parquet"), finished / "manifest.json"
    manifest.unlink() if damage is None else manifest.write_text(damage)
    assert "add --resume to check and keep them" in mnk("run", "a.yaml").err
    for flags in (["--seed", 1], ["--games", 20]):
        assert "different run" in mnk("run", "a.yaml", "--resume", *flags).err
    assert mnk("run", "a.yaml", "--resume").status == 0
    assert harness.load(finished).complete
    assert contents(finished / "games.parquet") == shards


def test_a_manifest_reaches_the_disk_before_it_takes_its_name(mnk, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda file: synced.append(os.fstat(file)))
    harness.run({"games": 2, "strategies": ["random", "expert"]}, out="a")
    final = Path("a/manifest.json").stat()
    assert (final.st_ino, final.st_size) in [(each.st_ino, each.st_size) for each in synced]


@settings(max_examples=150)
@given(st.data(), st.sampled_from([None, 7, -1, 0.5, "text", [], [3], {}, {"a": 1}, True]))
def test_a_value_of_the_wrong_type_in_a_manifest_is_named(finished, data, value):
    path = finished / "manifest.json"
    sound = path.read_text()
    manifest = json.loads(sound)
    parts = [manifest, manifest["config"], manifest["config"]["strategies"], manifest["code"]]
    part = parts[data.draw(st.integers(0, 3))]
    key = data.draw(st.sampled_from(sorted(part)))
    if type(value) is type(part[key]) or (key, value) == ("config_name", None):
        return
    part[key] = value
    path.write_text(json.dumps(manifest))
    try:
        with pytest.raises(harness.InputError, match=r"manifest\.json"):
            harness.load(finished)
    finally:
        path.write_text(sound)


def test_a_slow_class_starts_with_a_small_shard_and_a_quick_one_grows():
    sizes = []

    class Counting:
        def score(self, turn):
            sizes.append(len(turn))
            return turn.random()

    harness.run({"games": 20_000, "strategies": {"a": Counting, "b": "random"}}, jobs=1)
    assert sizes[0] == 1
    assert max(sizes) > 100
