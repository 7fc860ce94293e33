"""`sweep`: many entries from one, with their columns and their plot."""

from pathlib import Path

import pytest
from support import games_of, read_csv, write

import harness
from harness import HarnessWarning, InputError

pytestmark = pytest.mark.usefixtures("no_plots")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("class/ada.py", "def f(position, move, score=1): return score * move.row")
    write("class/ben.py", "def f(position, move, **rest): return rest.get('score', 1) * move.col")
    write("own.py", "def f(position, move, sweep): return move.row")


def config(entry, **settings):
    return {"games": 20, "strategies": {"grid": entry, "other": "random"}} | settings


def exponential(**sweep):
    return {"use": "exponential", "sweep": sweep}


def test_a_sweep_is_its_entries_written_out():
    results = harness.run(config(exponential(factor=[2, 3], depth=[1, 2])), out="out", jobs=1)
    listed = {
        f"grid factor={factor} depth={depth}": {
            "use": "exponential",
            "factor": factor,
            "depth": depth,
        }
        for factor in (2, 3)
        for depth in (1, 2)
    }
    written_out = harness.run({"games": 20, "strategies": listed | {"other": "random"}}, jobs=1)
    assert games_of(results) == games_of(written_out)
    columns = {
        row["strategy"]: (row["factor"], row["depth"]) for row in read_csv("out/standings.csv")
    }
    expected = {name: (str(it["factor"]), str(it["depth"])) for name, it in listed.items()}
    assert columns == expected | {"other": ("", "")}
    assert harness.load("out").standings.equals(results.standings)
    assert Path("out/plots/sweep_3x3x3.png").exists()
    assert "Score against each swept option" in Path("out/report.html").read_text()

    figure = results.plot("sweep")
    score = results.standings.set_index("strategy").score
    assert [axes.get_xlabel() for axes in figure.axes] == ["factor", "depth"]
    assert figure.axes[0].lines[1].get_xydata().tolist() == [
        [factor, score[f"grid factor={factor} depth=2"]] for factor in (2, 3)
    ]


def test_names_do_not_depend_on_spelling(mnk):
    write(
        "c.yaml",
        """
        strategies:
          a: {use: exponential, Sweep: {Factor: [2.0, 1e1], rules: [[Win, block]]}}
          b: {use: two_ply, sweep: {epsilon: 5%}}
        """,
    )
    assert mnk("check", "c.yaml", "--json").json["strategies"] == [
        "a factor=2 rules=[win, block]",
        "a factor=10 rules=[win, block]",
        "b epsilon=0.05",
    ]


def test_a_sweep_is_extended_and_cut_back():
    def run(factors, **how):
        return harness.run(config(exponential(factor=factors), gauntlet="grid"), jobs=1, **how)

    run([2, 3], out="out")
    assert games_of(run([2, 3, 4], out="out", resume=True)) == games_of(run([2, 3, 4]))
    with pytest.raises(InputError, match="'grid factor=2' is gone"):
        run([3, 4], out="out", resume=True)
    assert run([3, 4], out="out", update=True).standings.equals(run([3, 4]).standings)


@pytest.mark.parametrize("faults", ["stop", "forfeit"])
def test_each_file_of_a_glob_is_swept(faults):
    entry = {"use": "class/*.py:f", "sweep": {"score": [-1, 1]}}
    results = harness.run(config(entry, gauntlet="ada", faults=faults), jobs=1)
    assert results.config["gauntlet"] == ["ada score=-1", "ada score=1"]
    swept = results.standings.dropna().set_index("strategy").option_score.to_dict()
    assert swept == {f"{name} score={it}": it for name in ("ada", "ben") for it in (-1, 1)}


def test_a_broken_file_is_withdrawn_at_each_value():
    write("broken.py", "def f(")
    strategies = {"a": {"use": "broken.py:f", "sweep": {"n": [1, 2]}}, "b": "random", "c": "random"}
    with pytest.warns(HarnessWarning, match="withdrawn"):
        results = harness.run({"games": 2, "faults": "forfeit", "strategies": strategies}, jobs=1)
    assert [each["strategy"] for each in results.withdrawn] == ["a n=1", "a n=2"]


@pytest.mark.parametrize("faults", ["stop", "forfeit"])
def test_a_parameter_named_sweep_wins(faults):
    results = harness.run(
        config({"use": "own.py:f", "sweep": {"a": [1, 2]}}, faults=faults), jobs=1
    )
    assert results.config["strategies"]["grid"]["sweep"] == {"a": [1, 2]}


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (exponential(factor=range(1, 10**12)), "more than 200"),
        (exponential(factor=range(1, 21), depth=range(1, 21)), "more than 200"),
        (exponential(factor=range(1, 201)), "more than 200"),
        (exponential(factor=[2, 2.0]), "comes twice"),
        (exponential(factor=[]), "list its values"),
        (exponential(facter=[2, 3]), "Did you mean 'factor'"),
        (exponential(depth=[1, 0]), "depth: must be from 1"),
        (exponential(use=["two_ply"]), "only options"),
        (exponential(factor=[2]) | {"factor": 3}, "set already"),
        ({"use": "exponential", "sweep": [2, 3]}, "expected options with their values"),
    ],
)
def test_a_faulty_sweep_is_refused(entry, message):
    with pytest.raises(InputError, match=message):
        harness.run(config(entry))
