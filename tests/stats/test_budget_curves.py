"""What a doubling is worth, and where curves cross, in made-up games whose truth is known."""

from functools import cache

import numpy as np
import pytest

import harness
from harness.players.activity import Activity
from harness.reporting.plots.budgets import _figure
from harness.stats.intervals import expected_score
from harness.tournament.config.plan import Pairing
from harness.tournament.results.findings.budget_curves import (
    budget_curves,
    crossings,
    doubling_worth,
)
from harness.tournament.results.findings.summary import findings
from harness.tournament.results.leaderboard import Leaderboard
from harness.tournament.results.pairing_totals import PairingTotals

BUDGETS = (100, 200, 800)
POINTS = {f"{curve} nodes={nodes}": (curve, nodes) for curve in "ab" for nodes in BUDGETS}
SWEEPS = {"both": {name: {"nodes": nodes} for name, (_, nodes) in POINTS.items()}}


@cache
def plan():
    config = {"games": 2, "strategies": dict.fromkeys(POINTS, "random")}
    return harness.run(config, jobs=1).manifest.plan


def simulated(seed, lines, pairs=100, seconds_a_node=(1e-5, 1e-5)):
    """`lines` has a's and b's rating at 100 nodes, and what a doubling adds."""
    rng, board, totals = np.random.default_rng(seed), plan().boards[0], {}
    lines, costs = (dict(zip("ab", each, strict=True)) for each in (lines, seconds_a_node))
    elo = {
        name: lines[curve][0] + lines[curve][1] * np.log2(nodes / 100)
        for name, (curve, nodes) in POINTS.items()
    }
    for a, b in plan().meetings:
        pairing = Pairing.of(board, a, b)
        wins = rng.random((2, pairs)) < expected_score(elo[pairing.first] - elo[pairing.second])
        totals[pairing] = each = PairingTotals(pairing, plan().conditions, pairs)
        each.outcomes[:], each.played = 6 * wins[0] + 2 * ~wins[1], pairs
        each.by_outcome = np.bincount(each.outcomes, minlength=9)
    leaderboard = Leaderboard(plan(), board, totals, frozenset(POINTS), SWEEPS)
    leaderboard.activity = {
        name: Activity(positions=1, processor_seconds=nodes * costs[curve])
        for name, (curve, nodes) in POINTS.items()
    }
    return leaderboard


def crossings_in(leaderboard):
    return list(crossings(leaderboard, budget_curves(leaderboard)))


def test_the_interval_of_a_doubling_covers_the_truth_and_is_no_wider_than_it_need_be():
    boards = [simulated(seed, [(0, 60), (50, 20)]) for seed in range(150)]
    found = [
        doubling_worth(each, curve)
        for each in boards
        for curve in budget_curves(each)
        if curve.name == "a"
    ]
    elos, lows, highs = np.array(found).T
    assert np.mean((lows <= 60) & (highs >= 60)) >= 0.92
    assert np.mean(highs - lows) == pytest.approx(2 * 1.96 * elos.std(), rel=0.2)


@pytest.mark.parametrize("lines", [[(0, 40), (0, 40)], [(0, 60), (0, 20)]])
def test_curves_that_coincide_or_only_touch_seldom_cross(lines):
    assert sum(bool(crossings_in(simulated(seed, lines))) for seed in range(60)) <= 2


def test_curves_cross_where_their_times_say_and_not_their_budgets():
    # At t = 2^d ms, a has 100 d and b, whose nodes cost double, 190 + 10 (d − 1). So d = 2.
    leaderboard = simulated(1, [(0, 100), (190, 10)], 2000, seconds_a_node=(1e-5, 2e-5))
    (crossing,) = crossings_in(leaderboard)
    assert (crossing.early, crossing.late) == ("b", "a")
    assert crossing.seconds == pytest.approx(0.004, rel=0.1)
    said = " ".join(findings(leaderboard))
    assert "b is significantly stronger at 2 ms, and a at 8 ms" in said
    assert "For a, a doubling of `nodes` is worth +" in said


def test_curves_without_a_time_in_common_dont_cross():
    assert crossings_in(simulated(1, [(0, 100), (190, 10)], 2000, (1e-5, 1e-3))) == []


def test_a_rating_that_is_only_a_bound_is_left_out_of_the_slope():
    leaderboard = simulated(1, [(0, 3000), (0, 30)])
    worth = {it.name: doubling_worth(leaderboard, it) for it in budget_curves(leaderboard)}
    assert worth["a"] is None
    assert worth["b"].low < 30 < worth["b"].high


def test_the_plot_labels_each_point_with_its_budget():
    curves = budget_curves(simulated(0, [(0, 50), (20, 30)]))
    labels = [text.get_text() for text in _figure("3x3x3", curves).axes[0].texts]
    assert labels == 2 * ["100 nodes", "200 nodes", "800 nodes"]
