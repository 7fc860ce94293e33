"""Positions as programs print them and hold them."""

import numpy as np
import pytest

from harness import InputError, Position

ROWS = [["X", " ", "O"], [" ", "X", " "], [" ", " ", " "]]


@pytest.mark.parametrize(
    "value",
    [
        "X O X    ",
        "X O/ X /   ",
        "X O\n X \n   \n",
        "X,,O,,X,,,,",
        "X, ., O\n., X, .\n., ., .",
        "X.O|.X.|...",
        "X| |O\n-+-+-\n |X| \n-+-+-\n | | ",
        "X| |O\n-|-|-\n |X| \n-|-|-\n | | ",
        "X|-|O\n-|X|-\n-|-|-",
        " X |   | O \n-----------\n   | X |   \n---|---|---\n   |   |   ",
        "+---+---+---+\n| X |   | O |\n|   | X |   |\n|   |   |   |\n+---+---+---+",
        "┌─┬─┬─┐\n│X│ │O│\n├─┼─┼─┤\n│ │X│ │\n├─┼─┼─┤\n│ │ │ │\n└─┴─┴─┘",
        str(ROWS),
        ROWS,
        np.array(ROWS),
        ["X O", " X ", "   "],
        ["x", None, "o", "", "x", *[None] * 4],
    ],
    ids=range(17),
)
def test_one_position_in_many_spellings(value):
    assert Position.parse(value) == Position("3x3").play(1).play(3).play(5)


@pytest.mark.parametrize(
    ("text", "board", "cells"),
    [
        ("    X    ", None, ".../.X./..."),
        (" " * 9, None, ".../.../..."),
        (" | | \n |X| \n | | ", None, ".../.X./..."),
        ("X O/O X/X O", None, "X.O/O.X/X.O"),
        ("XOXO/XOXO/OXOX/    ", None, "XOXO/XOXO/OXOX/...."),
        ("X  O    ", "4x2x3", "X..O/...."),
        ("X O X/X O O/O X X", None, "XOX/XOO/OXX"),
        ("\n    XOX\n    XOO\n    OXX\n    ", None, "XOX/XOO/OXX"),
        (" XOXXOOOXX ", None, "XOX/XOO/OXX"),
        (" XOX\n XOO\n OXX\n    ", None, "XOX/XOO/OXX"),
        ("___|___|___", None, ".../.../..."),
        (" X | - | - \n___|___|___\n - | O | - \n___|___|___\n - | - | - ", None, "X../.O./..."),
        (" X ", None, "X"),
        ("    X    ", "1x1", "X"),
    ],
)
def test_a_space_is_a_cell_or_padding(text, board, cells):
    assert str(Position.parse(text, board)) == cells


@pytest.mark.parametrize(
    ("value", "marks"),
    [
        (np.array([[1.0, 0, -1], [0, 1, 0], [0, 0, 0]]), (1, -1, 0)),
        ([1, 0, 2, 0, 1, 0, 0, 0, 0], (1, 2, 0)),
        ("1 0 -1\n0 1 0\n0 0 0", (1, -1, 0)),
        ("O*X/*O*/***", "OX*"),
    ],
)
def test_other_signs(value, marks):
    assert str(Position.parse(value, marks=marks)) == "X.O/.X./..."


@pytest.mark.parametrize(
    ("value", "marks", "words"),
    [
        ([1, 0, 0, 0], None, r"marks=\(1, -1, 0\)"),
        ([1, 0, 2, 0], (1, -1, 0), "has 2"),
        ("X..", (1, 1, 0), "three different signs"),
        ("X  /   /  ", None, "row 3 of the position has 2 cells"),
        ("X X      ", None, "2 X and 0 O"),
        ([["X", " "], [" "]], None, "row 2"),
    ],
)
def test_what_is_no_position(value, marks, words):
    with pytest.raises(InputError, match=words):
        Position.parse(value, marks=marks)


def test_the_command_takes_spaces(mnk):
    assert mnk("solve", "    X    ", "--json").json["best"] == [1, 3, 7, 9]


@pytest.mark.parametrize(
    "moves", ["b2 a1 c3", "b2a1c3", "B2, A1, C3,", "b2-a1-c3\n", "b2\na1\nc3", ["b2", "a1", "c3"]]
)
def test_a_position_may_be_its_moves(moves):
    assert Position.parse(moves) == Position.parse("O../.X./..X")


def test_commands_take_moves(mnk):
    assert Position.parse("h8g6f6", "15x15") == Position("15x15").play(113).play(82).play(81)
    assert Position.parse("d6 d5", "connect4") == Position.parse("44", "connect4")
    assert mnk("solve", "b2 a1 c3", "--json").json["best"] == [3, 7]
    assert "plays 3" in mnk("score", "a1a2b1b2", "-s", "two_ply").out
    assert "give --board" in mnk("solve", "h8g6f6").err
    assert mnk("solve", "b2 a1 b2").err.endswith("cell b2 is taken in O../.X./...\n")


@pytest.mark.parametrize(
    ("text", "board", "words"),
    [
        ("b2 a1 b2", "3x3", "move 3: cell b2 is taken"),
        ("a1a2b1b2c1c2", "3x3", "move 6: X has already won"),
        ("b2,,a1", "3x3", "field 2 .* is empty"),
        ("b2 a1 2", "3x3", "move 3: '2' isn't coordinates"),
        ("b2 a1 c", None, "move 3: 'c' isn't coordinates"),
        ("h8g6f", "15x15", "move 3: 'f' isn't coordinates"),
        ("X23/4O6/789", None, "row 1 of the position has '2'"),
        ("d1", "connect4", "empty cell below"),
        ("4,,5", "connect4", "field 2 .* is empty"),
        ("44536 2", "connect4", "columns 44536 and their score, 2, .* or the columns 445362"),
        ("44536,12", "connect4", "their score, 12,"),
        ("44536 -2", "connect4", "their score, -2,"),
        ("44536 2 2 3 4 2 2 1", "connect4", "their score, 2,"),
    ],
)
def test_moves_that_are_refused(text, board, words):
    with pytest.raises(InputError, match=words):
        Position.parse(text, board)


@pytest.mark.parametrize("text", ["4 2", "44 53", "44 12 3", "4453 6211", "4,453", "4, 4, 5,"])
def test_columns_in_groups_are_moves(text):
    digits = "".join(filter(str.isdigit, text))
    assert Position.parse(text, "connect4") == Position.parse(digits, "connect4")
