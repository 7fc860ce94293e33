"""`mnk train`, and what happens to memory files that are damaged or don't fit."""

import copy
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings, strategies as st
from series_support import Series

import harness


def train(mnk, *flags, learner="pattern_learner", against="random", games=21):
    memory = ("--memory", "pupil.json")
    return mnk("train", learner, "--against", against, "--games", games, *memory, *flags)


def test_train_counts_the_learners_results_from_both_sides(mnk):
    # Two players that take the last free cell: X wins with 9, 7, 5 and 3.
    learner = "{use: pattern_learner, ties: last}"
    assert train(mnk, "--json", learner=learner, against="constant", games=1).json["wins"] == 1
    book = "{use: rule_book, ties: first}"
    reply = mnk("train", "opponent_model", "--against", book, "--games", 101, "--memory", "m.json")
    assert reply.out.split("81 to 101")[1].split()[:4] == ["21", "0", "0", "100.0%"]


def test_train_gives_the_same_from_python_and_for_the_same_seed(mnk, tmp_path, capfd):
    result = train(mnk, "--seed", 5, "--json").json
    assert result["wins"] + result["draws"] + result["losses"] == result["games"] == 21
    saved = (tmp_path / "pupil.json").read_bytes()
    for seed in (5, 6):
        (tmp_path / "pupil.json").unlink()
        again = harness.train("pattern_learner", "random", 21, "pupil.json", seed=seed).to_dict()
        assert (again == result) == (seed == 5)
        assert ((tmp_path / "pupil.json").read_bytes() == saved) == (seed == 5)
    assert capfd.readouterr() == ("", "")


def test_train_goes_on_from_the_file(mnk):
    # With k = 1 each game is won by its first move, and so teaches exactly one pattern.
    for total, continued in [(21, False), (42, True)]:
        assert train(mnk, "--board", "3x3x1", "--json").json["continued"] == continued
        patterns = mnk("knowledge", "pupil.json", "--json").json["patterns"]
        assert sum(pattern["wins"] for pattern in patterns) == total


def test_train_writes_through_a_link(mnk, tmp_path):
    (tmp_path / "pupil.json").symlink_to("real.json")
    assert train(mnk).status == 0
    assert (tmp_path / "pupil.json").is_symlink()
    assert harness.knowledge("real.json").patterns


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text.replace("3x3x3", "4x4x3"), "a memory for 4x4x3, not for 3x3x3"),
        (lambda text: text.replace("3x3x3", "3x3x3g"), "a memory for 3x3x3g, not for 3x3x3"),
        (lambda text: text[:-20], "isn't JSON"),
        (lambda text: "", "isn't JSON"),
        (lambda text: "[1, 2]", "isn't a learner's memory"),
        (lambda text: text.replace('version": 1', 'version": 2'), "format version 2"),
        (lambda text: text.replace("pattern_learner", "other"), "a memory of other"),
        (lambda text: text.replace('"cells": [', '"cells": [1, '), "aren't a line"),
        (lambda text: text.replace('"wins": ', '"wins": -'), "`wins` of 1 or more"),
    ],
)
def test_a_refused_memory_is_left_as_it_is(mnk, tmp_path, damage, message):
    train(mnk)
    path = tmp_path / "pupil.json"
    damaged = damage(path.read_text())
    path.write_text(damaged)
    reply = train(mnk)
    assert reply.status == 2
    assert "pupil.json" in reply.err
    assert message in reply.err
    assert path.read_text() == damaged


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"learner": "two_ply"}, "isn't a learner"),
        ({"learner": "{use: pattern_learner, learn: false}"}, "can't change"),
        ({"games": 0}, "games: must be from 1"),
    ],
)
def test_train_refuses_what_can_teach_nothing(mnk, tmp_path, arguments, message):
    reply = train(mnk, **arguments)
    assert reply.status == 2
    assert message in reply.err
    assert not list(tmp_path.iterdir())


@pytest.fixture(scope="module", params=["pattern_learner", "opponent_model"])
def sound(request, tmp_path_factory):
    """A learner with learned ties too, a path, and the data of a sound memory."""
    learner = {"use": request.param, "ties": "learned"}
    path = tmp_path_factory.mktemp("memory") / "pupil.json"
    harness.train(learner, "random", 2, path)
    return learner, path, json.loads(path.read_text())


def places(data):
    """Each (container, key) in JSON data."""
    keys = data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()
    for key in keys:
        yield data, key
        yield from places(data[key])


def use(learner, path):
    """Whether the memory was accepted. If so, it gives legal games and can be saved and read."""
    with suppress(harness.InputError):
        harness.knowledge(path, "X../.../...")
    with suppress(harness.InputError):
        played = Series(learner | {"memory": path}, "random", 2, 2)
        assert all(len(set(moves)) == len(moves) for _, moves, _ in played.games(0))
        played.learner.memory_file().write(path)
        try:
            Series(learner | {"memory": path}, "random", 1, 1)
        except harness.InputError as error:
            pytest.fail(f"it wrote a memory that it can't read: {error}")
        return True
    return False


TEXTS = st.sampled_from(["XXX/OO./...", "XOX/XOO/OXX", "X........", "32x32", "{"]) | st.text()
NUMBERS = st.integers(-2, 11) | st.sampled_from([2**15, 2**32 - 1, 2**32, 10**12, 10**400])
VALUES = st.recursive(
    NUMBERS | st.none() | st.booleans() | st.floats() | TEXTS,
    lambda inner: st.lists(inner, max_size=6) | st.dictionaries(TEXTS, inner, max_size=2),
    max_leaves=6,
)


@settings(max_examples=200)
@given(data=st.data())
def test_damaged_data_is_used_or_refused(sound, data):
    learner, path, memory = sound
    memory = copy.deepcopy(memory)
    found = list(places(memory))
    container, key = found[data.draw(st.integers(0, len(found) - 1))]
    harm = data.draw(st.sampled_from(["number", "replace", "remove", "rename"]))
    if harm in ("number", "replace"):
        container[key] = data.draw(NUMBERS if harm == "number" else VALUES)
    else:
        value = container.pop(key)
        if harm == "rename" and isinstance(container, dict):
            container[data.draw(TEXTS)] = value
    path.write_text(json.dumps(memory))
    assert use(learner, path) or json.dumps(memory) != json.dumps(sound[2])


@given(start=st.integers(0, 700), length=st.integers(0, 5), junk=st.binary(max_size=4))
def test_damaged_bytes_are_used_or_refused(sound, start, length, junk):
    learner, path, memory = sound
    text = json.dumps(memory).encode()
    damaged = text[:start] + junk + text[start + length :]
    path.write_bytes(damaged)
    assert use(learner, path) or damaged != text


def shuffled(data, random):
    """JSON data with each object's keys in another order."""
    if isinstance(data, dict):
        return {key: shuffled(data[key], random) for key in random.sample(list(data), len(data))}
    return [shuffled(each, random) for each in data] if isinstance(data, list) else data


@pytest.fixture(scope="module")
def sound_after_use(sound):
    learner, path, memory = sound
    path.write_text(json.dumps(memory))
    assert use(learner, path)
    return json.loads(path.read_text())


@settings(max_examples=30)
@given(
    random=st.randoms(use_true_random=True),
    indent=st.sampled_from([None, 0, 2, "\t"]),
    newline=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_a_sound_memory_is_read_whole_in_any_layout(
    sound, sound_after_use, random, indent, newline, encoding
):
    learner, path, memory = sound
    text = json.dumps(shuffled(memory, random), indent=indent).replace("\n", newline)
    path.write_bytes(text.encode(encoding))
    assert use(learner, path)
    after = json.loads(path.read_text())
    assert after == sound_after_use != memory
    # Two games went into the file, and `use` played four more: each is counted at its first move.
    first_moves = [
        sum(results)
        for position, results in after["memories"]["learned_ties"]["positions"].items()
        if position.count("X") == 1
    ]
    assert sum(first_moves) == 2 + 4
