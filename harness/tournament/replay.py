"""A stored game, move by move, with what the mover thought."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from harness.errors import InputError, warn
from harness.game.batch import RESULT_NAMES, Games
from harness.game.board import Board
from harness.game.position import Position
from harness.players.assessment import Assessment, assess
from harness.players.player import Player
from harness.tournament.config.plan import Pairing
from harness.tournament.matches.referee import Table
from harness.tournament.round_robin import Tournament
from harness.tournament.storage.manifest import Manifest
from harness.tournament.storage.stored_strategies import stored_spec


@dataclass(frozen=True)
class Replay:
    """`assessments` has the mover's view before each move. It is None for the first
    `opening_plies` moves, and for a strategy whose code can't be found again."""

    board: Board
    x: str
    o: str
    game: int
    moves: list[int]
    result: str
    opening_plies: int
    assessments: list[Assessment | None]

    def to_dict(self) -> dict[str, Any]:
        views = [each and each.to_dict() for each in self.assessments]
        return vars(self) | {"board": str(self.board), "assessments": views}


def replay_game(out: Path, manifest: Manifest, board: Board, x: str, o: str, game: int) -> Replay:
    conditions, pairing, pair = manifest.plan.conditions, Pairing.of(board, x, o), game - 1
    shard = Tournament(manifest.plan, out).shard_with(pairing, pair)
    if shard is None:
        raise InputError(f"game {game} of {x} (X) against {o} (O) on {board} hasn't been played")
    pairs, seatings = shard
    played = dict(zip(pairing.seatings, seatings, strict=True))
    row = pair - pairs.start
    table = Table(board, conditions.seed, conditions.openings)
    players = [_player(out, manifest, board, name) for name in (x, o)]
    for side, player in enumerate(players):
        if player and player.spec.learns and conditions.series > 1:
            place = pair % conditions.unit_pairs
            player.begin_series(
                table.series_keys(player.name, (x, o)[1 - side], np.array([pair - place]))
            )
            # The two take turns to begin a series.
            order = pairing.seatings[:: -1 if pair // conditions.unit_pairs % 2 else 1]
            earlier = [(seating, at) for at in range(row - place, row + 1) for seating in order]
            _teach(player, side, played, earlier[: earlier.index(((x, o), row))])
    moves, position = played[x, o].cells_of(row), Position(board)
    opening_plies = int(conditions.openings.lengths(pair, 1)[0])
    key = int(table.keys(x, o, np.array([pair]))[0])
    assessments: list[Assessment | None] = []
    for ply, cell in enumerate(moves):
        mover = players[ply % 2] if ply >= opening_plies else None
        assessments.append(assess(mover, position, key) if mover else None)
        position = position.play(cell)
    result = RESULT_NAMES[played[x, o].results[row]]
    return Replay(board, x, o, game, moves, result, opening_plies, assessments)


def _player(out: Path, manifest: Manifest, board: Board, name: str) -> Player | None:
    try:
        return Player(stored_spec(manifest, out, name), board, name)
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
