"""The pages in review/ are about the folder's present games, and the user's files there stay."""

import json
import re
import shutil
from pathlib import Path

import pytest
from support import contents, write

import harness

pytestmark = pytest.mark.usefixtures("no_plots")
ENTRIES = {"a": "random", "b": "expert", "c <&": "two_ply"}
PAGES = Path("out/review")


def run(mnk, *flags, **changes):
    config = write("a.yaml", json.dumps({"games": 4, "strategies": ENTRIES} | changes))
    return mnk("run", config, "--out", "out", "--jobs", 1, *flags)


def linked():
    return re.findall(r'href="(.*)\.html"', (PAGES / "index.html").read_text("utf-8"))


@pytest.fixture
def reviewed(mnk):
    assert run(mnk).status == mnk("review", "out").status == 0
    return contents(PAGES)


@pytest.mark.parametrize(
    ("flag", "changes"),
    [
        ("--update", {"strategies": {"a": "random", "b": "expert"}}),
        ("--update", {"strategies": ENTRIES | {"a": "perfect"}}),
        ("--resume", {"strategies": ENTRIES | {"d": "perfect"}}),
        ("--resume", {"games": 8}),
        ("--force", {"seed": 5}),
    ],
)
def test_new_games_remove_the_pages_and_nothing_else(mnk, reviewed, flag, changes):
    own = {write(PAGES / "notes.html", "mine"), shutil.copy(PAGES / "a.html", PAGES / "a_old.html")}
    reply = run(mnk, flag, **changes)
    assert reply.status == 0
    assert set(PAGES.iterdir()) == own
    assert flag == "--force" or "`mnk review` writes new ones" in " ".join(reply.err.split())


def test_the_pages_go_even_if_the_run_fails(mnk, reviewed):
    write("bad.py", "def f(position, move):\n    return 1 / (position.ply < 3)")
    assert run(mnk, "--resume", strategies=ENTRIES | {"d": "bad.py:f"}).status != 0
    assert not contents(PAGES)


def test_a_run_that_changes_no_game_keeps_the_pages(mnk, reviewed):
    assert run(mnk, "--update").status == mnk("report", "out").status == 0
    assert run(mnk, "--update", seed=5).status != 0
    assert contents(PAGES) == reviewed


def test_reviews_of_single_strategies_add_up_to_the_whole_index(mnk, reviewed):
    assert len(linked()) == 3
    mnk("review", "out", "-s", "a")
    assert contents(PAGES) == reviewed
    shutil.rmtree(PAGES)
    for name in ENTRIES:
        mnk("review", "out", "-s", name)
    assert contents(PAGES) == reviewed


def test_an_earlier_releases_pages_are_not_left_beside_new_ones(mnk, reviewed):
    page = (PAGES / "b.html").read_text("utf-8").replace("index-row", "")
    write(PAGES / "b.html", page)
    write(PAGES / "gone.html", page.replace("Review of b", "Review of gone"))
    assert "b.html and gone.html" in " ".join(mnk("review", "out", "-s", "a").err.split())
    assert sorted(path.stem for path in PAGES.iterdir()) == sorted([*linked(), "index"])


def test_a_review_does_not_write_over_the_users_file(mnk, reviewed):
    own = write(PAGES / "a.html", "mine")
    assert "left as it is" in " ".join(mnk("review", "out").err.split())
    assert own.read_text() == "mine"
    assert "a" not in linked()


def test_results_that_the_folder_has_outgrown_are_refused(tmp_path):
    config = {"games": 4, "strategies": ENTRIES}
    old = harness.run(config, out=tmp_path, jobs=1)
    harness.run(config, out=tmp_path, jobs=1, games=8, resume=True)
    with pytest.raises(harness.InputError, match="a run has changed"):
        harness.review(old)


@pytest.mark.parametrize(
    ("winners", "ending"), [("bcde", r"\w and \d+ to \w"), ("bcdef", "2 others")]
)
def test_a_page_names_a_lone_other_opponent(mnk, winners, ending):
    write("a.py", "def f(position, move):\n    return move.cell")
    run(mnk, strategies={"a": "a.py:f"} | dict.fromkeys(winners, "perfect"))
    mnk("review", "out", "-s", "a")
    text = re.sub("<.*?>", "", (PAGES / "a.html").read_text("utf-8"))
    assert re.search(rf"It lost \d+ games:[^.]* to {ending}\.", text)
