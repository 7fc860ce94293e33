"""Whether chance has a part in an entrant's games.

A scorer says so itself in `uses_chance`, but a user's code shows its chance only when it is run.
"""

from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np

from harness.entrants.loading import with_options
from harness.entrants.spec import Spec
from harness.errors import RunError
from harness.game import Batch, Board, Openings, Position
from harness.game.batch import History
from harness.game.position import position_after
from harness.players.player import Player

_PROBING_GAMES = 3
_SAMPLERS_OF_FORMAT_1 = ("mcts", "monte_carlo")


def scores_use_chance(spec: Spec, board: Board) -> bool:
    """As far as a few varied games show."""
    with with_options(spec, {"epsilon": 0.5}).player(board) as player:
        for key in range(_PROBING_GAMES):
            position = Position(board)
            while not (player.scorer.uses_chance or position.result):
                cell = player.choose(Batch.of([position], np.array([key], np.uint64)))[0]
                position = position.play(int(cell) + 1)
        return player.scorer.uses_chance


def meet_without_chance(a: Spec, b: Spec, board: Board, openings: Openings) -> bool:
    """True if, from every opening and on either side, each always has exactly one move to play."""
    if openings.are_random:
        return False
    starts = dict.fromkeys(map(tuple, openings.cells(board) or [()]))
    if openings.random_plies:  # within a radius of 0, so in the middle cell
        starts = {(board.cells // 2 + 1,): None}
    with a.player(board) as one, b.player(board) as other:
        for start, players in product(starts, [(one, other), (other, one)]):
            game = _only_game(players, start, key=0)
            # A bot with state is asked nothing twice, so only a second game shows unseeded chance.
            follow = one.scorer.depends_on_history or other.scorer.depends_on_history
            if game is None or (follow and game != _only_game(players, start, key=1)):
                return False
    return True


def _only_game(
    players: tuple[Player, Player], start: tuple[int, ...], key: int
) -> tuple[int, ...] | None:
    """The moves of the one game that they can play after these cells, if there is just one."""
    position = position_after(players[0].board, start)
    moves = tuple(cell - 1 for cell in start)
    while not position.result:
        mover, batch = players[position.ply % 2], Batch.of([position], np.array([key], np.uint64))
        batch.history = History(moves, len(start))
        try:
            cells = np.flatnonzero(mover.probabilities(batch)[0]).tolist()
        except RunError:
            if not mover.scorer.may_forfeit:
                raise
            return None if mover.scorer.uses_chance else moves  # the forfeit ends the game
        if len(cells) > 1 or mover.scorer.uses_chance:
            return None
        position, moves = position.play(cells[0] + 1), (*moves, cells[0])
    return moves


def met_without_chance(openings: Openings, series: int, units: int, distinct: int) -> bool:
    """The same, judged from stored games: `units` pairs or series, of which `distinct` differ."""
    return distinct <= units_without_chance(openings, series) and distinct < units


def units_without_chance(openings: Openings, series: int) -> int:
    """How many different units two strategies without chance can play; 0 for no limit."""
    if openings.are_random:
        return 0
    # A series may begin anywhere in the list, and with either strategy.
    return max(1, len(set(openings.moves))) if series == 1 else 2 * max(1, len(openings.moves))


def config_shows_chance(spec: Mapping[str, Any]) -> bool:
    """From a manifest's options alone, for shards of format 1, which don't record chance."""
    blurred = spec.get("epsilon") or spec.get("temperature")
    return bool(blurred) or spec.get("use") in _SAMPLERS_OF_FORMAT_1
