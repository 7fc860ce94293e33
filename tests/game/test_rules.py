"""Boards, positions and the compiled rules, against tests/plain_rules.py."""

from functools import cache

import plain_rules as plain
import pytest
from hypothesis import given, settings, strategies as st
from support import games_of, reference_rows

import harness
from harness import Board, InputError, Position
from harness.entrants.loading import load_spec

RULES = [
    *("win", "block", "win_or_block", "fork", "block_fork"),
    *("center", "corner", "opposite_corner", "open_corner", "reply_center"),
]


@pytest.mark.parametrize("row", reference_rows("solved.csv"), ids=lambda row: row["board"])
def test_number_of_lines(row):
    assert len(Board.parse(row["board"]).lines) == int(row["lines"])


@given(plain.shapes(longest=8))
def test_lines_are_every_k_cells_in_a_row(shape):
    lines = [tuple(cell - 1 for cell in line) for line in Board(*shape).lines]
    assert sorted(lines) == plain.lines(*shape)


def assert_games_follow_the_rules(shape, games):
    config = {"boards": plain.board_name(shape), "games": games, "self_play": True}
    played = games_of(harness.run(config | {"strategies": ["random"]}))
    assert len(played) == games // 2
    for result, moves in played.values():
        grid = "." * (shape[0] * shape[1])
        for cell in moves[:-1]:
            assert grid[cell - 1] == "."
            assert "g" not in shape or cell - 1 in plain.legal(shape, grid)
            grid = plain.put(grid, cell - 1, plain.mover(grid))
        assert plain.result(shape, grid) is None
        assert moves[-1] - 1 in plain.legal(shape, grid)
        assert plain.result(shape, plain.put(grid, moves[-1] - 1, plain.mover(grid))) == result


@settings(max_examples=50)
@given(plain.with_gravity_too(plain.shapes(longest=7)))
def test_games_end_when_the_rules_say(shape):
    assert_games_follow_the_rules(shape, games=40)


@pytest.mark.parametrize(
    "shape",
    [
        (1, 1, 1),
        (32, 1, 3),
        (13, 5, 6),
        (32, 32, 9),
        (32, 32, 300),
        (32, 5, 4, "g"),
        (11, 13, 6, "g"),
    ],
)
def test_games_on_boards_of_extreme_sizes(shape):
    assert_games_follow_the_rules(shape, games=12)


@cache
def following(*rules):
    return load_spec({"use": "random", "rules": list(rules)})


@settings(max_examples=250)
@given(plain.unfinished(plain.with_gravity_too(plain.shapes())), st.permutations(RULES))
def test_rules_name_the_cells_that_their_definitions_do(case, rules):
    shape, grid = case
    named = {rule: plain.named_by(rule, shape, grid) for rule in rules}
    lists = [[rule] for rule in rules] + [rules]
    specs = [following(*each) for each in lists]
    seen = harness.score(plain.notation(shape, grid), specs, board=plain.board_name(shape))
    for each, assessment in zip(lists, seen, strict=True):
        fired = next((rule for rule in each if named[rule]), None)
        played = {move.cell - 1 for move in assessment.moves if move.probability}
        assert assessment.rule == fired
        assert played == named.get(fired, set(plain.legal(shape, grid)))


def test_a_win_on_the_last_free_cell_is_no_draw(mnk):
    assert Position.parse("XOO/XOX/.XO").play(7).result == "x"
    opening = [[1, 2, 4, 3, 6, 5, 8, 9]]
    config = {"games": 2, "openings": {"moves": opening}, "strategies": ["random", "constant"]}
    assert list(harness.run(config).games.result) == ["x", "x"]


@pytest.mark.parametrize(
    ("position", "winner"),
    [("XX.X./O.O../.....", None), ("...XX/X..../O.O..", None), ("....X/O..X./O.X..", "x")],
    ids=["gap", "no wrapping", "diagonal"],
)
def test_gaps_and_edges(position, winner):
    assert Position.parse(position, "5x3x3").winner == winner


def test_six_in_a_row_wins_where_five_do():
    position = Position.parse("XXX.XX./......./OO.OO../......./O......", "7x5x5")
    assert position.play(4).winner == "x"
    assert harness.evaluate_heuristic("will_win", position)[1][4] == 2


@pytest.mark.parametrize(
    ("position", "reason"),
    [
        ("XX./.../...", "2 X and 0 O"),
        ("XXX/OOO/...", "both sides have won"),
        ("XXX/OO./O..", "O moved after X had won"),
        ("OOO/XX./XX.", "X moved after O had won"),
        ("XXX..../OO.O.O./XXX...O", "the game ended earlier"),
        ("X.O/.X", "row 2 of the position has 2 cells"),
        ("X.O/.Q./...", "'q'"),
    ],
)
def test_an_impossible_position_is_refused_with_the_reason(position, reason):
    with pytest.raises(InputError, match=reason):
        Position.parse(position)


def test_a_position_as_a_users_function_sees_it():
    position = Position.parse("X.O./.X../....", "4x3x3")
    assert (position.to_move, position.winner, str(position)) == ("o", None, "X.O./.X../....")
    assert position.grid.tolist() == [[-1, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 0]]
    move = position.legal_moves[3]
    assert (move.cell, move.row, move.col, move.mark) == (7, 1, 2, "o")
    assert len({position.play(move), position.play(7), position}) == 2
    with pytest.raises(InputError, match="cell 1 is taken"):
        position.play(1)


def test_a_square_position_needs_no_slashes_and_a_move_equals_its_cell():
    position = harness.Position.parse("X.O.X....")
    assert position == harness.Position("3x3").play(1).play(3).play(5)
    assert [move for move in position.legal_moves if move in {1, 3, 7, 9}] == [7, 9]
    assert position.legal_moves[-1] != position.play(2).legal_moves[-1]  # another mark
