"""Connect Four as people write it: columns played, Kaggle's agents, and a person's moves."""

import io
import itertools
import re

import plain_rules as plain
import pytest
from support import games_of, reference_rows, write

import harness
from harness import Board, InputError, Position

CONNECT4 = Board(7, 6, 4, gravity=True)


@pytest.mark.parametrize(
    "value",
    [
        "7x6x4g",
        "7 x 6 x 4 G",
        "connect4",
        "Connect Four",
        "{width: 7, height: 6, k: 4, gravity: yes}",
    ],
)
def test_the_spellings_of_the_board(value):
    assert Board.parse(value) == CONNECT4 != Board.parse("7x6x4")
    assert str(Board.parse(value)) == "7x6x4g"


def test_columns_played_give_the_reference_positions():
    for row in reference_rows("connect4.csv"):
        assert str(Position.parse(row["columns"], "connect4")) == row["position"]
        assert Position.parse(row["position"], "connect4") == Position.parse(
            int(row["columns"]), CONNECT4
        )
    assert Position.parse("4, 4 5", CONNECT4) == Position.parse("445", CONNECT4)
    assert str(Position.parse("12 1 12", "12x2x4g")) == "...........X/O..........X"


@pytest.mark.parametrize(
    ("position", "board", "cause"),
    [
        ("X../.../...", "3x3x3g", "cell 1 floats"),
        ("448", "connect4", "move 3: 7x6x4g has columns 1 to 7, not 8"),
        ("330", "connect4", "move 3: 7x6x4g has columns 1 to 7, not 0"),
        ("4444444", "connect4", "move 7: column 4 is full"),
        ("12121212", "connect4", "X has already won"),
        ("4453", "7x6x4", "need a board with gravity"),
        ("4453", "12x6x4g", "put spaces"),
    ],
)
def test_a_bad_position_is_refused_with_its_cause(position, board, cause):
    with pytest.raises(InputError, match=cause):
        Position.parse(position, board)


def played(strategies, board="connect4", games=20, **settings):
    config = {"boards": [board], "games": games, "strategies": strategies} | settings
    return games_of(harness.run(config, jobs=1))


def beginnings(openings, plies, board="connect4"):
    games = played({"a": "random", "b": "random"}, board, openings=openings)
    return {moves[:plies] for _, moves in games.values()}


@pytest.mark.parametrize(
    "moves", [[445], ["445"], [[4, 4, 5]], [[39, 32, 40]], [["d6", "d5", "e6"]]]
)
def test_an_opening_is_columns_or_cells(moves):
    assert beginnings({"moves": moves}, 3) == {(39, 32, 40)}


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("445\n36\n", {(39,), (38,)}),
        ("4 4 5\r\n3 6", {(39,), (38,)}),
        ("4,4,5\n3,6,,\n", {(39,), (38,)}),
        ("39 32\n36\n", {(39,), (36,)}),
    ],
)
def test_an_opening_file_is_columns_or_cells(text, cells, tmp_path):
    (tmp_path / "book.txt").write_text(text)
    assert beginnings({"file": tmp_path / "book.txt"}, 1) == cells


def test_a_floating_opening_or_a_full_column_is_refused(tmp_path):
    with pytest.raises(InputError, match="cell d1 has an empty cell below it"):
        beginnings({"moves": [["d1"]]}, 1)
    with pytest.raises(InputError, match="line 2: move 7: column 1 is full"):
        beginnings({"file": write(tmp_path / "book.txt", "44\n1111111")}, 1)


def test_a_radius_counts_columns():
    cells = set(itertools.chain(*beginnings({"random_plies": 6, "radius": 1}, 6)))
    assert {(cell - 1) % 7 + 1 for cell in cells} == {3, 4, 5}


def test_a_run_is_stored_resumed_and_replayed(mnk, no_plots):
    write("c.yaml", "boards: [4x4x3g, 4x4x3]\ngames: 10\nstrategies: [random, two_ply]")
    assert mnk("run", "c.yaml", "--out", "out").status == 0
    before = games_of("out")
    assert mnk("run", "c.yaml", "--out", "out", "--resume", "--games", 20).status == 0
    after = games_of("out")
    assert len(after) == 40 and before.items() <= after.items()
    assert {board for board, *_ in after} == {"4x4x3g", "4x4x3"}
    assert harness.load("out").standings.games.tolist() == [20] * 4


AGENTS = """
    import copy

    def agent(obs, config):
        assert (config.rows, config["columns"], config.inarow, config.actTimeout) == (4, 5, 3, 2)
        assert obs.step == 20 - obs["board"].count(0) and obs.remainingOverageTime == 60
        assert obs.mark == 1 + obs.board.count(1) - obs.board.count(2)
        twin = copy.deepcopy(obs)
        twin.mark = 7
        assert twin["mark"] == 7 and twin.board == obs.board
        return max(c for c in range(config.columns) if obs.board[c] == 0)

    def optional(observation, configuration=None, side=-1):
        return [c for c in range(configuration.columns) if observation.board[c] == 0][side]

    def short(obs):
        return max(c for c in range(5) if obs.board[c] == 0)

    def rows(board):
        return "".join(board[0]).rindex(" ")

    def stubborn(obs, config):
        return 4
"""


def test_agents_and_bots_answer_with_columns(tmp_path):
    file = write(tmp_path / "agents.py", AGENTS)
    specs = [{"use": f"{file}:{name}", "as": "connectx"} for name in ("agent", "optional", "short")]
    specs.append(
        {"use": f"{file}:rows", "as": {"role": "bot", "board": "rows", "answer": "column"}}
    )

    def rightmost(position, move):
        return move.col

    expected = played({"a": rightmost, "b": "random"}, "5x4x3g")
    for spec in specs:
        assert played({"a": spec, "b": "random"}, "5x4x3g") == expected
    assert played({"a": specs[0], "b": "random"}, "5x4x3g", faults="forfeit") == expected


@pytest.mark.parametrize(
    ("spec", "board", "cause"),
    [
        ("{use: a.py:stubborn, as: connectx}", "5x2x3g", "returned 4 .* that column is full"),
        ("{use: a.py:stubborn, as: connectx}", "4x4x3g", "off the board.* a column from 0 to 3"),
        (
            "{use: a.py:rows, as: {role: bot, board: rows, answer: column}}",
            "5x4x3",
            "needs gravity, as on 5x4x3g",
        ),
        ("{use: a.py:rows, as: {role: bot, board: rows}}", "5x4x3g", "set `answer: column`"),
        ("a.py:agent", "5x4x3g", "needs `as`"),
        ("{use: program, command: [cat], protocol: gomocup}", "9x9x5g", "has no gravity"),
    ],
)
def test_a_misfit_names_its_cause(mnk, spec, board, cause):
    write("a.py", AGENTS)
    reply = mnk("compare", spec, "random", "--board", board)
    assert reply.status and re.search(cause, " ".join(reply.err.split()))


def test_an_evaluation_searches_as_the_plain_twin():
    shape, grid = (4, 4, 3, "g"), "..........x..oxo"

    def lowness(board):
        return sum(row * sign for row, signs in enumerate(board) for sign in signs) + board[3][0]

    def value(grid):
        signs = [{"x": 1, "o": -1, ".": 0}[sign] for sign in grid]
        return lowness([signs[at : at + 4] for at in range(0, 16, 4)])

    form = {"role": "evaluation", "board": "rows", "sides": [1, -1, 0]}
    for depth in (2, 3, 4):
        spec = {"use": lowness, "as": form, "depth": depth}
        (seen,) = harness.score(plain.notation(shape, grid), [spec], board="4x4x3g")
        worth = {
            cell + 1: plain.search(shape, plain.put(grid, cell, "x"), "x", value, depth)
            for cell in plain.legal(shape, grid)
        }
        assert [move.cell for move in seen.moves] == list(worth)
        best = [cell for cell in worth if worth[cell] == max(worth.values())]
        assert [move.cell for move in seen.moves if move.best] == best


def test_a_person_types_columns(mnk, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("8 a1 1 1 a4 1"))
    out = mnk("play", "-s", "{use: constant, ties: last}", "--board", "connect4").out
    for words in (
        "Type a column, from 1 to 7",
        "columns 1 to 7, not 8",
        "a1 has an empty cell below",
    ):
        assert words in out
    assert "played column 7" in out and "You win!" in out
