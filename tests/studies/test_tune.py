"""mnk tune."""

import json
from pathlib import Path

import pytest
from support import Hashing, read_csv, tables_of, tuning_of, write

import harness


@pytest.mark.parametrize(
    ("option", "expected"),
    [
        ("factor", {1.5: 3.7, 2: 9.9, 3: 29.1, 4: 43.4, 5: 49.9, 8: 53.6, 16: 55.0}),
        ("defense", {0.5: 51.7, 2: 30.3, 4: 16.9}),
    ],
)
def test_it_measures_what_a_separate_implementation_did_on_7x7x4(option, expected):
    config = tuning_of("two_ply", {option: list(expected)}, boards="7x7x4", games=4000)
    trials = harness.tune(config, jobs=1).trials
    assert dict(zip(trials[option], 100 * trials.score, strict=True)) == pytest.approx(
        expected, abs=2
    )


def test_a_gain_is_confirmed_on_fresh_games_and_best_yaml_runs(mnk):
    write("lab/mine.py", "import harness\nmine = harness.preset('exponential', depth=2, factor=2)")
    parameters = {"factor": {"low": 1, "high": 20, "log": True}, "depth": [1, 2]}
    config = tuning_of("mine.py:mine", parameters, boards=["7x7x4", "6x6x4"], games=200)
    found = mnk("tune", write("lab/a.yaml", json.dumps(config)), "--jobs", 1, "--json").json
    assert found["best"]["factor"] > 4
    assert 0.2 < found["gain_low"] < found["gain"] < found["gain_high"]
    trials = read_csv("results/a/trials.csv")
    assert len(trials) == 12
    assert {row["status"] for row in trials} >= {"dropped", "replayed"}
    assert {"factor", "depth", "games", "score_low", "score_7x7x4"} <= trials[0].keys()
    assert Path("results/a/plots/tuning.png").read_bytes().startswith(b"\x89PNG")
    assert "fresh games" in Path("results/a/report.html").read_text()
    best = harness.run("results/a/best.yaml", seed=1, games=2000)
    start = harness.run("lab/a.yaml", seed=1, games=2000)
    assert best.config["strategies"]["tuned"]["factor"] == found["best"]["factor"]
    gain = best.comparisons.score.mean() - start.comparisons.score.mean()
    assert gain == pytest.approx(found["gain"], abs=0.03)


def test_a_flat_curve_keeps_the_starting_values(mnk, no_plots):
    config = tuning_of("two_ply", {"factor": [3, 4, 8, 16]}, against="random")
    found = mnk("tune", write("a.yaml", json.dumps(config)), "--json").json
    assert found["best"] == {"factor": 5}
    assert (found["gain"], found["gain_low"], found["gain_high"]) == (0, 0, 0)
    assert "flat" in found["verdict"]
    assert sorted(each["factor"] for each in found["level"]) == [3, 4, 8, 16]
    assert found["plateau"] == {"factor": [3, 16]}
    assert "may be as good as the leader (factor 5): factor " in mnk("tune", "a.yaml").out


def test_too_few_games_are_not_called_a_flat_curve():
    config = tuning_of("two_ply", {"factor": [4, 5]}, boards="7x7x4", games=20)
    tunings = [harness.tune(config, seed=seed, jobs=1) for seed in range(6)]
    untold = [each for each in tunings if "The games were too few to tell" in each.verdict]
    assert any(each.leader == each.start for each in untold)
    assert not any(each.at_edge for each in untold)
    assert not any("flat" in each.verdict for each in tunings)


@pytest.mark.parametrize(
    ("start", "parameters", "at_edge"),
    [
        ({"factor": 2}, {"factor": {"low": 1.5, "high": 3}}, {"factor": "high"}),
        ({"factor": 3}, {"factor": [1.5, 2, 3]}, {"factor": "high"}),
        ({"defense": 4}, {"defense": [2, 4]}, {"defense": "low"}),
        ({"defense": 4}, {"defense": [0.01, 1, 4]}, {}),
        ({"epsilon": 0.5}, {"epsilon": [0, 0.5]}, {}),  # there is nothing below 0
    ],
)
def test_a_best_value_at_the_end_of_its_range_is_pointed_out(start, parameters, at_edge):
    config = tuning_of({"use": "two_ply"} | start, parameters, boards="7x7x4", games=200)
    tuning = harness.tune(config, jobs=1)
    assert tuning.at_edge == at_edge
    assert ("beyond the range searched" in tuning.findings[1]) == bool(at_edge)


def test_the_highest_value_tried_is_an_edge_though_the_lowest_is_level_with_it():
    parameters = {"factor": {"low": 1, "high": 1.5}}
    config = tuning_of({"use": "two_ply", "factor": 1.1}, parameters, boards="5x5x4", games=200)
    tuning = harness.tune(config, jobs=1)
    assert tuning.best["factor"] == tuning.trials.factor.max() < 1.45
    assert {"factor": tuning.trials.factor.min()} in tuning.level
    assert tuning.at_edge == {"factor": "high"}


def test_no_bound_passes_a_perfect_score_and_the_table_has_the_start(mnk, no_plots):
    parameters = {"factor": {"low": 1, "high": 20, "log": True}}
    config = tuning_of({"use": "two_ply", "factor": 3}, parameters, boards="5x5x4", games=4)
    out = mnk("tune", write("a.yaml", json.dumps(config)), "--jobs", 1).out
    assert "No gain shown. The games were too few" in out
    assert ["3", "53.1%", "leader,", "start"] in map(str.split, out.splitlines())


def test_the_table_marks_the_leader_and_the_start_wherever_they_rank(mnk, no_plots):
    parameters = {"factor": list(range(1, 16))}
    config = tuning_of({"use": "two_ply", "factor": 1}, parameters, boards="5x5x4", games=40)
    out = mnk("tune", write("a.yaml", json.dumps(config)), "--jobs", 1).out
    marked = {row[-1]: row[0] for row in map(str.split, out.splitlines()) if row}
    assert marked["start"] == "1"
    assert f"factor {marked['leader']} beats" in out


def test_the_plateau_takes_in_nothing_that_was_shown_to_be_worse():
    def pick(position, move, a=2, b=2):
        """It plays well only if a and b are both odd, so the good values surround the start."""
        return good(position, move) * (a % 2 and b % 2)

    good = harness.heuristic("two_ply")
    tuning = harness.tune(tuning_of(pick, {"a": [1, 2, 3], "b": [1, 2, 3]}, games=100), jobs=1)
    assert len(tuning.level) == 3
    assert all(values["a"] % 2 and values["b"] % 2 for values in [tuning.best, *tuning.level])
    assert tuning.plateau == {name: [value, value] for name, value in tuning.best.items()}


def test_a_board_that_prefers_other_values_than_the_mean_does_is_named():
    config = tuning_of("two_ply", {"factor": [3, 5]}, boards=["7x7x4", "9x9x5"], games=100)
    *_, as_good, _, elsewhere = harness.tune(config, jobs=1).findings
    assert as_good == "All else that was tried scored less than factor 5."
    assert elsewhere.startswith("On 9x9x5 alone, factor 3 scored")


def test_a_gain_is_seldom_claimed_for_a_parameter_that_does_nothing():
    config = tuning_of(Hashing, {"salt": [1, 2, 3, 4]}, "random", boards="5x5x3", games=20)
    tunings = [harness.tune(config, seed=seed, jobs=1) for seed in range(40)]
    assert sum(each.leader != each.start for each in tunings) > 20
    assert sum(each.best != each.start for each in tunings) <= 2


@pytest.mark.parametrize(
    ("strategy", "parameters", "best"),
    [
        ("{use: weighted, weights: {available: 1}}", {"weights.will_win": [0, 9]}, 9),
        ("random", {"rules": [[], ["win", "block"]]}, ["win", "block"]),
        ("subgame", {"depth": {"low": 1, "high": 2, "integer": True}}, 2),
        (lambda position, move, cell=2: move.cell == cell, {"cell": [2, 4, 5]}, 5),
    ],
    ids=["nested", "choice", "whole", "keyword"],
)
def test_any_option_can_be_tuned(strategy, parameters, best):
    config = tuning_of(strategy, parameters, "rule_book", trials=6, games=1000)
    assert list(harness.tune(config, jobs=1).best.values()) == [best]


def test_jobs_and_a_resume_change_nothing(tmp_path, no_plots):
    config = tuning_of(
        "two_ply", {"factor": {"low": 1, "high": 9}}, trials=20, boards="5x5x4", games=160
    )
    first, second = (harness.tune(config, out=tmp_path / str(n), jobs=n) for n in (1, 2))
    assert (first.verdict, tables_of(first.out)) == (second.verdict, tables_of(second.out))
    for shard in sorted((second.out / "outcomes").iterdir())[::3]:
        shard.unlink()
    harness.tune(config, out=second.out, jobs=1, resume=True)
    assert tables_of(first.out) == tables_of(second.out)


def test_without_chance_no_gain_is_claimed():
    config = tuning_of("constant", {"rules": [[], ["win", "block"]]}, "constant", openings=None)
    tuning = harness.tune(config)
    assert tuning.best == tuning.start != tuning.leader
    assert "random_plies" in tuning.warnings[0]


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        ({"factr": [2, 3]}, "Did you mean 'factor'?"),
        ({"factor": {"low": 9, "high": 2}}, "reversed"),
        ({"attack": {"low": 0, "high": 2, "log": True}}, "can't reach 0"),
        ({"depth": {"low": 1, "high": 3}}, "integer: true"),
        ({"epsilon": [0.5, 2]}, "from 0 to 1"),
    ],
)
def test_a_bad_parameter_is_refused_before_any_game(mnk, parameters, words):
    reply = mnk("tune", write("a.yaml", json.dumps(tuning_of("two_ply", parameters))))
    assert reply.status == 2
    assert words in reply.err
    assert not Path("results").exists()
