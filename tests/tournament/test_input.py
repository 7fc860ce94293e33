"""Input as people type it: the same result as from clean input, or the line and the cause."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st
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
    # learners.yaml means two of its opponents to have no chance, and those two also meet.
    meant = {"learners": "stubborn v rule_book", "equal_time": "depends on the clock"}
    warnings = harness.check(config).warnings
    assert [it for it in warnings if config.stem not in meant or meant[config.stem] not in it] == []


def test_check_says_when_more_games_add_nothing():
    strategies = {"a": "{use: two_ply, ties: first}", "b": "constant", "c": "random"}
    config = {"openings": {"moves": [[1], [2], [5]]}, "strategies": strategies}
    assert harness.check(config | {"games": 6}).warnings == []
    (warning,) = harness.check(config | {"games": 8}).warnings
    assert "a v b can play only 6 different games" in warning
    strategies["b"] = "{use: constant, epsilon: 0.001}"
    assert harness.check(config | {"games": 8}).warnings == []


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


# The tests above would pass if everything were refused. These draw a value, spell it in one of the
# ways that the docs allow, and expect that value.


@st.composite
def spelled_name(draw, name):
    words = name.split("_")
    if draw(st.booleans()):
        words = [{"defense": "defence", "center": "centre"}.get(word, word) for word in words]
    case = draw(st.sampled_from([str.lower, str.upper, str.title]))
    return case(draw(st.sampled_from("_- ")).join(words))


def spelled_whole(number):
    forms = [f"{number}", f"{number:,}", f"{number:_}", f"{number}e0", f"{number * 10}e-1"]
    return st.sampled_from(forms)


def spelled_hundredths(count):
    return st.sampled_from([f"{count / 100}", f"{count}%", f"{count}e-2", f"{count / 100:.4f}"])


@st.composite
def spelled_entries(draw, entries, block=False):
    """A mapping in YAML, in any order. `entries` has a strategy for each value's text."""
    lines = [f"{draw(spelled_name(key))}: {draw(value)}" for key, value in entries.items()]
    lines = draw(st.permutations(lines))
    return "\n".join(lines) if block else "{" + ", ".join(lines) + "}"


def spelled_list(items):
    return st.tuples(*items).map(lambda texts: "[" + ", ".join(texts) + "]")


@st.composite
def boards(draw, sides=range(1, 33)):
    """(width, height, k), and its text."""
    width, height = draw(st.sampled_from(sides)), draw(st.sampled_from(sides))
    given = draw(st.sampled_from([[width], [width, height], [width, height, min(width, 4)]]))
    sizes = given * 2 if len(given) == 1 else given
    if draw(st.booleans()):
        text = draw(st.sampled_from(["x", "X", "×", " x ", " X "])).join(map(str, given))
    else:
        keys = ["width", "height", "k"]
        text = draw(spelled_entries(dict(zip(keys, map(spelled_whole, sizes), strict=False))))
    return (*sizes, min(*sizes, 5))[:3], text


@given(boards())
def test_a_valid_board_is_read_in_any_spelling(drawn):
    sizes, text = drawn
    board = Board.parse(text)
    assert (board.width, board.height, board.k) == sizes


@given(st.integers(3, 9), st.integers(3, 9), st.data())
def test_a_valid_position_is_read_in_any_spelling(width, height, data):
    k = min(width, height, 5)
    # With 2k - 1 marks only the last can have won, so any order is a game.
    moves = data.draw(st.lists(st.integers(1, width * height), unique=True, max_size=2 * k - 1))
    marks = {cell: "xo"[ply % 2] for ply, cell in enumerate(moves)}
    expected = [marks.get(cell) for cell in range(1, width * height + 1)]
    signs = [
        data.draw(st.sampled_from(mark + mark.upper() if mark else "._-")) for mark in expected
    ]
    gap = data.draw(st.sampled_from(["", " "]))
    row_end = data.draw(st.sampled_from(["/", " / ", "\n", "\r\n"] + [""] * (width == height)))
    text = row_end.join(gap.join(signs[at : at + width]) for at in range(0, len(signs), width))
    position = Position.parse(text, data.draw(st.sampled_from([None, f"{width}x{height}"])))
    assert position.board == Board(width, height, k)
    assert [position.mark_at(cell) for cell in range(1, width * height + 1)] == expected
    assert position.to_move == "xo"[len(moves) % 2]


@st.composite
def specs(draw):
    """Some of a spec's options as a checked config has them, and the spec's text."""
    use = draw(st.sampled_from(["two_ply", "exponential", "monte_carlo"]))
    epsilon, number = draw(st.integers(0, 100)), draw(st.integers(1, 5000))
    ties = draw(st.sampled_from(["random", "first", "last"]))
    rules = draw(st.lists(st.sampled_from(["win", "block_fork", "reply_center"]), unique=True))
    options = {
        "epsilon": (epsilon / 100, spelled_hundredths(epsilon)),
        "ties": (ties, spelled_name(ties)),
        "rules": (rules, spelled_list(map(spelled_name, rules))),
    }
    if use == "monte_carlo":
        options["playouts"] = (number, spelled_whole(number))
    else:
        options["defense"] = (number / 100, spelled_hundredths(number))
        options["depth"] = (number % 3 + 1, spelled_whole(number % 3 + 1))
    chosen = {key: options[key] for key in draw(st.sets(st.sampled_from(sorted(options))))}
    chosen = dict(sorted(chosen.items())) | {"use": (use, spelled_name(use))}
    text = draw(spelled_entries({key: text for key, (_, text) in chosen.items()}))
    return {key: value for key, (value, _) in chosen.items()}, text


@given(specs())
def test_a_valid_spec_is_read_in_any_spelling(drawn):
    options, text = drawn
    spec = harness.check({"strategies": {"a": text, "b": "random"}}).config["strategies"]["a"]
    assert {key: spec[key] for key in options} == options


@given(
    seed=st.integers(0, 10**9),
    pairs=st.integers(1, 10**6),
    plies=st.integers(1, 4),
    self_play=st.booleans(),
    sized=st.lists(boards(range(3, 8)), min_size=1, max_size=2, unique_by=lambda each: each[0]),
    name=st.sampled_from(["a", "Émile", "no", "null", "1", "two words"]),
    spec=specs(),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]),
    newline=st.sampled_from(["\n", "\r\n", "\r", "  # a note\n\n"]),
    data=st.data(),
)
def test_a_valid_file_is_read_in_any_spelling(
    tmp_path, seed, pairs, plies, self_play, sized, name, spec, encoding, newline, data
):
    quoted = st.sampled_from([name, f"'{name}'", json.dumps(name)])
    entries = {
        "seed": spelled_whole(seed),
        "games": spelled_whole(2 * pairs),
        "self_play": st.sampled_from([str(self_play), str(self_play).lower()]),
        "boards": spelled_list(st.just(text) for _, text in sized),
        "openings": spelled_entries({"random_plies": spelled_whole(plies)}),
        "gauntlet": spelled_list([quoted]),
        "strategies": quoted.map(lambda key: f"\n  {key}: {spec[1]}\n  other: random"),
    }
    text = data.draw(spelled_entries(entries, block=True))
    config = read(text.replace("\n", newline), tmp_path, encoding)
    assert {key: config[key] for key in entries if key != "strategies"} == {
        "seed": seed,
        "games": 2 * pairs,
        "self_play": self_play,
        "boards": ["x".join(map(str, sizes)) for sizes, _ in sized],
        "openings": {"random_plies": plies},
        "gauntlet": [name],
    }
    assert list(config["strategies"]) == [name, "other"]
    assert {key: config["strategies"][name][key] for key in spec[0]} == spec[0]
