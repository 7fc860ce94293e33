"""The studies with listed openings: what a short book can show, and a long one in best.yaml."""

import json
import random

import pytest
from support import write

import harness


def book(size, seed=0, cells=25, stones=2):
    rng = random.Random(seed)
    return [rng.sample(range(1, cells + 1), stones) for _ in range(size)]


def tuning_of(tuned, parameters, moves, against="two_ply", **settings):
    return {
        "boards": "5x5x4",
        "games": 100,
        "openings": {"moves": moves},
        "strategies": {"tuned": tuned, "other": against},
        "tune": {"strategy": "tuned", "parameters": parameters},
    } | settings


def between_ties(moves, **settings):
    """Turning the board swaps `first` and `last`, so over all openings they are equally good."""
    tuned = {"use": "two_ply", "ties": "first"}
    return tuning_of(tuned, {"ties": ["first", "last"]}, moves, **settings)


def test_a_gain_that_belongs_to_one_short_book_is_seldom_claimed():
    tunings = [harness.tune(between_ties(book(12, it)), seed=it, jobs=1) for it in range(25)]
    led = [each for each in tunings if each.leader != each.start]
    assert len(led) > 6
    assert sum(each.best != each.start for each in tunings) <= 2
    assert sum("too short to tell" in each.verdict for each in tunings) >= 23


def test_mirror_images_and_transpositions_are_not_new_openings():
    def images(moves):
        turned = [26 - cell for cell in moves]
        return [moves, turned, moves[::-1], turned[::-1]]

    moves = [image for each in ([1, 2, 3], [7, 8, 13], [12, 13, 4]) for image in images(each)]
    verdict = harness.tune(between_ties(moves), jobs=1).verdict
    assert "With 3 different openings (mirror images and transpositions count as one)" in verdict


class Witness:
    """Notes the two-stone positions that it is asked about. With `skill` it plays well."""

    seen = set()  # noqa: RUF012

    def __init__(self, skill=0):
        self.skill = skill

    def score(self, turn):
        for grid in turn.grid.reshape(-1, 25):
            if (grid != 0).sum() == 2:
                Witness.seen.add((self.skill, grid.tobytes()))
        return self.skill * (turn.grid.reshape(-1, 25) * 0 + [abs(it - 12) < 3 for it in range(25)])


@pytest.mark.parametrize("series", [1, 4])
def test_the_confirmation_plays_only_openings_that_the_search_never_saw(series):
    Witness.seen.clear()
    moves = [[1, other] for other in (2, 3, 4, 5, 7, 8, 9, 10, 13, 14, 15, 19)]
    config = tuning_of(Witness, {"skill": [0, 1, -1]}, moves, "random", series=series)
    tuning = harness.tune(config, jobs=1)
    assert tuning.leader == {"skill": 1}
    assert "from 6 openings that the search never saw" in tuning.verdict
    # The loser plays only in the search.
    loser, leader = ({it for skill, it in Witness.seen if skill == each} for each in (-1, 1))
    assert (len(loser), len(leader - loser)) == (6, 6)


@pytest.mark.parametrize("size", [60, 700])
def test_a_real_gain_is_confirmed_with_a_book_even_without_chance(size):
    tuned, other = ({"use": "two_ply", "ties": "first", "factor": it} for it in (1, 5))
    moves = book(size, cells=49, stones=4)
    tuning = harness.tune(
        tuning_of(tuned, {"factor": [1, 5]}, moves, other, boards="7x7x4"), jobs=1
    )
    assert (tuning.best, tuning.warnings) == ({"factor": 5}, [])
    assert ("from 30 openings" in tuning.verdict) == (size == 60)


def test_a_tuning_on_half_a_book_resumes(tmp_path, no_plots):
    config = tuning_of({"use": "two_ply", "factor": 1}, {"factor": [1, 5]}, book(12))
    first = harness.tune(config, out=tmp_path / "a", jobs=1)
    for shard in sorted((first.out / "outcomes").iterdir())[::2]:
        shard.unlink()
    assert harness.tune(config, out=first.out, jobs=1, resume=True).to_dict() == first.to_dict()


@pytest.mark.parametrize(
    ("board", "spell"),
    [
        ("15x15x13", lambda x, y: f"{x - 7},{y - 7}"),
        ("15x15x13", lambda x, y: f"{chr(97 + x)}{y + 1}"),
        ("15x15x13", lambda x, y: str(15 * y + x + 1)),
        ("9x12x12g", lambda x, y: str(x % 9 + 1)),
    ],
    ids=["offsets", "coordinates", "cells", "columns"],
)
def test_best_yaml_keeps_a_long_book_in_a_file(board, spell, mnk, no_plots, monkeypatch):
    monkeypatch.setattr("harness.reporting.tuning_files._MOST_STONES_IN_A_CONFIG", 100)
    lines = [[spell(*divmod(it - 1, 15)) for it in each] for each in book(20, cells=225, stones=12)]
    write("book.txt", "\n".join((", " if "," in it[0] else " ").join(it) for it in lines))
    openings = {"file": "book.txt"}
    config = tuning_of("random", {"epsilon": [0]}, [], "random", boards=board, games=2)
    harness.tune(write("a.yaml", json.dumps(config | {"openings": openings})), out="a", jobs=1)
    best, own = (harness.check(it).config["openings"] for it in ("a/best.yaml", "a.yaml"))
    assert best == own
    assert len(own["moves"]) == 20


def test_the_randomness_study_says_that_its_verdicts_belong_to_the_book(monkeypatch):
    monkeypatch.setattr("harness.studies.randomness.effects._SINGLE_ORDERS", 1)  # only for show

    def warnings(moves):
        config = {"boards": "5x5x4", "games": 40, "series": 2, "strategies": ["two_ply"]}
        config |= {"openings": {"moves": moves}, "randomness": {"epsilon": []}}
        return " ".join(harness.randomness(config, jobs=1).warnings)

    assert "hold for the 12 listed openings only" in warnings(book(12, stones=4))
    assert "listed openings" not in warnings(book(20, stones=4))
