"""Coordinates, opening files and the radius of random openings."""

import json
import re
from pathlib import Path

import pytest
from support import games_of, write

import harness
from harness import InputError, Position
from harness.analysis.odds import exact_odds
from harness.entrants.loading import load_spec
from harness.game import Board, Openings

pytestmark = pytest.mark.usefixtures("no_plots")

FIXED = {
    "a": {"use": "exponential", "ties": "first"},
    "b": {"use": "random", "ties": "last"},
}


def read(tmp_path, content, board="15x15"):
    (tmp_path / "book.txt").write_bytes(content.encode() if isinstance(content, str) else content)
    board = Board.parse(board)
    return Openings.parse({"file": "book.txt"}, [board], tmp_path).cells(board)


def test_coordinates_are_the_column_and_then_the_row_from_the_top():
    position = Position("5x3x3").play("B3").play(" e1 ").play("7")
    assert str(position) == "....O/.X.../.X..."
    assert position.mark_at("E1") == "o"
    scores = harness.heuristic("available")
    assert scores(position, "c2") == scores(position, 8) != scores(position, "a1")
    for cell, message in [("f1", "columns a to e"), ("a4", "rows 1 to 3"), ("a0", "no cell a0")]:
        with pytest.raises(InputError, match=message):
            position.play(cell)


def test_ties_in_coordinates_follow_the_board():
    for board, cell in [("3x3", 6), ("5x5", 8)]:
        for ties in ("C2", ["c2", 1]):
            spec = {"use": "random", "ties": ties}
            assert harness.evaluate_heuristic(spec, Position(board))[0] == cell
    with pytest.raises(InputError, match="twice: b2 and 5"):
        harness.score(Position("3x3"), {"use": "random", "ties": ["b2", 5]})


def test_a_wide_board_and_its_text_use_coordinates_but_json_keeps_numbers(mnk):
    command = ("score", "XX.../OO.../.....", "--board", "5x3x3", "-s", "shapes", "--explain", "C1")
    out = mnk(*command).out
    assert "plays c1" in out
    assert "scores c1 as" in out
    lines = out.splitlines()
    row = next(n for n, line in enumerate(lines) if "[X]" in line)
    assert lines[row].startswith("1 ")
    assert lines[row - 2][lines[row].index("[X]") + 1] == "c"
    assert '"c1"' not in json.dumps(mnk(*command, "--json").json)
    assert "plays 3" in mnk("score", "XX../OO../....", "-s", "two_ply").out


@pytest.mark.parametrize(
    "content",
    [
        "0,0, 1,0, 1,3\n-7,-7",
        "h8i8i11\na1\n",
        "H8 I8, I11,\n\nA1",
        "113 114 159\n1",
        "113,114,159\r\n1,,\r\n",
        "# A book\n0,0,1,0,1,3, // the first\n \n−7, −7,,,,\n",
        '\ufeff"0,0, 1,0, 1,3"\r"-7,-7"\r',
        "0\t0\t1\t0\t1\t3\r\n-7\t-7\t\t\r\n".encode("utf-16"),
        "0;0;1;0;1;3\na1",
        "113,114.0,159.0\n1,,",
        "[(0, 0), (1, 0), (1, 3)]\n1",
    ],
)
def test_a_file_reads_the_same_however_it_is_saved(tmp_path, content):
    assert read(tmp_path, content) == ((113, 114, 159), (1,))


def test_commas_are_read_one_way_for_the_whole_file(tmp_path):
    assert read(tmp_path, "1,2\n0,0") == ((144,), (113,))
    assert read(tmp_path, "+1,2") == ((144,),)
    assert read(tmp_path, "1,2, 2,1") == ((144, 130),)
    assert read(tmp_path, "1,2\n1,2,3") == ((1, 2), (1, 2, 3))
    assert read(tmp_path, "1,5", "3x3") == ((1, 5),)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# only this\n", "no opening"),
        ("h8\n\n1,2", "line 3: '1,2' could be offsets or cell numbers"),
        ("0,0\n1,1, 2", "line 2: the file has offsets"),
        ("0,0, (2),1", r"line 1: '0,0, \(2\),1' isn't"),
        ("0,0\n#REF!,1", "line 2: '#ref!,1' isn't"),
        ("0 0 1 0", "line 1: .*Offsets need commas"),
        ("My book\nh8", "line 1: 'my book' isn't"),
        ("h8\np1", "line 2, read as coordinates: .*columns a to o"),
        ("7,7, 8,7", "line 1, read as offsets: the offset 8,7 is off"),
        ("h8H8", "line 1, .*cell h8 is taken"),
        ("226", "line 1, read as cell numbers: .*1 to 225"),
        ("a1a2b1b2c1c2d1d2e1", "line 1, .*ends the game"),
        ("?\n" * 50, "and 45 more lines"),
    ],
)
def test_a_fault_names_the_file_and_the_line(tmp_path, content, message):
    with pytest.raises(InputError, match=message) as error:
        read(tmp_path, content)
    assert "book.txt" in str(error.value)


def test_a_run_keeps_its_book_for_every_board(mnk):
    book = write("project/book.txt", "0,0, -1,0\nb1\n")
    settings = "boards: [3x3, 6x4x3]\nopenings: {file: book.txt}\nstrategies: [random, available]\n"
    config = write("project/c.yaml", settings + "games: 8")
    assert mnk("run", config, "--out", "out", "--jobs", 1).status == 0
    games = games_of("out")
    starts = {"3x3x3": [(2,), (5, 4)], "6x4x3": [(2,), (16, 15)]}
    for (board, _, _, number), (_, moves) in games.items():
        assert moves[: 1 + number % 2] == starts[board][number % 2]

    write(book, "0,0, -1,0\nc1\n")
    refusal = mnk("run", config, "--out", "out", "--resume")
    assert "different run: of the openings, number 2 was [b1] and is now [c1]" in refusal.err
    book.unlink()
    assert "book.txt: there is no such file" in mnk("run", config, "--out", "out", "--resume").err
    game = ("--x", "random", "--o", "available", "--game", 1, "--board", "6x4x3")
    assert re.search(r"X plays d3 +opening\n.*O plays c3 +opening", mnk("replay", "out", *game).out)
    assert mnk("review", "out").status == 0
    assert "take 2 listed openings in turn" in Path("out/report.html").read_text(encoding="utf-8")

    write(book, "# tidied\n0,0,-1,0\nB1")
    assert mnk("run", config, "--out", "out", "--resume", "--games", 12, "--jobs", 1).status == 0
    assert games.items() < games_of("out").items()


def test_random_plies_fill_their_radius_and_no_more():
    config = {"boards": ["7x5x4", "6x6x4"], "games": 200, "strategies": ["random", "available"]}
    results = harness.run(config | {"openings": {"random_plies": 4, "radius": 1}}, jobs=1)
    seen = {"7x5x4": set(), "6x6x4": set()}
    for (board, *_), (_, moves) in games_of(results).items():
        seen[board] |= set(moves[:4])
    assert seen == {"7x5x4": {10, 11, 12, 17, 18, 19, 24, 25, 26}, "6x6x4": {15, 16, 21, 22}}
    for openings, message in [
        ({"random_plies": 5, "radius": 1}, "leaves 4 of the cells of 6x6x4.*least there is 2"),
        ({"radius": 1}, "give `random_plies` too"),
    ]:
        with pytest.raises(InputError, match=message):
            harness.run(config | {"openings": openings})


def test_exact_odds_keep_to_the_radius():
    board = Board.parse("4x3x3")
    player = load_spec("random").player(board)
    within = exact_odds(player, player, Openings(1, radius=1))
    listed = exact_odds(player, player, Openings(moves=((2,), (3,), (6,), (7,), (10,), (11,))))
    assert within.x_wins == pytest.approx(listed.x_wins)
    assert within.x_wins > exact_odds(player, player, Openings(1)).x_wins + 0.01


def test_compare_counts_no_game_twice(mnk):
    write("book.txt", "a1\n1\nb2\nb1\n")
    a, b = map(json.dumps, FIXED.values())
    duel = mnk("compare", a, b, "--openings", "book.txt", "--jobs", 1, "--json").json
    assert (duel["games"], duel["decision"]) == (6, "undecided")
    assert "List more openings" in duel["verdict"]
    assert harness.compare(a, "random", openings=Path("book.txt"), jobs=1).games > 6
    duel = mnk("compare", a, b, "--random-plies", 1, "--radius", 0, "--jobs", 1, "--json").json
    assert (duel["games"], duel["decision"]) == (2, "undecided")
    assert "not both" in mnk("compare", a, b, "--openings", "book.txt", "--random-plies", 1).err


def test_check_says_when_openings_go_unplayed(mnk):
    write("book.txt", "a1\nb2\nc2\n")
    write("c.yaml", "games: 4\nopenings: {file: book.txt}\nstrategies: [random, available]")
    assert (
        "only the first 2 of the 3 openings" in mnk("check", "c.yaml", "--json").json["warnings"][0]
    )
