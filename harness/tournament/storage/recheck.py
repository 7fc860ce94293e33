"""Playing a few stored games again before a folder is reused, since no hash sees everything."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harness.game import Board, Games
from harness.kernels import Array
from harness.tournament.matches.outcomes import outcomes_of
from harness.tournament.matches.runner import MatchRunner
from harness.tournament.matches.shards import Match, Shard, ShardResult
from harness.tournament.storage.folder import DifferentRun
from harness.tournament.storage.manifest import Manifest

_MATCHES_FOR_EACH = 3  # entrant and board
_PAIRS = (2, 16, 128)  # it goes on to the next number while the games are quick
_QUICK_SECONDS = 0.04
MOST_PAIRS = _PAIRS[-1]


class Recheck:
    """Watches one run's entrants, and keeps the manifest's list of those that don't repeat."""

    def __init__(self, runner: MatchRunner, out: Path | None) -> None:
        self._runner, self._out = runner, out
        self._unrepeatable = set(Manifest.read(out).unrepeatable if out else ())
        self._checked: Counter[tuple[str, Board]] = Counter()

    def note(self, played: ShardResult) -> None:
        if self._out and not self._unrepeatable.issuperset(played.unrepeatable):
            self._unrepeatable.update(played.unrepeatable)
            Manifest.amend(self._out, unrepeatable=sorted(self._unrepeatable))

    def wants(self, match: Match) -> bool:
        names = {match.first.name, match.second.name}
        fewest = min(self._checked[name, match.board] for name in names)
        return bool(self._out) and fewest < _MATCHES_FOR_EACH and not names & self._unrepeatable

    def check(self, match: Match, outcomes: Array, seatings: Sequence[Games] = ()) -> None:
        """Hold a match to its first stored pairs: to their moves too, if those are given.

        Raises DifferentRun if it doesn't play them again.
        """
        assert self._out is not None
        names = {match.first.name, match.second.name}
        self._checked.update((name, match.board) for name in names)
        for count in sorted({min(count, len(outcomes)) for count in _PAIRS}):
            again, seconds = self._play(match, count)
            if names & self._unrepeatable:
                return
            change = _first_change(match, seatings, again)
            fresh = outcomes_of(again)
            if not change and (fresh != outcomes[: len(fresh)]).any():
                who = f"{match.first.name!r} or {match.second.name!r}"
                change = f"{who} no longer plays as it did on {match.board}"
            if change:
                raise DifferentRun.because(self._out, f"{change}. {_CAUSES}")
            if seconds > _QUICK_SECONDS:
                return

    def _play(self, match: Match, count: int) -> tuple[list[Games], float]:
        """The first pairs' games. A series begins alike however soon it is cut short."""
        unit = min(match.conditions.unit_pairs, count)
        if unit < match.conditions.unit_pairs:
            match = replace(match, conditions=replace(match.conditions, series=2 * unit))
        pairs = range(count // unit * unit)
        seatings, seconds = (
            [Games.blank(match.board, len(pairs)) for _ in match.pairing.seatings],
            0.0,
        )
        for shard, played in self._runner.play([(match, pairs)], keep=_the_games):
            self.note(played)
            seconds += played.seconds
            for whole, part in zip(seatings, played.kept, strict=True):
                whole[shard.pairs.start : shard.pairs.stop] = part
        return seatings, seconds


_CAUSES = "The config, a data file or a package has changed, or it relies on `hash` of a string"


def _the_games(shard: Shard, seatings: list[Games], activity: object) -> list[Games]:
    return seatings


def _first_change(match: Match, stored: Sequence[Games], again: Sequence[Games]) -> str | None:
    for row in range(len(again[0])):
        for names, before, now in zip(match.pairing.seatings, stored, again, strict=False):
            moves = zip(before.cells_of(row), now.cells_of(row), strict=False)
            for ply, (was, cell) in enumerate(moves):
                if was != cell:
                    return (
                        f"in game {row + 1} of {names[0]!r} against {names[1]!r} on {match.board}, "
                        f"{names[ply % 2]!r} now plays {cell} at move {ply + 1}, and not {was}"
                    )
    return None
