"""A shard is a range of one match's pairs: the unit of work, of saving and of resuming."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from harness.entrants.identity import Entrant
from harness.entrants.processes import hosts
from harness.errors import RunError
from harness.game import Board, Games
from harness.kernels import Array
from harness.kernels.clock import working_seconds
from harness.players.activity import Activity
from harness.players.player import Player
from harness.tournament.config.plan import Conditions, Pairing
from harness.tournament.matches.outcomes import outcomes_of
from harness.tournament.matches.referee import Referee
from harness.version import __version__

PLAYERS_KEPT = 24
# By run and thread, the latest last. They keep the positions that they have worked out.
_kept_players: dict[tuple[str, int], dict[object, Player]] = {}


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
    """`keep` runs in the worker, and turns each seating's games into what the caller wants."""

    run: str
    match: Match
    pairs: range
    keep: "Keep | None"
    version: str = field(default_factory=lambda: __version__)


Keep = Callable[[Shard, list[Games], dict[str, Activity]], Any]


@dataclass(frozen=True)
class ShardResult:
    """`outcomes` has a byte for each pair, and `kept` is what the shard's `keep` returned.

    `printed` is what each supervised entrant has printed since its last shard.
    """

    outcomes: Array
    seconds: float
    activity: dict[str, Activity]
    warnings: list[str]
    unrepeatable: list[str]
    printed: dict[str, str]
    kept: Any


def play_shard(shard: Shard) -> ShardResult:
    """What a worker does. The result depends on nothing but the shard."""
    if shard.version != __version__:
        raise RunError(f"a worker has mnk-harness {__version__}, but this run uses {shard.version}")
    hosts.keep(shard.run)
    match, conditions = shard.match, shard.match.conditions
    referee = Referee(match.board, conditions.seed, conditions.openings)
    # In self-play each seat needs a memory of its own.
    seat = int(match.first is match.second)
    with _player(shard, match.first, 0) as first, _player(shard, match.second, seat) as second:
        began = working_seconds()
        seatings = _play(referee, first, second, shard.pairs, conditions)
    kept = shard.keep and shard.keep(shard, seatings, referee.activity)
    warnings = [player.warning for player in (first, second) if player.warning]
    unrepeatable = [player.name for player in (first, second) if not player.scorer.repeats]
    seconds, activity = working_seconds() - began, referee.activity
    printed = {it.name: text for it in (first, second) if (text := it.scorer.take_printed())}
    notes = (warnings, unrepeatable, printed)
    return ShardResult(outcomes_of(seatings), seconds, activity, *notes, kept)


def close_players(run: str) -> None:
    """End the players that this process kept for a run."""
    for key in [key for key in list(_kept_players) if key[0] == run]:
        for player in list(_kept_players.pop(key).values()):
            player.close()
    hosts.let_go(run)


def _play(
    referee: Referee, first: Player, second: Player, pairs: range, conditions: Conditions
) -> list[Games]:
    numbers = np.arange(pairs.start, pairs.stop)
    swap = first.name != second.name
    if conditions.series == 1 or not (first.learns or second.learns):
        return [
            referee.play(x, o, numbers) for x, o in [(first, second), (second, first)][: 1 + swap]
        ]
    length = conditions.unit_pairs
    if not swap:
        return list(referee.play_series(first, second, numbers[::length], length, swap=False))
    seatings = [Games.blank(referee.board, len(pairs)) for _ in range(2)]
    for turn, (opener, other) in enumerate([(first, second), (second, first)]):
        rows = np.flatnonzero(numbers // length % 2 == turn)
        if len(rows):
            played = referee.play_series(opener, other, numbers[rows][::length], length)
            seatings[turn][rows], seatings[1 - turn][rows] = played
    return seatings


@contextmanager
def _player(shard: Shard, entrant: Entrant, seat: int) -> Iterator[Player]:
    kept = _kept_players.setdefault((shard.run, threading.get_ident()), {})
    board = shard.match.board
    key = (entrant.fingerprint, board, seat)
    kept[key] = player = kept.pop(key, None) or entrant.spec.player(board, entrant.name)
    yield player
    if player.learns:  # its memories may be large, and are of no further use
        kept.pop(key).close()
    elif len(kept) > PLAYERS_KEPT:
        kept.pop(next(iter(kept))).close()
