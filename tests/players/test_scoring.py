"""The move scorer, and the step from scores to a move."""

import json
import math

import plain_rules as plain
import pytest
from hypothesis import given, settings, strategies as st
from support import REFERENCE

import harness


def probabilities(position, spec, board=None):
    (assessment,) = harness.score(position, [spec], board=board)
    return {move.cell: move.probability for move in assessment.moves if move.probability}


def test_the_reference_scores():
    cases = [json.loads(line) for line in (REFERENCE / "scores.jsonl").read_text().splitlines()]
    assert len(cases) > 400
    for case in cases:
        (seen,) = harness.score(case["position"], [case["strategy"]], board=case["board"])
        played = {str(move.cell): move.probability for move in seen.moves if move.probability}
        assert played == pytest.approx(case["probabilities"], abs=1e-9), case
        if "scores" in case:
            scores = {str(move.cell): move.score for move in seen.moves}
            assert scores == pytest.approx(case["scores"], abs=1e-9), case


@settings(max_examples=200)
@given(
    st.tuples(
        plain.unfinished(plain.with_gravity_too(plain.shapes()), most_free=7), st.integers(1, 5)
    )
    | st.tuples(plain.unfinished(plain.with_gravity_too(plain.shapes())), st.just(2)),
    st.lists(st.integers(-3, 3), min_size=49, max_size=49),
)
def test_any_line_heuristic_at_any_depth_agrees_with_plain_minimax(case, table):
    def value(mine, theirs, k):
        return table[7 * mine + theirs]

    (shape, grid), depth = case
    me = plain.mover(grid)
    worth = {
        cell + 1: plain.minimax(shape, plain.put(grid, cell, me), me, value, depth)
        for cell in plain.legal(shape, grid)
    }
    spec = {"use": harness.line_heuristic(value), "depth": depth}
    (seen,) = harness.score(plain.notation(shape, grid), [spec], board=plain.board_name(shape))
    for move in seen.moves:
        outcome, detail = worth[move.cell]
        # The chosen moves come from the pruned search, and the scores from the full one.
        assert (move.probability > 0) == (worth[move.cell] == max(worth.values()))
        if outcome:
            assert move.label == f"{'win' if outcome > 0 else 'loss'} in {abs(detail)}"
        else:
            assert move.score == detail
    by_score = [worth[move.cell] for move in sorted(seen.moves, key=lambda move: move.score)]
    assert by_score == sorted(by_score)


@pytest.mark.parametrize("use", ["will_win", "available", "subgame", "exponential"])
def test_the_quickest_win_and_the_slowest_loss(use):
    assert probabilities(".X./.O./OXX", {"use": use, "depth": 4}) == {3: 1}
    assert probabilities("XO./.X./...", {"use": use, "depth": 4}) == {9: 1}


@pytest.mark.parametrize("depth", [1, 2, 3])
@pytest.mark.parametrize("factor", [2.7, 0.1, 1e9 / 7])
def test_moves_that_tie_on_paper_tie(factor, depth):
    spec = {"use": "exponential", "factor": factor, "depth": depth, "rules": ["corner"]}
    assert probabilities("...../...../...../...../.....", spec, "5x5x3") == pytest.approx(
        {1: 0.25, 5: 0.25, 21: 0.25, 25: 0.25}
    )


def test_values_that_overflow_are_refused():
    with pytest.raises(harness.InputError, match="overflow"):
        harness.score("..../..../..../....", "{use: exponential, factor: 1e100}")


def test_ties_follow_the_list_and_then_reading_order():
    assert probabilities("X../.../...", "{use: random, ties: [1, 9, 5]}") == {9: 1}
    assert probabilities("X../.O./..X", "{use: random, ties: [1, 9, 5]}") == {2: 1}


def test_epsilon_skips_the_rules_and_temperature_keeps_to_them():
    assert probabilities("XX./OO./...", "{use: random, rules: [win], epsilon: 0.5}") == (
        pytest.approx({3: 0.6, 6: 0.1, 7: 0.1, 8: 0.1, 9: 0.1})
    )
    spec = "{use: will_win, rules: [win_or_block], temperature: 2}"
    share = math.exp(1 / 2) / (math.exp(1 / 2) + 1)
    assert probabilities("XX./OO./...", spec) == pytest.approx({3: share, 6: 1 - share})


def test_evaluate_heuristic_gives_the_last_best_cell():
    best, scores = harness.evaluate_heuristic(lambda position, move: -move.col, "X.O/.X./...")
    assert (best, scores) == (7, {2: -1, 4: 0, 6: -2, 7: 0, 8: -1, 9: -2})


def test_combined_can_be_rebuilt_from_built_ins():
    available = harness.heuristic("available")

    def mine(position, move):
        return 100 if position.play(move).winner else available(position, move)

    ours, theirs = harness.exact(mine, "random"), harness.exact("combined", "random")
    assert ours.x_wins == pytest.approx(theirs.x_wins, abs=1e-12)


def test_the_command_draws_scores_side_by_side(mnk, tmp_path):
    reply = mnk("score", "X.O/.X./...", "-s", "will_win", "-s", "two_ply", "--plot", "heat.png")
    assert reply.status == 0
    assert any("will_win" in line and "two_ply" in line for line in reply.out.splitlines())
    assert "the rule block left no other choice" in " ".join(reply.out.split())
    assert "loss in 2" in reply.out
    assert (tmp_path / "heat.png").read_bytes().startswith(b"\x89PNG")


def test_json_has_finite_scores_in_the_order_of_results(mnk):
    first, second = mnk("score", "XX./OO./...", "-s", "two_ply", "-s", "random", "--json").json
    scores = {move["cell"]: move["score"] for move in first["moves"]}
    assert (first["strategy"], first["to_move"], first["rule"]) == ("two_ply", "x", "win")
    assert scores[3] > scores[6] > scores[7]
    assert second["rule"] is None


def test_a_finished_game_has_no_moves_to_score(mnk):
    reply = mnk("score", "XXX/OO./...", "-s", "random")
    assert (reply.status, reply.out) == (2, "")
    assert "X has won" in reply.err
