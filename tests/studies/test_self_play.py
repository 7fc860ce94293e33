"""Learning a table of shapes by self-play."""

import numpy as np
import plain_rules as plain
import pytest
from hypothesis import given, settings, strategies as st

import harness
from harness.errors import InputError
from harness.game import Batch
from harness.search.alpha_beta import score_by_search
from harness.search.evaluation import Horizon
from harness.studies.discovery.learning import learn
from harness.studies.discovery.table import Table


def tables(board, games, depth=2, seed=0, jobs=1):
    return dict(learn(harness.Board.parse(board), games, depth, seed, jobs))


def score_of(table, opponent):
    strategies = {"learnt": {"use": "shapes"} | table.options(), "opponent": {"use": opponent}}
    play = {"depth": 2, "rules": ["win", "block"]}
    config = {"boards": str(table.board), "games": 1000, "openings": {"random_plies": 4}}
    config["strategies"] = {name: spec | play for name, spec in strategies.items()}
    return harness.run(config, jobs=1).comparisons.score[0]


@pytest.mark.parametrize("board", ["7x7x4", "connect4"])
def test_learning_gains(board):
    learnt = tables(board, 3000)[3000]
    assert score_of(Table.zeros(learnt.board), "shapes") < 0.35
    assert score_of(learnt, "shapes") > 0.55


def test_the_seed_alone_decides_the_tables():
    # At depth 3 a round is enough work to be shared out.
    alone, shared = (tables("connect4", 330, depth=3, jobs=jobs) for jobs in (1, 3))
    assert list(alone) == list(shared) == [200, 330]
    assert alone[330].options() == shared[330].options()
    assert alone[330].options() != tables("connect4", 330, depth=3, seed=1)[330].options()


@pytest.mark.parametrize("board", ["2x1x2", "1x2x2g", "2x2x2", "3x3", "1x5x3g", "6x6x6"])
def test_a_small_or_drawn_board_gets_finite_weights(board):
    assert np.isfinite(tables(board, 3, depth=3)[3].weights).all()


@pytest.mark.parametrize("board", ["3x3x1", "9x9x8"])
def test_a_k_without_a_table_is_refused(board):
    with pytest.raises(InputError, match="k must be from 2 to 7"):
        tables(board, 1)


@settings(max_examples=25)
@given(plain.unfinished(st.sampled_from([(5, 4, 4), (5, 4, 3, "g")])), st.integers(1, 3))
def test_self_play_searches_as_the_strategy_does(case, depth):
    board = harness.Board.parse(plain.board_name(case[0]))
    table = Table(board, np.random.default_rng(0).normal(size=Table.zeros(board).weights.shape))
    spec = {"use": "shapes", "depth": depth} | table.options()
    (seen,) = harness.score(plain.notation(*case), [spec], board=board)
    batch = Batch.of([harness.Position.parse(plain.notation(*case), board)])
    evaluation = table.evaluation(batch.side, depth).for_batch(batch)
    scores = score_by_search(batch, batch.legal, evaluation, Horizon(depth, 1e6), exact=True)
    for move in seen.moves:
        assert scores.values[0, move.cell - 1] == pytest.approx(move.score)
