"""Where studies get their games played. Outcomes are stored, so no game is played twice."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

import numpy as np

from harness.entrants.limits import COSTLY_FAULTS
from harness.entrants.spec import Spec
from harness.errors import RunError
from harness.kernels import Array
from harness.players.activity import Activity
from harness.progress import progress_bar
from harness.tournament.matches.runner import MatchRunner
from harness.tournament.matches.shards import Match, ShardResult
from harness.tournament.results.faults import costly_faults
from harness.tournament.storage.folder import STUDY_GAMES
from harness.tournament.storage.logs import add_to_logs
from harness.tournament.storage.recheck import MOST_PAIRS, Recheck
from harness.tournament.storage.shard_store import ShardStore, gaps, match_key


class StudyGames:
    def __init__(self, runner: MatchRunner, out: Path | None, bar: Any) -> None:
        self._runner, self._out, self._bar = runner, out, bar
        self._store = ShardStore(out and out / STUDY_GAMES, ".bin", repair=True)
        self._recheck = Recheck(runner, out)
        self._unchecked = set(self._store.reaches())
        self._costly_faults: Counter[str] = Counter()
        self.count = 0

    def expect(self, games: int) -> None:
        """Tell the progress bar about how many games are still to come."""
        self._bar.total = self.count + games

    def outcomes(self, wanted: Sequence[tuple[Match, range]], part: str = "") -> list[Array]:
        """A (pairs,) array of outcomes for each range of a match's pairs.

        Matches on only a `part` of the config's openings are stored under its name.
        """
        keys = {match: _key(match, part) for match, _ in wanted}
        missing = []
        distinct = {(keys[match], pairs): match for match, pairs in wanted}
        for (key, pairs), match in distinct.items():
            stored = [each for each, _ in self._store.get(key, pairs)]
            missing += [(match, gap) for gap in gaps(stored, pairs)]
            if key in self._unchecked and self._recheck.wants(match):
                self._check(match, key)
        total = 2 * sum(len(pairs) for _, pairs in wanted)
        self.count += total
        self._bar.total = max(self._bar.total or 0, self.count)
        self._bar.update(total - 2 * sum(len(pairs) for _, pairs in missing))
        for shard, played in self._runner.play(missing):
            self._recheck.spare(played.unrepeatable)
            self._count_faults(shard.match, played)
            # Outcomes alone don't tell which games ended in a way that needn't happen again.
            self._recheck.spare([name for name, it in played.activity.items() if costly_faults(it)])
            add_to_logs(self._out, played.printed)
            self._store.put(keys[shard.match], shard.pairs, played.outcomes.tobytes())
            self._bar.update(2 * len(shard.pairs))
        return [self._read(keys[match], pairs) for match, pairs in wanted]

    def _count_faults(self, match: Match, played: ShardResult) -> None:
        """A study can't withdraw an entry, so it stops where a run would."""
        for each in (match.first, match.second):
            forfeits = played.activity.get(each.name, Activity()).forfeits
            costly = [forfeits[kind] for kind in COSTLY_FAULTS if kind in forfeits]
            self._costly_faults[each.name] += sum(kind.games for kind in costly)
            if self._costly_faults[each.name] > each.spec.limits.max_faults:
                raise RunError(
                    f"the strategy {each.name!r} has lost more games by timeouts and crashes than "
                    f"`max_faults` allows. It {costly[0].message}"
                )

    def _check(self, match: Match, key: str) -> None:
        self._unchecked.remove(key)
        first = range(MOST_PAIRS)
        lacking = gaps([pairs for pairs, _ in self._store.get(key, first)], first)
        first = first[: lacking[0].start if lacking else None]
        change = first and self._recheck.change_in(match, self._read(key, first))
        if change and self._out:
            raise change.refusal(self._out)

    def _read(self, key: str, pairs: range) -> Array:
        shards = list(self._store.get(key, pairs))
        outcomes = np.frombuffer(b"".join(data for _, data in shards), np.uint8)
        return outcomes[pairs.start - shards[0][0].start :][: len(pairs)]


@contextmanager
def study_games(runner: MatchRunner, out: Path | None, progress: bool) -> Iterator[StudyGames]:
    with progress_bar(progress, None, "games") as bar:
        played = StudyGames(runner, out, bar)
        yield played
        played.expect(0)


def unless_it_forfeits(*specs: Spec | None) -> AbstractContextManager[None]:
    """Leave the block if an entry that may forfeit fails in it. Only played games count that."""
    may_fail = any(spec and spec.is_users and spec.limits.forfeits for spec in specs)
    return suppress(RunError) if may_fail else nullcontext()


def _key(match: Match, part: str) -> str:
    sides = [match.first.definition, match.second.definition]
    return match_key(match.board, sides, match.conditions.series, *filter(None, [part]))
