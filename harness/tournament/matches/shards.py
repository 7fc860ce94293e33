"""A shard is a range of one match's pairs: the unit of work, of saving and of resuming."""

import threading
import uuid
from dataclasses import dataclass, field

import numpy as np

from harness.entrants.spec import Spec
from harness.errors import RunError
from harness.game.batch import Games
from harness.game.board import Board
from harness.kernels.arrays import Array
from harness.kernels.jit import working_seconds
from harness.players.player import Player
from harness.tournament.config.plan import Conditions, Pairing
from harness.tournament.matches.referee import Table
from harness.tournament.results.game_stats import Tally, outcomes_of
from harness.version import VERSION

_PLAYERS_KEPT = 12
_this_thread = threading.local()


@dataclass(frozen=True, eq=False)
class Entrant:
    """A named strategy. `token` lets a worker recognise it in a later shard."""

    name: str
    spec: Spec
    token: str = field(default_factory=lambda: uuid.uuid4().hex)


@dataclass(frozen=True, eq=False)
class Match:
    """`first` is X in each pair's first seating, and begins the first series."""

    board: Board
    first: Entrant
    second: Entrant
    conditions: Conditions

    @property
    def pairing(self) -> Pairing:
        return Pairing(self.board, self.first.name, self.second.name)


@dataclass(frozen=True)
class Shard:
    match: Match
    pairs: range
    keep_games: bool
    version: str = field(default_factory=lambda: VERSION)


@dataclass(frozen=True)
class Played:
    """`outcomes` has a byte for each pair. `games` is a Parquet file, there if it was asked for."""

    outcomes: Array
    seconds: float
    doubts: list[str]
    games: tuple[bytes, Tally] | None = None


def play_shard(shard: Shard) -> Played:
    """What a worker does. The result depends on nothing but the shard."""
    if shard.version != VERSION:
        raise RunError(f"a worker has mnk-harness {VERSION}, but this run uses {shard.version}")
    match, conditions = shard.match, shard.match.conditions
    # In self-play each seat needs a memory of its own.
    players = (
        _player(match.first, match.board, 0),
        _player(match.second, match.board, int(match.first is match.second)),
    )
    began = working_seconds()
    table = Table(match.board, conditions.seed, conditions.openings)
    seatings = _play(table, *players, shard.pairs, conditions)
    games = None
    if shard.keep_games:
        from harness.tournament.storage.game_files import encode

        place = (match.pairing, conditions, shard.pairs.start, seatings)
        games = encode(*place, table.clocks), Tally.of(*place)
        games[1].clocks = table.clocks
    doubts = [player.doubt for player in players if player.doubt]
    return Played(outcomes_of(seatings), working_seconds() - began, doubts, games)


def _play(
    table: Table, first: Player, second: Player, pairs: range, conditions: Conditions
) -> list[Games]:
    numbers = np.arange(pairs.start, pairs.stop)
    swap = first.name != second.name
    if conditions.series == 1 or not (first.spec.learns or second.spec.learns):
        return [
            table.play(x, o, numbers) for x, o in [(first, second), (second, first)][: 1 + swap]
        ]
    length = conditions.unit_pairs
    if not swap:
        return list(table.play_series(first, second, numbers[::length], length, swap=False))
    seatings = [Games.blank(table.board, len(pairs)) for _ in range(2)]
    for turn, (opener, other) in enumerate([(first, second), (second, first)]):
        rows = np.flatnonzero(numbers // length % 2 == turn)
        if len(rows):
            played = table.play_series(opener, other, numbers[rows][::length], length)
            seatings[turn][rows], seatings[1 - turn][rows] = played
    return seatings


def _player(entrant: Entrant, board: Board, seat: int) -> Player:
    """A Player that is kept for later shards, with the positions that it has worked out."""
    kept: dict[object, Player] = _this_thread.__dict__.setdefault("players", {})
    key = (entrant.token, board, seat)
    player = kept.pop(key, None) or Player(entrant.spec, board, entrant.name)
    if not entrant.spec.learns:  # its memories may be large, and are of no further use
        kept[key] = player
    if len(kept) > _PLAYERS_KEPT:
        del kept[next(iter(kept))]
    return player
