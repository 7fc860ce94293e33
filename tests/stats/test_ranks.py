"""Rank ranges, and intervals where one result is rare, held against known truths."""

import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from support import write

import harness
from harness.stats.intervals import Estimate
from harness.stats.ranks import rank_ranges
from harness.stats.ratings import NO_LIMIT, Rating, mean_rating
from harness.tournament.config.plan import Pairing
from harness.tournament.results.entry_tables import overall_table
from harness.tournament.results.leaderboard import Leaderboard
from harness.tournament.results.pairing_totals import PairingTotals

# A pair's outcome is 3 × the first strategy's half points as X + the second's as X.
SPLIT, SWEPT, LOST = 8, 6, 2


def plan_of(players, **settings):
    strategies = {f"p{number:03}": "random" for number in range(players)}
    return harness.run({"games": 2, "strategies": strategies} | settings, jobs=1).manifest.plan


def simulated(plan, outcomes_of):
    """A leaderboard of made-up games. `outcomes_of(a, b)` gives two numbered players' pairs."""
    board, totals = plan.boards[0], {}
    for a, b in plan.meetings:
        pairing = Pairing.of(board, a, b)
        outcomes = outcomes_of(int(pairing.first[1:]), int(pairing.second[1:]))
        totals[pairing] = each = PairingTotals(pairing, plan.conditions, len(outcomes))
        each.outcomes[:], each.played = outcomes, len(outcomes)
        each.by_outcome = np.bincount(outcomes, minlength=9)
    return Leaderboard(plan, board, totals, frozenset(plan.names))


def by_name(leaderboard):
    return sorted(leaderboard.standings, key=lambda each: each.name)


def ranks_of(table):
    return {row.strategy: (row.rank_low, row.rank_high) for row in table.itertuples()}


@pytest.mark.parametrize("pairs", [20, 100, 1000])
def test_a_score_is_covered_however_rare_a_swept_pair_is(pairs):
    """Exact coverage, summed over the number of swept pairs."""
    counts = np.arange(min(pairs, 60) + 1)
    scores = [Estimate.of(0.5 + (np.arange(pairs) < swept) / 2, 2 * pairs) for swept in counts]
    lows, highs = np.array([each.interval() for each in scores]).T
    for rate in np.arange(0.1, 10, 0.05) / pairs:
        covers = (lows <= 0.5 + rate / 2) & (0.5 + rate / 2 <= highs)
        assert stats.binom.pmf(counts, pairs, rate) @ covers >= 0.93
    for each, low, high in zip(scores[:12], lows, highs, strict=False):
        assert [each.p_value(low), each.p_value(high)] == pytest.approx([0.05, 0.05])


@pytest.mark.parametrize("expected", [2, 3.5])
def test_standings_ratings_and_ranks_are_covered_when_sweeps_are_rare(expected):
    """Player 0 now and then sweeps player 1, and both always sweep player 2."""
    plan, rate, counts, covered = plan_of(3), expected / 100, np.arange(16), []
    for swept in counts:
        rare = np.where(np.arange(100) < swept, SWEPT, SPLIT)
        pairs = {1: rare, 2: np.full(100, SWEPT)}
        best = by_name(simulated(plan, lambda a, b, pairs=pairs: pairs[b]))[0]
        elo = 200 * np.log10((1 + rate) / (1 - rate))
        score_holds = best.low <= 0.75 + rate / 4 <= best.high
        covered.append(
            [score_holds, best.rating.low <= elo <= best.rating.high, best.rank.low == 1]
        )
    assert (stats.binom.pmf(counts, 100, rate) @ np.array(covered)).min() >= 0.93


@pytest.mark.parametrize(
    ("strengths", "gauntlet"),
    [
        ([0, 0, 0, 0, 0], []),
        ([2, 0.1, 0, 0, -2], []),
        ([0, 0, 0, 0, -2], ["p000"]),
        ([0, 1.5, 0, 0, -2], ["p000", "p001"]),
    ],
)
def test_a_rank_range_holds_every_place_that_is_truly_the_entrys(strengths, gauntlet):
    plan, chance, covered, widths = plan_of(5, gauntlet=gauntlet), np.random.default_rng(1), [], []
    true = np.array(strengths)
    best, worst = 1 + (true > true[:, None]).sum(axis=1), (true >= true[:, None]).sum(axis=1)
    for _ in range(100):
        form = chance.normal(0, 0.5, (5, 60))  # a round's opening suits some players

        def outcomes_of(a, b, form=form):
            wins = chance.random((2, 60)) < special.expit(true[a] + form[a] - true[b] - form[b])
            return 6 * wins[0] + 2 * ~wins[1]

        low, high = np.array([each.rank for each in by_name(simulated(plan, outcomes_of))]).T
        covered.append((low <= best) & (worst <= high))
        widths.append((high - low) - (worst - best))
    assert np.mean(covered) >= 0.93
    assert np.mean(widths) < 1  # a gap of 0.1 is too small to settle


def test_a_lead_is_judged_round_by_round():
    """Openings swing both players' scores against the third alike, which hides no steady lead."""
    rounds = np.arange(400)
    swings = np.where(rounds % 2, SWEPT, LOST)
    pairs = {(0, 1): np.full(400, SPLIT), (0, 2): np.where(rounds % 20, swings, SWEPT)}
    leaderboard = simulated(plan_of(3), lambda a, b: pairs.get((a, b), swings))
    first, second, _ = by_name(leaderboard)
    assert first.low < second.high
    assert (first.rank.high, second.rank.low) == (2, 2)
    overall = ranks_of(overall_table([leaderboard], {}))
    assert overall == {each.name: each.rank for each in leaderboard.standings}


def test_between_two_the_ranks_agree_with_the_verdict():
    plan, decided = plan_of(2), set()
    for swept, lost in combinations(range(14), 2):
        outcomes = np.repeat([LOST, SWEPT, SPLIT], [swept, lost, 10])
        leaderboard = simulated(plan, lambda a, b, outcomes=outcomes: outcomes)
        decided.add(is_decided := leaderboard.comparisons[0].is_significant)
        wanted = [(1, 1), (2, 2)] if is_decided else [(1, 2), (1, 2)]
        assert [each.rank for each in leaderboard.standings] == wanted
    assert decided == {True, False}


def test_three_equal_entries_above_a_fourth_share_their_ranks_everywhere(mnk, no_plots):
    strategies = dict.fromkeys("abc", "two_ply") | {"d": "random"}
    shown = mnk("run", write("a.yaml", json.dumps({"games": 400, "strategies": strategies}))).out
    results = harness.load("results/a")
    data, wanted = results.to_dict(), dict.fromkeys("abc", (1, 3)) | {"d": (4, 4)}
    for name in ("standings", "overall"):
        assert ranks_of(pd.read_csv(results.out / f"{name}.csv")) == wanted
        assert ranks_of(pd.DataFrame(data[name])) == wanted
        assert results.table(name).count("1–3") == 3
    page = (results.out / "report.html").read_text(encoding="utf-8")
    assert page.count('"Rank">1–3<') == shown.count("\n1–3 ") == 3
    assert "leave first place open between" in results.findings[1]


def test_repeating_the_same_games_settles_no_rank():
    strategies = {"a": "{use: two_ply, ties: first}", "b": "constant"}
    results = harness.run({"games": 1000, "strategies": strategies}, jobs=1)
    assert ranks_of(results.standings) == ranks_of(results.overall) == {"a": (1, 2), "b": (1, 2)}


def test_nobody_is_surely_first_while_another_may_be():
    p_values = np.ones((4, 4))
    p_values[0, 1:] = 0.04, 1e-9, 1e-9  # enough for the leader's correction, not for the second's
    assert rank_ranges(p_values) == [(1, 2), (1, 4), (2, 4), (2, 4)]


def test_in_a_gauntlet_an_entry_that_took_no_point_is_below_one_that_took_some():
    strategies = {"none": "constant", "some": {"use": "two_ply", "epsilon": 0.55}, "top": "two_ply"}
    config = {"games": 200, "boards": "7x7x4", "gauntlet": "top", "strategies": strategies}
    standings = harness.run(config).standings.set_index("strategy")
    assert 0 == standings.score["none"] < standings.score["some"]
    assert standings.elo["none"] > standings.elo["some"]  # since it is only a ceiling
    assert list(standings.index) == ["top", "some", "none"]


def test_overall_ranks_a_gauntlet_by_strength_and_not_by_who_had_the_easier_opponents():
    """The reference p000 feasts on five weak entries, so it outscores p001, who beats it."""
    plan, true = plan_of(7, gauntlet=["p000"]), [0, 0.6, -2, -2, -2, -2, -2]
    chance = np.random.default_rng(1)

    def outcomes_of(a, b):
        wins = chance.random((2, 200)) < special.expit(true[a] - true[b])
        return 6 * wins[0] + 2 * ~wins[1]

    boards = [simulated(plan, outcomes_of) for _ in range(3)]
    alone = ranks_of(overall_table(boards[:1], {}))
    assert list(alone.items()) == [(each.name, each.rank) for each in boards[0].standings]
    overall = overall_table(boards, {})
    assert overall.score[0] < overall.score[1]
    assert list(ranks_of(overall).items())[:2] == [("p001", (1, 1)), ("p000", (2, 2))]


def test_a_mean_rating_is_surer_than_its_parts_and_keeps_an_open_end():
    assert mean_rating([Rating(100, 70, 130), Rating(0, -40, 40)]) == (50, 25, 75)
    assert mean_rating([Rating(100, 70, NO_LIMIT), Rating(0, -40, 40)]) == (50, 25, NO_LIMIT)
