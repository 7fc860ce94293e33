"""Bots that keep state through a game play as they would under their authors' own referees."""

import runpy
import textwrap

import pytest
from support import games_of, write

import harness
from harness import HarnessWarning, InputError
from harness.entrants.loading import load_spec
from harness.entrants.state.trial import State
from harness.game import Board
from harness.gomocup.engine import Engine
from harness.interactive.game import Game
from harness.interactive.opponent import Opponent

pytestmark = pytest.mark.usefixtures("no_plots")

FORM = {"role": "bot", "board": "text"}
HELP = """
def free(board):
    return [cell for cell, sign in enumerate(board) if sign == "."]

def pick(board, number):
    return free(board)[number % len(free(board))]
"""
STATEFUL = {
    "latch": """
        me = None
        def move(board):
            global me
            me = me or "XO"[len(free(board)) % 2 != len(board) % 2]
            return pick(board, -(me == "X"))""",
    "counter": """
        import itertools
        turns = itertools.count()
        def move(board):
            return pick(board, next(turns))""",
    "default": """
        def move(board, seen=[]):
            seen.append(board)
            return pick(board, len(seen))""",
    "attribute": """
        def move(board):
            move.turn = getattr(move, "turn", 0) + 2
            return pick(board, move.turn)""",
    "closure": """
        def make():
            last = [""]
            def move(board):
                new = [at for at, (a, b) in enumerate(zip(last[0], board)) if a != b]
                last[0] = board
                return pick(board, sum(new))
            return move
        move = make()""",
    "instance": """
        class Bot:
            def __init__(self):
                self.plan = [4, 0, 8, 2, 6, 1, 3, 5, 7]
            def choose(self, board):
                while board[self.plan[0]] != ".":
                    self.plan.pop(0)
                return self.plan.pop(0)
        move = Bot().choose""",
    "class_attribute": """
        class Tally:
            total = 0
        def move(board):
            Tally.total += board.count("X")
            return pick(board, Tally.total)""",
    "generator": """
        def thinking():
            board = yield
            while True:
                board = yield free(board)[0]
                board = yield free(board)[-1]
        thoughts = thinking()
        next(thoughts)
        def move(board):
            return thoughts.send(board)""",
    "own_generator": """
        import random
        dice = random.Random(7)
        def move(board):
            return dice.choice(free(board))""",
    "resets": """
        def move(board):
            global turn
            turn = 0 if len(free(board)) >= len(board) - 1 else globals().get("turn", 0) + 1
            return pick(board, turn)""",
    "late": """
        first = []
        def move(board):
            first.append(len(free(board)))
            return pick(board, first[0] % 2 if len(free(board)) <= 3 else 0)""",
    "cached": """
        import functools
        @functools.cache
        def notes():
            return []
        def move(board):
            notes().append(0)
            return pick(board, 3 * len(notes()))""",
    "hangs_if_shared": """
        used = set()
        def move(board):
            while not (left := set(free(board)) - used):
                pass
            used.add(min(left))
            return min(left)""",
}
STATELESS = {
    "plain": "def move(board): return pick(board, 1)",
    "chance": "import random\ndef move(board): return random.choice(free(board))",
    "unseeded": "import secrets\ndef move(board): return secrets.choice(free(board))",
    "table": """
        solved = {}
        def move(board):
            return solved.setdefault(board, pick(board, board.find("X")))""",
    "counts_calls": """
        calls = []
        def move(board):
            calls.append(board)
            return pick(board, 0)""",
    "fails": "def move(board): return pick(board, 1 // (len(free(board)) - 3))",
}


def entry(folder, name, source=None, **form):
    source = textwrap.dedent(source or (STATEFUL | STATELESS)[name])
    path = write(folder / f"{name}.py", HELP + source)
    return {"use": f"{path}:move", "as": FORM | form}


def plainly_refereed(path, side, moves, opening_plies):
    """The game again, with the other side's moves as they were."""
    bot, board, played = runpy.run_path(path)["move"], ["."] * 9, []
    for ply, cell in enumerate(moves):
        if ply % 2 == side and ply >= opening_plies:
            cell = bot("".join(board)) + 1
        board[cell - 1] = "XO"[ply % 2]
        played.append(cell)
    return tuple(played)


@pytest.mark.parametrize(
    ("jobs", "opening_plies", "limits"),
    [(1, 0, {}), (2, 2, {"faults": "forfeit", "move_time": 0.2})],
)
def test_bots_with_state_play_as_under_a_plain_referee(
    tmp_path, one_worker, jobs, opening_plies, limits
):
    bots = {name: entry(tmp_path, name) for name in STATEFUL}
    config = {
        "games": 4,
        "strategies": bots | {"random": "random"},
        "gauntlet": ["random", "latch"],
    }
    config |= limits | {"openings": {"random_plies": opening_plies}}
    with pytest.warns(HarnessWarning, match="depend on earlier calls") as caught:
        games = games_of(harness.run(config, jobs=jobs))
    (warning,) = [it for it in caught if it.category is HarnessWarning]
    assert all(repr(name) in str(warning.message) for name in bots)
    for (_, x, o, _), (result, moves) in games.items():
        assert result == "draw" or len(moves) % 2 == (result == "x")  # no forfeit
        for side, name in enumerate((x, o)):
            if name in bots:
                path = tmp_path / f"{name}.py"
                assert plainly_refereed(path, side, moves, opening_plies) == moves, name


@pytest.mark.parametrize("name", STATELESS)
def test_a_table_or_chance_or_a_fault_is_no_state(tmp_path, name):
    assert load_spec(entry(tmp_path, name)).state(Board.parse("3x3")) is State.NONE


def test_state_that_shows_only_late_on_a_large_board_is_found(tmp_path):
    spec = load_spec(entry(tmp_path, "late", STATEFUL["late"].replace("<= 3", "<= 12")))
    assert spec.state(Board.parse("7x7x5")) is State.GAME


@pytest.mark.parametrize("fault", ["while True: pass", "import os; os._exit(1)"])
def test_a_bot_that_fails_its_trial_still_loads(tmp_path, fault):
    bot = entry(tmp_path, "bad", f"def move(board):\n    {fault}")
    config = {"strategies": {"bad": bot, "random": None}, "faults": "forfeit", "move_time": 0.05}
    results = harness.run(config, games=2, jobs=1)
    assert (results.games_played, results.withdrawn) == (2, [])


def test_chance_is_seeded_alike_supervised_or_not(tmp_path):
    source = "import random\nseen = []\ndef move(board):\n    seen.append(random.randrange(9))\n"
    bot = entry(tmp_path, "dice", source + "    return pick(board, sum(seen))", state="game")
    config = {
        "games": 20,
        "strategies": {"bot": bot, "first": {"use": "constant", "ties": "first"}},
    }
    games = games_of(harness.run(config, jobs=1))
    assert len(set(games.values())) > 10
    assert games_of(harness.run(config | {"faults": "forfeit"}, jobs=1)) == games


def test_loading_afresh_comes_under_start_time(tmp_path):
    slow = "import time\nend = time.process_time() + 0.15\nwhile time.process_time() < end: pass\n"
    bot = entry(tmp_path, "slow", slow + STATELESS["plain"], state="game")
    config = {"games": 2, "strategies": {"bot": bot, "random": None}, "move_time": 0.05}
    assert harness.run(config, jobs=1).games_played == 2


def test_old_copies_are_freed(tmp_path):
    source = "table = b'x' * 40_000_000\n" + STATELESS["plain"]
    config = {"strategies": {"bot": entry(tmp_path, "large", source, state="game"), "random": None}}
    results = harness.run(config | {"faults": "forfeit", "max_memory": 250}, games=20, jobs=1)
    assert not results.faults["games"].sum()


def test_a_python_object_is_copied_for_each_game(tmp_path):
    class Counter:
        turns = 0

        def __call__(self, board):
            self.turns += 1
            free = [cell for cell, sign in enumerate(board) if sign == "."]
            return free[(self.turns - 1) % len(free)]

    def games(bot):
        return games_of(
            harness.run({"games": 10, "strategies": {"a": bot, "random": None}}, jobs=1)
        )

    assert games({"use": (counter := Counter()), "as": FORM}) == games(entry(tmp_path, "counter"))
    assert counter.turns == 0


def test_what_needs_fixed_odds_refuses_it(tmp_path):
    bot = entry(tmp_path, "counter")
    for call in (lambda: harness.exact(bot, "random"), lambda: harness.audit(bot)):
        with pytest.raises(InputError, match="keeps track of a game"):
            call()
    config = {"strategies": {"bot": bot, "two_ply": None}, "randomness": {"subjects": ["bot"]}}
    with pytest.raises(InputError, match="keeps track of a game"):
        harness.randomness(config, jobs=1)


def test_compare_sees_whether_it_uses_chance(tmp_path):
    def repeats(name):
        bots = entry(tmp_path, name, state="game"), entry(tmp_path, "instance")
        return "Neither side uses chance" in harness.compare(*bots, max_games=4, jobs=1).verdict

    assert repeats("counter")
    assert not repeats("chance")


def test_check_tells_of_state_and_tries_the_bot_in_real_games(tmp_path):
    source = """
        last = None
        def move(board):
            global last
            assert board.count(".") == last - 2 if last else board.count(".") >= 8
            last = board.count(".")
            return pick(board, 0)"""
    bots = {"strict": entry(tmp_path, "strict", source), "random": None}
    found = harness.check({"strategies": bots})
    assert found.failing == []
    assert any("'strict' depend on earlier calls" in text for text in found.warnings)


def test_a_bare_position_is_the_first_that_a_copy_sees(tmp_path):
    bot = entry(tmp_path, "counter")
    assert [harness.evaluate_heuristic(bot, "XO./XO./...")[0] for _ in range(2)] == [3, 3]


def test_a_person_may_undo_and_reload(tmp_path):
    board = Board.parse("3x3")
    spec = load_spec(entry(tmp_path, "counter"))
    opponent = Opponent(spec, board, "bot")
    game, _ = opponent.reply(Game("a", board).play(1))
    opponent.assess(game)
    game, _ = opponent.reply(game.play(9))
    assert game.moves == (1, 2, 9, 4)
    opponent.reply(Game("another", board).play(5))
    for each in (opponent, Opponent(spec, board, "bot")):
        assert each.reply(game.undone().play(3))[0].moves == (1, 2, 3, 5)


def test_an_engine_follows_its_game(tmp_path):
    engine = Engine(load_spec(entry(tmp_path, "counter")), seed=0)
    commands = ["START 5", "TURN 4,4", "TURN 4,3", "TAKEBACK 2,0", "TAKEBACK 4,3", "TURN 3,4"]
    commands += ["BOARD", "0,0,1", "2,0,1", "4,4,2", "3,4,2", "2,4,2", "DONE", "RESTART", "BEGIN"]
    answers = ["OK", "0,0", "2,0", "OK", "OK", "2,0", "4,0", "OK", "0,0"]
    assert list(engine.answers(commands)) == answers


def test_a_replay_shows_the_moves_that_it_chose(mnk, tmp_path):
    bots = {"bot": entry(tmp_path, "counter"), "random": None}
    config = {"games": 4, "strategies": bots, "openings": {"random_plies": 2}}
    harness.run(config, out=tmp_path / "out", jobs=1)
    replay = harness.replay(tmp_path / "out", x="bot", o="random", game=2)
    seen = [next(it.cell for it in each.moves if it.best) for each in replay.assessments[2::2]]
    assert seen == replay.moves[2::2]


@pytest.mark.parametrize("limits", [{}, {"faults": "forfeit"}])
def test_moves_is_the_game_so_far_spelt_as_its_answers(tmp_path, limits):
    source = """
        def seat(code):
            def move(board, moves):
                assert len(moves) == 42 - board.count(".")
                after = sum(moves[-1:])
                return next(c % 7 for c in range(after, after + 7) if board[c % 7] == ".")
            return move"""
    path = write(tmp_path / "glue.py", source)
    bot = {"use": str(path), "as": FORM | {"answer": "column", "via": f"{path}:seat"}}
    config = {"boards": ["connect4"], "games": 10, "strategies": {"bot": bot, "random": None}}
    for (_, x, _, _), (_, moves) in games_of(harness.run(config | limits, jobs=1)).items():
        columns = [(cell - 1) % 7 for cell in moves]
        for ply in range(1 + (x == "bot"), len(moves), 2):
            assert columns[ply] == columns[ply - 1] or columns[:ply].count(columns[ply - 1]) == 6
    with pytest.raises(InputError, match="keeps track of a game"):
        harness.exact(bot, "random", board="connect4")
