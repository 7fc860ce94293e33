"""What a newcomer sees first: no warning, a short ending, and the next steps."""

import re
import shlex

import pytest
from support import ROOT

import harness
from harness import progress


def test_the_classic_run_ends_with_the_standings_two_sentences_and_the_next_step(
    mnk, monkeypatch, no_plots
):
    monkeypatch.setenv("COLUMNS", "200")
    reply = mnk("run", ROOT / "configs/classic.yaml", "--jobs", 1)
    assert "warning" not in reply.err
    key, leader, runner_up, where, step = filter(None, reply.out.splitlines()[13:])
    assert "Elo" in key
    assert leader.startswith("On 3x3x3, two_ply has the highest score")
    assert runner_up.startswith("Against expert")
    assert where.endswith("report.html")
    assert step.endswith("mnk review results/classic")
    printed = mnk("run", ROOT / "configs/classic.yaml", "--json").json
    assert printed["warnings"] == []
    assert any("drew every game" in finding for finding in printed["findings"])


@pytest.mark.parametrize("flags", [(), ("--class",)])
def test_each_step_that_init_names_works_without_a_warning(mnk, no_plots, flags):
    steps = re.findall(r"^  mnk (.*?) +#", mnk("init", *flags).out, re.MULTILINE)
    assert len(steps) >= 3
    for command, *arguments in map(shlex.split, steps):
        games = {"discover": 200, "tune": 200, "review": 20}.get(command)
        shorter = ["--games", games] if games else []
        reply = mnk(command, *arguments, *shorter)
        warnings = re.findall("warning: (?!More games of self-play)", reply.err)
        assert (reply.status, warnings) == (0, []), reply.err


def test_no_shipped_config_warns_when_it_is_checked():
    warnings = [harness.check(path).warnings for path in (ROOT / "configs").glob("*.yaml")]
    assert warnings
    assert not any(warnings)


def test_the_bar_forecasts_only_once_it_has_run_for_a_while():
    with progress.progress_bar(True, 1000, "games") as bar:
        bar.update(10)
        assert "<" not in str(bar)
        bar.start_t -= 60
        assert re.search(r"01:0\d<1:[34]", str(bar))  # a hundredth in a minute
