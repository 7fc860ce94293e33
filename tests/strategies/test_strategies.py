"""What every built-in strategy promises, and what the searchers play."""

from functools import cache

import plain_rules as plain
import pytest
from hypothesis import given, settings, strategies as st
from support import games_of

import harness

NAMES = [each.name for each in harness.list_strategies()]
QUICK = {"monte_carlo": {"playouts": 3}, "mcts": {"simulations": 30}, "ultimate": {"nodes": 100}}


def quick(name, **options):
    return {"use": name} | QUICK.get(name, {}) | options


def best_cells(position, spec, **arguments):
    (assessment,) = harness.score(position, [spec], **arguments)
    return {move.cell for move in assessment.moves if move.best}


@cache
def perfect_result(shape, grid, cell):
    """1, 0 or −1 for the side that plays the cell, if both are perfect afterwards."""
    after = plain.put(grid, cell, plain.mover(grid))
    if result := plain.result(shape, after):
        return int(result != "draw")
    return -max(perfect_result(shape, after, reply) for reply in plain.legal(shape, after))


@cache
def random_result(shape, grid, cell):
    """The mean of that result if both play at random."""
    after = plain.put(grid, cell, plain.mover(grid))
    if result := plain.result(shape, after):
        return int(result != "draw")
    replies = plain.legal(shape, after)
    return -sum(random_result(shape, after, reply) for reply in replies) / len(replies)


def moves_in(case, spec):
    (assessment,) = harness.score(plain.notation(*case), [spec], board=plain.board_name(case[0]))
    return {move.cell - 1: move for move in assessment.moves}


def gravity_endgames(*shapes, most_free):
    cases = plain.unfinished(st.sampled_from([(*shape, "g") for shape in shapes]), most_free)
    return cases.filter(lambda case: case[1].count(".") <= most_free)


@pytest.mark.parametrize("name", NAMES)
def test_games_are_legal_and_depend_only_on_their_number(name):
    boards = ["1x1", "3x3", "2x2x3", "6x3x4", "1x3x2g", "4x3x3g", "6x3x4g"]
    boards += ["9x8x4", "13x6x4g"] * (name != "perfect")
    config = {"boards": boards, "strategies": {"it": quick(name), "other": "random"}}
    few, many = (games_of(harness.run(config | {"games": games})) for games in (2, 8))
    assert few.items() <= many.items()
    for (board, *_), (result, moves) in many.items():
        position = harness.Position(harness.Board.parse(board))
        for cell in moves:
            position = position.play(cell)
        assert position.result == result


@pytest.mark.parametrize("name", NAMES)
def test_the_shared_options_apply(name):
    position = "XX.../OO.../...../....."
    assert best_cells(position, quick(name, rules=["block"]), board="5x4x3") == {8}
    assert len(best_cells(position, quick(name, epsilon=1), board="5x4x3")) == 16
    fallen = "...../...../XX.../OO..."  # X's cell 13 is out of reach
    assert best_cells(fallen, quick(name, rules=["win", "block"]), board="5x4x3g") == {18}
    assert best_cells(fallen, quick(name, epsilon=1), board="5x4x3g") == {6, 7, 18, 19, 20}


@pytest.mark.parametrize("name", ["mcts", "monte_carlo", "ultimate", "perfect"])
def test_searchers_take_the_win(name):
    assert all(best_cells("XO./XX./O.O", name, seed=seed) == {6} for seed in range(20))


def test_monte_carlo_scores_are_mean_results_of_random_playouts():
    spec = {"use": "monte_carlo", "playouts": 40_000}
    _, scores = harness.evaluate_heuristic(spec, ".../.../...")
    # X's wins less O's under random play, after a corner, an edge and the center.
    exact = {1: 12 / 35, 2: 1 / 5, 5: 1 / 2}
    assert {cell: scores[cell] for cell in exact} == pytest.approx(exact, abs=0.02)


@settings(max_examples=20)
@given(gravity_endgames((4, 3, 3), (5, 4, 4), (2, 9, 3), (13, 5, 6), most_free=8))
def test_playouts_fall_into_columns_at_random(case):
    moves = moves_in(case, {"use": "monte_carlo", "playouts": 20_000})
    exact = {cell: random_result(*case, cell) for cell in plain.legal(*case)}
    assert {cell: move.score for cell, move in moves.items()} == pytest.approx(exact, abs=0.035)


@pytest.mark.parametrize(
    ("board", "x_wins", "o_wins"), [("4x3x3g", 0.622701, 0.332597), ("4x4x4g", 0.280788, 0.235903)]
)
def test_playouts_with_gravity_have_the_odds_of_random_games(board, x_wins, o_wins):
    empty = harness.Position(harness.Board.parse(board))
    _, scores = harness.evaluate_heuristic({"use": "monte_carlo", "playouts": 100_000}, empty)
    assert sum(scores.values()) / 4 == pytest.approx(x_wins - o_wins, abs=0.006)


@settings(max_examples=60)
@given(
    gravity_endgames((5, 4, 4), (6, 3, 4), (3, 7, 3), (7, 6, 4), most_free=10)
    | gravity_endgames((14, 5, 6), (32, 3, 7), (17, 1, 3), most_free=6)
)
def test_searchers_with_gravity_keep_the_value_and_claim_only_what_is_so(case):
    results = {cell: perfect_result(*case, cell) for cell in plain.legal(*case)}
    for spec in ({"use": "ultimate", "nodes": 10**6}, {"use": "mcts", "simulations": 20_000}):
        for cell, move in moves_in(case, spec).items():
            assert results[cell] == max(results.values()) or not move.best
            claim = {"win": 1, "loss": -1}.get(move.label.split()[0])
            assert claim in (None, results[cell])


@settings(max_examples=60)
@given(plain.unfinished(plain.shapes(longest=6), most_free=6))
def test_searchers_keep_the_value_of_an_endgame(case):
    position = harness.Position.parse(plain.notation(*case), plain.board_name(case[0]))
    right = set(harness.solve(position).best)
    assert best_cells(position, "ultimate") <= right
    assert best_cells(position, {"use": "mcts", "simulations": 5000}) <= right


def test_ultimate_beats_random_as_often_as_a_safe_player_can():
    assert harness.exact("ultimate", "random").x_wins == pytest.approx(191 / 192, abs=1e-12)
    assert harness.exact("random", "ultimate").o_wins == pytest.approx(866 / 945, abs=1e-12)
    assert harness.exact("perfect", "random").x_wins == pytest.approx(0.968, abs=5e-4)
    assert harness.exact("random", "perfect").o_wins == pytest.approx(0.777, abs=5e-4)


@pytest.mark.parametrize("board", ["3x3", "4x3x3", "4x4x3g"])
def test_ultimate_never_gives_up_value_on_a_small_board(board):
    assert harness.audit("ultimate", board=board).blunder_positions == 0


def test_ultimate_outplays_two_ply_on_a_large_board():
    rival = {"use": "two_ply", "factor": 3, "rules": ["win", "block"]}
    config = {"boards": "10x10x5", "games": 40, "openings": {"random_plies": 4}}
    results = harness.run(config | {"strategies": {"ultimate": "ultimate", "rival": rival}}, jobs=1)
    assert results.comparisons.score[0] > 0.7


def test_ultimate_outplays_two_ply_at_connect_four():
    config = {"boards": "connect4", "games": 60, "openings": {"random_plies": 4}}
    results = harness.run(config | {"strategies": ["ultimate", "two_ply"]}, jobs=1)
    assert results.comparisons.score[0] > 0.75


@pytest.mark.parametrize("gravity", ["", "g"])
@pytest.mark.parametrize("board", ["32x32x5", "32x32x32", "32x32x33", "1x32x2", "17x1x1"])
def test_ultimate_handles_every_legal_board(board, gravity):
    position = harness.Position(harness.Board.parse(board + gravity))
    assert best_cells(position, quick("ultimate"))


def test_perfect_refuses_a_board_that_it_cannot_solve():
    with pytest.raises(harness.InputError, match=r"can't solve 12x12x5.*ultimate"):
        harness.check({"boards": "12x12", "strategies": ["perfect", "random"]})
