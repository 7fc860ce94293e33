"""The true odds of a game between two strategies."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from harness.analysis.budget import MAX_POSITIONS
from harness.analysis.walk import Lookup, Moves, Walk, any_move, policy_of
from harness.errors import InputError, RunError
from harness.game import Board, Openings
from harness.game.json_data import JsonData
from harness.kernels import Array, kernel
from harness.players.player import Player

_X_WINS, _DRAW, _O_WINS, _ENDINGS = range(4)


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


def odds_of_all(seatings: Sequence[tuple[Player, Player]], openings: Openings) -> Array:
    """(seatings, 3): the chances of X's win, a draw and O's win, from one walk for them all.

    It visits every position, so the board must be small. A seating has NaN if one of its players
    samples, learns or fails.
    """
    walk = Walk(seatings[0][0].board, (any_move, any_move), openings, MAX_POSITIONS)
    layers, starts = list(walk.forward()), walk.starts()
    # `reached` has a row for each ending, and then one for each position of every layer.
    firsts = np.cumsum([_ENDINGS, *(len(layer.marks) for layer in layers)])
    marks = np.vstack([layer.marks for layer in layers])
    row_of = Lookup(marks, np.arange(_ENDINGS, firsts[-1]))
    reached = np.zeros((firsts[-1], len(seatings)))
    for opened, chance in starts.values():
        np.add.at(reached, row_of[opened], chance)
    for layer, first in zip(layers, firsts, strict=False):
        side = layer.ply % 2
        movers = list(dict.fromkeys(seating[side] for seating in seatings))
        mover_of = np.array([movers.index(seating[side]) for seating in seatings])
        for moves in walk.moves(layer.marks):
            here = reached[first:][moves.span][: len(moves.batch)]
            chances = np.tile(moves.chances[:, None], len(movers))
            for index, mover in enumerate(movers if layer.ply >= openings.random_plies else ()):
                chances[:, index] = _chances(mover, moves, here[:, mover_of == index] > 0)
            targets = row_of.after(moves, if_won=_O_WINS if side else _X_WINS, if_drawn=_DRAW)
            _pass_on(first + moves.span.start + moves.rows, targets, chances, mover_of, reached)
    endings: Array = (reached[:_ENDINGS] / reached[:_ENDINGS].sum(axis=0)).T
    return endings


def _chances(player: Player, moves: Moves, is_reached: Array) -> Array:
    """(moves,). is_reached: (positions, its seatings). It is asked about no other position."""
    asked = np.flatnonzero(is_reached.any(axis=1))
    by_cell = np.zeros((len(moves.batch), player.board.cells))
    try:
        by_cell[asked] = policy_of(player)(moves.batch.take(asked)) if len(asked) else 0
    except (InputError, RunError):
        by_cell[:] = np.nan
    chances: Array = by_cell[moves.rows, moves.cells]
    return chances


@kernel
def _pass_on(
    sources: Array, targets: Array, chances: Array, mover_of: Array, reached: Array
) -> None:
    """Add each move's share of the chance of its source to that of its target.

    sources, targets: (moves,) rows; chances: (moves, movers); mover_of: (seatings,)
    reached: (rows, seatings)
    """
    for move in range(len(sources)):
        for seating in range(len(mover_of)):
            share = chances[move, mover_of[seating]]
            reached[targets[move], seating] += share * reached[sources[move], seating]
