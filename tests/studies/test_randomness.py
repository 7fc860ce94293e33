"""mnk randomness."""

from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
from support import read_csv, tables_of, write

import harness
from harness.analysis.best_response import worst_case_score
from harness.entrants.loading import load_spec
from harness.game.openings import Openings
from harness.reporting.media.terminal import show
from harness.reporting.views.randomness import randomness_view
from harness.studies.games import study_games
from harness.studies.randomness.effects import measure_effects
from harness.studies.randomness.subjects import RANDOM_TIES, Subject, drawn_ranks
from harness.studies.randomness.tie_orders import score_orders
from harness.tournament.config.plan import Conditions, Plan
from harness.tournament.config.study_settings import RandomnessSettings
from harness.tournament.matches.referee import Referee
from harness.tournament.matches.runner import MatchRunner

CONFIG = """
    games: 400
    series: 20
    strategies: [two_ply, rule_book, {use: mcts, simulations: 5}]
    randomness: {epsilon: [5%]}
"""


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("randomness")
    return harness.randomness(write(folder / "a.yaml", CONFIG), out=folder / "out", jobs=1)


def finding(study, strategy, variant, opponent):
    return study.findings.set_index(["strategy", "variant", "opponent"]).loc[
        strategy, variant, opponent
    ]


def test_two_ply_against_random_as_a_separate_implementation_found(study):
    ties, slips = (finding(study, "two_ply", v, "random") for v in ("random ties", "epsilon 0.05"))
    assert (ties.verdict, round(ties.score, 3)) == ("no difference", 0.962)
    assert (slips.verdict, round(slips.score, 3)) == ("hurts", 0.948)
    assert 0.95 < ties.baseline_min < 0.958 < ties.baseline < 0.965 < ties.baseline_max < 0.97
    assert slips.over_ties_low == slips.over_ties_high == pytest.approx(slips.score - ties.score)


def test_a_row_is_exact_only_if_no_other_orders_could_change_it(study):
    sampled, alike = (
        finding(study, "two_ply", RANDOM_TIES, o) for o in ("random", "best response")
    )
    assert sampled.method == "simulated"
    assert sampled.low < sampled.difference < sampled.high
    assert (alike.method, alike.baseline, alike.low, alike.high) == ("exact", 0.5, 0, 0)


def test_on_a_tiny_board_the_baseline_is_the_mean_of_every_order():
    config = {"boards": ["4x1x2"], "games": 4, "series": 2, "strategies": ["random"]}
    row = finding(harness.randomness(config, jobs=1), "random", RANDOM_TIES, "best response")
    scores = []
    for order in permutations([1, 2, 3, 4]):
        player = load_spec({"use": "random", "ties": list(order)}).player(harness.Board(4, 1, 2))
        scores.append(np.mean([worst_case_score(player, side, Openings()) for side in (0, 1)]))
    assert (row.method, row.orders) == ("exact", 24)
    assert (row.baseline, row.baseline_min, row.baseline_max) == pytest.approx(
        (np.mean(scores), min(scores), max(scores))
    )


@pytest.mark.parametrize("openings", [Openings(), Openings(random_plies=1)])
def test_each_orders_score_is_that_of_a_player_with_that_order(openings):
    board, plain = harness.Board(3, 3, 3), load_spec("rule_book")
    subject = Subject(board, "rule_book", {RANDOM_TIES: plain}, {})
    scores = score_orders(plain.player(board), None, openings, 10_000, seed=3, wanted=1).scores
    for ranks, score in zip(drawn_ranks(board, 3, range(10)), scores, strict=False):
        player = subject.in_order(ranks).player(board)
        sides = [worst_case_score(player, side, openings) for side in (0, 1)]
        assert score == pytest.approx(np.mean(sides))


def test_the_baseline_keeps_one_order_for_a_series_and_draws_all_orders_evenly():
    board = harness.Board(3, 3, 3)
    subject = Subject(board, "any", {RANDOM_TIES: load_spec("random")}, {})
    players = subject.baseline.player(board, "any"), load_spec("constant").player(board)
    starts = 3 * np.arange(9_000)
    as_x, as_o = Referee(board).play_series(*players, starts, pairs=3)
    openers = as_x.moves[:, 0].reshape(-1, 3)
    assert (openers == openers[:, :1]).all()
    assert np.bincount(openers[:, 0]) == pytest.approx([1000] * 9, abs=120)
    is_free = as_x.moves[:, 0] != as_o.moves[:, 0]
    assert (as_o.moves[is_free, 1] == as_x.moves[is_free, 0]).all()
    later, _ = Referee(board).play_series(*players, starts[5_000:], pairs=3)
    assert (later.moves == as_x.moves[15_000:]).all()


def effects_against_two_ply(board, name, seeds):
    """One row of the study for each seed. The other rows would take ten times as long."""
    board = harness.Board.parse(board)
    subject = Subject(board, name, {RANDOM_TIES: load_spec(name)}, {"rival": load_spec("two_ply")})
    with MatchRunner(jobs=1) as runner:
        for seed in seeds:
            plan = Plan(Conditions(seed), 400, (board,), (name,))
            with study_games(runner, None, progress=False) as games:
                yield from measure_effects([subject], plan, RandomnessSettings(), games)


@pytest.mark.parametrize(("board", "name"), [("5x5x4", "two_ply"), ("3x3", "rule_book")])
def test_no_true_effect_seldom_gets_a_verdict(board, name, monkeypatch):
    (first,) = effects_against_two_ply(board, name, [0])
    assert np.ptp(first.singles) > 0.18
    monkeypatch.setattr("harness.studies.randomness.effects._SINGLE_ORDERS", 1)  # only for show
    effects = list(effects_against_two_ply(board, name, range(40)))
    # "Helps" and "hurts" need an interval without 0. The smallest table with this row has three.
    intervals = [each.difference.interval(0.05 / 3) for each in effects]
    assert sum(not low <= 0 <= high for low, high in intervals) <= 3
    assert max(high - low for low, high in intervals) < 0.2


def test_rule_book_against_the_best_response(study):
    def worst_cases(ties):
        player = load_spec({"use": "rule_book", "ties": ties}).player(harness.Board(3, 3, 3))
        return [worst_case_score(player, side, Openings()) for side in (0, 1)]

    assert worst_cases("first") == [0, 0]
    assert worst_cases("random") == pytest.approx([11 / 35, 1 / 12])
    row = finding(study, "rule_book", "random ties", "best response")
    assert (row.score, row.baseline_min, row.verdict) == (pytest.approx(167 / 840), 0, "helps")


def test_a_sampler_is_an_opponent_but_no_subject_and_few_games_decide_nothing(study):
    assert set(study.findings.strategy) == {"two_ply", "rule_book"}
    row = finding(study, "two_ply", "random ties", "mcts(simulations=5)")
    assert (row.method, row.verdict) == ("simulated", "undecided")
    assert row.low < row.difference < row.high


def test_the_files(study):
    assert len(read_csv(study.out / "randomness.csv")) == 2 * 2 * 5
    assert {path.name for path in (study.out / "plots").iterdir()} == {
        *("randomness_3x3x3.png", "series_3x3x3.png")
    }
    page = (study.out / "report.html").read_text()
    assert page.index(study.answer[0]) < page.index(study.answer[1]) < page.index("<img")


def test_the_command_gives_the_same_for_any_jobs(mnk, no_plots):
    config = """
        games: 40
        series: 4
        strategies: [rule_book, {use: mcts, simulations: 5}]
        randomness: {epsilon: [5%]}
    """
    study = harness.randomness(write("a.yaml", config), out="alone", jobs=1)
    found = mnk("randomness", "a.yaml", "--jobs", 2, "--json").json
    assert found["findings"] == study.to_dict()["findings"]
    assert tables_of("results/a") == tables_of(study.out)
    assert f"Does randomness help?\n{study.answer[0]}" in mnk("randomness", "a.yaml").out


def test_a_subject_that_samples_is_refused(mnk):
    reply = mnk("randomness", write("a.yaml", "strategies: [mcts]\nrandomness: {subjects: mcts}"))
    assert reply.status == 2
    assert "can't play without chance" in reply.err
    assert not Path("results").exists()


def test_epsilon_gets_no_credit_for_what_random_ties_gain(study):
    ties, slips = (
        finding(study, "rule_book", each, "best response") for each in (RANDOM_TIES, "epsilon 0.05")
    )
    assert (slips.verdict, slips.over_ties_verdict) == ("helps", "no difference")
    gain = f"{100 * ties.difference:.1f} points against an opponent that knows the rule"
    assert gain in study.answer[0]
    assert "are nowhere shown to help, and cost" in study.answer[1]
    sentence = next(each for each in study.answer if each.startswith("Against an opponent that kn"))
    assert (
        "tie-breaks helped in 1 case and made no difference in 1. They took rule_book" in sentence
    )
    assert sentence.endswith("Random moves hurt in 1 case and made no difference in 1.")


def test_a_subject_is_tried_for_chance_on_every_board():
    def shaky_when_large(position, move, rng):
        return rng.random() if position.board.width > 3 else 0

    with pytest.raises(harness.InputError, match="without chance"):
        harness.randomness({"boards": [3, 5], "strategies": [shaky_when_large]})


def test_the_terminal_measures_epsilon_as_its_sentence_does(study, capsys):
    show(*randomness_view(study))
    table = capsys.readouterr().out.partition("rule_book on")[2]
    row = next(line for line in table.splitlines() if line.startswith("best response"))
    slips = finding(study, "rule_book", "epsilon 0.05", "best response")
    assert row.count("helps") == 1
    assert row.rstrip().endswith(f"{abs(100 * slips.over_ties):.1f} no difference")
    assert "over random ties" in table


def test_the_study_returns_its_plots(study):
    lines = study.plot().axes[0].lines
    drawn = next(line for line in lines if line.get_label() == RANDOM_TIES).get_xdata()
    assert list(drawn) == list(100 * study.findings.query("variant == @RANDOM_TIES").difference)
    assert study.plot("series", "3x3").get_suptitle() == "Against an opponent that learns, on 3x3x3"
