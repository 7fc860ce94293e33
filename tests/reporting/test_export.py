"""`mnk export`, read back with an independent SGF parser."""

import shutil
from pathlib import Path

import pytest
from sgfmill import sgf, sgf_grammar
from support import ROOT, games_of, write

import harness

pytestmark = pytest.mark.filterwarnings("ignore:other programs will take")

LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEF"
NAMES = ["a]b\\", "../up/C:\\d", "五目並べ" * 15, "五目並べ" * 14 + "x", "Zoë", "zoë", "2ply"]


def play(strategies, boards, games=4, **more):
    config = {"strategies": strategies, "boards": boards, "games": games, **more}
    return harness.run(config, jobs=1)


def read_sgf(path):
    """The games in the form of `games_of`, but with SGF's results."""
    games = {}
    for tree in sgf_grammar.parse_sgf_collection(Path(path).read_bytes()):
        root, *nodes = (
            {key: sgf_grammar.simpletext_value(value).decode() for key, (value,) in node.items()}
            for node in tree.sequence
        )
        _, game, _, board = root["GC"].partition(",")[0].split()
        width, height, _ = map(int, board.split("x"))
        assert root["SZ"] == (str(width) if width == height else f"{width}:{height}")
        assert (root["FF"], root["GM"], root["CA"]) == ("4", "4", "UTF-8")
        points = [node["BW"[ply % 2]] for ply, node in enumerate(nodes)]
        moves = tuple(LETTERS.index(y) * width + LETTERS.index(x) + 1 for x, y in points)
        key = (board, root["PB"], root["PW"], int(game))
        assert key not in games
        games[key] = (root["RE"], moves)
    return games


def in_sgf_terms(games):
    results = {"x": "B+1", "o": "W+1", "draw": "0"}
    return {key: (results[result], moves) for key, (result, moves) in games.items()}


def test_sgf_has_every_game_with_its_names(tmp_path):
    results = play(dict.fromkeys(NAMES, "random"), ["3x3", "32x3x5", "3x28x4"], self_play=True)
    with pytest.warns(harness.HarnessWarning, match="3x3x3 and 3x28x4 for Gomoku"):
        done = harness.export(results, format="sgf", out=tmp_path / "new" / "all.sgf")
    read = read_sgf(done.out)
    assert read == in_sgf_terms(games_of(results))
    assert done.games == len(read) == 3 * 49 * 2
    assert {result for result, _ in read.values()} == {"B+1", "W+1", "0"}


def test_a_known_game_in_both_formats(tmp_path):
    def scripted(position, move):
        return move.cell == [113, 114, 159, 1, 160, 2, 161, 3, 162, 4, 163][position.ply % 11]

    results = play({"a]\\": scripted, "bé": scripted}, ["15x15x5"], games=2)
    harness.export(results, format="sgf", out=tmp_path / "a.sgf", o="bé")
    game = sgf.Sgf_game.from_bytes((tmp_path / "a.sgf").read_bytes())
    assert (game.get_player_name("b"), game.get_player_name("w")) == ("a]\\", "bé")
    assert (game.get_size(), game.get_winner()) == (15, "b")
    moves = [node.get_move() for node in game.get_main_sequence()[1:4]]
    assert moves == [("b", (7, 7)), ("w", (7, 8)), ("b", (4, 8))]  # its rows count from the bottom
    harness.export(results, format="psq", out=tmp_path, o="bé")
    lines = (tmp_path / "000001_15x15x5_a__vs_bé_game1.psq").read_text("utf-8").splitlines()
    assert lines[:4] == ["Piskvorky 15x15, 11:11, 0", "8,8,0", "9,8,0", "9,11,0"]
    assert lines[11:] == ["13,11,0", "a]\\", "bé", "-1"]


def test_psq_gives_each_game_a_file_in_the_folder(tmp_path):
    results = play(dict.fromkeys(NAMES, "random"), ["7x5x5"])
    harness.export(results, format="psq", out=tmp_path / "psq")
    read = []
    for path in tmp_path.rglob("*.psq"):
        header, *stones, x, o, last = path.read_text("utf-8").splitlines()
        assert (path.parent.name, header, last) == ("psq", "Piskvorky 7x5, 11:11, 0", "-1")
        places = [map(int, stone.split(",")) for stone in stones]
        read.append((x, o, tuple((row - 1) * 7 + column for column, row, _ in places)))
    written = {name: name for name in NAMES} | {"2ply": "_2ply"}
    games = games_of(results).items()
    assert sorted(read) == sorted((written[x], written[o], it[1]) for (_, x, o, _), it in games)


def test_a_newline_cant_reach_a_record():
    with pytest.raises(harness.InputError, match="control"):
        play({"a\nb": "random", "c": "random"}, ["3x3"])


def test_a_forfeit_is_a_loss_without_a_line(tmp_path):
    code = write(tmp_path / "bad.py", "def f(position, move): return 1 / (position.ply > 1)")
    strategies = {"bad": f"{code}:f", "good": "{use: random, ties: last}"}
    results = play(strategies, ["5x5x5"], games=2, faults="forfeit")
    harness.export(results, format="sgf", out=tmp_path / "a.sgf")
    assert read_sgf(tmp_path / "a.sgf") == {
        ("5x5x5", "bad", "good", 1): ("W+F", ()),
        ("5x5x5", "good", "bad", 1): ("B+F", (25,)),
    }
    harness.export(results, format="psq", out=tmp_path)
    assert len(list(tmp_path.glob("*_game1_forfeit.psq"))) == 2


@pytest.fixture
def stored(mnk):
    """A folder of format 1."""
    return shutil.copytree(ROOT / "tests/stored/version_1/run", "run")


def test_an_old_folder_and_a_selection_from_it(mnk, stored):
    games = in_sgf_terms(games_of(stored))
    assert mnk("export", stored, "--format", "SGF", "--out", "all.sgf").status == 0
    assert read_sgf("all.sgf") == games
    board, x, o, _ = max(games)
    flags = ["--board", board, "--x", x, "--o", o, "--games", 3, "--json"]
    reply = mnk("export", stored, "--format", "sgf", "--out", "some.sgf", *flags)
    assert reply.json == {"out": "some.sgf", "format": "sgf", "games": 3}
    assert read_sgf("some.sgf") == {(board, x, o, n): games[board, x, o, n] for n in (1, 2, 3)}


def test_nothing_is_replaced_unasked(mnk, stored):
    mine = [write(name, "mine") for name in ("a.sgf", "psq/mine.psq")]
    as_sgf, as_psq = (
        ["export", stored, "--format", format, "--out", out]
        for format, out in [("sgf", "a.sgf"), ("psq", "psq")]
    )
    first = mnk(*as_psq, "--games", 2, "--json").json["games"]
    for command in (as_sgf, as_psq):
        reply = mnk(*command)
        assert (reply.status, "--force" in reply.err) == (2, True)
    assert mnk(*as_psq, "--games", 1, "--force").out == f"Wrote {first // 2} games to psq.\n"
    assert len(list(Path("psq").iterdir())) == first // 2 + 1
    assert [path.read_text() for path in mine] == ["mine", "mine"]
    assert mnk(*as_sgf, "--force").status == 0
    assert read_sgf("a.sgf")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--format pgn --out a", "unknown format 'pgn'"),
        ("--format sgf --out run --force", "is a folder"),
        ("--format psq --out run/manifest.json --force", "is a file"),
        ("--format sgf --out a --games 0", "--games"),
        ("--format sgf --out a --board 9x9", "this run has no 9x9x5"),
        ("--format sgf --out a --x nobody", "nobody"),
    ],
)
def test_bad_input(mnk, stored, flags, message):
    reply = mnk("export", stored, *flags.split())
    assert (reply.status, message in reply.err) == (2, True), reply.err
    assert not Path("a").exists()


def test_missing_games_are_told_of(mnk, stored):
    first, *others = sorted(path for path in Path(stored).rglob("*.parquet") if path.is_file())
    first.unlink()
    assert "games are stored" in mnk("export", stored, "--format", "sgf", "--out", "a.sgf").err
    assert read_sgf("a.sgf") == in_sgf_terms(games_of(stored))
    for path in others:
        path.unlink()
    assert mnk("export", stored, "--format", "sgf", "--out", "a.sgf", "--force").status == 2
    assert read_sgf("a.sgf")


def test_too_many_files_are_refused(tmp_path):
    results = play({"a": "random", "b": "random"}, ["3x3"], games=100_002)
    with pytest.raises(harness.InputError, match="100,002 files"):
        harness.export(results, format="psq", out=tmp_path / "psq")
    assert not list(tmp_path.iterdir())
