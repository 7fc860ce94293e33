"""What all learners share, `ties: learned`, and learners written in Python."""

import json
from collections import Counter, defaultdict

import numpy as np
import pytest
from series_support import Series

import harness

LEARNED_TIES = {"use": "will_win", "ties": "learned"}


class Copycat:
    """Prefers the cells with which games were won."""

    def __init__(self, step=1):
        self.step, self.wins = step, Counter()

    def __call__(self, position, move):
        return self.wins[str(move.cell)]

    def learn(self, game):
        if game.score != 0.5:
            self.wins.update({str(cell): self.step for cell in game.moves[::-2]})

    def save(self):
        return self.wins

    def load(self, data):
        self.wins = Counter(data)


LEARNERS = {
    "patterns": {"use": "pattern_learner"},
    "model": {"use": "opponent_model"},
    "ties": LEARNED_TIES,
    "two memories": {"use": "pattern_learner", "ties": "learned"},
    "python": {"use": Copycat},
}
every_learner = pytest.mark.parametrize("learner", LEARNERS.values(), ids=LEARNERS)


@every_learner
@pytest.mark.parametrize("trained", [False, True])
def test_a_series_does_not_depend_on_those_beside_it(learner, trained, tmp_path):
    if trained:
        harness.train(learner, "rule_book", 30, tmp_path / "memory.json")
        learner = learner | {"memory": tmp_path / "memory.json"}
    together, alone = Series(learner, "random", 4, 20), Series(learner, "random", 1, 20, first=2)
    assert list(together.games(2)) == list(alone.games(0))
    assert list(together.games(1)) != list(alone.games(0))


@every_learner
@pytest.mark.parametrize("board", ["3x3", "9x8x3", "13x6x3g"])
def test_saving_and_loading_halfway_changes_nothing(learner, board, tmp_path):
    played = Series(learner, "random", 1, 12, board)
    history = [games[pair : pair + 1] for pair in range(12) for games in played.seatings]

    def taught(spec, games):
        player = Series(spec, "random", 1, 0, board).learner
        for number, game in enumerate(games):
            player.learn(game, number % 2)
        return player.memory_file()

    taught(learner, history[:12]).write(tmp_path / "half.json")
    resumed = taught(learner | {"memory": tmp_path / "half.json"}, history[12:])
    assert resumed.memories == played.learner.memory_file().memories
    assert resumed.memories != taught(learner, history[:12]).memories


@every_learner
def test_a_frozen_learner_is_a_fixed_strategy(learner, tmp_path):
    path = tmp_path / "memory.json"
    harness.train(learner, "random", 40, path)
    before = path.read_bytes()
    frozen = learner | {"memory": path, "learn": False}
    (scored,) = harness.score("X../.../...", frozen)
    assert not scored.sampled
    memories = Series(frozen, "random", 3, 10).learner.memory_file().memories
    assert memories == json.loads(before)["memories"]
    assert path.read_bytes() == before


def test_learned_ties_go_to_the_best_mean_result():
    played = Series({"use": "random", "ties": "learned"}, "rule_book", 2, 60)
    for series in range(2):
        results = defaultdict(list)

        def mean(position, results=results):
            return np.mean(results.get(position, [1]))

        for side, moves, points in played.games(series):
            position, entered = harness.Position.parse(".../.../..."), []
            for ply, cell in enumerate(moves):
                before, position = position, position.play(cell)
                if ply % 2 == side:
                    best = max(mean(before.play(move)) for move in before.legal_moves)
                    assert mean(position) == pytest.approx(best)
                    entered.append(position)
            for position in entered:
                results[position].append(points)


def test_learned_ties_beat_random_ties():
    learned, by_chance = (
        Series(spec, "random", 50, 500).points.mean(axis=(1, 2)) / 2
        for spec in (LEARNED_TIES, "will_win")
    )
    error = np.sqrt((learned.var(ddof=1) + by_chance.var(ddof=1)) / 50)
    assert learned.mean() - by_chance.mean() > 10 * error


def test_a_python_learner_is_told_each_game_from_its_own_side():
    told = []

    class Diarist:
        def __call__(self, position, move):
            return 0

        def learn(self, game):
            told.append(("xo".index(game.mark), list(game.moves), 2 * game.score))

    assert list(Series(Diarist, "random", 1, 10).games(0)) == told


def test_a_python_learner_takes_options_and_plays_from_its_memory(tmp_path):
    path = tmp_path / "memory.json"
    harness.train({"use": Copycat, "step": 3}, "constant", 20, path)
    wins = json.loads(path.read_text())["memories"]["Copycat"]
    assert wins
    assert all(count % 3 == 0 for count in wins.values())
    _, scores = harness.evaluate_heuristic({"use": Copycat, "memory": path}, ".../.../...")
    assert scores == {cell: wins.get(str(cell), 0) for cell in range(1, 10)}


def test_a_python_learners_chance_is_seeded():
    class Moody:
        def __init__(self):
            self.likes = np.random.random(10)

        def __call__(self, position, move):
            return self.likes[move.cell]

        def learn(self, game):
            self.likes = np.random.random(10)

    first, again = (list(Series(Moody, "constant", 2, 5).games(1)) for _ in range(2))
    assert first == again
    assert len({tuple(moves) for _, moves, _ in first}) > 2


@pytest.mark.parametrize(
    ("methods", "status", "message"),
    [
        ("def learn(self, game): pass", 2, "Give it `save()`"),
        ("def learn(self, game): 1 / 0\n load = save = lambda self: {}", 1, "mine.py, line 3"),
        ("learn = load = save = lambda *_: None", 1, "`return` missing"),
        ("learn = load = save = lambda *_: {1, 2}", 1, "saving its memory"),
    ],
)
def test_a_faulty_python_learner_is_explained(mnk, tmp_path, methods, status, message):
    source = f"class Pupil:\n def __call__(self, position, move): return 0\n {methods}\n"
    (tmp_path / "mine.py").write_text(source)
    reply = mnk("train", "mine.py:Pupil", "--against", "random", "--games", 2, "--memory", "m.json")
    assert reply.status == status
    assert message in reply.err
    assert not (tmp_path / "m.json").exists()
