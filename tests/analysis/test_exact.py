"""mnk solve, exact and audit."""

import random
from collections import defaultdict

import numpy as np
import plain_rules as plain
import pytest
from hypothesis import given, settings, strategies as st
from support import reference_rows

import harness
from harness.analysis.odds import exact_odds
from harness.analysis.walk import Walk, any_move
from harness.entrants.loading import load_spec
from harness.game import Batch, Openings
from harness.kernels.key_index import KeyIndex
from harness.tournament.config.reading import Config
from harness.tournament.results.findings.exact_checks import cheap_exact_odds


def test_exact_odds_match_the_reference():
    for row in reference_rows("exact.csv"):
        odds = harness.exact(
            row["x"], row["o"], board=row["board"], random_plies=row["random_plies"]
        )
        for result in ("x_wins", "draws", "o_wins"):
            assert getattr(odds, result) == pytest.approx(float(row[result]), abs=1e-9), row


@pytest.mark.parametrize("row", reference_rows("audit.csv"), ids=lambda row: row["strategy"])
def test_audits_match_the_reference(mnk, row):
    audit = mnk("audit", row["strategy"], "--json").json
    assert (audit["positions"], audit["blunder_positions"]) == (4520, int(row["blunder_positions"]))
    for mark in "xo":
        chance, game = audit[f"beaten_as_{mark}"], audit[f"lost_game_as_{mark}"]
        assert chance == pytest.approx(float(row[f"beaten_as_{mark}"]), abs=1e-9)
        assert (game is None) == (chance == 0)
        if game:
            assert_can_be_lost(row["strategy"], mark, game)


def assert_can_be_lost(strategy, mark, game):
    position = harness.Position(harness.Board.parse("3x3"))
    for cell in game:
        if position.to_move == mark:
            (scores,) = harness.score(position, strategy)
            assert any(move.cell == cell and move.probability for move in scores.moves)
        position = position.play(cell)
    assert position.winner == plain.OTHER[mark]


def test_an_audit_shows_the_losing_move_and_the_right_one(mnk):
    assert len(harness.audit("subgame").lost_game_as_o) == 5
    shown = mnk("audit", "{use: subgame, ties: first}").out
    assert "As X it can't be beaten" in shown
    assert "A shortest lost game: 5, 1, 2, 7, 8" in shown
    assert "The losing move is move 4, at cell 7. Cell 8 would have drawn" in shown


@pytest.mark.parametrize("row", reference_rows("solved.csv"), ids=lambda row: row["board"])
def test_solved_boards(mnk, row):
    assert mnk("solve", "--board", row["board"], "--json").json["value"] == row["value"]


@pytest.mark.parametrize("row", reference_rows("solved.csv")[:2], ids=lambda row: row["board"])
def test_playing_every_move_reaches_every_position(row):
    board = harness.Board.parse(row["board"])
    layer, finished = {harness.Position(board)}, 0
    while layer:
        after = {each.play(move) for each in layer for move in each.legal_moves}
        layer = {each for each in after if not each.result}
        finished += len(after) - len(layer)
    unfinished = harness.exact("random", "random", board=board).positions
    assert unfinished + finished == int(row["positions"])


@pytest.mark.parametrize("name", ["4x3x3", "4x4x4g", "4x5x4g"])
def test_a_walk_reaches_every_position(name):
    rows = reference_rows("solved.csv") + reference_rows("gravity.csv")
    (positions,) = (int(row["positions"]) for row in rows if row["board"] == name)
    walk = Walk(harness.Board.parse(name), (any_move, any_move), Openings(), 4_000_000)
    unfinished, finished = 0, KeyIndex(2)
    for layer in walk.forward():
        unfinished += len(layer.marks)
        for moves in walk.moves(layer.marks):
            finished.add(np.ascontiguousarray(moves.marks_after[~moves.goes_on]))
    assert unfinished + len(finished) == positions


@settings(max_examples=120)
@given(plain.unfinished(plain.shapes() | st.just((9, 8, 5)), most_free=7))
def test_the_pruned_solver_agrees_with_plain_minimax(case):
    shape, grid = case
    if len(plain.free(grid)) > 8:
        return  # a crowded board on which every further move would have won
    value, me = plain.result_of_best_play(shape, grid), plain.mover(grid)
    after = {
        cell + 1: plain.result_of_best_play(shape, plain.put(grid, cell, me))
        for cell in plain.free(grid)
    }
    solution = harness.solve(plain.notation(shape, grid), board=plain.board_name(shape))
    assert solution.value == value
    assert list(solution.best) == [cell for cell in after if after[cell] == value]


def assert_solved_as_in_the_table(board, games, chance):
    """`perfect` reads small boards from a table that is filled without any pruning."""
    board, by_ply = harness.Board.parse(board), defaultdict(set)
    for _ in range(games):
        position = harness.Position(board)
        while not position.result:
            by_ply[position.ply].add(position)
            position = position.play(chance.choice(position.legal_moves))
    perfect = load_spec("perfect").player(board)
    for positions in map(list, by_ply.values()):
        played = perfect.probabilities(Batch.of(positions))
        for position, chances in zip(positions, played, strict=True):
            assert list(harness.solve(position).best) == list(chances.nonzero()[0] + 1), position


@pytest.mark.parametrize("board", ["4x4x4", "4x4x3", "5x3x3", "8x2x4", "16x1x3"])
def test_the_solver_agrees_with_the_table_of_all_positions(board):
    assert_solved_as_in_the_table(board, 25, random.Random(1))


@pytest.mark.parametrize("board", ["4x4x4g", "4x4x3g", "5x3x3g", "8x2x4g", "2x8x3g", "3x5x3g"])
def test_both_solvers_for_gravity_agree_with_the_table(board, monkeypatch):
    chance = random.Random(1)
    assert_solved_as_in_the_table(board, 10, chance)
    monkeypatch.setattr("harness.solver.solving.fits_a_bitboard", lambda board: False)
    assert_solved_as_in_the_table(board, 10, chance)


@pytest.mark.parametrize(("board", "value"), [("5x5x4", "draw"), ("6x6x5", "draw"), ("6x5x4", "x")])
def test_larger_boards(board, value):
    assert harness.solve(board=board).value == value


def test_the_commands_speak_plainly(mnk):
    assert "O draws with 2, 4, 6 or 8" in mnk("solve", "X../.O./..X").out
    assert "Every move loses for O" in mnk("solve", "XO./.X./...").out
    assert "is over: X wins" in mnk("solve", "XXX/OO./...").out
    assert "58.4921%" in mnk("exact", "random", "random").out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["exact", "mcts", "random"], "mcts samples"),
        (["exact", "random", "pattern_learner"], "pattern_learner learns"),
        (["audit", "monte_carlo"], "monte_carlo samples"),
        (["exact", "random", "random", "--board", "10x10"], "Sample games with `mnk run`"),
        (["audit", "two_ply", "--board", "6x6x4"], "--max-positions"),
        (["exact", "random", "random", "--max-positions", "4519"], "more than 4,519 positions"),
        (["solve", "--board", "32x32x5"], "Ask `ultimate`"),
        (["solve", "--board", "5x5x4", "--max-positions", "100"], "more than 100 positions"),
    ],
)
def test_work_beyond_reach_is_refused(mnk, arguments, words):
    reply = mnk(*arguments)
    assert reply.status == 2
    assert words in reply.err


def test_a_function_that_uses_chance_has_no_exact_odds():
    with pytest.raises(harness.InputError, match="samples"):
        harness.exact(lambda position, move: random.random() * (position.ply > 3), "random")


@pytest.mark.parametrize(
    "settings",
    [
        {"boards": "3x3"},
        {"boards": "4x3x3", "openings": {"random_plies": 2}},
        {"boards": "4x3x3g", "openings": {"moves": [[9], [9, 5], [9], [10, 11, 6]]}},
    ],
)
def test_a_runs_exact_odds_are_those_of_each_pairing_alone(settings):
    def fails_late(position, move):
        return 1 / (position.ply < 2)

    known = {"a": "random", "b": "{use: two_ply, epsilon: 0.1}", "c": "{use: constant, ties: last}"}
    unknown = {
        "sampler": "{use: mcts, simulations: 2}",
        "pupil": "pattern_learner",
        "f": fails_late,
    }
    config = Config.load(settings | {"self_play": True, "strategies": known | unknown})
    (board,), openings = config.plan.boards, config.plan.conditions.openings
    found = cheap_exact_odds(config.plan, config.strategies)
    assert set(found) == {(str(board), x, o) for x in known for o in known}
    for (_, *names), odds in found.items():
        alone = exact_odds(*(config.strategies[name].player(board) for name in names), openings)
        assert odds == pytest.approx((alone.x_wins, alone.draws, alone.o_wins), abs=1e-12)
