"""mnk tune with many weights, `around` and `step`."""

import json
from pathlib import Path

import pytest
from support import Hashing, read_csv, tables_of, tuning_of, write

import harness

COUNTS = {"use": "shapes", "depth": 2, "counts": [3, 9, 27], "their_counts": [3, 9, 27]}
AROUND = {"counts": {"around": 3}, "their_counts": {"around": 3}}


@pytest.fixture
def short_evolution(monkeypatch):
    """32 trials are then enough to evolve: 6 scouts, 3 generations and 2 finalists."""
    for name in ("_FEWEST_SCOUTS", "_MOST_SCOUTS"):
        monkeypatch.setattr(f"harness.studies.tuning.evolution.{name}", 6)
    monkeypatch.setattr("harness.studies.tuning.evolution._FEWEST_GENERATIONS", 3)


@pytest.fixture
def no_probes(monkeypatch):
    """Looking for parameters without effect comes last, and plays two trials for each."""
    monkeypatch.setattr("harness.studies.tuning.verdict.idle_beside", lambda *_: [])


def ranges_of(strategy, parameters):
    return harness.check(tuning_of(strategy, parameters)).config["tune"]["parameters"]


def test_weights_climb_from_the_start_and_best_yaml_has_the_gain(mnk, no_plots):
    config = tuning_of(COUNTS, AROUND, trials=180, games=60, boards="7x7x4")
    reply = mnk("tune", write("a.yaml", json.dumps(config)), "--jobs", 1)
    assert "The tuned values beat the starting ones" in reply.out
    assert "their_counts.3" in reply.out
    assert json.loads(Path("results/a/manifest.json").read_text())["method"] == "cma-es"
    trials = read_csv("results/a/trials.csv")
    assert len(trials) == 180
    assert max(int(row["generation"]) for row in trials) >= 8
    assert (
        "<code>their_counts.3</code></th><td>27</td>" in Path("results/a/report.html").read_text()
    )
    best, start = (
        harness.run(path, seed=1, games=2000, jobs=1).standings.set_index("strategy").score["tuned"]
        for path in ("results/a/best.yaml", "a.yaml")
    )
    assert best > start + 0.05


def test_jobs_and_a_resume_change_no_generation(tmp_path, no_plots, short_evolution):
    config = tuning_of(COUNTS, AROUND, trials=32, games=10, boards="5x5x4")
    first, second = (harness.tune(config, out=tmp_path / str(n), jobs=n) for n in (1, 2))
    assert first.method == "cma-es"
    assert (first.verdict, tables_of(first.out)) == (second.verdict, tables_of(second.out))
    for shard in sorted((second.out / "outcomes").iterdir())[::3]:
        shard.unlink()
    harness.tune(config, out=second.out, jobs=1, resume=True)
    assert tables_of(first.out) == tables_of(second.out)


def test_a_tuning_stored_without_a_method_stays_with_tpe(
    tmp_path, no_plots, short_evolution, no_probes
):
    config = tuning_of(COUNTS, AROUND, trials=32, games=2)
    assert harness.tune(config, out=tmp_path / "a", jobs=1).method == "cma-es"
    path = tmp_path / "a" / "manifest.json"
    stored = json.loads(path.read_text())
    del stored["method"]
    path.write_text(json.dumps(stored))
    assert harness.tune(config, out=path.parent, jobs=1, resume=True).method == "tpe"
    assert json.loads(path.read_text())["method"] is None


class HashingWeights(Hashing):
    def __init__(self, board, weights=(1.0,) * 8):
        super().__init__(board, tuple(round(1000 * weight) for weight in weights))


def test_a_gain_is_seldom_claimed_for_many_weights_that_do_nothing(short_evolution, no_probes):
    config = tuning_of(HashingWeights, {"weights": {"around": 3}}, "random", trials=32, games=20)
    tunings = [harness.tune(config, seed=seed, jobs=1) for seed in range(20)]
    assert all(each.method == "cma-es" for each in tunings)
    assert sum(each.leader != each.start for each in tunings) >= 10
    assert sum(each.best != each.start for each in tunings) <= 1


def test_around_tunes_each_number_and_keeps_shapes_as_they_are_spelt():
    strategy = {"use": "shapes", "counts": [3, 0, -6], "shapes": {"..XX..": 2, ".XX.": 4}}
    strategy["cells"] = [[0, 0, 0], [0, 8, 0], [0, 0, 0]]
    parameters = {"counts": {"around": 3}, "shapes": {"around": 2}, "cells": {"around": 2}}
    ends = {name: (it["low"], it["high"]) for name, it in ranges_of(strategy, parameters).items()}
    assert ends == {
        "counts.1": (1, 9),
        "counts.3": (-18, -2),
        "shapes...XX..": (1, 4),
        "shapes..XX.": (2, 8),
        "cells.2.2": (4, 16),
    }
    assert list(ranges_of(strategy, {"shapes": {".XX.": [1, 2]}})) == ["shapes..XX."]


def test_around_reaches_the_weights_of_line_heuristics():
    strategy = "{use: weighted, weights: {available: 1, will_win: 10}}"
    found = ranges_of(strategy, {"weights": {"around": 2}})
    assert {name: it["high"] for name, it in found.items()} == {
        "weights.available": 2,
        "weights.will_win": 20,
    }


@pytest.mark.parametrize(("trials", "method"), [(12, "tpe"), (72, "cma-es")])
def test_a_step_spaces_the_values(trials, method, short_evolution):
    parameters = {
        "factor": {"around": 2, "step": 2},
        "attack": {"low": 0.1, "high": 0.45, "step": 0.1},
        "defense": {"low": 1, "high": 8, "step": 3, "integer": True},
    }
    tuning = harness.tune(tuning_of("two_ply", parameters, trials=trials, games=4), jobs=1)
    assert tuning.method == method
    tried = tuning.trials[tuning.trials.status != "replayed"]
    allowed = {"factor": {4, 6, 8, 10}, "attack": {0.1, 0.2, 0.3, 0.4}, "defense": {1, 4, 7}}
    for name, values in allowed.items():
        assert set(tried[name]) <= values
        assert tried[name].nunique() > 1


@pytest.mark.parametrize("space", [[0, 9], {"low": 0, "high": 9}], ids=["grid", "range"])
def test_a_parameter_without_effect_is_pointed_out(space):
    strategy = {"use": "shapes", "counts": [1, 3], "shapes": {"XXXXX": 1}}
    config = tuning_of(strategy, {"counts.2": space, "shapes.XXXXX": space}, "random", games=40)
    tuning = harness.tune(config, jobs=1)
    assert tuning.no_effect == ["shapes.XXXXX"]
    assert "changing shapes.XXXXX changed no result" in tuning.findings[-1]


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        ({"their_counts": {"around": 3}}, "Give it a value in the strategy"),
        ({"their_counts.1": [1, 2]}, "give it a value in the strategy"),
        ({"counts.3": {"around": 3}}, "It has '1' and '2'"),
        ({"epsilon": {"around": 3}}, "starting value of 0"),
        ({"counts": {"around": 1}}, "above 1"),
        ({"counts": {"around": 3, "low": 1}}, "either `around`"),
        ({"depth": {"around": 3}}, "integer: true"),
        ({"counts.1": {"low": 1, "high": 2, "step": 3}}, "doesn't fit"),
        ({"counts": {"around": 3}, "counts.1": [1, 2]}, "given twice"),
    ],
)
def test_a_bad_range_is_refused(parameters, words):
    with pytest.raises(harness.InputError, match=words):
        ranges_of({"use": "shapes", "counts": [1, 3]}, parameters)
