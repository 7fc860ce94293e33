"""The first release's promises: its API, its commands, its seeded games and its stored files.

Everything in tests/stored/version_1 was written by that release, and must never be rewritten.
`expected.json` there holds what it answered. These tests use only the public API, and allow more
keywords, keys, columns, flags and strategies than it had.
"""

import hashlib
import json
import re
import shutil
from functools import cache
from pathlib import Path

import pandas as pd
import pytest
import release_strategies as users
from release_support import Release, attributes, digest, digest_of_games, games_begun, rows, stamps
from ruamel.yaml import YAML
from support import games_of, write

import harness

pytestmark = pytest.mark.usefixtures("no_plots")

STORED = Path(__file__).parents[1] / "stored" / "version_1"

# These keys must exist, but their wording or estimate may be corrected.
UNPINNED = {"elo", "elo_low", "elo_high", "verdict", "findings", "warnings", "answer", "plateau"}


RELEASE = Release(STORED, UNPINNED)
assert_as_released = RELEASE.assert_as_released


def in_file(name):
    return f"{users.__file__}:{name}"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


# Seeded games. Stored results can be resumed and extended only while a seed gives the same games.

PINNED = {
    "3x3": (
        ["random", "constant", "combined", "expert", "two_ply", "ultimate", "mcts"],
        "345b5261f00c4d1b",
    ),
    "7x6x4": (
        ["rule_book", "{use: subgame, depth: 3}", "{use: available, temperature: 1}"],
        "ace3ac28b8494655",
    ),
    "10x10x5": (
        ["random", "{use: expert, epsilon: 0.1}", "{use: ultimate, nodes: 200}"],
        "5ea5013a8e869de9",
    ),
    "4x4x3": (
        ["pattern_learner", "opponent_model", "{use: will_win, ties: learned}"],
        "3db522544b914b9c",
    ),
}


@pytest.mark.parametrize("board", PINNED)
def test_seeded_games_never_change(board):
    strategies, released = PINNED[board]
    config = {"seed": 7, "games": 20, "series": 10, "openings": {"random_plies": 2}}
    games = games_of(harness.run(config | {"boards": board, "strategies": strategies}, jobs=1))
    assert hashlib.sha256(repr(sorted(games.items())).encode()).hexdigest()[:16] == released


def assert_plays_as_released(name, spec, boards=("3x3", "9x8x4"), **settings):
    """72 cells are more than one machine word holds."""
    strategies = {"tested": spec, "rival": {"use": "available", "epsilon": 0.3}}
    config = {"seed": 11, "games": 12, "series": 6, "boards": list(boards)} | settings
    games = games_of(harness.run(config | {"strategies": strategies}, jobs=1))
    by_board = {}
    for key, game in sorted(games.items()):
        by_board.setdefault(key[0], []).append((key, game))
    assert_as_released(f"games of {name}", {key: digest(each) for key, each in by_board.items()})


LINE_HEURISTICS = ["will_win", "available", "subgame", "exponential", "weighted"]
BUILT_IN = [
    *("random", "constant", "rule_book", "expert", "combined", "two_ply", *LINE_HEURISTICS),
    *("monte_carlo", "mcts", "perfect", "ultimate", "pattern_learner", "opponent_model"),
]
RULES = [
    *("win", "block", "win_or_block", "fork", "block_fork", "center", "corner"),
    *("opposite_corner", "open_corner", "reply_center"),
]
WITH_OPTIONS = [
    *(f"{{use: {name}, depth: {depth}}}" for name in LINE_HEURISTICS for depth in (2, 3)),
    *(f"{{use: random, rules: [{rule}]}}" for rule in RULES),
    *(f"{{use: subgame, ties: {ties}}}" for ties in ("first", "last", "[5, 2, 9]", "learned")),
    "{use: exponential, factor: 1.7, attack: 0.3, defense: 1.1}",
    "{use: weighted, weights: {subgame: 0.1, exponential: 0.7}, depth: 2}",
    "{use: two_ply, epsilon: 0.2}",
    "{use: two_ply, ties: learned}",
    "{use: subgame, temperature: 0.7}",
    "{use: subgame, depth: 2, temperature: 2, epsilon: 0.1, rules: [win]}",
    "{use: subgame, depth: 3, temperature: 2}",
    "{use: monte_carlo, playouts: 5, temperature: 0.2}",
    "{use: mcts, simulations: 50, exploration: 0.5}",
    "{use: ultimate, nodes: 100, ties: first}",
    "{use: pattern_learner, ties: learned}",
    "{use: pattern_learner, learn: false}",
    "{use: opponent_model, base: {use: subgame, epsilon: 0.1}}",
]


@pytest.mark.parametrize("spec", BUILT_IN + WITH_OPTIONS)
def test_a_built_in_plays_as_released(spec):
    assert_plays_as_released(spec, spec, ["3x3", "4x3x3" if spec == "perfect" else "9x8x4"])


@pytest.mark.parametrize("name", LINE_HEURISTICS)
def test_a_search_of_depth_4_plays_as_released(name):
    assert_plays_as_released(f"{name} at depth 4", {"use": name, "depth": 4}, ["3x3", "6x5x4"])


SETTINGS = {
    "single games": {"series": 1},
    "random openings": {"series": 1, "openings": {"random_plies": 3}},
    "listed openings": {"series": 1, "openings": {"moves": [[5], [1, 5], [2, 4, 9]]}},
    "series with openings": {"series": 4, "openings": {"random_plies": 1}},
    "self-play": {"series": 1, "self_play": True},
    "self-play in series": {"self_play": True},
    "a gauntlet": {"gauntlet": ["tested"]},
}


@pytest.mark.parametrize("name", SETTINGS)
def test_a_setting_gives_the_released_games(name):
    spec = "opponent_model" if "series" in name else "subgame"
    assert_plays_as_released(name, spec, **SETTINGS[name])


USERS = [
    *("plain", "with_rng", "with_random", "with_numpy_random", "cubes", "Crowding", "Noisy"),
    *("WholeTurn", "Near", "near_top", "crowded_columns", "cautious", "only_rules", "squares"),
    *("available", "deep_subgame", "sampling", "open_corners", "Copycat", "Moody"),
]
USERS_WITH_OPTIONS = [
    ("plain", {"bonus": 2.5, "temperature": 1, "epsilon": 0.1, "rules": ["block"]}),
    ("plain", {"ties": "learned"}),
    ("with_rng", {"noise": 3, "rules": ["block", "corner"]}),
    *(("cubes", {"power": 2.5, "depth": depth}) for depth in (2, 3, 4)),
    ("Crowding", {"column_weight": 0.5, "ties": "last"}),
    ("Near", {"row": 2}),
    ("cautious", {"factor": 2}),
]


@pytest.mark.parametrize("source", ["file", "object"])
@pytest.mark.parametrize(
    ("name", "options"), [(name, {}) for name in USERS] + USERS_WITH_OPTIONS, ids=str
)
def test_a_users_strategy_plays_as_released(name, options, source):
    use = in_file(name) if source == "file" else getattr(users, name)
    spec = {"use": use} | options if options else use
    if name == "sampling":  # from a file it samples once for each position, as an object each time
        name = f"sampling ({source})"
    assert_plays_as_released(f"user's {name} {options}", spec, ["3x3", "6x5x4"])


def test_a_users_line_heuristic_can_be_weighted():
    spec = {"use": "weighted", "weights": {in_file("cubes"): 0.5, "available": 2}, "depth": 2}
    assert_plays_as_released("user's cubes, weighted", spec)


DUELS = {
    "defaults": ("two_ply", "random", {}),
    "weaker": ("will_win", "subgame", {"seed": 1}),
    "itself": ("subgame", "subgame", {"random_plies": 1, "max_games": 600}),
    "no chance": ("constant", "{use: subgame, ties: first}", {}),
    "a learner": ("pattern_learner", "random", {"max_games": 200}),
    "two learners": ("opponent_model", users.Copycat, {"max_games": 40}),
    "a function": (users.with_rng, "random", {"max_games": 100}),
    "every keyword": (
        "two_ply",
        "{use: subgame, depth: 2}",
        {"board": "5x5x4", "random_plies": 2, "elo0": -5, "elo1": 30, "alpha": 0.1, "beta": 0.02}
        | {"max_games": 2000, "seed": 3, "progress": False},
    ),
}


@pytest.mark.parametrize("name", DUELS)
def test_compare_decides_as_released(name):
    a, b, keywords = DUELS[name]
    duel = harness.compare(a, b, **keywords)
    assert_as_released(
        f"compare {name}", attributes(duel, "decision verdict games score pentanomial llr")
    )


LEARNERS = {
    "pattern_learner": "pattern_learner",
    "opponent_model": "opponent_model",
    "learned ties": "{use: subgame, ties: learned}",
    "a class": users.Copycat,
    "a class in a file": "mine.py:Copycat",  # its name seeds the games, so the path is relative
}


@pytest.mark.parametrize("name", LEARNERS)
def test_train_teaches_as_released(name):
    def outcome(training, file):
        memory = json.loads(Path(file).read_text(encoding="utf-8"))
        counts = attributes(training, "games wins draws losses") | {"stages": len(training.stages)}
        return counts | {key: digest(each) for key, each in memory["memories"].items()}

    spec = LEARNERS[name]
    shutil.copy(users.__file__, "mine.py")
    keywords = {"board": "5x4x3", "random_plies": 1, "seed": 4, "progress": False}
    larger = harness.train(strategy=spec, against="expert", games=15, memory="b.json", **keywords)
    twice = [outcome(harness.train(spec, "random", 21, "a.json"), "a.json") for _ in range(2)]
    assert_as_released(f"train {name}", [*twice, outcome(larger, "b.json")])


# The API.

CONFIG = {
    "games": 8,
    "series": 4,
    "boards": ["3x3", "4x3x3"],
    "strategies": {"a": "two_ply", "b": "random"},
}
TUNE = CONFIG | {"series": 1, "tune": {"strategy": "a", "parameters": {"factor": [1, 3]}}}
RANDOMNESS = CONFIG | {
    "boards": "3x3",
    "randomness": {"subjects": ["a"], "epsilon": [0.1], "margin": 0.02, "series_count": 2},
}
RUN_KEYWORDS = {"out": "out", "seed": 2, "games": 12, "jobs": 1, "resume": False, "force": False}
RUN_KEYWORDS |= {"scheduler": None, "progress": False}
FINDING_COLUMNS = {
    *("board", "strategy", "variant", "opponent", "score", "baseline", "difference", "low"),
    *("high", "verdict", "method", "baseline_min", "baseline_max", "baseline_sd"),
}


def test_the_public_names_remain():
    released = """Board HarnessWarning InputError LineHeuristic Move Position Range Results RunError
        Turn __version__ audit check compare evaluate_heuristic exact heuristic init knowledge
        line_heuristic list_strategies load preset randomness replay report run score solve train
        tune"""
    assert set(released.split()) <= set(harness.__all__)
    assert all(getattr(harness, name) for name in harness.__all__)


def test_boards_positions_and_moves():
    board = harness.Board(width=4, height=3, k=3)
    assert board == harness.Board(4, 3, 3) == harness.Board.parse(value="4x3")
    assert (board.width, board.height, board.k, board.cells, str(board)) == (4, 3, 3, 12, "4x3x3")
    assert_as_released("lines", board.lines)

    move = harness.Move(cell=7, row=1, col=2, mark="o")
    position = harness.Position(board).play(move=1)
    assert move == harness.Move(7, 1, 2, "o") == position.legal_moves[5] == 7
    position = position.play(move).play(2)
    parsed = harness.Position.parse(text="XX../..O./....", board="4x3x3")
    assert {position} == {parsed} == {harness.Position(board=board, crosses=0b11, noughts=1 << 6)}
    assert (position.board, position.to_move, position.ply) == (board, "o", 3)
    assert [position.mark_at(cell=cell) for cell in (1, 3, 7)] == ["x", None, "o"]
    assert position.grid.tolist() == [[-1, -1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 0]]
    assert (position.winner, position.result, position.winning_cells) == (None, None, ())
    won = position.play(12).play(3)
    assert (won.winner, won.result, won.winning_cells) == ("x", "x", (1, 2, 3))
    assert (str(won), won.legal_moves) == ("XXX./..O./...O", ())


def test_ways_to_define_a_strategy():
    assert isinstance(users.cubes, harness.LineHeuristic)
    assert users.cubes(2, 0, 3, power=2) == 4
    for define in (harness.line_heuristic, harness.LineHeuristic):
        marks = define(function=lambda mine, theirs, k: mine)
        assert harness.evaluate_heuristic(marks, "X../.../...")[1][5] == 4
    heuristic = harness.heuristic(spec="exponential", factor=2)
    assert heuristic(harness.Position.parse(".../.../..."), 5) == 8
    assert harness.Range(0, 9) == harness.Range(low=0, high=9, above=None)


def test_errors_and_warnings():
    assert issubclass(harness.InputError, ValueError)
    assert issubclass(harness.RunError, RuntimeError)
    with pytest.raises(harness.InputError, match="bonus"):
        harness.score("X../.../...", {"use": users.plain, "bonus": 10})
    with pytest.raises(harness.RunError, match="ZeroDivisionError"):
        harness.run({"games": 2, "strategies": [lambda position, move: 1 / 0, "random"]}, jobs=1)
    with pytest.warns(harness.HarnessWarning):
        harness.run({"games": 2, "boards": "2x2x3", "strategies": ["constant", "random"]})


def test_running_loading_reporting_and_replaying(capfd):
    results = harness.run(config=CONFIG, **RUN_KEYWORDS)
    for each in (results, harness.load(out="out"), harness.report(out=Path("out"))):
        assert isinstance(each, harness.Results)
        tables = attributes(each, "standings comparisons pairings learning")
        assert_as_released(
            "run",
            {name: rows(table) for name, table in tables.items()}
            | attributes(each, "games_played complete findings warnings config")
            | {"games": digest_of_games(each), "to_dict": each.to_dict(), "out": str(each.out)},
        )
        assert {"board", "strategy", "moves", "seconds"} <= set(each.timing)
        assert {"board", "x", "o", "game", "result", "moves", "series"} <= set(each.games)
        assert {type(text) for text in each.findings + each.warnings} == {str}
    for name, table in tables.items():
        assert list(pd.read_csv(f"out/{name}.csv")) == list(table)
    assert Path("out/report.html").is_file()

    replay = harness.replay(out="out", x="b", o="a", game=2, board="4x3x3")
    assert (replay.result, tuple(replay.moves)) == games_of(results)["4x3x3", "b", "a", 2]
    assert len(replay.assessments) == len(replay.moves)
    assert_as_released("replay", replay.to_dict())
    assert capfd.readouterr().out == ""


def test_scoring():
    specs = ["two_ply", "{use: subgame, depth: 3}", "mcts", "monte_carlo", "perfect", "ultimate"]
    position = harness.Position.parse("X.../.O../....")
    scored = harness.score(position=position, strategies=specs, board="4x3x3", seed=3, plot="a.png")
    moves = [[attributes(move, "cell score probability") for move in each.moves] for each in scored]
    assert_as_released("score", [[each.rule for each in scored], moves])
    assert Path("a.png").is_file()
    assert_as_released("score, plainly", harness.score("XX./.O./...", "expert")[0].to_dict())
    best, scores = harness.evaluate_heuristic(strategy="subgame", position="X.O/.X./...", board=3)
    assert_as_released("evaluate_heuristic", [best, sorted(scores.items())])


def test_exact_answers():
    limits = {"board": "4x3x3", "max_positions": 10**6, "progress": False}
    solutions = [harness.solve(), harness.solve(position="X.../..../....", **limits)]
    assert_as_released("solve", [attributes(each, "value best") for each in solutions])
    odds = [
        harness.exact(users.plain, "random"),
        harness.exact(x="rule_book", o="{use: two_ply, epsilon: 0.1}", random_plies=1, **limits),
    ]
    assert_as_released("exact", [attributes(each, "x_wins draws o_wins") for each in odds])
    audits = [harness.audit("subgame"), harness.audit(strategy="two_ply", examples=2, **limits)]
    names = "positions blunder_positions beaten_as_x beaten_as_o"
    assert_as_released("audit", [attributes(each, names) for each in audits])
    assert [len(each.blunders) for each in audits] == [5, 2]
    lost = [[bool(each.lost_game_as_x), bool(each.lost_game_as_o)] for each in audits]
    assert_as_released("audit's lost games", lost)


def tuning_data(tuning):
    names = "best gain gain_low gain_high verdict plateau"
    return attributes(tuning, names) | {"trials": rows(tuning.trials)}


def test_studies():
    assert_as_released("tune", tuning_data(harness.tune(config=TUNE, **RUN_KEYWORDS)))
    study = harness.randomness(config=RANDOMNESS, **RUN_KEYWORDS | {"out": "study"})
    assert study.answer
    assert set(study.findings) >= FINDING_COLUMNS
    assert {"games", "difference", "low", "high", "verdict"} <= set(study.series)
    assert {"answer", "findings", "series"} <= study.to_dict().keys()


def test_knowledge_of_a_stored_memory():
    known = harness.knowledge(memory=STORED / "pattern_learner.json", position="XX./.O./...")
    assert_as_released("knowledge", known.to_dict())
    assert len(harness.knowledge(STORED / "pattern_learner.json").patterns) == len(known.patterns)


def test_projects():
    written = {path.name for path in harness.init(folder="new")}
    assert {"tournament.yaml", "mine.py"} <= written <= {path.name for path in harness.init()}
    checked = harness.check(config=CONFIG)
    assert_as_released("check", attributes(checked, "pairings games warnings config"))
    listed = {each.name: each.to_dict()["options"] for each in harness.list_strategies()}
    assert_as_released("list_strategies", listed)


# The commands.

RUN_FLAGS = "--out out --seed 2 --games 12 --jobs 1"
COMMANDS = [
    "check run.yaml",
    f"run run.yaml {RUN_FLAGS} --force",
    f"tune tune.yaml {RUN_FLAGS} --resume",
    "score X.../.O../.... -s two_ply --strategy mcts --board 4x3x3 --plot a.png --seed 1",
    "compare two_ply subgame --board 4x4x3 --random-plies 2 --elo0 1 --elo1 40 --alpha 0.1"
    " --beta 0.1 --max-games 400 --seed 5",
    "solve X.../..../.... --board 4x3x3 --max-positions 100000",
    "exact expert random --board 3x3 --random-plies 1 --max-positions 100000",
    "audit subgame --board 3x3 --examples 2 --max-positions 100000",
    "train pattern_learner --against random --games 20 --memory m.json --board 4x3x3"
    " --random-plies 1 --seed 2",
    "knowledge pupil.json XX./.O./...",
]


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.split()[0])
def test_a_command_prints_the_released_json(mnk, command):
    write("run.yaml", json.dumps(CONFIG))
    write("tune.yaml", json.dumps(TUNE))
    shutil.copy(STORED / "pattern_learner.json", "pupil.json")
    name, *arguments = command.split()
    printed = mnk(name, *arguments, "--json").json
    if name == "solve":
        assert printed.pop("positions") > 0  # a better search may need fewer
    assert_as_released(f"mnk {name}", printed)


def test_the_other_commands_print_the_released_keys(mnk):
    assert mnk("init", "new", "--json").json["files"]
    assert {"name", "description", "options"} <= mnk("list", "--json").json[0].keys()
    study = mnk("randomness", write("a.yaml", json.dumps(RANDOMNESS)), "--json").json
    assert {"answer", "findings", "series"} <= study.keys()
    assert study["findings"][0].keys() >= FINDING_COLUMNS
    harness.run(CONFIG, **RUN_KEYWORDS)
    assert_as_released("mnk run", mnk("report", "out", "--json").json)
    flags = ["--x", "b", "--o", "a", "--game", 2, "--board", "4x3x3", "--json"]
    assert_as_released("replay", mnk("replay", "out", *flags).json)


FLAGS = dict.fromkeys(
    ["run", "tune", "randomness"], "--out --seed --games --jobs --resume --force --scheduler"
) | {
    "play": "-s --strategy --board --mark --first --memory --seed",
    "serve": "--port --memory --max-size",
}


@pytest.mark.parametrize("command", FLAGS)
def test_a_command_offers_the_released_flags(mnk, command):
    assert set(FLAGS[command].split()) <= set(re.findall(r"-[\w-]+", mnk(command, "--help").out))


# Stored folders.


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(STORED, tmp_path / "stored")


def test_results_of_format_version_1_still_open():
    results = harness.load(STORED / "run")
    assert games_of(results) == games_of(harness.run(STORED / "run.yaml"))
    assert (results.complete, len(results.learning)) == (True, 3 * 4)


def test_results_of_format_version_1_can_be_extended(stored):
    results = harness.run(stored / "run.yaml", out=stored / "run", games=16, resume=True)
    fresh = harness.run(stored / "run.yaml", games=16)
    assert games_of(results) == games_of(stored / "run") == games_of(fresh)


def test_a_stored_run_of_a_users_file_opens_and_replays(stored):
    out = stored / "user" / "run"
    for results in (harness.load(out), harness.report(out)):
        assert results.complete
        assert_as_released("stored run", digest_of_games(results))
    assert_as_released("stored replay", harness.replay(out, x="mine", o="lines", game=2).to_dict())


def test_a_stored_run_of_a_users_file_can_be_extended(stored):
    config, out = stored / "user" / "run.yaml", stored / "user" / "run"
    before = games_of(out)
    results = harness.run(config, out=out, games=16, resume=True)
    assert games_of(results) == games_of(out) == games_of(harness.run(config, games=16))
    assert_as_released("stored run, extended", digest_of_games(results))
    assert before.items() < games_of(out).items()


def test_a_finished_tuning_is_shown_again_and_not_played(stored):
    out = stored / "tune_finished"
    before, trials = stamps(out / "outcomes"), rows(pd.read_csv(out / "trials.csv"))
    tuning = harness.tune(stored / "tune_finished.yaml", out=out, jobs=1)
    assert_as_released("tune_finished", tuning_data(tuning))
    RELEASE.assert_holds(rows(pd.read_csv(out / "trials.csv")), trials, "trials.csv")
    assert stamps(out / "outcomes") == before
    # A few are played again, to see that the code is the same.
    assert games_begun() < tuning.games / 5


def test_a_stored_best_yaml_still_runs(stored):
    results = harness.run(stored / "tune_finished" / "best.yaml", jobs=1)
    assert_as_released("best.yaml", digest_of_games(results))


def test_an_unfinished_tuning_plays_only_what_it_lacks(stored):
    config, out = stored / "tune_unfinished.yaml", stored / "tune_unfinished"
    before = stamps(out / "outcomes")
    stored_games = 2 * sum(path.stat().st_size for path in before)  # a byte for each pair
    resumed = harness.tune(config, out=out, jobs=1, resume=True)
    assert_as_released("tune_unfinished", tuning_data(resumed))
    assert before.items() < stamps(out / "outcomes").items()
    assert 0 < games_begun() < RELEASE.expected["games of the unbroken tuning"] - stored_games / 2


@cache
def fresh_findings(config_text):
    return harness.randomness(YAML(typ="safe").load(config_text), jobs=1).findings


def test_a_finished_randomness_study_shows_its_findings_again(stored, mnk, no_plots):
    config, out = stored / "randomness.yaml", stored / "randomness_finished"

    def files():
        return {path: path.read_bytes() for path in out.rglob("[!.]*") if path.is_file()}

    before = files()
    findings, series = (pd.read_csv(out / name) for name in ("randomness.csv", "series.csv"))
    study = harness.randomness(config, out=out, jobs=1)
    pd.testing.assert_frame_equal(study.findings, findings, check_dtype=False)
    pd.testing.assert_frame_equal(study.series, series, check_dtype=False)
    assert study.games == 2 * sum(path.stat().st_size for path in (out / "outcomes").iterdir())
    assert "A fresh run (--force) corrects them" in study.warnings[0]
    assert mnk("randomness", config, "--out", out, "--json").json == study.to_dict()
    assert "A fresh run (--force) corrects" in mnk("randomness", config, "--out", out).out
    assert "a different run" in mnk("randomness", config, "--out", out, "--seed", 1).err
    assert files() == before

    (out / "series.csv").write_text("board\n")
    assert "series.csv is missing or damaged" in mnk("randomness", config, "--out", out).err
    corrected = harness.randomness(config, out=out, jobs=1, force=True)
    assert corrected.findings.equals(fresh_findings(config.read_text()))


def test_an_unfinished_randomness_study_can_be_finished(stored, no_plots):
    out = stored / "randomness_unfinished"
    before = stamps(out / "outcomes")
    study = harness.randomness(stored / "randomness.yaml", out=out, jobs=1, resume=True)
    assert before.items() < stamps(out / "outcomes").items()
    assert json.loads((out / "manifest.json").read_text())["complete"]
    assert study.findings.equals(fresh_findings((stored / "randomness.yaml").read_text()))
    subjects = ["board", "strategy", "variant", "opponent"]
    released = pd.read_csv(stored / "randomness_finished" / "randomness.csv")
    assert set(map(tuple, released[subjects].values)) <= set(
        map(tuple, study.findings[subjects].values)
    )
