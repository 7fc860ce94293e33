"""Text that UTF-8 can't hold: lone surrogates, and file names in another encoding."""

import json
import sys

import pytest
from support import read_csv, write

import harness

pytestmark = pytest.mark.usefixtures("no_plots")
CAFE = "caf\udce9"  # as Python reads a Latin-1 file name


def test_any_exception_is_a_forfeit_that_is_stored_and_shown(mnk):
    source = r"""
        class Mute(Exception):
            def __str__(self): return self.missing
        class Odd:
            def __repr__(self): return "odd \ud800"
        def raises(position, move): raise ValueError("half \ud83d")
        def returns(position, move): return Odd()
        def mute(position, move): raise Mute
    """
    write("mine.py", source)
    write("broken.py", r"raise ValueError('half \udc00')")
    entries = {name: f"mine.py:{name}" for name in ("raises", "returns", "mute")}
    entries |= {"broken": "broken.py:f", "random": "random"}
    config = write("a.yaml", json.dumps({"games": 2, "faults": "forfeit", "strategies": entries}))
    for command in (["run", config, "--jobs", 1], ["report", "results/a"], ["review", "results/a"]):
        reply = mnk(*command)
        assert reply.status == 0, reply.err
    messages = {row["strategy"]: row["message"] for row in read_csv("results/a/faults.csv")}
    assert r"ValueError (half \ud83d)" in messages["raises"]
    assert r"returned odd \ud800" in messages["returns"]
    assert r"ValueError (half \udc00)" in messages["broken"]
    assert "raised Mute" in messages["mute"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@pytest.mark.parametrize("faults", ["stop", "forfeit"])
def test_files_whose_names_are_not_utf_8_are_played_stored_and_found_again(mnk, faults):
    write(f"{CAFE}/s/{CAFE}.py", "def f(position, move): return move.cell")
    entries = {"class": "s/*.py:f", "random": "random"}
    config = {"games": 4, "faults": faults, "strategies": entries}
    config, out = write(f"{CAFE}/{CAFE}.yaml", json.dumps(config)), f"results/{CAFE}"
    for command in (
        ["check", config],
        ["run", config, "--jobs", 1],
        ["run", config, "--jobs", 1, "--resume", "--games", 8],
        ["report", out],
        ["review", out],
        ["export", out, "--format", "sgf", "--out", "games.sgf"],
    ):
        reply = mnk(*command)
        assert reply.status == 0, reply.err
    assert mnk("replay", out, "--x", "caf\ufffd", "--o", "random", "--json").json["assessments"][0]
    assert set(harness.load(out).games.x) == {"caf\ufffd", "random"}
    unnamed = {"games": 2, "faults": faults, "strategies": [f"{CAFE}/s/{CAFE}.py:f", "random"]}
    assert r"caf\udce9/s/caf\udce9.py:f" in set(harness.run(unnamed, out="b", jobs=1).games.x)
