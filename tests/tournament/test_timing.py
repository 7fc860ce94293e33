"""timing.csv's processor time and depth, and the finding on a slow winner."""

import shutil
import sys
import time

import pytest
from support import ROOT, read_csv, write

import harness

pytestmark = pytest.mark.usefixtures("mnk", "no_plots")

BOTS = """
    import time

    def spin(seconds):
        end = time.thread_time() + seconds
        while time.thread_time() < end:
            pass

    def thinks(position, move):
        spin(0.001)
        return move.cell

    def sleeps(position, move):
        time.sleep(0.001)
        return move.cell

    def middle(board):
        return board[1, 1]
"""
PROGRAM = """
    import sys, time
    from bots import spin

    spin(0.3)
    for number, line in enumerate(sys.stdin):
        spin(0.15 if number == 3 else 0.01)
        time.sleep(0.02)
        print(*range(9), flush=True)
"""


def timing_of(strategies, **settings):
    write("bots.py", BOTS)
    config = {"games": 4, "strategies": strategies} | settings
    return harness.run(config, jobs=1).timing.set_index("strategy")


@pytest.mark.parametrize("settings", [{}, {"faults": "forfeit"}], ids=["here", "in a host"])
def test_processor_time_and_depth_are_the_entrys_own(settings):
    deep = {"use": "bots.py:middle", "as": {"role": "evaluation", "board": "array"}, "depth": 3}
    strategies = {"thinks": "bots.py:thinks", "sleeps": "bots.py:sleeps", "deep": deep}
    timing = timing_of(strategies | {"built in": "two_ply"}, **settings)
    thinks, sleeps = timing.loc["thinks"], timing.loc["sleeps"]
    assert 0.002 * thinks.positions < thinks.processor_seconds < 1.1 * thinks.seconds
    assert 0 < sleeps.processor_seconds < sleeps.seconds / 2
    assert timing.mean_depth.dropna().to_dict() == {"deep": 3, "built in": 2}
    assert list(timing.longest_move.dropna().index) == (list(strategies) if settings else [])
    if settings:
        assert 0.008 <= thinks.longest_move < thinks.processor_seconds / 2


def test_a_program_is_charged_for_its_work_but_not_for_starting_or_sleeping():
    write("program.py", PROGRAM)
    entry = {"use": "program", "command": [sys.executable, "program.py"], "deterministic": True}
    row = timing_of({"program": entry, "random": "random"}).loc["program"]
    assert row.longest_move == pytest.approx(0.15, abs=0.04)
    assert row.processor_seconds == pytest.approx(0.15 + 0.01 * (row.positions - 2), abs=0.06)


def test_a_move_that_times_out_counts_as_the_limit():
    settings = {"faults": "forfeit", "move_time": 0.002, "max_faults": 100}
    timing = timing_of({"thinks": "bots.py:thinks", "random": "random"}, **settings)
    assert timing.longest_move["thinks"] == 0.002


def test_compiling_is_no_part_of_processor_time():
    form = {"role": "evaluation", "board": "array", "compiled": True}
    timing = timing_of({"a": {"use": "bots.py:middle", "as": form, "depth": 2}, "b": "random"})
    assert timing.processor_seconds["a"] < 0.1


def test_the_new_columns_come_last_and_are_stored():
    played = harness.run({"games": 4, "strategies": ["two_ply", "random"]}, out="out", jobs=1)
    columns = ["seconds_per_position", "processor_seconds", "mean_depth", "longest_move"]
    assert list(read_csv("out/timing.csv")[0])[-4:] == columns
    stored = harness.load("out").timing
    assert list(stored.processor_seconds) == pytest.approx(list(played.timing.processor_seconds))
    assert stored.mean_depth[0] == 2
    assert "Mean depth" in played.table("timing")


@pytest.mark.parametrize("folder", ["version_1/run", "version_2/plain"])
def test_a_releases_games_leave_the_new_columns_blank(folder):
    results = harness.report(shutil.copytree(ROOT / "tests/stored" / folder, "run"))
    for row in read_csv("run/timing.csv"):
        assert row["processor_seconds"] == row["mean_depth"] == row["longest_move"] == ""
    assert "Processor" not in results.table("timing")


def test_a_sweep_over_a_budget_is_plotted_against_processor_time():
    swept = {"use": "exponential", "sweep": {"nodes": [30, 300], "factor": [3, 5]}}
    config = {"games": 20, "boards": "connect4", "openings": {"random_plies": 4}}
    results = harness.run(config | {"strategies": {"e": swept}}, jobs=1)
    figure = results.plot("budget")
    assert {it.get_text() for it in figure.legends[0].texts} == {"e factor=3", "e factor=5"}
    plotted = [seconds for line in figure.axes[0].lines for seconds in line.get_xdata()]
    timing = results.timing
    assert sorted(plotted) == pytest.approx(sorted(timing.processor_seconds / timing.positions))
    assert sum("a doubling of `nodes` is worth" in each for each in results.findings) == 2


def test_the_shipped_python_evaluation_plays_as_exponential_does():
    form = {"role": "evaluation", "board": "flat", "sides": [1, -1, 0]}
    plain = {"use": f"{ROOT}/configs/plain_exponential.py:evaluate", "as": form}
    config = {"games": 4, "boards": "7x7x5", "openings": {"random_plies": 4}}
    one, other = (
        harness.run(config | {"strategies": {"a": it | {"depth": 2}, "b": "two_ply"}}, jobs=1)
        for it in (plain, {"use": "exponential"})
    )
    assert one.games.equals(other.games)


def slow_winner_findings(delay, wins=True):
    def slow(position, move):
        delay()
        return -move.cell

    rules = {"rules": ["win", "block"]}
    strategies = {"slow": {"use": slow} | (rules if wins else {})}
    strategies["quick"] = "random" if wins else "perfect"
    results = harness.run({"games": 150, "strategies": strategies}, jobs=1)
    assert results.standings.strategy[0] == ("slow" if wins else "quick")
    return [each for each in results.findings if "as long" in each]


def think():
    end = time.thread_time() + 0.001
    while time.thread_time() < end:
        pass


def test_a_finding_says_that_the_winner_took_much_longer():
    (finding,) = slow_winner_findings(think)
    assert finding.startswith("slow beat quick, but took about ")


@pytest.mark.parametrize(
    ("delay", "wins"), [(think, False), (lambda: time.sleep(0.0005), True), (lambda: None, True)]
)
def test_a_slow_loser_a_wait_and_microseconds_are_no_finding(delay, wins):
    assert slow_winner_findings(delay, wins) == []


def test_a_run_says_what_became_of_its_budgets(mnk):
    config = """
        games: 2
        strategies:
          capped: {use: two_ply, time: 0.5}
          lifted: {use: two_ply, depth: none, nodes: 50}
          meant: {use: two_ply, depth: 2, nodes: 50}
          tiny: {use: exponential, time: 0.0000001}
    """
    reply = mnk("run", write("a.yaml", config), "--jobs", 1)
    warned = " ".join(reply.err.split())
    assert "the budget of 'capped' may go unused" in warned
    assert "`depth: none`" in warned
    assert warned.count("well over its `time`") == warned.count("tiny took") == 1
    assert "timing.csv" in reply.out
    assert "depth" in reply.out
