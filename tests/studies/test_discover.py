"""`mnk discover`: its folder, its verdict, and what it says of the table."""

import json
import random
import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import read_csv, write

import harness
from harness.api import discovering
from harness.game import Batch
from harness.interactive.roster import Roster
from harness.interactive.web import create_app
from harness.reporting.discovery_files import write_code
from harness.studies.discovery.centring import centred
from harness.studies.discovery.choices import sample_choices
from harness.studies.discovery.judging import judging_config, keeping, options_of, spec_of
from harness.studies.discovery.names import usual_name
from harness.studies.discovery.table import Table
from harness.studies.discovery.verdict import board_caveats, verdict_on

SMALL = ("discover", "--board", "4x4x3", "--games", 200, "--jobs", 1)


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    return harness.discover("6x6x4", games=600, jobs=1, out=tmp_path_factory.mktemp("found"))


def random_table(board):
    zeros = Table.zeros(harness.Board.parse(board))
    return Table(zeros.board, np.random.default_rng(1).normal(size=zeros.weights.shape).round(3))


def random_positions(board, count):
    chance = random.Random(2)
    while count:
        position = harness.Position(board)
        for _ in range(chance.randrange(board.cells - 1)):
            if not position.result:
                position = position.play(chance.choice(list(position.legal_moves)))
        if not position.result:
            count -= 1
            yield position


def grid_of(position):
    width, signs = position.board.width, {position.to_move: 1, None: 0}
    flat = [signs.get(position.mark_at(cell + 1), -1) for cell in range(position.board.cells)]
    return [flat[start : start + width] for start in range(0, len(flat), width)]


@pytest.mark.parametrize("board", ["8x6x5", "3x5x3", "connect4", "4x5x3g", "7x2x6"])
def test_standalone_agrees_with_the_compiled_evaluation(board, tmp_path):
    table = random_table(board)
    write_code(table.board, 1, options_of(table), "", tmp_path)
    assert "import" not in (tmp_path / "standalone.py").read_text()
    evaluate = runpy.run_path(tmp_path / "standalone.py")["evaluate"]
    positions = list(random_positions(table.board, 30))
    for position in positions:  # the table is as it was before centring
        assert evaluate(grid_of(position)) == pytest.approx(table.values(Batch.of([position]))[0])
    one_ply = {"use": f"{tmp_path / 'strategy.py'}:found", "depth": 1}
    for position in positions[:3]:
        for move in harness.score(position, one_ply)[0].moves:
            if not (after := position.play(move.cell)).result:
                assert move.score == pytest.approx(-evaluate(grid_of(after)))


def test_centring_gives_the_weight_to_the_open_three():
    weights = dict.fromkeys(random_table("8x8x5").shapes, 0.0)
    moved = centred(weights | {"...XXX": 1.0, "B..XXX": 1.0, "X..XXX": 1.0, "BXXX..": -1.0})
    assert moved["..XXX."] == 1 and moved["...XXX"] == moved["B..XXX"] == moved["BXXX.."] == 0


def test_the_verdict_is_what_a_run_of_the_written_strategy_shows(found):
    play = {"depth": 2, "rules": ["win", "block"]}
    strategies = {name: {"use": name} | play for name in ("shapes", "exponential")}
    strategies["found"] = f"{found.out / 'strategy.py'}:found"
    config = {"boards": ["6x6x4"], "games": 600, "openings": {"random_plies": 4}}
    run = harness.run(config | {"strategies": strategies, "gauntlet": ["found"]}, jobs=1)
    for row in found.scores.itertuples():
        games = run.games[(run.games.x == row.opponent) | (run.games.o == row.opponent)]
        won = games.result == np.where(games.x == "found", "x", "o")
        assert (row.wins, row.draws) == (won.sum(), (games.result == "draw").sum())
    assert list(found.top.shapes) == [5, 10, 20, len(found.weights)]
    assert found.top.score.iloc[-1] == pytest.approx(found.scores.score.mean())
    assert found.top.score[0] < found.top.score.iloc[-1]


def test_a_table_that_plays_on_another_board_gets_a_warning(found):
    def warnings(spec, board):
        config = {"boards": board, "openings": {"random_plies": 2}}
        return harness.check(config | {"strategies": {"it": spec, "other": "random"}}).warnings

    written = f"{found.out / 'strategy.py'}:found"
    for spec in (written, found.strategy):
        assert warnings(spec, "6x6x4") == []
        assert "has weights for 6x6x4, but plays on 6x6x4g" in warnings(spec, "6x6x4g")[0]
    assert warnings({"use": written, "tuned_for": "none"}, "6x6x4g") == []
    with pytest.warns(harness.HarnessWarning, match="weights for 6x6x4, but plays on 3x3x3"):
        harness.compare(written, "random", jobs=1)


def test_the_report_has_the_verdict_the_shapes_and_the_rules(found):
    page = (found.out / "report.html").read_text(encoding="utf-8").replace("&#39;", "'")
    rows = read_csv(found.out / "weights.csv")
    assert list(rows[0])[:4] == ["shape", "to_move", "waiting", "importance"]
    assert found.weights.importance.is_monotonic_decreasing
    assert found.weights.importance.sum() == pytest.approx(1)
    assert found.verdict in page and all(f'aria-label="{it["shape"]}"' in page for it in rows)
    assert len(found.rules_of_thumb) == 3
    assert all(rule.advice in page for rule in found.rules_of_thumb)
    assert {path.name for path in found.out.glob("plots/*")} == {"learning.png", "shapes.png"}


def test_a_shape_changes_the_moves_that_the_strategy_changes_without_it(found):
    options = {key: it for key, it in found.strategy.items() if key not in ("use", "tuned_for")}
    choices = sample_choices(options, judging_config(found.board, found.games, 0).plan)
    first, last = found.weights.iloc[0], found.weights.iloc[-1]
    with spec_of(keeping(options, found.weights["shape"][1:])).player(found.board) as player:
        played = np.concatenate([player.probabilities(batch) for batch in choices.batches])
    kept = np.minimum(played, choices.played).sum(axis=1).mean()
    assert first.moves_changed == pytest.approx(1 - kept) and first.moves_changed > 0.05
    assert last.moves_changed == 0


def test_the_advice_to_make_an_open_line_names_just_the_moves_that_do(found):
    rule = found.rules_of_thumb[0]
    assert "make it an open three" in rule.advice
    position, board = rule.example, rule.example.board

    def makes_one(cell):
        grid = np.array(grid_of(position.play(cell)))
        diagonals = [it.diagonal(at) for it in (grid, grid[::-1]) for at in range(-5, 6)]
        texts = ["".join(".OX"[mark] for mark in line) for line in [*grid, *grid.T, *diagonals]]
        return any(".XXX." in text for text in texts)

    free = [cell for cell in range(1, board.cells + 1) if not position.mark_at(cell)]
    assert rule.cells == list(filter(makes_one, free))


def test_the_preset_can_be_tuned_from_its_own_weights_reviewed_and_served(found, tmp_path):
    strategies = {"found": f"{found.out / 'strategy.py'}:found", "other": "two_ply"}
    config = {"boards": ["6x6x4"], "games": 4, "strategies": strategies}
    tune = {"strategy": "found", "parameters": {"shapes": {"around": 2}}, "trials": 2}
    start = harness.tune(config | {"tune": tune}, jobs=1).start
    assert start == {f"shapes.{it}": w for it, w in found.strategy["shapes"].items() if w}
    assert len(harness.review(harness.run(config, jobs=1), ["found"], jobs=1)) == 1
    client = create_app(Roster(write(tmp_path / "a.yaml", json.dumps(config)), None), 10)
    assert "found" in client.test_client().get("/").text


def test_a_folder_is_claimed_as_by_other_commands(mnk, no_plots):
    out = Path("results/discover_4x4x3")
    write(out / "strategy.py", "mine")
    assert "strategy.py is in the way" in mnk(*SMALL).err
    (out / "strategy.py").unlink()
    first = mnk(*SMALL, "--json").json
    manifest = json.loads((out / "manifest.json").read_text())
    assert manifest["complete"] and manifest["format_version"] and manifest["command"] == "discover"
    assert first["verdict"] in " ".join(mnk(*SMALL).out.split())
    refused = mnk(*SMALL, "--depth", 1)
    assert refused.status == 2 and "a different run" in refused.err
    assert mnk(*SMALL, "--seed", 1, "--force", "--json").json["strategy"] != first["strategy"]


@pytest.mark.parametrize(("signs", "kept"), [({50: 1, 100: -1}, 50), ({50: -1, 60: 1}, 60)])
def test_ctrl_c_keeps_the_best_table_so_far(mnk, monkeypatch, found, signs, kept):
    board = harness.Board.parse("6x6x4")
    weights = [list(found.strategy[side].values()) for side in ("shapes", "their_shapes")]

    def interrupted(*_):
        for games, sign in signs.items():
            yield games, Table(board, sign * np.array(weights))
        raise KeyboardInterrupt

    monkeypatch.setattr(discovering, "learn", interrupted)
    arguments = ("discover", "--board", board, "--games", 200, "--jobs", 1, "--out", "d")
    stopped = mnk(*arguments)
    assert stopped.status == 130 and f"from {kept} games" in stopped.err
    assert runpy.run_path("d/strategy.py")["found"].defaults["shapes"] == found.strategy["shapes"]
    again = mnk(*arguments).err
    assert "Add --force to start again" in again and "--resume" not in stopped.err + again


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["--games", 0], "--games"), (["--jobs", 0], "--jobs"), (["--board", "3x3x4"], "no line")],
)
def test_bad_input_writes_nothing(mnk, flags, message):
    reply = mnk("discover", *flags)
    assert reply.status == 2 and message in reply.err and not Path("results").exists()


@pytest.mark.parametrize(
    ("lows", "verdict"),
    [
        ([0.51, 0.6], "The table that it found beats the built-in strategies 'a' and 'b'."),
        (
            [0.49, 0.6],
            "It found nothing better: its table beats the built-in strategy 'b' and can't be told "
            "from the built-in strategy 'a'.",
        ),
        (
            [0.4, 0.3],
            "It found nothing better: its table loses to the built-in strategies 'a' and 'b'.",
        ),
    ],
)
def test_the_verdict_claims_only_what_the_intervals_show(lows, verdict):
    scores = {"opponent": ["a", "b"], "score_low": lows, "score_high": np.add(lows, 0.04)}
    assert verdict_on(pd.DataFrame(scores)) == verdict


def test_it_says_when_a_board_leaves_no_room():
    drawn = harness.discover("4x4x4", games=20, jobs=1)
    assert not drawn.is_better and "games were drawn." in drawn.warnings[0]
    assert "games were won by the first mover" in board_caveats(np.full((2, 9), 8), drawn.board)[0]
    assert board_caveats(np.arange(9)[None], drawn.board) == []


def test_rules_of_thumb_come_with_a_caveat_or_a_word_on_their_absence(found):
    assert "poor advice" in replace(found, is_better=False)._repr_html_()
    assert "poor advice" not in replace(found, is_better=True)._repr_html_()
    assert "none of the simple rules" in replace(found, rules_of_thumb=[])._repr_html_()


def test_a_short_run_that_finds_nothing_suggests_more_games():
    short = harness.discover("6x6x4", games=1, jobs=1)
    assert not short.is_better and "More games" in short.warnings[0]


def test_the_diagram_of_two_threats_frames_their_marks(found):
    position = harness.Position(found.board)
    for cell in (14, 1, 9, 6, 33, 36):  # b3 and c2 make open twos with c3; c6 is too far off
        position = position.play(cell)
    advice = "Make two threats at once, in different directions."
    rule = replace(found.rules_of_thumb[0], advice=advice, example=position, cells=[15])
    assert rule.framed == [9, 14, 15]


def test_the_terminal_explains_signs_and_names(found):
    shown = found._repr_html_()
    for words in ("B is the other", "three is one mark from winning", "A closed", "less than 0"):
        assert words in shown


def test_shapes_have_their_usual_names():
    names = {
        "..XXX.": "open three",
        ".X.XX.": "split three",
        "BXXX..": "closed three",
        ".XXXX.": "open four",
        "BXXXX.": "closed four",
        ".XX.XX": "four",
        "XX..XX": "overlapping threes",
        "X.X.XX": "overlapping threes",
        "B.XXX.": "three",
    }
    assert {shape: usual_name(shape, 5) for shape in names} == names
