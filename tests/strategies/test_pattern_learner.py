import json
from collections import Counter

import numpy as np
import plain_rules as plain
import pytest
from series_support import Series

import harness


class PlainLearner:
    """The learner's rules in plain Python. `wins` keeps the order of learning."""

    def __init__(self, shape):
        self.shape, self.wins = shape, Counter()

    def learn(self, grid):
        for line in harness.Board.parse(plain.board_name(self.shape)).lines:
            if {grid[cell - 1] for cell in line} in ({"x"}, {"o"}):
                self.wins[line] += 1

    def live(self, grid, mark):
        return {
            line: [cell for cell in line if grid[cell - 1] == "."]
            for line in self.wins
            if all(grid[cell - 1] in (mark, ".") for cell in line)
        }

    def choose(self, grid):
        me = plain.mover(grid)
        mine, theirs = self.live(grid, me), self.live(grid, plain.OTHER[me])
        legal = {cell + 1 for cell in plain.legal(self.shape, grid)}
        playable = [{n: e for n, e in side.items() if legal & set(e)} for side in (mine, theirs)]
        urgent = [{line: e for line, e in side.items() if len(e) == 1} for side in playable]
        among = urgent[0] or urgent[1] or playable[0]
        if not among:
            return None
        line = min(among, key=lambda line: (len(among[line]), -self.wins[line]))
        cells = [cell for cell in among[line] if cell in legal]
        return max(cells, key=lambda cell: sum(cell in empty for empty in mine.values()))


@pytest.mark.parametrize(
    "shape",
    [(3, 3, 3), (5, 5, 4), (5, 3, 3), (9, 8, 4), (2, 2, 1), (7, 6, 4, "g"), (13, 6, 4, "g")],
)
def test_every_move_follows_the_rules_as_written(shape):
    played = Series("pattern_learner", "random", 3, 30, plain.board_name(shape))
    checked = 0
    for series in range(3):
        twin = PlainLearner(shape)
        for side, moves, _ in played.games(series):
            grid = "." * (shape[0] * shape[1])
            for ply, cell in enumerate(moves):
                if ply % 2 == side and (expected := twin.choose(grid)):
                    assert cell == expected
                    checked += 1
                grid = plain.put(grid, cell - 1, plain.mover(grid))
            twin.learn(grid)
    assert checked > 80


def test_it_learns_3x3_as_fast_and_as_well_as_a_separate_implementation():
    played = Series("pattern_learner", "random", 500, 250)
    lines = [set(line) for line in harness.Board.parse("3x3").lines]
    needed, afterwards = [], []
    for series in range(500):
        unknown = lines
        for number, (_, moves, points) in enumerate(played.games(series), start=1):
            if points != 1:
                unknown = [line for line in unknown if not line <= set(moves[::-2])]
            if not unknown:
                afterwards.append(played.points[series].ravel()[number:])
                break
        needed.append(number)
    assert np.median(needed) == pytest.approx(84, abs=10)
    shares = np.bincount(np.concatenate(afterwards)) / sum(map(len, afterwards))
    assert shares == pytest.approx([0.014, 0.047, 0.939], abs=0.004)


def test_it_improves_on_5x5():
    scores = Series("pattern_learner", "random", 200, 100, "5x5").points / 2
    assert scores[:, 0].mean() < 0.6
    assert scores[:, -20:].mean() > 0.9


@pytest.fixture
def pupil(tmp_path):
    patterns = [([1, 2, 3], 2), ([3, 5, 7], 1), ([3, 6, 9], 4)]
    memory = {"patterns": [{"cells": cells, "wins": wins} for cells, wins in patterns]}
    header = {"format": "mnk-harness memory", "format_version": 1, "board": "3x3x3"}
    path = tmp_path / "pupil.json"
    path.write_text(json.dumps(header | {"memories": {"pattern_learner": memory}}))
    return path


def test_knowledge_shows_bits_h_sums_wins_and_v_sums(mnk, pupil):
    out = mnk("knowledge", pupil).out
    assert "knows 3 of the 8 lines" in out
    assert out.count("000 000 111 = 3 (2)") == 2
    assert out.count("101 110 311   V sums") == 2
    assert "It plays 3 because its pattern 3-6-9" in out


def test_knowledge_of_a_position(mnk, pupil):
    known = mnk("knowledge", pupil, "XX-/-O-/---", "--json").json
    assert known == harness.knowledge(pupil, "XX./.O./...").to_dict()
    assert known["patterns"][0] == {"cells": [1, 2, 3], "wins": 2}
    live = {
        side: [(each["bits"], each["h_sum"]) for each in known[side]["live"]]
        for side in ("learner", "opponent")
    }
    assert live == {
        "learner": [("001 000 100", 2), ("100 100 100", 3)],
        "opponent": [("000 000 100", 1), ("100 100 100", 3)],
    }
    assert known["learner"]["v_sums"] == [0, 0, 2, 0, 0, 1, 1, 0, 1]
    assert (known["choice"]["reason"], known["choice"]["cell"]) == ("block", 3)


def test_it_infers_nothing_from_symmetry(pupil):
    (scored,) = harness.score("O../.../XX.", {"use": "pattern_learner", "memory": pupil})
    assert [move.cell for move in scored.moves if move.best] == [3]  # not 9, which would block
    assert not scored.sampled


def test_knowledge_refuses_another_board_and_another_learner(mnk, pupil):
    assert "3 wide and 3 high" in mnk("knowledge", pupil, "..../..../..../....").err
    harness.train("opponent_model", "random", 2, "model.json")
    reply = mnk("knowledge", "model.json")
    assert reply.status == 2
    assert "a memory of opponent_model" in reply.err
