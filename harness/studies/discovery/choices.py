"""The moves that a table chooses in its own games, and how much each shape has to do with them."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from harness.analysis.losing_moves import replayed
from harness.game import Batch, Board, Games, Openings
from harness.game.streams import stream
from harness.kernels import Array, cellsets
from harness.players import choice, tactics
from harness.studies.discovery.judging import SIDES, Options, spec_of
from harness.studies.discovery.self_play import RULES, TableSearch
from harness.studies.discovery.table import Table
from harness.tournament.config.plan import Plan
from harness.tournament.matches.referee import Referee

_MOST_POSITIONS = 4000
_MOST_CELLS_IN_ALL = 500_000
_GAMES_AT_A_TIME = 20
_MOST_GAMES = 400


class Choices(NamedTuple):
    """Positions in which no rule names the move. The arrays' rows follow the `batches`.

    legal: (positions, cells) bool
    played: (positions, cells) how likely the table is to play each cell
    chances: (positions, cells) its own estimate of its score after each move, from 0 to 1
    """

    batches: list[Batch]
    legal: Array
    played: Array
    chances: Array


class Effect(NamedTuple):
    """What happens without a shape: the share of moves that change, and the chance lost a move."""

    moves_changed: float
    loss: float


def sample_choices(options: Options, plan: Plan) -> Choices | None:
    """From games against itself. None if the rules made every move."""
    board, conditions = plan.boards[0], plan.conditions
    wanted = min(_MOST_POSITIONS, _MOST_CELLS_IN_ALL // board.cells, 4 * plan.games)
    referee = Referee(board, stream("choices", conditions.seed), conditions.openings)
    with spec_of(options).player(board) as player:
        first = referee.play(player, player, np.arange(_GAMES_AT_A_TIME))
        moves_a_game = max(first.lengths.mean() - conditions.openings.random_plies, 1)
        count = min(max(round(wanted / moves_a_game), 1), _MOST_GAMES)
        games = referee.play(player, player, np.arange(count))
        batches = _free_positions(games, board, conditions.openings)
        if not batches:
            return None
        legal = np.concatenate([cellsets.to_masks(it.legal, board.cells) for it in batches])
        played = np.concatenate([player.probabilities(it) for it in batches])
        values = np.concatenate([player.scores(it).values for it in batches])
    return Choices(batches, legal, played, np.where(legal, expit(values), 0.0))


def effect_of(shape: str, options: Options, choices: Choices) -> Effect:
    """The whole table judges the moves that it would make without the shape."""
    board = choices.batches[0].board
    weights = np.array([list(options[side].values()) for side in SIDES])
    weights[:, list(options["shapes"]).index(shape)] = 0
    search = TableSearch(Table(board, weights))  # for a long k, a player is slow to set up
    best = [search.best_sets(it, it.legal, options["depth"]) for it in choices.batches]
    change = choices.played - choice.evenly(np.concatenate(best), board.cells)
    loss = float((change * choices.chances).sum(axis=1).mean())
    return Effect(float(change.clip(0).sum(axis=1).mean()), max(loss, 0.0))


def _free_positions(games: Games, board: Board, openings: Openings) -> list[Batch]:
    """One batch for each ply after the opening."""
    batches = []
    for batch, _ in replayed(board, games):
        is_free = (tactics.candidates(batch, RULES) == batch.legal).all(axis=1)
        rows = np.flatnonzero(is_free & (cellsets.sizes(batch.legal) > 1))
        if len(rows) and batch.ply >= openings.random_plies:
            batches.append(batch.take(rows))
    return batches
