"""Whether chance has any part in the games between two players."""

import numpy as np

from harness.game.batch import Batch
from harness.game.openings import Openings
from harness.game.position import Position
from harness.players.player import Player


def is_free_of_chance(a: Player, b: Player, openings: Openings) -> bool:
    """True if, from every opening and on either side, each always has exactly one move to play."""
    if openings.random_plies:
        return False
    for opening in openings.moves or [()]:
        for players in ((a, b), (b, a)):
            position = Position(a.board)
            for cell in opening:
                position = position.play(cell)
            while not position.result:
                mover = players[position.ply % 2]
                cells = np.flatnonzero(mover.probabilities(Batch.of([position]))[0])
                if len(cells) > 1 or not mover.scorer.steady:
                    return False
                position = position.play(int(cells[0]) + 1)
    return True
