"""mnk solve, exact and audit, and `perfect`, with gravity.

gravity.csv holds John Tromp's published results (tromp.github.io/c4/c4.html). The values in
connect4.csv are those that Pascal Pons's solver gave.
"""

import random
from functools import cache

import numpy as np
import plain_rules as plain
import pytest
from hypothesis import given, settings
from support import reference_rows

import harness

# Boards that fill a word to its last bit, and boards that overflow it.
LARGE = [(8, 7, 5), (16, 3, 4), (2, 31, 3), (32, 1, 3), (9, 7, 5), (13, 5, 6), (3, 30, 4)]


def gravity(shapes):
    return shapes.map(lambda shape: (*shape, "g"))


def results_after(shape, grid):
    after = {
        cell + 1: plain.put(grid, cell, plain.mover(grid)) for cell in plain.legal(shape, grid)
    }
    return {cell: plain.result_of_best_play(shape, each) for cell, each in after.items()}


def assert_solved_as_by_minimax(shape, grid):
    value = plain.result_of_best_play(shape, grid)
    solution = harness.solve(plain.notation(shape, grid), board=plain.board_name(shape))
    best = [cell for cell, result in results_after(shape, grid).items() if result == value]
    assert (solution.value, list(solution.best)) == (value, best), (shape, grid)


@settings(max_examples=120)
@given(plain.unfinished(gravity(plain.shapes(6)), most_free=9))
def test_the_solver_agrees_with_plain_minimax(case):
    if len(plain.free(case[1])) <= 9:
        assert_solved_as_by_minimax(*case)


def crowded(shape, free, chance):
    """A grid with no line and no floating mark, which no order of play need reach."""
    width, height, *_ = shape
    grid = "xx"
    while grid.count("x") - grid.count("o") not in (0, 1):
        grid = "".join("xo"[(col // 2 + row) % 2] for row in range(height) for col in range(width))
        while grid.count(".") < free:
            col = chance.randrange(width)
            for cell in [c for c in range(col, len(grid), width) if grid[c] != "."][:1]:
                grid = plain.put(grid, cell, ".")
    for _ in range(60):
        cross, nought = (chance.choice([c for c, s in enumerate(grid) if s == m]) for m in "xo")
        swapped = plain.put(plain.put(grid, cross, "o"), nought, "x")
        grid = grid if plain.result(shape, swapped) else swapped
    return grid


@pytest.mark.parametrize("size", [*LARGE, (5, 4, 4), (7, 6, 4)], ids=plain.board_name)
def test_boards_of_any_size_and_positions_in_any_order(size):
    shape, chance = (*size, "g"), random.Random(1)
    for free in (4, 5, 6, 7):
        assert_solved_as_by_minimax(shape, crowded(shape, free, chance))


def test_a_position_that_no_order_of_play_reaches():
    shape, grid = (4, 3, 3, "g"), "...." + "x..x" + "o..o"  # X's first mark has no place
    assert_solved_as_by_minimax(shape, grid)
    (table,) = harness.score(plain.notation(shape, grid), "perfect", board="4x3x3g")
    results = {move.cell: ("draw", "x", "o")[int(move.score)] for move in table.moves}
    assert results == results_after(shape, grid)


@pytest.mark.parametrize("row", reference_rows("gravity.csv"), ids=lambda row: row["board"])
def test_solved_boards(row):
    assert harness.solve(board=row["board"]).value == row["value"]


def test_connect_four_positions():
    for row in reference_rows("connect4.csv"):
        assert harness.solve(row["position"], board="connect4").value == row["value"], row


@pytest.mark.parametrize(("columns", "value"), [("45461667", "x"), ("35333571", "o")])
def test_connect_four_openings(columns, value):
    assert harness.solve(columns, board="connect4").value == value


@pytest.mark.parametrize("row", reference_rows("gravity_odds.csv"), ids=lambda row: row["board"])
def test_exact_odds_match_the_reference(row):
    odds = harness.exact(row["x"], row["o"], board=row["board"])
    for result in ("x_wins", "draws", "o_wins"):
        assert getattr(odds, result) == pytest.approx(float(row[result]), abs=1e-9)


def test_an_audit_agrees_with_the_twin(mnk):
    shape, erring = (4, 3, 3, "g"), {}

    @cache
    def beaten(grid, me):
        if over := plain.result(shape, grid):
            return over == plain.OTHER[me]
        erring[grid] = len(set(results_after(shape, grid).values())) > 1
        mover = plain.mover(grid)
        after = [beaten(plain.put(grid, cell, mover), me) for cell in plain.legal(shape, grid)]
        return np.mean(after) if mover == me else max(after)

    audit = mnk("audit", "random", "--board", "4x3x3g", "--json").json
    for me in "xo":
        assert audit[f"beaten_as_{me}"] == pytest.approx(beaten("." * 12, me))
    assert (audit["positions"], audit["blunder_positions"]) == (len(erring), sum(erring.values()))


def test_perfect_play_keeps_the_value():
    assert harness.audit("perfect", board="4x4x3g").blunder_positions == 0
    config = {"games": 10, "boards": "6x4x4g", "strategies": ["perfect", "random"]}
    games = harness.run(config, jobs=1).games
    assert set(games.result[games.o == "perfect"]) == {"o"}


def test_ultimate_knows_its_chances_against_a_random_mover():
    shape = (3, 4, 3, "g")

    @cache
    def chance(grid):
        if over := plain.result(shape, grid):
            return over == "x"
        mover, value = plain.mover(grid), plain.result_of_best_play(shape, grid)
        results = results_after(shape, grid)
        after = {cell: chance(plain.put(grid, cell - 1, mover)) for cell in results}
        safe = [after[cell] for cell in results if results[cell] == value]
        return max(safe) if mover == "x" else np.mean(list(after.values()))

    (scores,) = harness.score(harness.Position("3x4x3g"), "ultimate")
    for move in scores.moves:
        grid = plain.put("." * 12, move.cell - 1, "x")
        result = {"x": 2, "draw": 0, "o": -2}[plain.result_of_best_play(shape, grid)]
        assert move.score == pytest.approx(result + chance(grid))
    assert scores.moves[0].score == scores.moves[2].score


def test_solve_names_columns(mnk):
    shown = mnk("solve", "...../O..../OXX..", "--board", "5x3x3g").out
    assert "X wins with column 1 or 4." in shown


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["solve", "--board", "connect4", "--max-positions", "1000"], "more than 1,000 positions"),
        (["solve", "--board", "32x32x5g"], "Ask `ultimate`"),
        (["exact", "random", "random", "--board", "connect4"], "--max-positions"),
        (["audit", "{use: perfect, max_positions: 100}", "--board", "connect4"], "can't solve"),
    ],
)
def test_work_beyond_reach_is_refused(mnk, arguments, words):
    reply = mnk(*arguments)
    assert reply.status == 2
    assert words in reply.err
