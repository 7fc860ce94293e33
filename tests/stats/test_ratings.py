"""Ratings: one scale with the head-to-head figure, bounds, and intervals that cover the truth."""

import json
import math
from functools import cache

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from support import write

import harness
from harness.stats.intervals import Estimate
from harness.stats.ratings import Meeting, fit_ratings

FIELDS = {  # true ratings, and how many of the weaker side's points come from draws
    "close": ([100, 0, -100], 0.2),
    "one far ahead": ([900, 0, -50, -100], 0.2),
    "spread out": ([600, 200, -200, -600], 0.5),
    "drawish": ([10, 0, 0, -5], 0.97),
    "drawish and lopsided": ([300, 290, 280, -500], 0.97),
    "a lopsided duel": ([800, 0], 0.5),
}


def elo(score):
    return 400 * math.log10(score / (1 - score))


@cache
def largest_groups(players, took_points):
    """(players,): who is in a largest group whose members took points from one another."""
    edges = np.zeros((players, players), bool)
    edges[tuple(zip(*took_points, strict=True))] = True
    groups = connected_components(edges, connection="strong")[1]
    sizes = np.bincount(groups)[groups]
    return sizes == sizes.max()


def coverage_of(truth, drawn, pairs, runs):
    """(players,): how often each interval holds the true rating, in simulated round robins."""
    truth, players = np.array(truth), np.eye(len(truth))
    firsts, seconds = np.triu_indices(len(truth), 1)
    sides = players[firsts] - players[seconds]
    score = 1 / (1 + 10 ** (-sides @ truth / 400))[:, None, None]
    half = drawn * np.minimum(score, 1 - score)
    luck = np.random.default_rng(pairs).random((runs, len(sides), pairs, 2))
    games = (luck >= 1 - score - half) / 2 + (luck >= 1 - score + half) / 2
    by_pair = (games[..., 0] + games[..., 1]) / 2

    @cache
    def covered(means, variances):
        met = list(zip(firsts.tolist(), seconds.tolist(), means, variances, strict=True))
        meetings = [
            Meeting(a, b, Estimate(mean, variance, pairs, 2 * pairs), 2 * pairs)
            for a, b, mean, variance in met
        ]
        took_points = [(a, b) for a, b, mean, _ in met if mean > 0]
        took_points += [(b, a) for a, b, mean, _ in met if mean < 1]
        anchored = truth - truth[largest_groups(len(truth), tuple(took_points))].mean()
        covariance = sides.T * variances @ sides * (2 * pairs) ** 2
        _, lows, highs = np.array(fit_ratings(meetings, covariance)).T
        return (lows <= anchored) & (anchored <= highs)

    means, variances = by_pair.mean(axis=2), by_pair.var(axis=2, ddof=1) / pairs
    return np.mean(list(map(covered, map(tuple, means), map(tuple, variances))), axis=0)


@pytest.mark.parametrize("pairs", [10, 50, 1000])
@pytest.mark.parametrize("field", FIELDS)
def test_intervals_cover_the_true_ratings(field, pairs):
    coverage = coverage_of(*FIELDS[field], pairs, runs=200)
    assert coverage.min() >= 0.92
    assert pairs < 1000 or coverage.mean() <= 0.99


@pytest.mark.parametrize("games", [100, 100_000])
def test_between_two_the_gap_and_its_interval_are_the_head_to_head_figures(games):
    results = harness.run({"games": games, "strategies": ["two_ply", "rule_book"]}, jobs=1)
    duel, (top, bottom) = results.comparisons.iloc[0], results.standings.itertuples()
    gaps = [top.elo - bottom.elo, top.elo_low - bottom.elo_high, top.elo_high - bottom.elo_low]
    scores = [duel.score, duel.score_low, duel.score_high]
    assert gaps == pytest.approx(list(map(elo, scores)), abs=0.01)
    as_x, as_o = harness.exact("two_ply", "rule_book"), harness.exact("rule_book", "two_ply")
    assert gaps[1] < elo((as_x.x_wins + as_o.o_wins) / 2 + (as_x.draws + as_o.draws) / 4) < gaps[2]
    first_move = (results.pairings.x_wins + results.pairings.draws / 2).sum() / games
    assert results.findings[-1].endswith(f"{elo(first_move):+.0f} Elo.")
    (explained,) = (each for each in results.findings if "ratings" in each)
    assert explained.endswith(
        f"{gaps[0]:+.0f} Elo. That is the gap between their ratings, "
        f"+{top.elo:.0f} and −{top.elo:.0f}."
    )


def test_the_ratings_expect_the_points_that_each_strategy_took():
    names = ["two_ply", "expert", "constant", "combined", "random"]
    results = harness.run({"games": 1000, "strategies": names}, jobs=1)
    for row in results.standings.itertuples():
        expected = 1 / (1 + 10 ** ((results.standings.elo - row.elo) / 400))
        assert (expected.sum() - 0.5) / 4 == pytest.approx(row.score)
    found = " ".join(results.findings)
    assert "The ratings predict the score of" in found
    assert "against combined, and their ratings predict" in found


def test_a_field_that_one_number_fits_gets_no_warning():
    copies = {f"copy {number}": "random" for number in range(8)}
    assert "badly" not in " ".join(harness.run({"games": 40, "strategies": copies}).findings)


def test_a_perfect_score_gets_a_bound(mnk, no_plots):
    config = {"games": 100, "boards": "9x9", "strategies": ["random", "two_ply"]}
    shown = mnk("run", write("a.yaml", json.dumps(config))).out
    results = harness.load("results/a")
    top, bottom = results.standings.itertuples()
    assert top.elo - bottom.elo == pytest.approx(elo(1 - results.comparisons.score_high[0]))
    assert (top.elo_low, top.elo_high, bottom.elo_low) == (top.elo, 9999, -9999)
    assert f"≥ +{top.elo:.0f}" in shown
    assert f"≤ −{top.elo:.0f}" in shown
    json.dumps(results.to_dict(), allow_nan=False)


@pytest.mark.parametrize(("games", "figure"), [(10, "unrated"), (12, "≥ +")])
def test_a_sweep_needs_twelve_games_for_a_bound(mnk, no_plots, games, figure):
    config = {"games": games, "boards": "9x9", "strategies": ["random", "two_ply"]}
    assert figure in mnk("run", write("a.yaml", json.dumps(config)), "--jobs", 1).out


def test_a_strategy_that_loses_every_game_moves_no_other_rating():
    def ratings(*more):
        config = {"games": 100, "boards": "9x9", "strategies": ["two_ply", "subgame", *more]}
        return harness.run(config, jobs=1).standings[["elo", "elo_low", "elo_high"]].to_numpy()

    with_loser = ratings("random")
    assert with_loser[:2] == pytest.approx(ratings())
    assert with_loser[2, 2] < with_loser[1, 0] - 400


def test_one_repeated_pairing_does_not_blur_a_whole_field():
    def widths(fixed):
        strategies = {"a": fixed, "b": "constant", "c": "random", "d": "subgame"}
        standings = harness.run({"games": 2000, "strategies": strategies}, jobs=1).standings
        return (standings.elo_high - standings.elo_low).to_numpy()

    with_chance = widths("{use: two_ply, ties: first, epsilon: 1e-9}")
    assert widths("{use: two_ply, ties: first}") == pytest.approx(with_chance)
