"""Where a strategy gives up game value, and how an opponent can make it pay."""

from dataclasses import dataclass

import numpy as np

from harness.analysis.best_response import BestResponse
from harness.analysis.walk import Lookup, Moves, Walk, any_move, policy_of
from harness.game import MARKS, Board, Openings, Position
from harness.game.json_data import JsonData
from harness.game.position import positions_of
from harness.kernels import Array
from harness.players.assessment import Assessment, assess
from harness.players.player import Player
from harness.solver.solving import solve_position
from harness.solver.tablebase import DRAWN, WIN


@dataclass(frozen=True)
class Blunder(JsonData):
    """A position in which the strategy plays one of the `wrong` cells with some `probability`.

    `value` is its result under perfect play ("x", "o" or "draw"), which the `right` cells keep.
    """

    position: Position
    value: str
    wrong: tuple[int, ...]
    right: tuple[int, ...]
    probability: float


@dataclass(frozen=True)
class LosingMove(JsonData):
    """The move of a lost game after which it couldn't be saved. `number` counts from 1."""

    number: int
    cell: int
    blunder: Blunder
    scores: Assessment


@dataclass(frozen=True)
class Audit(JsonData):
    """`positions` counts all unfinished positions, and `blunder_positions` those with a blunder.

    `blunders` holds the earliest of those. `beaten_as_x` is the best possible opponent's chance of
    winning when the strategy is X. A lost game has no losing move if it was lost from the start.
    """

    strategy: str
    board: Board
    positions: int
    blunder_positions: int
    blunders: tuple[Blunder, ...]
    beaten_as_x: float
    beaten_as_o: float
    lost_game_as_x: tuple[int, ...] | None
    lost_game_as_o: tuple[int, ...] | None
    losing_move_as_x: LosingMove | None
    losing_move_as_o: LosingMove | None


def audit_player(player: Player, examples: int, max_positions: int, progress: bool) -> Audit:
    """Raises InputError if the player samples or learns, or over budget."""
    positions, blunder_positions, earliest = _survey(player, examples, max_positions, progress)
    beaten, games = [], []
    for side in (0, 1):
        response = BestResponse(player, side, Openings(), max_positions, progress)
        games.append(response.shortest_win())
        beaten.append(response.payoff(for_draw=0.0) if games[side] else 0.0)
    return Audit(
        player.name,
        player.board,
        positions,
        blunder_positions,
        tuple(_blunder(assess(player, position)) for position in earliest),
        beaten_as_x=beaten[0],
        beaten_as_o=beaten[1],
        lost_game_as_x=games[0],
        lost_game_as_o=games[1],
        losing_move_as_x=_losing_move(player, 0, games[0] or ()),
        losing_move_as_o=_losing_move(player, 1, games[1] or ()),
    )


def _survey(
    player: Player, examples: int, max_positions: int, progress: bool
) -> tuple[int, int, list[Position]]:
    """Count all positions and those that allow a blunder, and pick the earliest of those."""
    policy = policy_of(player)
    walk = Walk(player.board, (any_move, any_move), Openings(), max_positions, progress)
    layers = list(walk.forward())
    count, found = 0, list[Position]()

    def values(moves: Moves, later: Lookup) -> Array:
        nonlocal count
        results = -later.after(moves, if_won=-WIN, if_drawn=DRAWN)
        best = moves.by_position(np.maximum, results)
        is_played = policy(moves.batch)[moves.rows, moves.cells] > 0
        errs = moves.by_position(np.logical_or, is_played & (results < best[moves.rows]))
        count += int(errs.sum())
        if errs.any():
            found.extend(moves.batch.take(np.flatnonzero(errs)[:examples]).positions())
        return best

    for _ in walk.backward(layers, values):
        found.sort(key=lambda position: position.ply)
        del found[examples:]
    return sum(len(layer.marks) for layer in layers), count, found


def _blunder(scores: Assessment) -> Blunder:
    solution = solve_position(scores.position)
    wrong = [move for move in scores.moves if move.probability and move.cell not in solution.best]
    cells, probability = tuple(move.cell for move in wrong), sum(move.probability for move in wrong)
    return Blunder(scores.position, solution.value, cells, solution.best, min(probability, 1.0))


def _losing_move(player: Player, side: int, game: tuple[int, ...]) -> LosingMove | None:
    """The player's last move from a position that wasn't lost yet."""
    positions = positions_of(player.board, game)
    for ply in reversed(range(side, len(game), 2)):
        if solve_position(positions[ply]).value != MARKS[1 - side]:
            scores = assess(player, positions[ply], played=game[ply])
            return LosingMove(ply + 1, game[ply], _blunder(scores), scores)
    return None
