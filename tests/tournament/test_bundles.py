"""Short supervised matches are played side by side, which must change nothing but the time."""

import pytest
from support import games_of, write

import harness
from harness.errors import HarnessWarning
from harness.players.player import Player
from harness.tournament.matches import schedule

CHANCY = "return random.choice([cell for cell in range(9) if board[cell] == ' '])"
FAULTS = {
    "sound": "pass",
    "raises": "if board[0] == 'X': raise ValueError('a corner')",
    "illegal": "if board[4] != ' ' and random.random() < 0.3: return 4",
    "crashes": "if board[:4] == list('XOX ') and board[8] == 'O': os._exit(3)",
}
FOLLOWER = """
    from harness.players.scorer import Scorer
    from harness.search.scores import Scores

    class Follower(Scorer):
        follows_games = uses_chance = True

        def score(self, batch, candidates, exact):
            scores = Scores.zeros(batch)
            scores.values[0, sum(batch.history.moves[-2:]) % 9] = 1
            return scores
"""


@pytest.fixture(autouse=True)
def _large_bundles(monkeypatch, tmp_path):
    """However busy the machine is."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(schedule, "_SHARD_SECONDS", (600, 600))
    monkeypatch.setattr(schedule, "_BUNDLE_SECONDS", 600)


def bots(faults):
    for name, fault in faults.items():
        write(f"{name}.py", f"import os, random\ndef f(board):\n    {fault}\n    {CHANCY}\n")
    return {
        name: {"use": f"{name}.py:f", "as": {"role": "bot", "board": "flat"}} for name in faults
    }


def test_bundled_and_unbundled_play_give_the_same_games_and_faults(monkeypatch):
    write("follower.py", FOLLOWER)
    others = {"first": {"use": "random", "ties": "first"}, "follower": "follower.py:Follower"}
    openings = {"moves": [[1, 2, 3, 9], [5], [2, 4]]}
    config = {"games": 12, "faults": "forfeit", "max_faults": 1000, "openings": openings}
    config["strategies"] = bots(FAULTS) | others | {"random": "random"}
    sizes, choose = [], Player.choose
    monkeypatch.setattr(
        Player, "choose", lambda self, batch: sizes.append(len(batch)) or choose(self, batch)
    )
    bundled = harness.run(config, jobs=1)
    assert max(sizes) > 6
    sizes.clear()
    monkeypatch.setattr(schedule, "_MOST_PAIRS_BUNDLED", 0)
    alone = harness.run(config, jobs=1)
    assert max(sizes) == 6
    assert games_of(bundled) == games_of(alone)
    assert list(bundled.games.end) == list(alone.games.end)
    assert {"error", "illegal", "crash"} < set(bundled.games.end)
    assert bundled.faults.equals(alone.faults)
    assert list(bundled.timing.moves) == list(alone.timing.moves)
    assert (bundled.timing.seconds > 0).all()


def test_a_withdrawal_names_a_real_fault_from_any_shard_of_the_bundle():
    # Only the last opponent opens in the last cell. By then no other game has gone wrong.
    late = bots({"late": "if board == list('        X'): os._exit(3)"})
    opponents = {name: {"use": "random", "ties": "first"} for name in "abc"}
    opponents["d"] = {"use": "random", "ties": "last"}
    config = {"games": 12, "faults": "forfeit", "max_faults": 2, "strategies": opponents | late}
    with pytest.warns(HarnessWarning, match="'late' is withdrawn: .* with status 3"):
        results = harness.run(config, jobs=1)
    assert [each["strategy"] for each in results.withdrawn] == ["late"]
    assert results.games_played == 6 * 12
