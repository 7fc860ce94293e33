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
