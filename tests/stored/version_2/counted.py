from pathlib import Path

import harness

subgame = harness.heuristic("subgame")


class Counted:
    """Notes in games.log how many games it begins, after an opening of two plies."""

    def score(self, turn):
        if turn.ply in (2, 3):
            with Path("games.log").open("a") as log:
                print(len(turn), file=log)
        return subgame.scores(turn) + turn.random()
