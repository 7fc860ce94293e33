"""A stored game, move by move, with what the mover thought."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from harness.analysis.losing_moves import FORFEIT, find_losing_move
from harness.analysis.review import Loss
from harness.errors import InputError, RunError, warn
from harness.game import Board, Games
from harness.game.batch import RESULT_NAMES, History
from harness.game.json_data import JsonData
from harness.game.position import positions_of
from harness.players.assessment import Assessment, assess
from harness.players.player import Player
from harness.tournament.config.plan import Pairing
from harness.tournament.matches.referee import Referee
from harness.tournament.storage import game_files
from harness.tournament.storage.stored_strategies import StoredRun


@dataclass(frozen=True)
class Replay(JsonData):
    """`assessments` has the mover's view before each move. It is None for the first
    `opening_plies` moves, and for a strategy whose code can't be found again or fails. `end` is as
    in games.parquet. `loss` is what a review would say of the game, unless it was drawn."""

    board: Board
    x: str
    o: str
    game: int
    moves: list[int]
    result: str
    opening_plies: int
    assessments: list[Assessment | None]
    end: str
    loss: Loss | None


def replay_game(run: StoredRun, board: Board, x: str, o: str, game: int) -> Replay:
    games, row = _shard_with(run, Pairing.of(board, x, o), x, o, game)
    own, openings = games[x, o], run.manifest.plan.conditions.openings
    opening_plies = int(openings.lengths(game - 1, 1)[0])
    moves, result = own.cells_of(row), RESULT_NAMES[own.results[row]]
    end = game_files.END_NAMES[game_files.ends_of(own)[row]]
    assessments: list[Assessment | None] = [None] * len(moves)
    for side in (0, 1):
        plies = [ply for ply in range(opening_plies, len(moves)) if ply % 2 == side]
        try:
            for ply, seen in zip(plies, views(run, board, x, o, game, plies), strict=True):
                assessments[ply] = seen
        except (InputError, RunError) as error:
            warn(f"the scores of {(x, o)[side]!r} can't be shown: {error}")
    loss = None
    if result != "draw":
        verdict = find_losing_move(board, moves, opening_plies) if end == "line" else FORFEIT
        loss = Loss(x, o, game, *verdict, tuple(moves), opening_plies, result, end)
    return Replay(board, x, o, game, moves, result, opening_plies, assessments, end, loss)


def views(
    run: StoredRun, board: Board, x: str, o: str, game: int, plies: Sequence[int]
) -> Iterator[Assessment]:
    """One side's scores before its moves at these plies (from 0).

    Raises InputError if its code can't be found again, and RunError if that fails.
    """
    if not plies:
        return
    conditions, pairing, pair = run.manifest.plan.conditions, Pairing.of(board, x, o), game - 1
    played, row = _shard_with(run, pairing, x, o, game)
    referee, side = Referee(board, conditions.seed, conditions.openings), plies[0] % 2
    name, other = (x, o)[side], (o, x)[side]
    with run.spec(name).player(board, name) as player:
        if player.learns and conditions.series > 1:
            place = pair % conditions.unit_pairs
            player.begin_series(referee.series_keys(name, other, np.array([pair - place])))
            # The two take turns to begin a series.
            order = pairing.seatings[:: -1 if pair // conditions.unit_pairs % 2 else 1]
            earlier = [(seating, at) for at in range(row - place, row + 1) for seating in order]
            _teach(player, side, played, earlier[: earlier.index(((x, o), row))])
        key = int(referee.keys(x, o, np.array([pair]))[0])
        moves = played[x, o].cells_of(row)
        positions, opening_plies = positions_of(board, moves), conditions.openings.lengths(pair, 1)
        for ply in plies:
            history = History(tuple(cell - 1 for cell in moves[:ply]), int(opening_plies[0]))
            yield assess(player, positions[ply], key, history, moves[ply])


def _shard_with(
    run: StoredRun, pairing: Pairing, x: str, o: str, game: int
) -> tuple[dict[tuple[str, str], Games], int]:
    """Each seating's games in the shard that has this game, and its row there."""
    for pairs, data in run.store.get(pairing, range(game - 1, game)):
        seatings = game_files.decode(pairing, data)[0]
        return dict(zip(pairing.seatings, seatings, strict=True)), game - 1 - pairs.start
    raise InputError(
        f"game {game} of {x} (X) against {o} (O) on {pairing.board} hasn't been played"
    )


def _teach(
    player: Player,
    side: int,
    played: dict[tuple[str, str], Games],
    earlier: list[tuple[tuple[str, str], int]],
) -> None:
    """Show a learner the earlier games of its series. In self-play it stays on `side`."""
    for (x, o), row in earlier:
        player.learn(played[x, o][row : row + 1], side if x == o else int(o == player.name))
