"""Intervals, p-values, ratings and verdicts, held against known truths."""

import math
import re
from dataclasses import astuple, replace
from functools import cache

import numpy as np
import pytest
from scipy import stats
from support import reference_rows

import harness
from harness.players.activity import Activity
from harness.stats.intervals import Estimate, holm
from harness.tournament.results.leaderboard import Leaderboard
from harness.tournament.results.pairing_totals import PairingTotals


def replicates(config, count, seed=0):
    """The leaderboards of that many runs. They are cut from one long run, which is far quicker."""
    (whole,) = harness.run(config, games=count * config["games"], seed=seed, jobs=1).leaderboards
    plan = replace(whole.plan, games=config["games"])
    for number in range(count):
        totals = {}
        for played in whole.totals.values():
            outcomes = played.outcomes.reshape(count, -1)[number]
            totals[played.pairing] = part = PairingTotals(
                played.pairing, plan.conditions, plan.pairs
            )
            part.outcomes, part.played = outcomes, plan.pairs
            part.by_outcome = np.bincount(outcomes, minlength=9)
        yield Leaderboard(plan, whole.board, totals, frozenset(plan.names))


def intervals_of(counts):
    """(samples, 2), from how many pairs of each sample took 0 to 4 half points."""
    values, pairs = np.linspace(0, 1, 5), int(counts[0].sum())
    means = counts @ values / pairs
    variances = (counts * (values - means[:, None]) ** 2).sum(axis=1) / (pairs - 1) / pairs
    first = Estimate.of(values.repeat(counts[0]), 2 * pairs)
    assert astuple(first)[:4] == pytest.approx((means[0], variances[0], pairs, 2 * pairs))
    interval = cache(lambda mean, variance: Estimate(mean, variance, pairs, 2 * pairs).interval())
    return np.array(list(map(interval, means.tolist(), variances.tolist())))


def true_odds():
    """{(x, o): the chances of X's 0, 1 and 2 half points} from the empty 3x3 board."""
    return {
        (row["x"], row["o"]): np.array([float(row[key]) for key in ("o_wins", "draws", "x_wins")])
        for row in reference_rows("exact.csv")
        if (row["board"], row["random_plies"]) == ("3x3x3", "0")
    }


@pytest.mark.parametrize("pairs", [20, 100, 1000])
def test_intervals_cover_the_true_score_of_every_reference_pairing(pairs):
    odds, chance, coverages = true_odds(), np.random.default_rng(pairs), []
    for (a, b), as_x in odds.items():
        if a <= b and (b, a) in odds:
            by_pair = np.convolve(as_x, odds[b, a][::-1])
            truth = by_pair @ np.linspace(0, 1, 5)
            ends = intervals_of(chance.multinomial(pairs, by_pair / by_pair.sum(), 1000))
            coverages.append(np.mean((ends[:, 0] <= truth + 1e-9) & (truth - 1e-9 <= ends[:, 1])))
    assert len(coverages) > 40
    assert min(coverages) >= 0.93
    assert 0.945 < np.median(coverages) < (0.965 if pairs == 1000 else 0.997)


def test_intervals_from_real_games_with_shared_openings_cover_the_truth():
    names = ["subgame", "two_ply", "rule_book"]
    x_score = {
        (row["x"], row["o"]): float(row["x_wins"]) + float(row["draws"]) / 2
        for row in reference_rows("exact.csv")
        if row["random_plies"] == "2"
    }
    truth = {(a, b): (x_score[a, b] + 1 - x_score[b, a]) / 2 for a in names for b in names}
    config = {"games": 600, "openings": {"random_plies": 2}, "strategies": names}
    mean_truth = {a: np.mean([truth[a, b] for b in names if b != a]) for a in names}
    runs = list(replicates(config, 150))
    duels = [it.low <= truth[it.a, it.b] <= it.high for run in runs for it in run.comparisons]
    overall = [it.low <= mean_truth[it.name] <= it.high for run in runs for it in run.standings]
    assert 0.93 <= np.mean(duels) <= 0.985
    assert 0.93 <= np.mean(overall) <= 0.985
    ratings = [[it.rating for it in sorted(run.standings, key=lambda it: it.name)] for run in runs]
    elos, lows, highs = np.array(ratings).transpose(2, 0, 1)
    centre = elos.mean(axis=0)
    assert 0.92 <= np.mean((lows <= centre) & (centre <= highs)) <= 0.99
    # The first is a run of that length, and these are the figures in its tables.
    shown = harness.run(config, seed=0, jobs=1)
    assert shown.comparisons[["score_low", "score_high"]].to_numpy() == pytest.approx(
        np.array([(it.low, it.high) for it in runs[0].comparisons])
    )
    columns = ["score_low", "score_high", "elo", "elo_low", "elo_high"]
    assert shown.standings[columns].to_numpy() == pytest.approx(
        np.array([(it.low, it.high, *it.rating) for it in runs[0].standings])
    )


@pytest.mark.parametrize(
    ("strategy", "settings"),
    [
        ("random", {"games": 200, "openings": {"random_plies": 2}}),
        ("pattern_learner", {"games": 160, "series": 4}),
    ],
)
def test_two_copies_are_seldom_called_different(strategy, settings):
    copies = {f"copy {number}": strategy for number in range(12)}
    runs = [harness.run(settings | {"strategies": copies}, seed=s, jobs=1) for s in range(4)]
    p_values = np.concatenate([each.comparisons.p_value for each in runs])
    assert 0.01 < np.mean(p_values < 0.05) <= 0.07
    assert sum((each.comparisons.p_holm < 0.05).any() for each in runs) <= 1


def test_the_unit_is_the_series():
    config = {"games": 4000, "series": 40, "strategies": ["opponent_model", "rule_book"]}
    results = harness.run(config)
    games, row = results.games, results.comparisons.iloc[0]
    x_points = games.result.map({"x": 1, "draw": 0.5, "o": 0})
    by_series = x_points.where(games.x == row.a, 1 - x_points).groupby(games.series).mean()
    student = stats.ttest_1samp(by_series, 0.5).confidence_interval()
    # A rare series adds about one unit's worth to each end.
    assert student.low - 0.012 < row.score_low <= student.low
    assert student.high <= row.score_high < student.high + 0.012


def test_a_few_series_allow_for_the_rare_one_that_goes_the_other_way():
    """The learner loses most series narrowly, but now and then finds a win and repeats it."""
    strategies = {"fixed": "{use: rule_book, ties: first}", "learner": "pattern_learner"}
    config = {"games": 1000, "series": 200, "strategies": strategies}
    duels = [run.comparisons[0] for run in replicates(config, 200, seed=99)]
    truth = np.mean([it.counts.score for it in duels])
    misleading = [it for it in duels if it.counts.score > 0.5 > truth]
    assert len(misleading) > len(duels) / 2
    assert all(it.low <= truth <= it.high for it in misleading)
    assert np.mean([it.low <= truth <= it.high for it in duels]) >= 0.95


def test_repeating_games_more_often_does_not_sharpen_a_rating():
    strategies = {"fixed": "{use: two_ply, ties: first}", "last": "constant", "random": "random"}
    for games in (200, 20_000):
        results = harness.run({"games": games, "gauntlet": "last", "strategies": strategies})
        row = results.standings.set_index("strategy").loc["fixed"]
        assert row.elo_high - row.elo_low > 300


def test_holm():
    assert holm([0.04, 0.01, math.nan, 0.03, 0.5]) == pytest.approx(
        [0.09, 0.04, math.nan, 0.09, 0.5], nan_ok=True
    )


def test_ratings_do_not_depend_on_the_order():
    names = ["random", "subgame", "expert", "combined"]
    one, other = (harness.run({"games": 100, "strategies": each}) for each in (names, names[::-1]))
    assert one.standings.equals(other.standings)
    assert one.standings.elo.sum() == pytest.approx(0, abs=0.01)


def test_one_win_three_draws_and_292_losses():
    # How `first` fares in the two games from each of these openings:
    loses_both, draws_and_loses, wins_and_loses = [1, 2], [8, 2], [1]
    moves = [wins_and_loses] + [draws_and_loses] * 3 + [loses_both] * 144
    # With any chance at all, repeated pairs count.
    strategies = {"first": "{use: random, ties: first, epsilon: 1e-9}", "last": "constant"}
    config = {"games": 296, "openings": {"moves": moves}, "strategies": strategies}
    results = harness.run(config)
    row = results.comparisons.iloc[0]
    assert (row.wins, row.draws, row.losses) == (1, 3, 292)
    assert row.verdict.startswith("last beats first: 99.2%")
    assert row.verdict.endswith("+828 Elo")
    for table in (results.standings, results.comparisons):
        assert np.isfinite(table.select_dtypes("number")).all(axis=None)


def test_a_perfect_score_has_an_interval_and_a_bound():
    config = {"games": 100, "boards": "9x9", "strategies": ["random", "two_ply"]}
    results = harness.run(config)
    row, top = results.comparisons.iloc[0], results.standings.iloc[0]
    assert (row.losses, top.score, top.score_high) == (100, 1, 1)
    assert 0.9 < top.score_low < 0.98
    assert row.verdict.startswith("two_ply beats random: 100.0% [")
    assert "at least +" in row.verdict
    assert np.isfinite(results.standings[["elo", "elo_low", "elo_high"]]).all(axis=None)


def test_all_draws_end_with_finite_numbers_and_a_warning():
    results = harness.run({"games": 1000, "strategies": ["expert", "two_ply"]})
    for table in (results.standings, results.comparisons):
        assert np.isfinite(table.select_dtypes("number")).all(axis=None)
    # Were 0.735% of pairs swept, 500 pairs would still show none 2.5% of the time.
    assert "rule out a lead of more than 0.37 points" in results.comparisons.verdict[0]
    assert "drew every game" in " ".join(results.warnings)


def test_repeating_the_same_games_proves_nothing():
    strategies = {"a": "{use: two_ply, ties: first}", "b": "constant"}
    results = harness.run({"games": 1000, "strategies": strategies})
    row = results.comparisons.iloc[0]
    assert (row.wins, math.isnan(row.p_value), math.isnan(row.p_holm)) == (1000, True, True)
    assert "beats" not in row.verdict
    assert "random_plies: 2" in results.warnings[0]


BOOK = [[a, b] for a in (1, 2, 5) for b in range(1, 10) if a != b][:17]
FIXED = {"a": "{use: two_ply, ties: first}", "b": "constant"}


def test_a_book_is_tested_on_its_distinct_pairs():
    def run(games, moves):
        return harness.run({"games": games, "openings": {"moves": moves}, "strategies": FIXED})

    once = run(34, BOOK)
    assert once.comparisons.p_value[0] < 0.01
    assert not once.warnings
    for results in (run(36, BOOK), run(5000, BOOK), run(60, BOOK[:5] + BOOK)):
        for table, columns in [
            ("comparisons", ["p_value", "score_low", "score_high"]),
            ("standings", ["score_low", "score_high", "elo", "elo_low", "elo_high"]),
        ]:
            seen, wanted = (getattr(each, table)[columns].to_numpy() for each in (results, once))
            assert seen == pytest.approx(wanted)
        assert "over the 17 distinct pairs" in results.comparisons.verdict[0]
        assert "more games add nothing" in results.warnings[0]


@pytest.mark.parametrize(
    "rarely",
    [
        "{use: constant, epsilon: 0.001}",
        lambda position, move, rng: move.cell + rng.random() / 2,
    ],
)
def test_chance_that_never_showed_is_still_chance(rarely):
    results = harness.run({"games": 20, "strategies": FIXED | {"b": rarely}}, jobs=1)
    assert list(results.pairings.distinct_games) == [1, 1]
    assert results.comparisons.verdict[0].startswith("a beats b")
    assert "add nothing" not in " ".join(results.warnings)


def test_games_that_record_no_chance_fall_back_on_the_config(tmp_path, monkeypatch, no_plots):
    strategies = FIXED | {"rare": "{use: constant, epsilon: 0.001}"}
    harness.run({"games": 20, "strategies": strategies}, out=tmp_path, jobs=1)
    as_format_1 = lambda moves, seconds, **_: Activity(moves, seconds)  # noqa: E731
    monkeypatch.setattr("harness.tournament.storage.game_files.Activity", as_format_1)
    results = harness.load(tmp_path)
    assert not results.timing.positions.any()
    assert list(results.pairings.distinct_games) == [1] * 6
    assert list(results.comparisons.p_value.isna()) == [True, False, False]


def test_too_few_games_are_named_with_about_how_many_would_do():
    config = {"strategies": ["will_win", "random"]}
    verdict = harness.run(config, games=10, seed=0).comparisons.verdict[0]
    assert verdict.startswith("no difference shown between will_win and random: 80.0%")
    needed = int(re.search(r"too few games: about (\d+) would settle", verdict)[1])
    games = np.random.default_rng(0).random((1000, needed // 2, 2)) < 0.8
    shown = [Estimate.of(each.mean(axis=1), needed).p_value() < 0.05 for each in games]
    assert 0.75 < np.mean(shown) < 0.97


def test_a_first_mover_that_always_wins_is_pointed_out():
    results = harness.run({"games": 100, "boards": "4x4x3", "strategies": ["perfect", "two_ply"]})
    assert "first mover win every game" in " ".join(results.warnings)


def test_a_cycle_is_pointed_out():
    def hand(mine, prey):
        """Shows its hand with its first move, then plays well only against its prey."""
        good = harness.heuristic("two_ply")

        def score(position, move):
            if position.ply < 2:
                return move.cell == mine
            other = "o" if move.mark == "x" else "x"
            first = min(c for c in (1, 2, 3) if position.mark_at(c) == other)
            return -99 if move.cell <= 3 else good(position, move) * (first == prey)

        return score

    hands = {"rock": hand(1, 3), "paper": hand(2, 1), "scissors": hand(3, 2)}
    results = harness.run({"games": 40, "boards": "5x4x3", "strategies": hands}, jobs=1)
    assert any("paper beats rock beats scissors beats paper" in each for each in results.findings)


def test_a_sweep_leaves_the_first_moves_worth_open_on_both_sides():
    results = harness.run({"games": 10, "boards": "7x7x4", "strategies": ["two_ply", "random"]})
    assert results.standings.score[0] == 1
    (low, high), *_ = re.findall(r"first scores 50.0% \[(.+?), (.+?)\]", results.findings[-1])
    assert float(low) == pytest.approx(100 - float(high), abs=0.11)
    assert float(high) > 60
