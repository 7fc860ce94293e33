"""Input as people type it: the same result as from clean input, or the line and the cause."""

from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT, write

import harness
from harness import Board, InputError, Position

CLEAN = """\
seed: 1
games: 10000
boards: [4x4]
strategies:
  Émile: {use: two_ply, defense: 2, epsilon: 0.05, rules: [center]}
  other: random
"""


def read(text, tmp_path, encoding="utf-8"):
    path = tmp_path / "my config.yaml"
    path.write_bytes(text.encode(encoding))
    return harness.check(path).config


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_encodings_and_line_ends(tmp_path, encoding, newline):
    assert read(CLEAN.replace("\n", newline), tmp_path, encoding) == read(CLEAN, tmp_path)


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        *[("two_ply", each) for each in ("Two_Ply", "two-ply", "TWO PLY", "\uff54wo_ply")],
        *[("[4x4]", each) for each in ("4×4", "[4 X 4]", "4", "[{width: 4, height: 4}]", "4x4x4")],
        *[("10000", each) for each in ("10,000", "10_000", "1e4", "10 000", "'10000'")],
        *[("0.05", each) for each in ("5%", "5e-2", ".05")],
        ("defense", "defence"),
        ("[center]", "centre"),
        ("games", "Games"),
    ],
)
def test_spellings(tmp_path, clean, typed):
    assert read(CLEAN.replace(clean, typed), tmp_path) == read(CLEAN, tmp_path)


def test_a_comma_for_thousands_inside_braces(tmp_path):
    config = read(
        "{games: 10,000, strategies: [random, {use: mcts, simulations: 2,000}]}", tmp_path
    )
    assert config["games"] == 10_000
    assert config["strategies"]["mcts(simulations=2000)"]["simulations"] == 2000


def test_names_that_yaml_or_pandas_would_take_for_values(mnk, no_plots):
    names = ["no", "null", "1", "NA", "Émile", "1e3"]
    config = write("a.yaml", "games: 2\nstrategies:\n" + "".join(f"  {n}: random\n" for n in names))
    assert {row["strategy"] for row in mnk("run", config, "--json").json["standings"]} == set(names)
    assert set(harness.load("results/a").standings.strategy) == set(names)
    assert mnk("replay", "results/a", "--x", "null", "--o", 1).status == 0


@pytest.mark.parametrize(
    "typed", ["x.o/.x./...", "X_O/_X_/___", "X-O\r\n-X-\r\n---\r\n", "X . O/. X ./. . ."]
)
def test_positions(typed):
    assert str(Position.parse(typed)) == "X.O/.X./..."


def test_a_position_may_begin_with_a_dash(mnk):
    assert (
        mnk("score", "--x/-o-/---", "-s", "random", "--json").json[0]["position"] == "..X/.O./..."
    )


@pytest.mark.parametrize(
    ("clean", "typed", "line", "words"),
    [
        ("games", "gmaes", 2, "Did you mean 'games'?"),
        ("two_ply", "tow_ply", 5, "Did you mean 'two_ply'?"),
        ("other", "Émile", 6, "given twice"),
        ("  other", "\tother", 6, "tabs"),
        ("games", "```yaml\ngames", 2, "Markdown"),
        ("defense: 2", "depth:2", 5, "`depth: 2`"),
        ("defense: 2", "factor: 2,5", 5, "Write 2.5"),
        ("defense: 2", "playouts: 2", 5, "unknown option of two_ply"),
        ("0.05", "5", 5, "must be from 0 to 1"),
        ("defense: 2", "depth: 65", 5, "from 1 to 64"),
        ("defense: 2", "ties: [17]", 5, "has 16 cells"),
        ("[center]", "[centr]", 5, "Did you mean 'center'?"),
        ("10000", "10.000", 2, "ambiguous"),
        ("10000", "1e12", 2, "must be from 1 to"),
        ("[4x4]", "[0x3]", 3, "from 1 to 32"),
        ("[4x4]", "[33x3]", 3, "from 1 to 32"),
        ("[4x4]", "4x4, 5x5", 3, "Several boards go in brackets"),
        ("seed: 1", "openings: {random_plies: 7}", 1, "the most there is 6"),
        ("seed: 1", "openings: {moves: [[1, 1]]}", 1, "cell 1 is taken"),
        ("seed: 1", "series: 5", 1, "1 or even"),
        ("seed: 1", "gauntlet: [Emil]", 1, "Did you mean 'Émile'?"),
        ("random", "gone.py:f", 6, "no such file"),
    ],
)
def test_a_fault_gets_the_file_the_line_and_the_cause(mnk, clean, typed, line, words):
    reply = mnk("run", write("a.yaml", CLEAN.replace(clean, typed)))
    assert (reply.status, reply.out) == (2, "")
    assert reply.err.startswith(f"error: a.yaml, line {line}: ")
    assert words in reply.err
    assert not Path("results").exists()


def test_all_faults_are_reported_at_once(mnk):
    config = CLEAN.replace("seed", "sede").replace("4x4", "4y4").replace("0.05", "2")
    errors = mnk("check", write("a.yaml", config.replace("random", "rando"))).err.splitlines()
    assert [error.split(":")[1] for error in errors] == [f" a.yaml, line {n}" for n in (1, 3, 5, 6)]


BOMB = "a0: &a0 [x, x, x, x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12)
)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("# nothing", "the file is empty"),
        ("#" * 1_000_001, "over the limit of 1,000,000 bytes"),
        (BOMB, "aliases"),
        ("a: " + "[" * 5000, "nesting"),
        ("a: &a [*a]", "nesting"),
        ("strategies: [random]", "needs two strategies"),
    ],
    ids=["empty", "large", "aliases", "deep", "circular", "alone"],
)
def test_limits(mnk, text, words):
    reply = mnk("check", write("a.yaml", text))
    assert reply.status == 2
    assert words in reply.err


@pytest.mark.parametrize("config", sorted((ROOT / "configs").glob("*.yaml")), ids=lambda p: p.stem)
def test_the_shipped_configs_are_sound(config):
    assert harness.check(config).warnings == []


WORDS = [
    *("use", "two_ply", "weighted", "opponent_model", "mcts", "base", "weights", "will_win"),
    *("depth", "factor", "ties", "rules", "memory", "learn", "epsilon", "weights.available"),
    *("strategies", "boards", "games", "openings", "moves", "series", "gauntlet", "tune"),
    *("strategy", "parameters", "low", "high", "randomness", "subjects", "width", "height"),
    *("3x3", "0", "1", "-1", "1e400", "nan", "5%", "x.py:f", "<<", "", "²", "\0"),
]
SIGNS = [": ", ", ", ",", "\n", "\n  ", "- ", "{", "}", "[", "]", "&a ", "*a", "!!int ", "'", "? "]
TEXTS = st.text() | st.lists(st.sampled_from(WORDS + SIGNS)).map("".join)
VALUES = st.recursive(
    st.sampled_from(WORDS) | st.none() | st.booleans() | st.integers() | st.floats(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(WORDS), inner),
    max_leaves=6,
)


@given(VALUES | TEXTS | st.text("0123456789xX× "))
def test_any_board_is_read_or_refused(value):
    with suppress(InputError):
        board = Board.parse(value)
        assert Board.parse(str(board)) == board


@given(VALUES | st.text("xXoO._-/\n "), st.none() | st.sampled_from(["3x3", "2x2x1", "4x1"]))
def test_any_position_is_read_or_refused(value, board):
    with suppress(InputError):
        position = Position.parse(value, board)
        assert Position.parse(str(position), position.board) == position


OPTIONS = st.dictionaries(st.sampled_from(WORDS[5:16]), VALUES, max_size=2)


@settings(max_examples=400)
@given(TEXTS | VALUES | st.builds(dict, OPTIONS, use=st.sampled_from(WORDS[1:5])))
def test_any_spec_is_read_or_refused(spec):
    with suppress(InputError):
        config = harness.check({"strategies": {"a": spec, "b": "random"}}).config
        assert harness.check(config).config == config


@settings(max_examples=400)
@given(st.dictionaries(st.sampled_from(WORDS[16:30]), VALUES, max_size=2))
def test_any_settings_are_read_or_refused(given):
    with suppress(InputError):
        config = harness.check({"strategies": ["random", "two_ply"]} | given).config
        assert harness.check(config).config == config


@settings(max_examples=300)
@given(st.integers(0, len(CLEAN)), st.integers(0, 12), TEXTS.map(str.encode) | st.binary())
def test_any_file_is_read_or_refused(tmp_path, start, length, junk):
    path = tmp_path / "a.yaml"
    path.write_bytes(CLEAN.encode()[:start] + junk + CLEAN.encode()[start + length :])
    try:
        assert harness.check(path).games > 0
    except InputError as error:
        assert str(error).startswith(str(path))
