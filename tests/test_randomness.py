"""mnk randomness."""

from pathlib import Path

import pytest
from support import read_csv, tables_of, write

import harness
from harness.analysis.best_response import worst_case_score
from harness.entrants.spec import Spec
from harness.game.openings import Openings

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
    assert (ties.method, ties.verdict, round(ties.score, 3)) == ("exact", "no difference", 0.962)
    assert (slips.method, slips.verdict, round(slips.score, 3)) == ("exact", "hurts", 0.948)
    assert 0.9565 <= ties.baseline_min < ties.baseline < ties.baseline_max <= 0.9655


def test_rule_book_against_the_best_response(study):
    def worst_cases(ties):
        player = Spec.parse({"use": "rule_book", "ties": ties}).player(harness.Board(3, 3, 3))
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
    assert study.answer[0].startswith("It depends")
    assert page.index(study.answer[0]) < page.index("<img")


def test_the_command_gives_the_same_for_any_jobs(mnk, study, no_plots):
    found = mnk("randomness", write("a.yaml", CONFIG), "--jobs", 2, "--json").json
    assert found["findings"] == study.to_dict()["findings"]
    assert tables_of("results/a") == tables_of(study.out)
    assert "Does randomness help? It depends" in mnk("randomness", "a.yaml").out


def test_a_subject_that_samples_is_refused(mnk):
    reply = mnk("randomness", write("a.yaml", "strategies: [mcts]\nrandomness: {subjects: mcts}"))
    assert reply.status == 2
    assert "can't play without chance" in reply.err
    assert not Path("results").exists()


def test_epsilon_gets_no_credit_for_what_random_ties_gain(study):
    sentence = next(each for each in study.answer if "best response" in each)
    assert "They took rule_book on 3x3x3 from" in sentence
    assert sentence.endswith("and more in none.")


def test_a_verdict_that_other_tie_orders_could_change_is_pointed_out():
    config = {"games": 4, "series": 2, "strategies": ["two_ply", "rule_book"]}
    studies = [harness.randomness(config | {"randomness": {"epsilon": []}}, seed=n) for n in (1, 7)]
    verdicts = [finding(each, "rule_book", "random ties", "two_ply").verdict for each in studies]
    assert verdicts == ["hurts", "helps"]
    assert all("rule_book v two_ply" in " ".join(each.warnings) for each in studies)


def test_a_subject_is_tried_for_chance_on_every_board():
    def shaky_when_large(position, move, rng):
        return rng.random() if position.board.width > 3 else 0

    with pytest.raises(harness.InputError, match="without chance"):
        harness.randomness({"boards": [3, 5], "strategies": [shaky_when_large]})
