"""What the best possible opponent can do to a strategy whose move probabilities it knows."""

import numpy as np

from harness.analysis.budget import MAX_POSITIONS
from harness.analysis.walk import Lookup, Moves, Walk, any_move, policy_of
from harness.game import Openings
from harness.kernels import Array
from harness.players.player import Player


def worst_case_score(
    player: Player, side: int, openings: Openings, max_positions: int = MAX_POSITIONS
) -> float:
    """The player's expected score as X (0) or O (1) against the opponent that minimises it.

    Raises InputError if the player samples or learns, or over budget.
    """
    return 1 - BestResponse(player, side, openings, max_positions).payoff(for_draw=0.5)


class BestResponse:
    """Every position that some opponent can bring about against a player on one side."""

    def __init__(
        self,
        player: Player,
        side: int,
        openings: Openings,
        max_positions: int,
        progress: bool = False,
    ) -> None:
        policies = (any_move, policy_of(player)) if side else (policy_of(player), any_move)
        self._side = side
        self._walk = Walk(player.board, policies, openings, max_positions, progress)
        self._layers = list(self._walk.forward())

    def payoff(self, for_draw: float) -> float:
        """The most that the opponent can expect, if a win pays it 1 and a loss nothing."""

        def payoffs(moves: Moves, later: Lookup) -> Array:
            players_turn = moves.batch.side == self._side
            after = later.after(moves, if_won=0.0 if players_turn else 1.0, if_drawn=for_draw)
            if players_turn or moves.batch.ply < self._walk.openings.random_plies:
                return moves.by_position(np.add, moves.chances * after)
            return moves.by_position(np.maximum, after)

        starts, total = self._walk.starts(), 0.0
        for layer, values in self._walk.backward(self._layers, payoffs):
            if layer.ply in starts:
                marks, chance = starts[layer.ply]
                total += chance * float(values[marks].sum())
        return min(total, 1.0)

    def shortest_win(self) -> tuple[int, ...] | None:
        """The cells, from 1, of a shortest game from the empty board that the player can lose."""
        for last in self._layers[1 - self._side :: 2]:
            for moves in self._walk.moves(last.marks):
                for move in np.flatnonzero(moves.won)[:1]:
                    return self._game_to(moves.marks_after[move], last.ply)
        return None

    def _game_to(self, marks: Array, last_ply: int) -> tuple[int, ...]:
        """Trace a position back, through the parents that the walk has reached."""
        cells = []
        for layer in self._layers[last_ply::-1]:
            parents = layer.marks[~(layer.marks & ~marks).any(axis=1)]
            cell, marks = next(
                (int(moves.cells[move]) + 1, parents[moves.span][moves.rows[move]])
                for moves in self._walk.moves(parents)
                for move in np.flatnonzero((moves.marks_after == marks).all(axis=1))
            )
            cells.append(cell)
        return tuple(reversed(cells))
