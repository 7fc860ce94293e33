"""Short lists of openings, their order, and lines that could be read in two ways."""

import json

import numpy as np
import pytest
from scipy import stats
from support import games_of, write

import harness
from harness import Board, InputError
from harness.game import Openings
from harness.stats.openings import over_openings

pytestmark = pytest.mark.usefixtures("no_plots")

FIRST = {"use": "random", "ties": "first", "epsilon": 0.05}
LAST = {"use": "random", "ties": "last", "epsilon": 0.05}
# LAST leads on these, though by symmetry the two are equal over all openings.
LOPSIDED = [[1, 2], [2, 1], [1, 4], [1, 5]]
EVERY_PAIR = [[x, o] for x in range(1, 10) for o in range(1, 10) if x != o]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def book_file(openings):
    return write("book.txt", "\n".join(" ".join(map(str, each)) for each in openings))


def run(strategies, openings, games=400, **settings):
    config = {"strategies": strategies, "openings": openings, "games": games} | settings
    return harness.run(config, jobs=1)


def about_the_book(results):
    return [finding for finding in results.findings if "opening" in finding]


def test_equal_strategies_seldom_differ_over_openings():
    random, openings = np.random.default_rng(0), np.arange(1000) % 10
    claims = 0
    for _ in range(300):
        scores = random.binomial(4, random.beta(2, 2, 10)[openings]) / 4
        claims += over_openings(scores, openings).p_value() < 0.05
    assert claims <= 0.07 * 300


def test_a_lead_is_judged_by_the_means_of_its_openings():
    results = run(["two_ply", "random"], {"moves": EVERY_PAIR}, games=500)
    points = {}
    for (_, x, _, _), (result, moves) in games_of(results).items():
        as_x = {"x": 1, "draw": 0.5, "o": 0}[result]
        points.setdefault(moves[:2], []).append(as_x if x == "two_ply" else 1 - as_x)
    means = [np.mean(each) for each in points.values()]
    assert stats.ttest_1samp(means, 0.5).pvalue < 0.001
    (finding,) = about_the_book(results)
    assert "a list of 72 openings" in finding
    assert f"two_ply over random ({np.mean(means):.1%} [" in finding
    assert finding.endswith("holds.")


def test_a_lead_on_a_few_openings_does_not_hold(mnk):
    results = run({"first": FIRST, "last": LAST}, {"moves": LOPSIDED})
    assert "last beats first" in results.findings[1]
    (finding,) = about_the_book(results)
    assert "a list of 4 openings" in finding
    assert "the lead of last over first" in finding and "doesn't hold" in finding
    command = ("compare", json.dumps(LAST), json.dumps(FIRST), "--jobs", 1, "--openings")
    duel = mnk(*command, book_file(LOPSIDED + LOPSIDED[:1]), "--json").json
    assert duel["decision"] == "H1"
    assert "a list of 5 openings (4 different)" in duel["findings"][0]
    assert "its lead doesn't hold" in duel["findings"][0]
    assert "opening as the unit" in " ".join(mnk(*command, "book.txt").out.split())


@pytest.mark.parametrize(
    ("a", "b", "words"),
    [("two_ply", "random", "its lead holds"), ("random", "two_ply", "lead of two_ply holds")],
)
def test_compare_says_when_a_lead_holds(a, b, words):
    duel = harness.compare(a, b, openings=book_file(EVERY_PAIR[::2]), elo1=3, jobs=1)
    assert words in duel.findings[0]


def test_openings_that_are_played_once_need_no_finding():
    for openings in ({"moves": EVERY_PAIR}, {"random_plies": 2}, {}):
        assert not about_the_book(run(["two_ply", "random"], openings, games=144))
    assert harness.compare("two_ply", "random", jobs=1).findings == []


def test_the_seed_fixes_a_shuffled_order_and_the_run_keeps_it(mnk):
    def order(seed, shuffle):
        openings = {"file": str(book_file(EVERY_PAIR)), "shuffle": shuffle}
        games = games_of(run(["random", "two_ply"], openings, games=144, seed=seed))
        return [list(games[key][1][:2]) for key in sorted(games) if key[1] == "random"]

    assert order(1, False) == EVERY_PAIR == sorted(order(1, True))
    assert EVERY_PAIR != order(1, True) == order(1, True) != order(2, True)
    write("c.yaml", "strategies: [random, two_ply]\nopenings: {file: book.txt, shuffle: yes}")
    for more in (("--games", 4), ("--games", 8, "--resume")):
        assert mnk("run", "c.yaml", "--out", "out", "--seed", 1, "--jobs", 1, *more).status == 0
    assert harness.load("out").config["openings"] == {"moves": order(1, True)}


def test_compare_shuffles_too(mnk):
    command = ("compare", json.dumps(FIRST), json.dumps(LAST), "--jobs", 1, "--max-games", 16)
    command += ("--openings", book_file(EVERY_PAIR), "--json")
    assert mnk(*command).json["pentanomial"] != mnk(*command, "--shuffle").json["pentanomial"]
    assert "give --openings too" in mnk("compare", "random", "two_ply", "--shuffle").err
    with pytest.raises(InputError, match="only orders a list"):
        Openings.parse({"random_plies": 2, "shuffle": True})


def read(text, board):
    board, path = Board.parse(board), write("book.txt", "")
    path.write_text(text, encoding="utf-8")
    return Openings.parse({"file": path.name}, [board], path.parent).cells(board)


@pytest.mark.parametrize(
    "line", [",32,33", "32,,33", "32, ,33", ";32;33", "\t32\t33", "32\t\t33", '"",32', ",h8,i9"]
)
def test_an_empty_field_before_a_stone_is_refused(line):
    with pytest.raises(InputError, match=r"line 2: field \d of .* is empty"):
        read(f"31,32,33\n{line}", "15x15")


@pytest.mark.parametrize(
    "text",
    ["32,33,,", "32,\t33", "\t32 33", "# all indented\n\t32\t33", ",,\n32\t33\t\t", "b3,\tc3"],
)
def test_padding_is_no_empty_field(text):
    assert read(text, "15x15") == ((32, 33),)


@pytest.mark.parametrize("line", ["44536 2", "4453 2", "44536,2", "44536\t-2", "44536 0"])
def test_a_test_set_is_no_book(line):
    with pytest.raises(InputError, match=r"line 2: .* and their score"):
        read(f"445\n{line}", "connect4")


def test_listed_coordinates_need_no_list():
    assert Openings.parse({"moves": ["h8g6", "B2 a1"]}).moves == (("h8", "g6"), ("b2", "a1"))
    with pytest.raises(InputError, match="each opening is a list"):
        Openings.parse({"moves": ["h8", "g6"]})
