"""mnk compare, the sequential test."""

import math

import numpy as np
import pytest
from scipy import optimize
from support import reference_rows

import harness
from harness.stats.sprt import Sprt, log_likelihood_ratio


@pytest.mark.parametrize("row", reference_rows("sprt.csv"))
def test_the_reference_ratios(row):
    counts = np.array([[int(row[f"n{points}"]) for points in range(5)]])
    (ratio,) = log_likelihood_ratio(counts, float(row["elo0"]), float(row["elo1"]))
    assert ratio == pytest.approx(float(row["llr"]), abs=1e-4)


@pytest.mark.parametrize("shape", [[1, 4, 6, 4, 1], [0.1, 1, 8, 1, 0.1]], ids=["open", "drawish"])
@pytest.mark.parametrize(("elo", "wrong"), [(0, "H1"), (30, "H0")])
def test_it_keeps_its_error_rates(shape, elo, wrong):
    def tilted(tilt):
        weights = shape * np.exp(tilt * np.arange(5))
        return weights / weights.sum()

    score = 1 / (1 + 10 ** (-elo / 400))
    chances = tilted(optimize.brentq(lambda t: tilted(t) @ np.linspace(0, 1, 5) - score, -5, 5))
    chance, errors = np.random.default_rng(elo), 0
    for _ in range(300):
        test = Sprt(elo1=30)
        while test.decision == "undecided":
            test.add(chance.choice(5, 150, p=chances))
        errors += test.decision == wrong
    assert 3 <= errors <= 23  # 5% of 300 is 15, and more than 23 has a chance of 2%


def test_it_stops_at_the_first_pair_that_crosses_a_bound(mnk):
    arguments = ["compare", "two_ply", "subgame", "--random-plies", 2, "--seed", 5, "--json"]
    duel = mnk(*arguments).json
    assert (duel["decision"], duel["games"]) == ("H1", 2 * sum(duel["pentanomial"]))
    assert duel["llr"] >= math.log(19)
    assert duel["score"] == pytest.approx(np.average(range(5), weights=duel["pentanomial"]) / 4)
    sooner = mnk(*arguments, "--max-games", duel["games"] - 2).json
    assert (sooner["decision"], sooner["games"]) == ("undecided", duel["games"] - 2)
    config = {"seed": 5, "games": duel["games"], "openings": {"random_plies": 2}}
    played = harness.run(config | {"strategies": ["two_ply", "subgame"]})
    assert played.comparisons.score[0] == pytest.approx(duel["score"])


def test_all_draws_end_in_h0_worded_as_what_it_is(mnk):
    shown = mnk("compare", "expert", "two_ply").out
    assert shown.startswith("expert is not 10 Elo stronger than two_ply")
    assert "doesn't show that they are equal" in shown


def test_jobs_change_nothing(mnk):
    arguments = ["compare", "two_ply", "subgame", "--random-plies", 2, "--json", "--jobs"]
    assert mnk(*arguments, 2).json == mnk(*arguments, 1).json


@pytest.mark.parametrize(
    ("board", "words"), [("3x3", "Every game was drawn"), ("4x4x3", "first mover won every game")]
)
def test_it_says_when_the_games_leave_skill_no_room(board, words):
    (finding,) = harness.compare("perfect", "ultimate", board=board, jobs=1).findings
    assert words in finding


def test_all_losses_show_that_it_is_weaker():
    duel = harness.compare("random", "two_ply", board="9x9")
    assert (duel.decision, duel.score) == ("H0", 0)
    assert duel.verdict == "random is weaker than two_ply."


def test_all_wins_end_too():
    duel = harness.compare("two_ply", "random", board="9x9")
    assert (duel.decision, duel.score) == ("H1", 1)


def test_without_chance_it_does_not_decide():
    duel = harness.compare("{use: two_ply, ties: first}", "constant")
    assert (duel.decision, duel.games) == ("undecided", 2)
    assert "random_plies=2" in duel.verdict


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--elo0", 10, "--elo1", 5], "must be above --elo0"),
        (["--alpha", 0], "--alpha"),
        (["--random-plies", 5], "the most there is 4"),
    ],
)
def test_bad_flags(mnk, flags, words):
    reply = mnk("compare", "random", "expert", *flags)
    assert reply.status == 2
    assert words in reply.err
