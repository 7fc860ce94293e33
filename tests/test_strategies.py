"""What every built-in strategy promises, and what the searchers play."""

import plain_rules as plain
import pytest
from hypothesis import given, settings
from support import games_of

import harness

NAMES = [each.name for each in harness.list_strategies()]
QUICK = {"monte_carlo": {"playouts": 3}, "mcts": {"simulations": 30}, "ultimate": {"nodes": 100}}


def quick(name, **options):
    return {"use": name} | QUICK.get(name, {}) | options


def best_cells(position, spec, **arguments):
    (assessment,) = harness.score(position, [spec], **arguments)
    return {move.cell for move in assessment.moves if move.best}


@pytest.mark.parametrize("name", NAMES)
def test_games_are_legal_and_depend_only_on_their_number(name):
    boards = ["1x1", "3x3", "2x2x3", "6x3x4"] + ["9x8x4"] * (name != "perfect")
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


@pytest.mark.parametrize("name", ["mcts", "monte_carlo", "ultimate", "perfect"])
def test_searchers_take_the_win(name):
    assert all(best_cells("XO./XX./O.O", name, seed=seed) == {6} for seed in range(20))


def test_monte_carlo_scores_are_mean_results_of_random_playouts():
    spec = {"use": "monte_carlo", "playouts": 40_000}
    _, scores = harness.evaluate_heuristic(spec, ".../.../...")
    # X's wins less O's under random play, after a corner, an edge and the center.
    exact = {1: 12 / 35, 2: 1 / 5, 5: 1 / 2}
    assert {cell: scores[cell] for cell in exact} == pytest.approx(exact, abs=0.02)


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


@pytest.mark.parametrize("board", ["3x3", "4x3x3"])
def test_ultimate_never_gives_up_value_on_a_small_board(board):
    assert harness.audit("ultimate", board=board).blunder_positions == 0


def test_ultimate_outplays_two_ply_on_a_large_board():
    rival = {"use": "two_ply", "factor": 3, "rules": ["win", "block"]}
    config = {"boards": "10x10x5", "games": 40, "openings": {"random_plies": 4}}
    results = harness.run(config | {"strategies": {"ultimate": "ultimate", "rival": rival}}, jobs=1)
    assert results.comparisons.score[0] > 0.7


@pytest.mark.parametrize("board", ["32x32x5", "32x32x32", "32x32x33", "1x32x2", "17x1x1"])
def test_ultimate_handles_every_legal_board(board):
    position = harness.Position(harness.Board.parse(board))
    assert best_cells(position, quick("ultimate"))


def test_perfect_refuses_a_board_that_it_cannot_solve():
    with pytest.raises(harness.InputError, match=r"can't solve 12x12x5.*ultimate"):
        harness.check({"boards": "12x12", "strategies": ["perfect", "random"]})
