"""The true odds of a game between two strategies."""

from dataclasses import dataclass

from harness.analysis.budget import MAX_POSITIONS
from harness.analysis.walk import Walk, policy_of
from harness.game import Board, Openings
from harness.game.json_data import JsonData
from harness.players.player import Player


@dataclass(frozen=True)
class Odds(JsonData):
    """`positions` counts the unfinished positions that the games can pass through."""

    board: Board
    x: str
    o: str
    openings: Openings
    x_wins: float
    draws: float
    o_wins: float
    positions: int


def exact_odds(
    x: Player,
    o: Player,
    openings: Openings,
    max_positions: int = MAX_POSITIONS,
    progress: bool = False,
) -> Odds:
    """Raises InputError if a player samples or learns, or over budget."""
    walk = Walk(x.board, (policy_of(x), policy_of(o)), openings, max_positions, progress)
    wins, draws, positions = [0.0, 0.0], 0.0, 0
    for layer in walk.forward():
        wins[layer.ply % 2] += layer.wins
        draws += layer.draws
        positions += len(layer.marks)
    total = sum(wins) + draws  # 1 but for rounding, which would spoil a certain result
    shares = (wins[0] / total, draws / total, wins[1] / total)
    return Odds(x.board, x.name, o.name, openings, *shares, positions)
