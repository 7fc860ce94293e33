"""A stored game, move by move, with what the mover thought."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness.errors import InputError, RunError, warn
from harness.game import Board, Games, Position
from harness.game.batch import RESULT_NAMES
from harness.game.json_data import JsonData
from harness.players.assessment import Assessment, assess
from harness.players.player import Player
from harness.tournament.config.plan import Pairing
from harness.tournament.matches.referee import Referee
from harness.tournament.storage import game_files
from harness.tournament.storage.game_files import GameStore
from harness.tournament.storage.manifest import Manifest
from harness.tournament.storage.stored_strategies import stored_spec


@dataclass(frozen=True)
class Replay(JsonData):
    """`assessments` has the mover's view before each move. It is None for the first
    `opening_plies` moves, and for a strategy whose code can't be found again or fails. `end` is as
    in games.parquet."""

    board: Board
    x: str
    o: str
    game: int
    moves: list[int]
    result: str
    opening_plies: int
    assessments: list[Assessment | None]
    end: str


def replay_game(out: Path, manifest: Manifest, board: Board, x: str, o: str, game: int) -> Replay:
    conditions, pairing, pair = manifest.plan.conditions, Pairing.of(board, x, o), game - 1
    shard = next(GameStore(out).get(pairing, range(pair, pair + 1)), None)
    if shard is None:
        raise InputError(f"game {game} of {x} (X) against {o} (O) on {board} hasn't been played")
    pairs, seatings = shard[0], game_files.decode(pairing, shard[1])[0]
    played = dict(zip(pairing.seatings, seatings, strict=True))
    row = pair - pairs.start
    referee = Referee(board, conditions.seed, conditions.openings)
    players = [_player(out, manifest, board, name) for name in (x, o)]
    for side, player in enumerate(players):
        if player and player.learns and conditions.series > 1:
            place = pair % conditions.unit_pairs
            player.begin_series(
                referee.series_keys(player.name, (x, o)[1 - side], np.array([pair - place]))
            )
            # The two take turns to begin a series.
            order = pairing.seatings[:: -1 if pair // conditions.unit_pairs % 2 else 1]
            earlier = [(seating, at) for at in range(row - place, row + 1) for seating in order]
            _teach(player, side, played, earlier[: earlier.index(((x, o), row))])
    moves, position = played[x, o].cells_of(row), Position(board)
    opening_plies = int(conditions.openings.lengths(pair, 1)[0])
    key = int(referee.keys(x, o, np.array([pair]))[0])
    assessments: list[Assessment | None] = []
    for ply, cell in enumerate(moves):
        mover = players[ply % 2] if ply >= opening_plies else None
        assessments.append(_view(mover, position, key) if mover else None)
        position = position.play(cell)
    for player in filter(None, players):
        player.close()
    result = RESULT_NAMES[played[x, o].results[row]]
    end = game_files.END_NAMES[game_files.ends_of(played[x, o])[row]]
    return Replay(board, x, o, game, moves, result, opening_plies, assessments, end)


def _view(mover: Player, position: Position, key: int) -> Assessment | None:
    try:
        return assess(mover, position, key)
    except RunError as error:
        warn(f"the scores for move {position.ply + 1} can't be shown: {error}")
        return None


def _player(out: Path, manifest: Manifest, board: Board, name: str) -> Player | None:
    try:
        return stored_spec(manifest, out, name).player(board, name)
    except InputError as error:
        warn(f"the scores of {name!r} can't be shown: {error}")
        return None


def _teach(
    player: Player,
    side: int,
    played: dict[tuple[str, str], Games],
    earlier: list[tuple[tuple[str, str], int]],
) -> None:
    """Show a learner the earlier games of its series. In self-play it stays on `side`."""
    for (x, o), row in earlier:
        player.learn(played[x, o][row : row + 1], side if x == o else int(o == player.name))
