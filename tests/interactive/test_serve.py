"""The server's answers, without a browser."""

import html
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qsl, urlsplit
from urllib.request import urlopen

import pytest
from hypothesis import given, strategies as st
from support import MNK

import harness
from harness.interactive.named_games import NAMED_GAMES
from harness.interactive.roster import Roster
from harness.interactive.web import create_app

# Playing cell 3 wins this game with the top row.
NEARLY_WON = "opponent=pattern_learner&moves=1-9-2-8"
WIN = {"cell": 3}


def make_client(memory=None, max_side=10, config=None):
    return create_app(Roster(config, memory), max_side).test_client()


@pytest.fixture(scope="module")
def client():
    return make_client()


def wins_in(folder):
    patterns = harness.knowledge(folder / "pattern_learner-3x3x3.json").patterns
    return {pattern.cells: pattern.wins for pattern in patterns}


def query_of(response):
    assert response.status_code == 303, response.text
    return dict(parse_qsl(urlsplit(response.location).query))


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("moves=5-5", "move 2 can't be played: cell 5 is taken"),
        ("moves=10", "cells 1 to 9, not 10"),
        ("moves=1-4-2-5-3-6", "move 6 can't be played: the game is over"),
        ("moves=a", "a number or coordinates"),
        ("width=11", "width: must be from 3 to 10"),
        ("height=1e9", "height: must be from 3 to 10"),
        ("k=0", "k: must be from 1"),
        ("mark=z", "mark: unknown choice"),
        ("id=../x", "a game's id is"),
        ("width=3&width=4", "'width' twice"),
        ("opponent=mine.py:corners", "unknown opponent"),
        ("opponent={use: two_ply, depth: 60}", "unknown opponent"),
        ("opponent=pattern_learner&memory=pupil.json", "unknown setting, 'memory'"),
        ("opponent=opponent_model&base=mine.py:corners", "unknown setting, 'base'"),
        ("opponent=two_ply&depth=60", "depth: must be from 1 to 4"),
        ("opponent=random&depth=2", "can't be set for random"),
        ("why=block-1-2-4", "isn't a reason and a line"),
        ("opponent=<script>alert(1)</script>", "unknown opponent '<script>"),
    ],
)
def test_an_edited_address_says_what_is_wrong(client, query, message):
    response = client.get(f"/game?{query}")
    assert response.status_code == 400
    assert message in html.unescape(response.text)
    assert "<script>" not in response.text


KEYS = ["id", "width", "height", "k", "mark", "first", "moves", "why", "scores", "depth", "factor"]
KEYS += ["explain", "gravity"]
WORDS = st.sampled_from(["", "1", "4", "o", "on", "computer", "1-2-3", "random", "nan", "1e400"])


@given(
    opponent=st.sampled_from(["two_ply", "pattern_learner"]),
    query=st.dictionaries(st.sampled_from(KEYS), WORDS | st.text(max_size=5), max_size=3),
    cell=WORDS,
)
def test_no_address_breaks_the_server(client, opponent, query, cell):
    query = query | {"opponent": opponent}
    for path in ("/", "/game"):
        assert client.get(path, query_string=query).status_code in (200, 400)
    moved = client.post("/move", query_string=query, data={"cell": cell})
    assert moved.status_code == 400 or client.get(moved.location).status_code == 200


def test_larger_boards_can_be_allowed_but_not_long_thinking():
    client, huge = make_client(max_side=32), "/game?opponent=two_ply&width=32&height=32"
    assert client.get(huge).status_code == 200
    assert "would think for too long" in client.get(f"{huge}&depth=4").text


def test_named_games_come_first_as_far_as_they_fit():
    assert "Gomoku" not in make_client(max_side=10).get("/").text
    page = make_client(max_side=15).get("/").text
    assert page.index("Tic-tac-toe") < page.index("Gomoku") < page.index('name="opponent" id')


@pytest.mark.parametrize("game", NAMED_GAMES, ids=lambda game: game.title)
def test_each_level_beats_the_one_below(game):
    easy, medium, hard = game.levels.values()
    config = {
        "games": {3: 1000, 4: 80, 5: 12}[game.board.k],
        "boards": [game.board],
        "openings": {"random_plies": 1},
    }
    (met,) = harness.run(config | {"strategies": [easy, medium, hard]}, jobs=1).leaderboards
    assert met.between(medium, easy).low > 0.5 < met.between(hard, medium).low


def test_the_form_sets_the_chosen_opponents_options(client):
    form = {"opponent": "constant", "first": "computer", "two_ply.depth": "3"}
    assert query_of(client.post("/new", data=form))["moves"] == "9"
    query = query_of(client.post("/new", data=form | {"constant.ties": "first"}))
    assert (query["moves"], query["ties"], "depth" in query) == ("1", "first", False)


def test_every_installed_strategy_can_be_played(client):
    for name in Roster(None, None).installed:
        started = client.post("/new", data={"opponent": name, "first": "computer", "scores": "on"})
        page = html.unescape(client.get(f"{started.location}&explain=on").text)
        assert "In your place it plays" in client.get(started.location).text
        assert "Hide why" in page
        assert "asked again" not in page


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("opponent=constant&moves=1-9", "its order for ties picked it from 8 moves."),
        ("opponent=constant&moves=1-2", "asked again, the strategy plays 9 instead."),
        ("opponent=random&moves=1-2", "chance picked it from 8 moves."),
        ("opponent=random&first=computer&moves=1-2-3-5-4-6-8-7-9", "it is the only legal move."),
        ("opponent=ultimate&moves=1-5", "while the next best, "),
        ("opponent=two_ply&moves=1-5-2-3", "the rule block left no other choice."),
        # A slip is one of 6 free cells, half of the time, and isn't put down to the rule.
        ("opponent=two_ply&epsilon=0.5&moves=1-5-2-9", "chance chose it, at 8.3%, over the first"),
        ("opponent=mcts&moves=1-5", "A percentage is the move's share of the search."),
        # X has an open four, so all that O can do loses.
        (
            "opponent=mcts&width=9&height=9&k=5&moves=c5-a1-d5-a3-e5-a9-f5-b5",
            "Every move has the same score, so the cells show none.",
        ),
        ("opponent=random&scores=on", "any of the 9 ringed cells"),
    ],
)
def test_why_it_moved(client, query, words):
    assert words in html.unescape(client.get(f"/game?explain=on&{query}").text)


@pytest.mark.parametrize("limits", ["", "faults: forfeit"])
def test_an_edit_that_breaks_a_file_stops_only_its_strategy(tmp_path, limits):
    config, mine = tmp_path / "config.yaml", tmp_path / "mine.py"
    config.write_text(f"strategies: {{mine: 'mine.py:f', pupil: pattern_learner}}\n{limits}")
    mine.write_text("def f(position, move):\n    return move.cell\n")
    client = make_client(config=config)

    def reply():
        return client.post("/move?opponent=config:mine", data={"cell": 5})

    assert query_of(reply())["moves"] == "5-9"
    client.post("/move?opponent=config:pupil&moves=1-9-2-8", data=WIN)
    mine.write_text("def f(position, move)\n")
    assert "mine.py, line 1" in reply().text
    assert "It knows 1 of 8" in client.get("/game?opponent=config:pupil").text
    mine.write_text("def f(position, move):\n    return -move.cell\n")
    assert query_of(reply())["moves"] == "5-1"
    assert "It knows 1 of 8" in client.get("/game?opponent=config:pupil").text


def test_a_link_that_stops_at_the_computers_turn_can_go_on(client):
    query = "opponent=constant&moves=1"
    assert "Let it move" in client.get(f"/game?{query}").text
    assert client.post(f"/move?{query}", data={"cell": 2}).status_code == 400
    assert query_of(client.post(f"/move?{query}"))["moves"] == "1-9"


def test_an_unreachable_k_gets_a_note(client):
    assert "every game will be drawn" in client.get("/game?opponent=random&k=4").text


def test_a_configs_names_stay_text_and_stay_in_the_folder(tmp_path):
    name = "../<b>pupil</b>"
    (tmp_path / "config.yaml").write_text(f"strategies: {{'{name}': pattern_learner}}")
    client = make_client(tmp_path / "memories", config=tmp_path / "config.yaml")
    query = {"opponent": f"config:{name}", "moves": "1-9-2-8"}
    for page in (
        client.get("/"),
        client.get(client.post("/move", query_string=query, data=WIN).location),
    ):
        assert name in html.unescape(page.text)
        assert name not in page.text
    assert [path.parent.name for path in tmp_path.rglob("*.json")] == ["memories"]


def test_a_game_teaches_once_and_only_by_post(tmp_path):
    client = make_client(tmp_path)
    assert "You win!" in client.get(f"/game?id=a&{NEARLY_WON}-3").text
    assert client.get(f"/move?id=a&{NEARLY_WON}&cell=3").status_code == 405
    assert not list(tmp_path.iterdir())
    for server in (client, client, make_client(tmp_path)):
        server.post(f"/move?id=a&{NEARLY_WON}", data=WIN, follow_redirects=True)
    assert wins_in(tmp_path) == {(1, 2, 3): 1}
    client.post(f"/move?id=b&{NEARLY_WON}", data=WIN)
    assert wins_in(tmp_path) == {(1, 2, 3): 2}


def test_without_a_folder_it_learns_while_the_server_runs():
    client = make_client()
    for _ in range(2):
        client.post(f"/move?{NEARLY_WON}", data=WIN)
    assert "=&nbsp;3&nbsp;(1)" in client.get("/game?opponent=pattern_learner").text


def test_tabs_and_servers_at_once_lose_no_lesson(tmp_path):
    apps = [make_client(tmp_path).application for _ in range(2)]

    def finish(number):
        return apps[number % 2].test_client().post(f"/move?id={number}&{NEARLY_WON}", data=WIN)

    with ThreadPoolExecutor(8) as pool:
        assert {response.status_code for response in pool.map(finish, range(40))} == {303}
    assert wins_in(tmp_path) == {(1, 2, 3): 40}


def test_a_damaged_memory_is_reported_and_left(tmp_path):
    client, path = make_client(tmp_path), tmp_path / "pattern_learner-3x3x3.json"
    client.post(f"/move?id=a&{NEARLY_WON}", data=WIN)
    path.write_text("{")
    assert "damaged" in client.post(f"/move?id=b&{NEARLY_WON}", data=WIN).text
    assert path.read_text() == "{"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://elsewhere.test"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://localhost:1234"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Host": "localhost.elsewhere.test", "Origin": "http://localhost.elsewhere.test"}, 400),
    ],
)
def test_another_site_cannot_teach(tmp_path, headers, status):
    response = make_client(tmp_path).post(f"/move?{NEARLY_WON}", data=WIN, headers=headers)
    assert response.status_code == status
    assert not list(tmp_path.iterdir())


def test_a_port_in_use_gets_a_clear_message(mnk):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        reply = mnk("serve", "--port", port)
    assert reply.status == 2
    assert f"port {port} is already in use" in reply.err


def test_a_lesson_outlives_a_kill_and_serves_in_a_tournament(tmp_path):
    (tmp_path / "config.yaml").write_text("strategies: {my_own: two_ply, other: random}")
    command = [*MNK, "serve", "config.yaml", "--port", "0", "--memory", "."]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[2]
            assert url.startswith("http://127.0.0.1:")
            assert b"my_own" in urlopen(url).read()
            assert b"You win!" in urlopen(f"{url}move?{NEARLY_WON}", b"cell=3").read()
        finally:
            server.kill()
    pupil = {"use": "pattern_learner", "memory": tmp_path / "pattern_learner-3x3x3.json"}
    strategies = {"pupil": pupil | {"learn": False}, "last": "constant"}
    games = harness.run({"games": 2, "strategies": strategies}).games
    assert list(games[games.x == "pupil"].moves.iloc[0]) == [1, 9, 2, 8, 3]


@pytest.mark.parametrize(
    ("query", "unknown"),
    [
        ("opponent=program", "opponent"),
        ("opponent=program&command=true", "setting"),
        ("opponent={use: program, command: 'true'}", "opponent"),
    ],
)
def test_no_request_names_a_command(client, query, unknown):
    response = client.get(f"/game?{query}")
    assert (response.status_code, f"unknown {unknown}" in response.text) == (400, True)
