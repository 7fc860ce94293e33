"""What the second release added to the promises of test_release.py, its entrants aside.

That release wrote the results and memories in tests/stored/version_2, from the configs and code
beside them, and `expected.json` there holds what it answered. None of it may ever be rewritten.
Plots and report.html are left out for their size.
"""

import inspect
import json
import re
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from release_support import Release, attributes, digest, digest_of_games, games_begun, rows, stamps
from support import MNK, contents, games_of, write

import harness
from harness.interactive.roster import Roster
from harness.interactive.web import create_app

pytestmark = pytest.mark.usefixtures("no_plots")

STORED = Path(__file__).parents[1] / "stored" / "version_2"

# These keys must exist, but their wording or estimate may be corrected.
UNPINNED = {
    *("elo", "elo_low", "elo_high", "score_low", "score_high", "gain_low", "gain_high"),
    *("p_value", "p_holm", "low", "high", "over_ties_low", "over_ties_high", "level", "plateau"),
    *("verdict", "over_ties_verdict", "findings", "warnings", "answer", "message", "reason"),
}
LOSING_MOVE = {"ply", "cell", "kind", "better", "scores", "instructive", "loss"}
RELEASE = Release(STORED, UNPINNED)
assert_as_released = RELEASE.assert_as_released


@pytest.fixture(autouse=True)
def among_the_stored_files(tmp_path, monkeypatch):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def keys_in(data):
    """Its keys without its values. A list has the keys of all its items."""
    if isinstance(data, list):
        return {key: each for item in data for key, each in keys_in(item).items()}
    return {key: keys_in(each) for key, each in data.items()} if isinstance(data, dict) else {}


def columns_in(folder):
    return {path.name: list(pd.read_csv(path)) for path in Path(folder).glob("*.csv")}


def assert_keeps_its_columns(folder):
    now = columns_in(folder)
    for name, released in columns_in(STORED / folder).items():
        assert now[name][: len(released)] == released, name


# The API.


def test_the_public_names_keep_their_parameters_and_defaults():
    def parameters(function):
        return {
            name: f"{'keyword' if each.kind is each.KEYWORD_ONLY else place} {each.default!r}"
            for place, (name, each) in enumerate(inspect.signature(function).parameters.items())
            if each.kind is not each.VAR_KEYWORD
        }

    public = {name: getattr(harness, name) for name in harness.__all__}
    functions = {name: each for name, each in public.items() if inspect.isfunction(each)}
    methods = [harness.Board.parse, harness.Position.parse, harness.Results.plot]
    functions |= {it.__qualname__: it for it in [*methods, harness.Results.table, harness.Board]}
    assert_as_released("parameters", {name: parameters(it) for name, it in functions.items()})


def test_boards_and_positions_with_gravity():
    board = harness.Board.parse("connect4")
    assert board == harness.Board(7, 6, 4, gravity=True) == harness.Board.parse("7x6x4g")
    assert board == harness.Board.parse({"width": 7, "height": 6, "k": 4, "gravity": True})
    position = harness.Position.parse("4453", board)
    assert position == harness.Position(board).play("d6").play(32).play("E6").play("c6")
    assert (str(board), board.gravity, position.mark_at("d5")) == ("7x6x4g", True, "o")
    assert sorted(move.cell for move in position.legal_moves) == [25, 31, 33, 36, 37, 41, 42]
    cells = [[1, 0, 0], [0, 2, 0], [0, 0, 0]]
    assert str(harness.Position.parse(cells, "3x3", marks=(1, 2, 0))) == "X../.O./..."


def test_decorated_functions_can_still_be_called():
    assert harness.bot(board="text")(lambda board: board.index("."))("XO.") == 2
    assert harness.evaluation(lambda board: sum(board), board="flat", view="x")([1, 2]) == 3


def test_results_give_tables_and_figures():
    results = harness.load("class")
    assert [each["strategy"] for each in results.withdrawn] == ["cleo"]
    assert {"positions", "seconds_per_position"} <= set(results.timing)
    assert set(results.games.end) == {"line", "error", "illegal"}
    assert list(results.games.length) == list(map(len, results.games.moves))
    assert "ada" in str(results.table())
    assert results.plot().axes


OPENINGS = {
    "a radius": ("8x7x4", {"random_plies": 4, "radius": 1}),
    "a radius with gravity": ("connect4", {"random_plies": 3, "radius": 1}),
    "random columns": ("connect4", {"random_plies": 3}),
    "coordinates and offsets": ("6x6x4", {"moves": [["a1", "b2"], ["0,0", "-1,1"]]}),
    "a book that runs out": ("6x6x4", {"file": "book.txt"}),
    "a book of columns": ("connect4", {"file": "columns.txt"}),
}


@pytest.mark.parametrize("name", OPENINGS)
def test_openings_give_the_released_games(name):
    write("columns.txt", "4453\n4\n1 7 7\n")
    board, openings = OPENINGS[name]
    config = {"seed": 3, "games": 30, "boards": board, "openings": openings}
    results = harness.run(config | {"strategies": ["subgame", "random"]}, jobs=1)
    assert_as_released(name, [results.config["openings"], digest_of_games(results)])


def test_many_weights_are_tuned_as_released():
    tuned = {"use": "shapes", "counts": [1, 3, 9], "shapes": {".XX.": 4}}
    ranges = {"counts": {"around": 3}, "shapes": {"around": 2, "step": 0.5}}
    config = {"seed": 1, "games": 4, "boards": "5x5x4", "openings": {"random_plies": 2}}
    config["strategies"] = {"tuned": tuned, "rival": "available"}
    config["tune"] = {"strategy": "tuned", "parameters": ranges, "trials": 162}
    tuning = harness.tune(config, jobs=1)
    assert tuning.trials.generation.max() > 1
    trials = tuning.trials.drop(columns=["score_low", "score_high"]).round(6)
    outcome = attributes(tuning, "method best gain games") | {"trials": digest(rows(trials))}
    assert_as_released("many weights", outcome)


# The commands.

COMMAND_NAMES = """init list check run report replay review export score compare solve exact audit
    tune randomness train knowledge play serve engine"""


@pytest.mark.parametrize("command", COMMAND_NAMES.split())
def test_a_command_offers_the_released_flags(mnk, command):
    offered = re.findall(r"^  (-[-\w, ]*?)(?: [^-]|  |$)", mnk(command, "--help").out, re.M)
    flags = re.findall(r"-[-\w]+", " ".join(offered))
    assert "--help" in flags
    assert_as_released(f"flags of {command}", dict.fromkeys(flags))


COMMANDS = [
    "check gravity.yaml",
    "report gravity --plots svg --tables markdown",
    "replay class --x ben --o random --game 2",
    "export book --format psq --out games --board 5x5x4 --x lines --o beam --games 2 --force",
    "score 4453 --board connect4 -s shapes --explain best",
    "compare two_ply random --board 7x7x4 --random-plies 2 --radius 1 --max-games 100 --jobs 1",
    "compare subgame random --board 5x5x4 --openings book.txt --max-games 20 --jobs 1",
    "solve 22 --board 4x4x3g",
    "exact expert random --board 4x3x3g",
    "audit subgame --board 3x3x3g --examples 1",
    "knowledge memories/patterns.json",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_prints_the_released_json(mnk, command):
    printed = mnk(*command.split(), "--json").json
    if command.startswith("solve"):
        assert printed.pop("positions") > 0  # a better search may need fewer
    assert_as_released(f"mnk {command}", printed, unpinned={"loss"})


def test_a_starter_class_is_written(mnk):
    written = mnk("init", "new", "--class", "--json").json["files"]
    assert len(written) == len(harness.init("other", classroom=True))
    assert list(Path("new/submissions").glob("*.py"))


def test_exported_games_are_as_released():
    harness.export("class", format="sgf", out="games.sgf")
    harness.export(harness.load("book"), format="psq", out="psq", games=1)
    sgf = re.sub(r"AP\[.*?\]", "", Path("games.sgf").read_text(encoding="utf-8"))  # the version
    psq = {path.name: path.read_text(encoding="utf-8") for path in Path("psq").glob("*.psq")}
    assert_as_released("exports", [digest(sgf), psq])


def test_the_engine_answers_as_released():
    session = "START 7\nBEGIN\nTURN 0,0\nRESTART\nBOARD\n3,3,2\nDONE\nRECTSTART 6,5\nBEGIN\nEND\n"
    command = [*MNK, "engine", "random", "--seed", "1"]
    done = subprocess.run(command, input=session, capture_output=True, text=True, check=True)
    assert_as_released("engine", done.stdout.split())


def test_the_servers_routes_and_addresses_remain():
    client = create_app(Roster(Path("gravity.yaml"), None), 10).test_client()
    setup = "width=7&height=6&k=4&gravity=on&mark=o&first=me&opponent=config:shapes"
    game = f"id=3f9c01ab7e&{setup}&moves=d6-d5"
    dials = "opponent=two_ply&depth=3&factor=2&attack=1&defense=2&epsilon=0.1&ties=first"
    for page in ("/", f"/?{setup}", f"/game?{game}&scores=on", f"/game?{dials}&moves=1-5"):
        assert client.get(page).status_code == 200, page
    assert client.post("/new", data=dict(it.split("=") for it in setup.split("&"))).location
    assert client.post(f"/again?{game}").location.startswith("/game?")
    moved = client.post(f"/move?{game}", data={"cell": 40}).location
    assert_as_released("serve", dict(it.split("=") for it in moved.split("?")[1].split("&")))


# Stored folders.

RUNS = ["plain", "class", "gravity", "book", "reviewed"]


@pytest.mark.parametrize("out", RUNS)
def test_a_stored_run_opens_unchanged(out):
    before = contents(out)
    results = harness.load(out)
    assert games_of(results) == games_of(STORED / out)
    assert_as_released(f"stored {out}", results.to_dict())
    assert contents(out) == before


@pytest.mark.parametrize("out", RUNS)
def test_a_stored_run_is_extended_without_playing_its_games_again(out):
    before = stamps(f"{out}/games.parquet")
    results = harness.run(f"{out}.yaml", out=out, games=16, resume=True, jobs=1)
    assert before.items() < stamps(f"{out}/games.parquet").items()
    assert games_of(STORED / out).items() < games_of(out).items()
    assert_as_released(f"stored {out}, extended", [digest_of_games(out), results.withdrawn])
    if out == "gravity":  # swept options follow the columns that every run has
        assert set(pd.read_csv(STORED / out / "standings.csv")) <= set(results.standings)
    else:
        assert_keeps_its_columns(out)


def test_an_unfinished_run_is_finished():
    assert not harness.load("plain_unfinished").complete
    before = stamps("plain_unfinished/games.parquet")
    results = harness.run("plain.yaml", out="plain_unfinished", resume=True, jobs=1)
    assert before.items() < stamps("plain_unfinished/games.parquet").items()
    assert games_of(results) == games_of("plain")


def test_a_stored_run_needs_no_book():
    Path("book.txt").unlink()
    assert games_of(harness.report("book")) == games_of(STORED / "book")
    assert harness.replay("book", x="lines", o="beam").moves[:2] == [13, 14]


def test_an_update_replaces_only_the_changed_entrys_games(mnk):
    before = stamps("plain/games.parquet")
    config = write("plain.yaml", Path("plain.yaml").read_text().replace("cs50", "cs50, epsilon: 1"))
    assert mnk("run", config, "--out", "plain", "--resume").status == 2
    assert mnk("run", config, "--out", "plain", "--update", "--jobs", 1).status == 0
    kept = [path for path, _ in before.items() & stamps("plain/games.parquet").items()]
    assert set(pd.concat(map(pd.read_parquet, kept)).x) == {"learner", "random"}
    assert_as_released("update", digest_of_games("plain"))


def test_a_reviewed_run_is_reviewed_again(mnk):
    pages = set(Path("reviewed/review").iterdir())
    printed = mnk("review", "reviewed", "--board", "3x3", "--games", 8, "--jobs", 1, "--json").json
    assert_as_released("review", printed, unpinned=LOSING_MOVE)
    assert_as_released("keys of review", keys_in(printed))
    assert pages <= set(Path("reviewed/review").iterdir())

    (review,) = harness.review("reviewed", "random", jobs=1)
    assert review.to_dict() in printed
    assert_as_released("a review", attributes(review, "missed_wins missed_blocks"))
    lost = attributes(review.losses[0], "x o game")
    assert_as_released("keys of replay", keys_in(harness.replay("reviewed", **lost).to_dict()))


@pytest.mark.parametrize("name", ["tune", "tune_book"])
@pytest.mark.parametrize("state", ["finished", "unfinished"])
def test_a_stored_tuning_plays_only_what_it_lacks(name, state):
    out = f"{name}_{state}"
    before = stamps(f"{out}/outcomes")
    stored_games = 2 * sum(path.stat().st_size for path in before)  # a byte for each pair
    tuning = harness.tune(f"{name}.yaml", out=out, resume=True, jobs=1)
    assert before.items() <= stamps(f"{out}/outcomes").items()
    # A book's confirmation may be corrected, and with it the answer.
    unpinned = {"best", "gain", "games", "start_score"} if name == "tune_book" else set()
    assert_as_released(name, tuning.to_dict() | {"trials": None}, unpinned | {"trials", "out"})
    released = rows(pd.read_csv(STORED / f"{name}_finished" / "trials.csv"))
    RELEASE.assert_holds(rows(pd.read_csv(f"{out}/trials.csv")), released, "trials.csv")
    new_games = 2 * sum(path.stat().st_size for path in stamps(f"{out}/outcomes")) - stored_games
    assert new_games < tuning.games
    assert stored_games + new_games == tuning.games or name == "tune_book"
    if state == "finished":  # some are played again, to see that the code is the same
        assert games_begun() - new_games < stored_games


@pytest.mark.parametrize("out", ["tune_finished", "tune_book_finished"])
def test_a_stored_best_yaml_still_runs(out):
    assert_as_released(f"best of {out}", digest_of_games(harness.run(f"{out}/best.yaml", jobs=1)))


@pytest.mark.parametrize("state", ["finished", "unfinished"])
def test_a_stored_randomness_study_plays_only_what_it_lacks(state):
    out = Path(f"randomness_{state}")
    before = stamps(out / "outcomes")
    study = harness.randomness("randomness.yaml", out=out, resume=True, jobs=1)
    after = stamps(out / "outcomes")
    assert after == before if state == "finished" else before.items() < after.items()
    for name in ("randomness.csv", "series.csv"):
        released = rows(pd.read_csv(STORED / "randomness_finished" / name))
        RELEASE.assert_holds(rows(pd.read_csv(out / name)), released, name)
    assert_as_released("keys of randomness", keys_in(study.to_dict()))


MEMORIES = {
    "patterns": "pattern_learner",
    "replies": "opponent_model",
    "ties": "{use: subgame, ties: learned}",
    "own": "entries/mine.py:Learner",
}


@pytest.mark.parametrize("name", MEMORIES)
def test_a_stored_memory_is_trained_further(name):
    file = Path("memories", f"{name}.json")
    training = harness.train(MEMORIES[name], "random", 6, file, board="5x4x3g", seed=1)
    learnt = digest(json.loads(file.read_text(encoding="utf-8"))["memories"])
    assert_as_released(f"memory of {name}", [attributes(training, "wins draws losses"), learnt])
