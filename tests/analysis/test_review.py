"""mnk review and replay: the misses, the losing move, and that what is called proven is."""

import json
import pickle
import random
from collections import Counter
from pathlib import Path

import plain_rules as plain
import pytest
from support import games_of, write

import harness
from harness.analysis import losing_moves

pytestmark = pytest.mark.usefixtures("no_plots")


def grids_of(shape, moves):
    grids = ["." * shape[0] * shape[1]]
    for cell in moves:
        grids.append(plain.put(grids[-1], cell - 1, plain.mover(grids[-1])))
    return grids


def miss(shape, grid, cell):
    me = plain.mover(grid)
    if wins := plain.wins(shape, grid, me):
        return None if cell in wins else "missed_win"
    threats = plain.wins(shape, grid, plain.OTHER[me])
    return "missed_block" if len(threats) == 1 and cell not in threats else None


def plain_verdict(shape, moves, opening):
    """The losing move is the last one before which the loser wasn't lost."""
    grids = grids_of(shape, moves)
    other = plain.mover(grids[-2])
    me = plain.OTHER[other]
    not_lost = [
        ply
        for ply in range(opening, len(moves))
        if plain.mover(grids[ply]) == me and plain.result_of_best_play(shape, grids[ply]) != other
    ]
    if not not_lost:
        return None, None, "opening", ()
    ply = max(not_lost)
    before, after = grids[ply], grids[ply + 1]
    safe = [
        cell + 1
        for cell in plain.legal(shape, before)
        if plain.result_of_best_play(shape, plain.put(before, cell, me)) != other
    ]
    safe = sorted(cell + 1 for cell in plain.wins(shape, before, me)) or safe
    forks = [plain.put(after, cell, other) for cell in plain.forks(shape, after, other)]
    is_fork = any(not plain.wins(shape, grid, me) for grid in forks)
    kind = miss(shape, before, moves[ply] - 1)
    kind = kind or ("opened_win" if plain.wins(shape, after, other) else None)
    kind = kind or ("allowed_fork" if is_fork else "allowed_forced_win")
    return ply + 1, moves[ply], kind, tuple(safe)


def assert_agrees(found, expected, is_exact):
    """A search offers only a few of the better cells."""
    assert found[:3] == expected[:3]
    if is_exact or not expected[3]:
        assert found[3] == expected[3]
    else:
        assert 1 <= len(found[3]) <= 3
        assert set(found[3]) <= set(expected[3])


def messy_game(shape, chance):
    """Either side takes a win or blocks one half of the time, and otherwise plays anywhere."""
    grid, moves = "." * shape[0] * shape[1], []
    while not plain.result(shape, grid):
        me, cells = plain.mover(grid), plain.legal(shape, grid)
        if chance.random() < 0.5:
            cells = plain.wins(shape, grid, me) or plain.wins(shape, grid, plain.OTHER[me]) or cells
        moves.append(chance.choice(sorted(cells)) + 1)
        grid = plain.put(grid, moves[-1] - 1, me)
    return moves, plain.result(shape, grid)


@pytest.mark.parametrize("shape", [(3, 3, 3), (4, 3, 3), (4, 3, 3, "g")])
@pytest.mark.parametrize(("is_exact", "games"), [(True, 1000), (False, 250)])
def test_the_losing_move_is_that_of_a_plain_minimax(shape, is_exact, games, monkeypatch):
    monkeypatch.setattr(losing_moves, "has_tablebase", lambda _: is_exact)
    board, chance = harness.Board.parse(plain.board_name(shape)), random.Random(1)
    given_back, kinds = 0, set()
    for _ in range(games):
        moves, result = messy_game(shape, chance)
        if result != "draw":
            opening = chance.choice([0, 0, 0, 1, 2, 3, 4])
            expected = plain_verdict(shape, moves, opening)
            assert_agrees(losing_moves.find_losing_move(board, moves, opening), expected, is_exact)
            earlier = grids_of(shape, moves)[opening : expected[0] or 0]
            given_back += any(plain.result_of_best_play(shape, it) == result for it in earlier)
            kinds.add(expected[2])
    assert given_back > games / 10
    assert kinds >= {"opening", "missed_win", "missed_block"}


@pytest.mark.parametrize("opening", [0, 2])
def test_a_mistake_that_the_winner_gave_back_did_not_lose(opening):
    # O's 2 loses, X's 9 gives the game back, and O's 4 loses again.
    verdict = losing_moves.find_losing_move(harness.Board.parse("3x3"), [1, 2, 9, 4, 5], opening)
    assert verdict == (4, 4, "missed_block", (5,))


def test_a_missed_win_names_the_cell_that_wins_at_once(mnk):
    # In XX./X../O.O the 3 wins too, but later.
    config = {"games": 2, "openings": {"moves": [[1, 7, 2, 9, 4]]}}
    write("a.py", "def f(position, move):\n    return move.cell == 5")
    harness.run(config | {"strategies": {"a": "a.py:f", "b": "expert"}}, out="out", jobs=1)
    assert "Cell 8 would have won." in mnk("replay", "out", "--x", "b", "--o", "a").out
    assert "Each strategy above has a page" in mnk("review", "out", "-s", "a").out
    assert "Cell 8 would have won." in Path("out/review/a.html").read_text("utf-8")


def test_a_lost_opening_is_not_called_a_mistake(mnk):
    config = {"games": 2, "openings": {"moves": [[1, 2]]}}
    harness.run(config | {"strategies": {"a": "perfect", "b": "perfect"}}, out="out", jobs=1)
    assert [it.kind for it in harness.review("out", "a", jobs=1)[0].losses] == ["opening"]
    assert "opening" not in mnk("review", "out").out


def test_a_mistake_reached_by_two_move_orders_is_shown_once():
    config = {"games": 4, "openings": {"moves": [[1, 5, 2], [2, 5, 1]]}}
    results = harness.run(config | {"strategies": ["constant", "expert"]}, jobs=1)
    (review,) = harness.review(results, "constant", jobs=1)
    alike = [at for at, it in enumerate(review.losses) if (it.ply, it.cell) == (4, 9)]
    assert len(alike) == 2
    assert len(set(alike) & set(review.instructive)) == 1


def test_a_large_board_gets_a_few_better_cells_or_none(mnk, monkeypatch):
    config = {"games": 4, "boards": "15x15x5", "openings": {"random_plies": 4}}
    results = harness.run(config | {"strategies": ["random", "two_ply"]}, out="a", jobs=1)
    losses = harness.review(results, "random", jobs=1)[0].losses
    assert {len(loss.better) for loss in losses} <= {1, 2, 3}
    assert not any(loss.cell in loss.better for loss in losses)
    monkeypatch.setattr(losing_moves, "_MOST_DEEP_LOOKS", 0)
    assert not any(loss.better for loss in harness.review(results, "random", jobs=1)[0].losses)
    assert "No better move is known" in Path("a/review/random.html").read_text("utf-8")
    assert "No better move is known" in mnk("replay", "a", "--x", "random", "--o", "two_ply").out


@pytest.mark.parametrize(
    ("shape", "openings"),
    [
        ((3, 3, 3), {"moves": [[2], [1, 6, 8], []]}),
        ((4, 3, 3), {"random_plies": 4}),
        ((4, 3, 3, "g"), {"random_plies": 2}),
        ((6, 3, 4, "g"), {"moves": [[13, 7, 1, 18, 15, 12, cell, 6] for cell in (9, 14, 17)]}),
    ],
)
def test_it_agrees_with_a_plain_twin_in_every_game(shape, openings):
    names = ["random", "rule_book", "subgame"]
    config = {"games": 60, "boards": plain.board_name(shape), "openings": openings}
    results = harness.run(config | {"strategies": names}, jobs=1)
    counts, losses = Counter(), {name: {} for name in names}
    for (_, x, o, game), (result, moves) in games_of(results).items():
        opening = openings.get("random_plies") or len(openings["moves"][(game - 1) % 3])
        for ply, grid in list(enumerate(grids_of(shape, moves)[:-1]))[opening:]:
            name = (x, o)[ply % 2]
            counts.update([(name, "moves"), (name, miss(shape, grid, moves[ply] - 1))])
        if result != "draw":
            losses[o if result == "x" else x][x, o, game] = plain_verdict(shape, moves, opening)
    for it in harness.review(results):
        expected = [counts[it.strategy, key] for key in ("moves", "missed_win", "missed_block")]
        assert [it.games, it.moves, it.missed_wins, it.missed_blocks] == [120, *expected]
        found = {(e.x, e.o, e.game): (e.ply, e.cell, e.kind, e.better) for e in it.losses}
        assert found.keys() == losses[it.strategy].keys()
        for game, expected in losses[it.strategy].items():
            assert_agrees(found[game], expected, it.is_exact)
    assert len({each[2] for own in losses.values() for each in own.values()}) >= 4


def test_each_claimed_forced_win_is_one_for_the_solver():
    strategies = {"weak": "{use: two_ply, epsilon: 0.05}", "strong": "{use: ultimate, nodes: 2000}"}
    config = {"games": 30, "boards": "6x5x4", "openings": {"random_plies": 2}}
    results = harness.run(config | {"strategies": strategies}, jobs=1)
    reviews = harness.review(results, jobs=1)
    assert [each.to_dict() for each in harness.review(results, jobs=2)] == [
        each.to_dict() for each in reviews
    ]
    losses = [loss for review in reviews for loss in review.losses]
    assert any(loss.ply and len(loss.moves) - loss.ply >= 5 for loss in losses)
    for loss in losses:
        position = harness.Position("6x5x4")
        plies = loss.ply or loss.opening_plies
        # With the winner's reply, since valuing its other moves takes long and proves no more.
        plies += "xo"[plies % 2] == loss.result
        for cell in loss.moves[:plies]:
            position = position.play(cell)
        assert harness.solve(position).value == loss.result


def test_it_needs_only_the_games_and_shows_scores_while_the_code_is_there(mnk):
    write("mine.py", "def f(position, move):\n    return 1 / (position.ply != 5) + move.row")
    config = {"games": 40, "faults": "forfeit", "strategies": {"mine": "mine.py:f", "r": "random"}}
    assert mnk("run", write("a.yaml", json.dumps(config))).status == 0
    (before,) = mnk("review", "results/a", "-s", "mine", "--json").json
    assert "forfeit" in {loss["kind"] for loss in before["losses"]}
    assert before["losses"][before["instructive"][0]]["scores"]["strategy"] == "mine"
    Path("mine.py").unlink()
    (after,) = mnk("review", "results/a", "-s", "mine", "--json").json
    assert after["losses"] == [loss | {"scores": None} for loss in before["losses"]]
    assert [it["games"] for it in mnk("review", "results/a", "--games", 7, "--json").json] == [7, 7]
    assert "review/index.html" in mnk("review", "results/a").out
    assert "Did you mean 'mine'" in mnk("review", "results/a", "-s", "mien").err


def test_replay_takes_results_and_their_python_objects():
    results = harness.run({"games": 2, "strategies": {"a": lambda p, m: -m.cell, "b": "expert"}})
    replay = harness.replay(results, x="b", o="a")
    assert replay.moves == list(results.games.moves[1])
    assert replay.loss.ply == plain_verdict((3, 3, 3), replay.moves, 0)[0]
    assert all(replay.assessments)
    assert harness.replay(pickle.loads(pickle.dumps(results)), x="b", o="a").loss == replay.loss


def test_replay_is_compact_marks_the_losing_move_and_crops_no_board(mnk, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    harness.run({"games": 2, "boards": "15x15", "strategies": ["two_ply", "random"]}, out="a")
    arguments = ["replay", "a", "--x", "two_ply", "--o", "random"]
    replay, shown = mnk(*arguments, "--json").json, mnk(*arguments).out.splitlines()
    assert len(shown) < len(replay["moves"]) + 25
    (marked,) = (line for line in shown if "?? the losing move" in line)
    assert marked.split()[0] == f"{replay['loss']['ply']}."
    empty = "/".join(["." * 15] * 15)
    for out in (mnk(*arguments, "--move", 9).out, mnk("score", empty, "-s", "mcts").out):
        assert [line.count("│") for line in out.splitlines() if "│" in line] == [16] * 15
