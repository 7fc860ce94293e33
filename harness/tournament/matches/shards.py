"""A shard is a range of one match's pairs: the unit of work, of saving and of resuming.

A bundle is the shards that a worker plays at once: one, or several small ones side by side.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from harness.entrants.identity import Entrant
from harness.entrants.processes import hosts
from harness.entrants.spec import Spec
from harness.errors import RunError
from harness.game import Board, Games
from harness.kernels import Array
from harness.kernels.clock import working_seconds
from harness.players.activity import Activity
from harness.players.player import Player
from harness.tournament.config.plan import Conditions, Pairing
from harness.tournament.matches.lockstep import Play, play_in_lockstep
from harness.tournament.matches.outcomes import outcomes_of
from harness.tournament.matches.referee import Referee
from harness.version import __version__

PLAYERS_KEPT = hosts.MOST_HOSTS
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

    def specs(self) -> tuple[Spec, Spec]:
        """The two entrants', prepared here once for all the workers."""
        return self.first.spec.prepared(self.board), self.second.spec.prepared(self.board)


@dataclass(frozen=True)
class Shard:
    """`keep` runs in the worker, and turns each seating's games into what the caller wants."""

    run: str
    match: Match
    pairs: range
    keep: "Keep | None"
    specs: tuple[Spec, Spec]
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


def play_bundle(shards: Sequence[Shard]) -> list[ShardResult]:
    """What a worker does. Each shard's games depend on nothing but that shard."""
    run, version = shards[0].run, shards[0].version
    if version != __version__:
        raise RunError(f"a worker has mnk-harness {__version__}, but this run uses {version}")
    hosts.keep(run)
    matches = [shard.match for shard in shards]
    referees = [Referee(it.board, it.conditions.seed, it.conditions.openings) for it in matches]
    later: list[Play] | None = [] if len(shards) > 1 else None
    with _players(run, shards) as players:
        began = working_seconds()
        parts = list(zip(shards, referees, players, strict=True))
        games = [_play(*part, later) for part in parts]
        play_in_lockstep(later or ())
    overhead = (working_seconds() - began - sum(map(_seconds_choosing, referees))) / len(shards)
    return [_result(*part, seatings, overhead) for part, seatings in zip(parts, games, strict=True)]


def close_players(run: str) -> None:
    """End the players that this process kept for a run."""
    for key in [key for key in list(_kept_players) if key[0] == run]:
        for player in list(_kept_players.pop(key).values()):
            player.close()
    hosts.let_go(run)


def _play(
    shard: Shard, referee: Referee, players: list[Player], later: list[Play] | None
) -> list[Games]:
    first, second = players
    pairs, conditions = shard.pairs, shard.match.conditions
    numbers = np.arange(pairs.start, pairs.stop)
    swap = first.name != second.name
    if conditions.series == 1 or not (first.learns or second.learns):
        seats = [(first, second), (second, first)][: 1 + swap]
        return [referee.play(x, o, numbers, later) for x, o in seats]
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


def _seconds_choosing(referee: Referee) -> float:
    return sum(done.seconds for done in referee.activity.values())


def _result(
    shard: Shard, referee: Referee, players: list[Player], seatings: list[Games], overhead: float
) -> ShardResult:
    began = working_seconds()
    activity = dict(referee.activity)
    kept = shard.keep and shard.keep(shard, seatings, activity)
    seconds = _seconds_choosing(referee) + overhead + working_seconds() - began
    warnings = [player.warning for player in players if player.warning]
    unrepeatable = [player.name for player in players if not player.scorer.repeats]
    printed = {it.name: text for it in players if (text := it.scorer.take_printed())}
    notes = (warnings, unrepeatable, printed)
    return ShardResult(outcomes_of(seatings), seconds, activity, *notes, kept)


@contextmanager
def _players(run: str, shards: Sequence[Shard]) -> Iterator[list[list[Player]]]:
    """Each match's two players. There may be no more than `PLAYERS_KEPT` different ones."""
    kept = _kept_players.setdefault((run, threading.get_ident()), {})

    def player(shard: Shard, seat: int) -> Player:
        match = shard.match
        entrant, spec = (match.first, match.second)[seat], shard.specs[seat]
        # In self-play each seat needs a memory of its own.
        key = (entrant.fingerprint, match.board, seat if match.first is match.second else 0)
        kept[key] = kept.pop(key) if key in kept else spec.player(match.board, entrant.name)
        return kept[key]

    players = [[player(shard, seat) for seat in (0, 1)] for shard in shards]
    while len(kept) > PLAYERS_KEPT:
        kept.pop(next(iter(kept))).close()
    yield players
    for key in [key for key, each in kept.items() if each.learns]:
        kept.pop(key).close()  # its memories may be large, and are of no further use
