"""`nodes` and `time`: deepening a search until its budget for the move runs out."""

import subprocess
import threading
import time
from functools import cache

import numpy as np
import plain_rules as plain
import pytest
from hypothesis import given, settings, strategies as st
from support import MNK, games_of, write

import harness
from harness import InputError
from harness.entrants.loading import load_spec, with_options
from harness.game import Batch
from harness.gomocup.offered_time import OfferedTime
from harness.kernels.meter import thinking_seconds

CASES = plain.unfinished(plain.with_gravity_too(plain.shapes(longest=4)), most_free=7)
NODES, BEAMS = st.sampled_from([1, 12, 40, 120, 500]), st.sampled_from([None, None, 1, 2])
MIDDLE_GAME = {"position": "e5 d4 e4", "board": "9x9x5"}


def line(mine, theirs, k):
    return 0 if mine and theirs else mine**2 - 2 * theirs


def by_place(board):
    """For X, whose marks are 1."""
    return float((board.ravel() * (np.arange(board.size) * 7 % 5)).sum())


def seen_by(spec, position, board):
    return harness.score(position, [spec], board=board)[0]


def assert_plays_as_plain(case, spec, value, sees_wins_at_once=False):
    """Both what `score` shows, and what the strategy draws its move from in a game."""
    (shape, grid), me = case, plain.mover(case[1])
    seen = seen_by(spec, plain.notation(*case), plain.board_name(shape))
    depth, beam = seen.depth, spec["beam"]
    if depth == 1 and not sees_wins_at_once:
        worth = {cell: value(plain.put(grid, cell, me)) for cell in plain.legal(shape, grid)}
    else:
        worth = {
            cell: plain.search(shape, plain.put(grid, cell, me), me, value, depth, beam)
            for cell in plain.in_beam(shape, grid, me, value, beam if depth > 1 else None)
        }
    best = sorted(cell for cell in worth if worth[cell] == max(worth.values()))
    assert [move.cell - 1 for move in seen.moves if move.best] == best
    with load_spec(spec).player(seen.board) as player:
        assert np.flatnonzero(player.probabilities(Batch.of([seen.position]))).tolist() == best
        assert player.scorer.depths[0] == (depth if len(seen.moves) > 1 else 0)


@settings(max_examples=60)
@given(CASES, NODES, BEAMS, st.booleans())
def test_lines_and_shapes_play_what_plain_minimax_does_at_their_depth(case, nodes, beam, as_shapes):
    value = cache(lambda grid: plain.board_value(case[0], grid, plain.mover(case[1]), line))
    spec = {"use": harness.line_heuristic(line)}
    if as_shapes:
        spec = {"use": "shapes", "counts": [1, 4, 9, 16, 25], "their_counts": [2, 4, 6, 8, 10]}
    assert_plays_as_plain(case, spec | {"nodes": nodes, "beam": beam}, value, as_shapes)


@pytest.mark.parametrize("compiled", [False, True])
@settings(max_examples=25)
@given(case=CASES, nodes=NODES, beam=BEAMS)
def test_an_evaluation_plays_what_plain_minimax_does_at_its_depth(compiled, case, nodes, beam):
    def value(grid):
        signs = [0 if it == "." else 1 if it == plain.mover(case[1]) else -1 for it in grid]
        return by_place(np.array(signs))

    use = harness.evaluation(by_place, board="array", marks=[1, -1, 0], view="x", compiled=compiled)
    assert_plays_as_plain(case, {"use": use, "nodes": nodes, "beam": beam}, value)


@pytest.mark.parametrize("use", ["exponential", "shapes"])
def test_more_nodes_go_deeper_and_score_as_that_fixed_depth(use):
    budgets = [1, 200, 10_000, 400_000]
    seen = [seen_by({"use": use, "nodes": nodes}, **MIDDLE_GAME) for nodes in budgets]
    assert [each.depth for each in seen][:3] == [1, 2, 3]
    assert seen[3].depth > 3
    for each in seen:
        assert each.moves == seen_by({"use": use, "depth": each.depth}, **MIDDLE_GAME).moves
    assert seen_by({"use": use, "nodes": 10**9, "depth": 2}, **MIDDLE_GAME).depth == 2


def test_an_evaluation_is_asked_no_more_often_than_its_nodes_allow():
    asked = []
    use = harness.evaluation(
        lambda board: asked.append(1) or by_place(board), board="array", view="x"
    )
    position = harness.Position.parse(*MIDDLE_GAME.values())
    for beam in (None, 3):
        with load_spec({"use": use, "nodes": 700, "beam": beam}).player(position.board) as player:
            player.scorer.repeats = False  # so that it is asked nothing twice
            asked.clear()
            player.choose(Batch.of([position]))
        assert 350 < len(asked) <= 700


@pytest.mark.parametrize("board", ["6x6x4", "connect4"])
def test_with_nodes_a_move_depends_on_no_other_game(board):
    start = harness.Position(harness.Board.parse(board))
    positions = [
        it.play(b) for it in map(start.play, start.legal_moves[:7]) for b in it.legal_moves[:7]
    ]
    for spec in ({"use": "exponential", "nodes": 5000}, {"use": "shapes", "nodes": 900, "beam": 3}):
        scorer, batch = load_spec(spec).scorer(start.board), Batch.of(positions)
        together, depths = scorer.score(batch, batch.legal, False).values, scorer.depths
        for row, position in enumerate(positions):
            alone = Batch.of([position])
            assert (scorer.score(alone, alone.legal, False).values == together[row]).all()
            assert scorer.depths[0] == depths[row]


def test_with_nodes_games_are_the_same_for_any_jobs():
    strategies = {"a": {"use": "exponential", "nodes": 3000}, "b": {"use": "shapes", "nodes": 500}}
    config = {"boards": "6x6x4", "games": 300, "openings": {"random_plies": 2}}
    config["strategies"] = strategies
    assert games_of(harness.run(config, jobs=1)) == games_of(harness.run(config, jobs=2))


@pytest.mark.parametrize("use", ["exponential", "shapes", "ultimate", "mcts", "monte_carlo"])
def test_with_time_it_blocks(use):
    seen = seen_by({"use": use, "time": 0.05}, "b1 a1 c1 e5 d1", "5x5x4")
    assert [move.cell for move in seen.moves if move.best] == [5]
    assert (seen.depth is None) == (use in ("mcts", "monte_carlo"))


@pytest.mark.parametrize("use", ["exponential", "shapes", "ultimate"])
def test_depth_1_is_always_finished(use):
    assert seen_by({"use": use, "time": 1e-9}, **MIDDLE_GAME).depth == 1


def test_time_leaves_out_waiting_and_other_threads():
    def spin():
        while time.thread_time() < 0.1:
            pass

    began, thread = thinking_seconds(), threading.Thread(target=spin)
    thread.start()
    thread.join()
    assert thinking_seconds() - began < 0.05


def test_a_run_with_time_says_so_once_and_resumes(mnk, no_plots):
    write("mine.py", "def f(board): return float(board[1].sum())")
    text = """
        boards: 5x5x4
        move_time: 5
        strategies:
          lines: {use: exponential, sweep: {time: [0.0005, 0.001]}}
          mine: {use: mine.py:f, as: {role: evaluation, board: array, view: x}, time: 0.001}
    """
    write("timed.yaml", text)
    first = mnk("run", "timed.yaml", "--games", 2, "--out", "out", "--jobs", 1, "--json")
    assert " ".join(first.json["findings"]).count("can't reproduce") == 1
    before = games_of("out")
    again = mnk("run", "timed.yaml", "--games", 4, "--out", "out", "--jobs", 1, "--resume")
    assert again.status == 0, again.err
    assert len(games_of("out")) == 12
    assert before.items() <= games_of("out").items()


@pytest.mark.parametrize("command", [("exact", "random"), ("audit",)])
def test_exact_answers_take_nodes_but_not_time(mnk, command):
    word, *others = command
    assert mnk(word, "{use: exponential, nodes: 50}", *others).status == 0
    refused = mnk(word, "{use: exponential, time: 0.01}", *others)
    assert refused.status == 2
    assert "`time` budget" in refused.err


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("{use: exponential, nodes: 5, time: 1}", "`nodes` or `time`, not both"),
        ("{use: ultimate, nodes: 10000, time: 1}", "`nodes` or `time`, not both"),
        ("{use: mcts, simulations: 5, time: 1}", "`simulations` or `time`, not both"),
        ("{use: shapes, nodes: 0}", "must be"),
        ("{use: shapes, time: 0}", "must be"),
        ("{use: exponential, time: soon}", "expected a number"),
        ("{use: exponential, depth: none}", "`depth` needs a value"),
        ("{use: mcts, simulations: none}", "`simulations` needs a value"),
        ("{use: expert, time: 1}", "expert has no option 'time'. Line heuristics"),
        ("{use: mcts, nodes: 5}", "mcts has no option 'nodes'"),
    ],
)
def test_a_budget_that_makes_no_sense_is_refused(spec, words):
    with pytest.raises(InputError, match=words):
        load_spec(spec)


def test_time_must_fit_in_move_time(mnk):
    write("mine.py", "import harness\nf = harness.line_heuristic(lambda mine, theirs, k: mine)")
    write("c.yaml", "move_time: 1\nstrategies: {a: {use: mine.py:f, time: 2}, b: random}")
    assert "overrun the `move_time`" in " ".join(mnk("check", "c.yaml").err.split())


@pytest.mark.parametrize(
    ("use", "budget", "gives_way"),
    [
        ("exponential", "nodes", "depth"),
        ("shapes", "time", "depth"),
        ("ultimate", "time", "nodes"),
        ("monte_carlo", "time", "playouts"),
    ],
)
def test_a_stored_strategy_loads_back_the_same(use, budget, gives_way):
    unset, spec = load_spec(use), load_spec({"use": use, budget: 7})
    assert budget not in unset.plain()
    assert gives_way not in spec.plain()
    assert load_spec(spec.plain()).options == spec.options
    assert with_options(spec, {budget: None}).plain() == unset.plain()


def test_a_depth_that_was_given_is_a_cap():
    assert seen_by({"use": "exponential", "depth": 1, "nodes": 10**6}, **MIDDLE_GAME).depth == 1
    assert seen_by({"use": "two_ply", "nodes": 10**6}, **MIDDLE_GAME).depth == 2


def test_a_functions_own_parameters_win():
    own = harness.line_heuristic(lambda mine, theirs, k, time=1: time * mine)
    keywords = harness.line_heuristic(lambda mine, theirs, k, **more: more["time"] * mine)
    for use in (own, keywords):
        assert harness.evaluate_heuristic({"use": use, "time": 0.5}, ".../.../...")[1][5] == 2
        assert load_spec({"use": use, "time": 0.5}).time_budget is None


@pytest.mark.parametrize(
    ("info", "seconds"),
    [
        ({}, None),
        ({"TIMEOUT_TURN": "soon", "TIME_LEFT": "2147483647"}, None),
        ({"TIMEOUT_TURN": "1000", "TIMEOUT_MATCH": "0", "TIME_LEFT": "0"}, 0.88),
        ({"TIMEOUT_TURN": "5000", "TIMEOUT_MATCH": "90000", "TIME_LEFT": "20000"}, 0.88),
        ({"TIMEOUT_MATCH": "20000"}, 0.88),
    ],
)
def test_what_a_manager_offers(info, seconds):
    offer = OfferedTime()
    for key, value in info.items():
        offer.note(key, value)
    assert offer.seconds() == pytest.approx(seconds)


@pytest.mark.parametrize("spec", ["{use: exponential, time: 3600}", "monte_carlo"])
def test_an_engine_stops_when_the_offer_runs_out(spec):
    text = b"START 15\nINFO timeout_turn 100\nTURN 7,7\nEND\n"
    done = subprocess.run(
        [*MNK, "engine", spec], input=text, capture_output=True, timeout=300, check=True
    )
    assert done.stdout.startswith(b"OK\n")
    assert b"," in done.stdout
