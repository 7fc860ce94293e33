"""Playing a few stored games again before a folder is reused, since no hash sees everything."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from harness.entrants.limits import COSTLY_FAULTS
from harness.game import Board, Games
from harness.game.batch import FAULT_KINDS
from harness.kernels import Array
from harness.tournament.matches.outcomes import outcomes_of
from harness.tournament.matches.runner import MatchRunner
from harness.tournament.matches.shards import Match, Shard
from harness.tournament.storage.folder import DifferentRun
from harness.tournament.storage.manifest import Manifest

_MATCHES_FOR_EACH = 3  # entrant and board
_PAIRS = (2, 16, 128)  # it goes on to the next number while the games are quick
_QUICK_SECONDS = 0.04
MOST_PAIRS = _PAIRS[-1]
_UNREPEATABLE_FAULTS = [FAULT_KINDS.index(kind) for kind in COSTLY_FAULTS]


class Change(NamedTuple):
    """Who no longer plays as the stored games have it, as far as they tell, and how that showed."""

    names: Collection[str]
    evidence: str

    def refusal(self, out: Path, can_update: bool = False) -> DifferentRun:
        causes = (
            "The config, a data file or a package has changed, or it relies on `hash` of a string"
        )
        return DifferentRun.because(out, f"{self.evidence}. {causes}", can_update=can_update)


class Recheck:
    """Watches one run's entrants, and keeps the manifest's list of those that don't repeat."""

    def __init__(self, runner: MatchRunner, out: Path | None) -> None:
        self._runner, self._out = runner, out
        self._unrepeatable = set(Manifest.read(out).unrepeatable if out else ())
        self._checked: Counter[tuple[str, Board]] = Counter()

    def spare(self, names: Collection[str]) -> None:
        if self._out and not self._unrepeatable.issuperset(names):
            self._unrepeatable.update(names)
            Manifest.amend(self._out, unrepeatable=sorted(self._unrepeatable))

    def wants(self, match: Match) -> bool:
        names = {match.first.name, match.second.name}
        fewest = min(self._checked[name, match.board] for name in names)
        return bool(self._out) and fewest < _MATCHES_FOR_EACH and not names & self._unrepeatable

    def change_in(
        self, match: Match, outcomes: Array, seatings: Sequence[Games] = ()
    ) -> Change | None:
        """Hold a match to its first stored pairs: to their moves too, if those are given."""
        names = {match.first.name, match.second.name}
        self._checked.update((name, match.board) for name in names)
        for count in sorted({min(count, len(outcomes)) for count in _PAIRS} - {0}):
            again, seconds = self._play(match, count)
            if names & self._unrepeatable:
                break
            rows = _comparable_pairs(match, [*again, *seatings])
            if change := _first_change(match, seatings, again, rows):
                return change
            if (outcomes_of(again)[rows] != outcomes[rows]).any():
                who = f"{match.first.name!r} or {match.second.name!r}"
                return Change(names, f"{who} no longer plays as it did on {match.board}")
            if seconds > _QUICK_SECONDS:
                break
        return None

    def _play(self, match: Match, count: int) -> tuple[list[Games], float]:
        """The first pairs' games. A series begins alike however soon it is cut short."""
        unit = min(match.conditions.unit_pairs, count)
        if unit < match.conditions.unit_pairs:
            match = replace(match, conditions=replace(match.conditions, series=2 * unit))
        pairs = range(count // unit * unit)
        seatings = [Games.blank(match.board, len(pairs)) for _ in match.pairing.seatings]
        seconds = 0.0
        for shard, played in self._runner.play([(match, pairs)], keep=_the_games):
            self.spare(played.unrepeatable)
            seconds += played.seconds
            for whole, part in zip(seatings, played.kept, strict=True):
                whole[shard.pairs.start : shard.pairs.stop] = part
        return seatings, seconds


def _the_games(shard: Shard, seatings: list[Games], activity: object) -> list[Games]:
    return seatings


def _comparable_pairs(match: Match, seatings: Sequence[Games]) -> Array:
    """The first seating's rows, less those where a timeout or crash needn't happen again."""
    faults = [games.faults[: len(seatings[0])] for games in seatings]
    spoilt = np.isin(faults, _UNREPEATABLE_FAULTS).any(axis=0)
    if match.first.spec.learns or match.second.spec.learns:  # it changed what they remember
        spoilt = np.logical_or.accumulate(spoilt)
    return np.flatnonzero(~spoilt)


def _first_change(
    match: Match, stored: Sequence[Games], again: Sequence[Games], rows: Array
) -> Change | None:
    for row in rows:
        for names, before, now in zip(match.pairing.seatings, stored, again, strict=False):
            moves = zip(_moves(before, row), _moves(now, row), strict=False)
            for ply, (was, move) in enumerate(moves):
                if was != move:
                    mover = names[ply % 2]
                    return Change(
                        [mover],
                        f"in game {row + 1} of {names[0]!r} against {names[1]!r} on {match.board}, "
                        f"{mover!r} now plays {move} at move {ply + 1}, and not {was}",
                    )
    return None


def _moves(games: Games, row: int) -> list[int | str]:
    failed = [f"a forfeit ({FAULT_KINDS[games.faults[row]]})"] if games.faults[row] else []
    return [*games.cells_of(row), *failed]
