"""The strategy `shapes`, and the option `beam`."""

import json
from functools import cache

import plain_rules as plain
import pytest
from hypothesis import given, settings, strategies as st
from support import REFERENCE, games_of, write

import harness

WEIGHTS = st.integers(-4, 9)
COUNTS = st.lists(WEIGHTS, max_size=5)
SHAPES = st.dictionaries(
    st.text("XX..OB", min_size=1, max_size=4) | st.text("X.B", min_size=5, max_size=8),
    WEIGHTS,
    max_size=3,
)
OPTIONS = st.fixed_dictionaries(
    {"shapes": SHAPES},
    optional={"counts": COUNTS, "their_counts": COUNTS, "their_shapes": SHAPES, "center": WEIGHTS},
)


def plain_count(shape, grid, pattern, mark):
    if pattern not in ("playable", "parity"):
        return plain.shape_count(shape, grid, pattern, mark)
    kinds = []
    for line in plain.lines(*shape) if "g" in shape else ():
        gaps = [cell for cell in line if grid[cell] != mark]
        if len(gaps) == 1 and gaps[0] in plain.legal(shape, grid):
            kinds.append("playable")
        elif len(gaps) == 1 and grid[gaps[0]] == ".":
            filled = grid
            while others := set(plain.legal(shape, filled)) - set(gaps):
                filled = plain.put(filled, min(others), plain.mover(filled))
            kinds.append("parity" if plain.mover(filled) == mark else None)
    return kinds.count(pattern)


def plain_value(shape, me, options):
    width, height, *_ = shape

    def worth(grid, mark, prefix):
        counts = options.get(f"{prefix}counts", options.get("counts", []))
        shapes = options.get(f"{prefix}shapes", options["shapes"])
        by_marks = dict(enumerate(counts, start=1))
        own = [divmod(cell, width) for cell, sign in enumerate(grid) if sign == mark]
        steps = sum(abs(r - (height - 1) / 2) + abs(c - (width - 1) / 2) for r, c in own)
        return (
            plain.board_value(shape, grid, mark, lambda a, b, k: 0 if b else by_marks.get(a, 0))
            + sum(w * plain_count(shape, grid, it, mark) for it, w in shapes.items())
            - options.get("center", 0) * steps
        )

    return cache(lambda grid: worth(grid, me, "") - worth(grid, plain.OTHER[me], "their_"))


def assert_searches_as_plain(case, spec, value, depth, beam):
    (shape, grid), me = case, plain.mover(case[1])
    searched = plain.in_beam(shape, grid, me, value, beam if depth > 1 else None)
    worth = {
        cell + 1: plain.search(shape, plain.put(grid, cell, me), me, value, depth, beam)
        for cell in searched
    }
    spec = spec | {"depth": depth, "beam": beam}
    (seen,) = harness.score(plain.notation(*case), [spec], board=plain.board_name(shape))
    for move in seen.moves:
        assert (move.probability > 0) == (worth.get(move.cell) == max(worth.values()))
        outcome, detail = worth.get(move.cell, (None, None))
        if outcome == 0:
            assert move.score == detail
        else:
            ending = outcome and f"{'win' if outcome > 0 else 'loss'} in {abs(detail)}"
            assert move.label == (ending or "skipped")


def test_the_reference_scores():
    cases = [json.loads(line) for line in (REFERENCE / "shapes.jsonl").read_text().splitlines()]
    assert len(cases) == 48
    for case in cases:
        (seen,) = harness.score(case["position"], [case["strategy"]], board=case["board"])
        assert [move.cell for move in seen.moves if move.best] == case["best"], case
        scores = {str(move.cell): move.score for move in seen.moves if " in " not in move.label}
        assert scores == pytest.approx(case["scores"], abs=1e-9), case


@settings(max_examples=110)
@given(
    st.tuples(
        plain.unfinished(plain.with_gravity_too(plain.shapes()), most_free=6), st.integers(1, 4)
    )
    | st.tuples(plain.unfinished(plain.with_gravity_too(plain.shapes(longest=4))), st.just(2))
    | st.tuples(plain.unfinished(st.just((9, 2, 5))), st.just(1)),
    OPTIONS,
    st.none() | st.integers(1, 3),
)
def test_it_agrees_with_a_plain_twin(case, options, beam):
    (shape, grid), depth = case
    value = plain_value(shape, plain.mover(grid), options)
    assert_searches_as_plain((shape, grid), {"use": "shapes"} | options, value, depth, beam)


@settings(max_examples=30)
@given(
    plain.unfinished(plain.with_gravity_too(plain.shapes()), most_free=6),
    st.integers(1, 4),
    OPTIONS,
)
def test_the_movers_view_values_the_side_to_move_at_the_leaf(case, depth, options):
    shape, me = case[0], plain.mover(case[1])
    to_side = {side: plain_value(shape, side, options) for side in plain.OTHER}

    def value(grid):
        mover = plain.mover(grid)
        return to_side[mover](grid) * (1 if mover == me else -1)

    assert_searches_as_plain(case, {"use": "shapes", "view": "mover"} | options, value, depth, None)


THREATS = st.fixed_dictionaries({"playable": WEIGHTS, "parity": WEIGHTS, "X.X": WEIGHTS})


@settings(max_examples=50)
@given(
    plain.unfinished(
        st.sampled_from(
            [(4, 4, 3, "g"), (4, 5, 4, "g"), (5, 5, 4, "g"), (3, 3, 2, "g"), (3, 3, 3)]
        ),
        most_free=12,
    ),
    st.fixed_dictionaries({"shapes": THREATS, "their_shapes": THREATS}),
    st.integers(1, 3),
    st.none() | st.just(2),
)
def test_playable_and_parity_agree_with_a_plain_twin(case, options, depth, beam):
    value = plain_value(case[0], plain.mover(case[1]), options)
    assert_searches_as_plain(case, {"use": "shapes"} | options, value, depth, beam)


@pytest.mark.parametrize("depth", [1, 2])
def test_playable_and_parity_are_explained(mnk, depth):
    position = "......./......./......./.XXX.../.OOX.../.OXO.O."
    spec = f"{{use: shapes, shapes: {{Playable: 3, parity: 2}}, view: mover, depth: {depth}}}"
    arguments = ["score", position, "--board", "connect4", "-s", spec, "--explain", 42, "--json"]
    (seen,) = mnk(*arguments).json
    terms = seen["explanation"]["terms"]
    assert {"whose": "X", "name": "parity", "count": 2, "value": 4} in terms
    assert sum(term["value"] for term in terms) == seen["moves"][-1]["score"]


@settings(max_examples=60)
@given(
    plain.unfinished(plain.with_gravity_too(plain.shapes(longest=4))),
    st.integers(2, 4),
    st.integers(1, 2),
)
def test_a_line_heuristics_beam_agrees_with_a_plain_twin(case, depth, beam):
    def line(mine, theirs, k):
        return 0 if mine and theirs else mine**2 - 2 * theirs

    value = cache(lambda grid: plain.board_value(case[0], grid, plain.mover(case[1]), line))
    assert_searches_as_plain(case, {"use": harness.line_heuristic(line)}, value, depth, beam)


def games_by(spec, board):
    config = {"games": 20, "boards": board, "openings": {"random_plies": 3}}
    return games_of(harness.run(config | {"strategies": {"a": spec, "b": "subgame"}}, jobs=1))


@pytest.mark.parametrize(
    ("depth", "board"), [(2, "11x11x5"), (3, "6x7x4"), (4, "5x4x4"), (2, "connect4")]
)
def test_counts_alone_and_a_wide_beam_play_as_the_line_heuristic(depth, board):
    lines = {"use": "exponential", "factor": 2.7, "depth": depth}
    counts = {"use": "shapes", "counts": [2.7**n for n in range(1, 5)], "depth": depth}
    expected = games_by(lines, board)
    for spec in (counts, counts | {"beam": 121}, lines | {"beam": 121}):
        assert games_by(spec, board) == expected


def test_a_table_of_cells():
    spec = {"use": "shapes", "cells": [[1, 2, 3], [4, 5, 6]]}
    assert harness.evaluate_heuristic(spec, "X../..O", board="3x2x3")[1] == {
        cell: 1 - 6 + cell for cell in (2, 3, 4, 5)
    }


def test_a_functions_own_beam_wins():
    own = harness.line_heuristic(lambda mine, theirs, k, beam=1: beam * mine)
    assert harness.evaluate_heuristic({"use": own, "beam": 0.5}, ".../.../...")[1][5] == 2


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_the_shapes_that_are_shown_add_up_to_the_score(mnk, depth):
    position = "......./..XX.../...O.../..O..../......./......./......."
    spec = "{use: shapes, counts: [1, 3], shapes: {.XXX.: 8, _xx_: 2}, center: 0.5, depth: %d}"
    arguments = ["score", position, "-s", spec % depth, "--explain"]
    for which in ("best", 49):
        (seen,) = mnk(*arguments, which, "--json").json
        moves, terms = seen["explanation"]["moves"], seen["explanation"]["terms"]
        (move,) = (each for each in seen["moves"] if each["cell"] == moves[0])
        assert (len(moves), move["best"]) == (depth, which == "best")
        assert sum(term["value"] for term in terms) == pytest.approx(move["score"])
    assert "line with 1" in mnk(*arguments, 12).out
    assert "is taken" in mnk(*arguments, 10).err


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("shapes: {.XYX.: 1}", "a shape is 1 to 8"),
        ("shapes: {.XXXXXXX.: 1}", "a shape is 1 to 8"),
        ("shapes: {.XX.: 1, _XX_: 2}", "given twice"),
        ("shapes: [.XX.]", "shapes with weights"),
        ("cells: [[1, 2], [3, 4]]", "3 rows of 3 numbers"),
        ("counts: [1e308, 1e308]", "overflow"),
        ("beam: 0", "must be from 1"),
    ],
)
def test_a_bad_option_is_named_with_its_line(mnk, option, words):
    config = f"strategies:\n  r: random\n  s: {{use: shapes, {option}}}"
    reply = mnk("check", write("a.yaml", config))
    assert reply.status == 2
    assert reply.err.startswith("error: a.yaml, line 3")
    assert words in reply.err


@pytest.mark.parametrize(
    "board", ["4x4x3", "7x7x4", "11x11x5", "12x12x6", "14x14x9", "connect4", "13x8x5g"]
)
def test_the_default_weights_play_sensibly_for_any_k(board):
    strategies = {"shapes": {"use": "shapes", "depth": 2}, "rival": "subgame"}
    config = {"games": 200, "boards": board, "openings": {"random_plies": 2}}
    assert harness.run(config | {"strategies": strategies}, jobs=1).comparisons.score[0] >= 0.5
