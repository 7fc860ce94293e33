import json

import numpy as np
import pytest
from series_support import Series

import harness

BOOK = {"use": "rule_book", "ties": "first"}


def probabilities(spec, position):
    (scored,) = harness.score(position, spec)
    return [move.probability for move in scored.moves], scored.sampled


def test_it_finds_both_wins_that_its_base_misses():
    assert (Series("two_ply", BOOK, 200, 50).points < 2).all()
    assert (Series("opponent_model", BOOK, 200, 50).points == 2).any(axis=1).all()


@pytest.mark.parametrize(
    ("base", "opponent", "board"),
    [
        ("two_ply", BOOK, "3x3"),
        ("random", {"use": "available", "ties": "last"}, "4x3x3"),
        ("two_ply", {"use": "two_ply", "ties": "first"}, "5x5x4"),
        ({"use": "two_ply", "epsilon": 0.3}, {"use": "subgame", "ties": "first"}, "4x4x3"),
        ("rule_book", {"use": "combined", "ties": "first"}, "9x8x4"),
        ("two_ply", {"use": "two_ply", "ties": "first"}, "connect4"),
        ("rule_book", {"use": "subgame", "ties": "first"}, "13x6x4g"),
    ],
)
def test_once_it_has_won_from_a_side_it_always_does(base, opponent, board):
    won = Series({"use": "opponent_model", "base": base}, opponent, 20, 30, board).points == 2
    assert (won == np.logical_or.accumulate(won, axis=1)).all()
    assert (won[:, -1] & ~won[:, 0]).any()


def test_it_replays_the_win_that_it_found_after_each_random_opening():
    fixed = {"use": "two_ply", "ties": "first"}
    played = Series("opponent_model", fixed, 8, 150, "5x5x4", random_plies=2)
    replays = 0
    for series in range(8):
        wins = {}
        for side, moves, points in played.games(series):
            opening = (side, *moves[:2])
            if opening in wins:
                assert moves == wins[opening]
                replays += 1
            elif points == 2:
                wins[opening] = moves
    assert replays > 50


def test_it_tries_new_lines_until_it_wins():
    played = Series("opponent_model", {"use": "expert", "ties": "first"}, 5, 15)
    assert (played.points < 2).all()
    for series in range(5):
        # It forgets the tail of a game that it didn't win, so one may come twice.
        assert len({tuple(moves) for _, moves, _ in played.games(series)}) >= 28


def test_with_gravity_it_runs_out_of_moves_to_try(tmp_path):
    # Every game is drawn, and a cell out of reach would stay untried for ever.
    harness.train("opponent_model", "constant", 100, tmp_path / "model.json", board="2x3x4g")
    positions = json.loads((tmp_path / "model.json").read_text())["memories"]["opponent_model"]
    first_moves = positions["positions"]["../../.."]
    assert {(move, distance) for move, *_, distance in first_moves} == {(5, None), (6, None)}


def test_a_winning_cell_out_of_reach_stops_no_other_move_from_being_tried(tmp_path):
    position, memory = "....../XXX.../OOX.OO", tmp_path / "model.json"  # X would win in cell 10
    header = {"format": "mnk-harness memory", "format_version": 1, "board": "6x3x4g"}
    memories = {"opponent_model": {"positions": {position: [[1, 2, 1, 1, -1, None]]}}}
    memory.write_text(json.dumps(header | {"memories": memories}))
    spec = {"use": "opponent_model", "base": "random", "memory": memory}
    (scored,) = harness.score(position, spec, board="6x3x4g")
    assert {move.cell for move in scored.moves if move.best} == {2, 3, 11, 12, 16}


def test_it_settles_for_a_draw_where_no_win_exists():
    model = {"use": "opponent_model", "base": "random"}
    lost = Series(model, {"use": "expert", "ties": "first"}, 20, 300).points == 0
    assert lost[:, :5].mean() > 0.5
    assert lost[:, -50:].mean() < 0.1


@pytest.mark.parametrize("position", [".../.../...", "X../.O./..X", "XX./.O./..."])
@pytest.mark.parametrize("base", ["two_ply", "expert", {"use": "subgame", "ties": "last"}])
def test_knowing_nothing_it_plays_as_its_base(base, position):
    frozen = {"use": "opponent_model", "base": base, "learn": False}
    assert probabilities(frozen, position) == probabilities(base, position)


def test_its_base_keeps_its_epsilon():
    model = {"use": "opponent_model", "base": {"use": "constant", "epsilon": 0.45}}
    openings = Series(model, "random", 4000, 1).seatings[0].moves[:, 0]
    assert np.bincount(openings) / 4000 == pytest.approx([0.05] * 8 + [0.6], abs=0.025)
    assert probabilities(model, ".../.../...")[1], "it must not pass for steady"


def test_a_frozen_model_keeps_its_wins_and_learns_no_more(tmp_path):
    harness.train("opponent_model", BOOK, 100, tmp_path / "model.json")
    trained = {"use": "opponent_model", "memory": tmp_path / "model.json", "learn": False}
    assert (Series(trained, BOOK, 10, 3).points == 2).all()
    assert (Series({"use": "opponent_model", "learn": False}, BOOK, 10, 30).points < 2).all()


def test_a_base_that_learns_is_refused():
    with pytest.raises(harness.InputError, match="learn: false"):
        harness.score(".../.../...", {"use": "opponent_model", "base": "pattern_learner"})
