"""Filling a tournament's totals: from the stored shards, then by playing what is missing."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace

from harness.entrants.identity import Entrant
from harness.entrants.spec import Spec
from harness.errors import RunError, warn
from harness.game import Games
from harness.players.activity import Activity
from harness.progress import progress_bar
from harness.tournament.config.plan import Pairing
from harness.tournament.matches.outcomes import outcomes_of
from harness.tournament.matches.runner import MatchRunner
from harness.tournament.matches.shards import PLAYERS_KEPT, Match, Shard, ShardResult
from harness.tournament.results.faults import costly_faults, costly_faults_in, withdrawal_of
from harness.tournament.results.game_stats import GameStats
from harness.tournament.results.pairing_totals import PairingTotals
from harness.tournament.storage import game_files
from harness.tournament.storage.folder import DifferentRun
from harness.tournament.storage.game_files import GameStore
from harness.tournament.storage.logs import add_to_logs, delete_log
from harness.tournament.storage.manifest import Manifest
from harness.tournament.storage.recheck import MOST_PAIRS, Recheck
from harness.tournament.storage.shard_store import gaps
from harness.tournament.storage.withdrawal import Withdrawal, too_few_left

# A worker keeps a block's players, the group of opponents that passes by, and the group before.
_ENTRIES_IN_A_GROUP = 4
_ENTRIES_IN_A_BLOCK = PLAYERS_KEPT - 2 * _ENTRIES_IN_A_GROUP


class RoundRobin:
    """A run, and the games that have been played of it. Its plan shrinks with each withdrawal.

    `on_change` is called before the games change, and again once they have.
    """

    def __init__(
        self, manifest: Manifest, store: GameStore, on_change: Callable[[], None] = lambda: None
    ) -> None:
        self.manifest, self.store, self._on_change = manifest, store, on_change
        self.plan, self._limits = manifest.plan, manifest.limits
        self.totals = {pairing: self._no_games(pairing) for pairing in self.plan.pairings}
        self._missing: dict[Pairing, list[range]] = {}
        self._costly_faults: Counter[str] = Counter()

    def read_stored(self) -> None:
        """Add up the stored games, and note the pairs that are still to be played."""
        wanted = range(self.plan.pairs)
        for pairing, totals in self.totals.items():
            stored = []
            for pairs, data in self.store.get(pairing, wanted):
                seatings, activity = game_files.decode(pairing, data)
                seatings = [games[: wanted.stop - pairs.start] for games in seatings]
                stats = GameStats.of(pairing, self.plan.conditions, pairs.start, seatings, activity)
                totals.add(pairs.start, outcomes_of(seatings), stats)
                stored.append(pairs)
            self._missing[pairing] = gaps(stored, wanted)

    def play(
        self, specs: Mapping[str, Spec], runner: MatchRunner, progress: bool, update: bool = False
    ) -> None:
        """Play whatever isn't stored yet, saving each shard as it finishes.

        With `update`, an entry that no longer plays as it did starts afresh.
        """
        for pairing in set(self.manifest.full_plan.pairings) - set(self.totals):
            self.store.delete(pairing)  # a kill may have come in the middle of a withdrawal
        if self.store.out and self.store.holds_more_than(self.plan):
            raise DifferentRun.because(self.store.out, "it has games that this config doesn't play")
        self.read_stored()
        entrants = {name: Entrant(name, spec) for name, spec in specs.items()}
        matches = {
            it: Match(it.board, entrants[it.first], entrants[it.second], self.plan.conditions)
            for it in self.totals
        }
        recheck = Recheck(runner, self.store.out)
        self._check_stored(matches, recheck, update)
        self.store.migrate(self.plan)
        self._costly_faults = costly_faults_in(self.totals.values())
        for withdrawal in self.manifest.withdrawn.values():
            self._costly_faults.update(withdrawal.opponents)
        self._withdraw_offenders(runner)
        wanted = [(matches[it], pairs) for it in self._in_order() for pairs in self._missing[it]]
        if not wanted:
            return
        self._on_change()
        with progress_bar(progress, self.plan.total_games, "games", self._games_played()) as bar:
            for bundle in runner.play_bundles(wanted, keep=_file_and_stats):
                for shard, played in bundle:
                    add_to_logs(self.store.out, played.printed)
                    if shard.match.pairing in self.totals:
                        recheck.spare(played.unrepeatable)
                        bar.update(self._take_in(shard, played))
                if self._withdraw_offenders(runner):
                    bar.total, bar.n = self.plan.total_games, self._games_played()
        self._on_change()

    def _take_in(self, shard: Shard, played: ShardResult) -> int:
        """Save and add up a shard. Returns its number of games."""
        pairing, (data, stats) = shard.match.pairing, played.kept
        self.store.put(pairing, shard.pairs, data)
        for name, done in played.activity.items():
            self._costly_faults[name] += costly_faults(done)
        self.totals[pairing].add(shard.pairs.start, played.outcomes, stats)
        return len(shard.pairs) * len(pairing.seatings)

    def _no_games(self, pairing: Pairing) -> PairingTotals:
        return PairingTotals(pairing, self.plan.conditions, self.plan.pairs)

    def _games_played(self) -> int:
        return sum(totals.games for totals in self.totals.values())

    def _in_order(self) -> list[Pairing]:
        """A block of entries stays running while each group of later entries meets all of them.

        So neighbouring pairings have few players between them, and a bundle's batches are large.
        """
        if not self._limits.supervises:
            return list(self.totals)
        boards = {board: index for index, board in enumerate(self.plan.boards)}
        places = {name: index for index, name in enumerate(self.plan.names)}

        def turn(pairing: Pairing) -> tuple[int, ...]:
            earlier, later = sorted([places[pairing.first], places[pairing.second]])
            block, group = earlier // _ENTRIES_IN_A_BLOCK, later // _ENTRIES_IN_A_GROUP
            return boards[pairing.board], block, group, earlier, later

        return sorted(self.totals, key=turn)

    def _check_stored(
        self, matches: Mapping[Pairing, Match], recheck: Recheck, update: bool
    ) -> None:
        # The most varied pairings show a change soonest.
        for pairing in sorted(self.totals, key=lambda it: -max(self.totals[it].distinct_games)):
            if not (self.totals[pairing].played and recheck.wants(matches[pairing])):
                continue
            assert self.store.out is not None
            seatings = self.store.first_games(pairing, MOST_PAIRS)
            if change := recheck.change_in(matches[pairing], outcomes_of(seatings), seatings):
                if not update:
                    raise change.refusal(self.store.out, can_update=True)
                for name in change.names:
                    warn(f"{name!r} plays all its games again: {change.evidence}")
                    self._start_afresh(name)

    def _start_afresh(self, name: str) -> None:
        withdrawn = self.manifest.withdrawn
        self._record({other: each.forgetting([name]) for other, each in withdrawn.items()})
        delete_log(self.store.out, name)
        for pairing in [pairing for pairing in self.totals if pairing.has(name)]:
            self.store.delete(pairing)
            self.totals[pairing] = self._no_games(pairing)
            self._missing[pairing] = [range(self.plan.pairs)]

    def _withdraw_offenders(self, runner: MatchRunner) -> bool:
        """True if there were any."""
        most = self._limits.max_faults
        offenders = [name for name in self.plan.names if self._costly_faults[name] > most]
        for name in offenders:
            own = {pairing: totals for pairing, totals in self.totals.items() if pairing.has(name)}
            withdrawal = withdrawal_of(name, own.values(), most)
            self._record(self.manifest.withdrawn | {name: withdrawal})
            runner.drop(name)
            for pairing in own:
                self.store.delete(pairing)
                del self.totals[pairing]
            warn(f"{name!r} is withdrawn: {withdrawal.reason}")
        if offenders and self.manifest.leaves_too_few:
            raise RunError(too_few_left(self.manifest.withdrawn))
        return bool(offenders)

    def _record(self, withdrawn: dict[str, Withdrawal]) -> None:
        self._on_change()
        self.manifest = replace(self.manifest, withdrawn=withdrawn)
        self.plan = self.manifest.plan
        if self.store.out:
            Manifest.amend(self.store.out, withdrawn=withdrawn)


def _file_and_stats(
    shard: Shard, seatings: list[Games], activity: dict[str, Activity]
) -> tuple[bytes, GameStats]:
    games = (shard.match.pairing, shard.match.conditions, shard.pairs.start, seatings, activity)
    return game_files.encode(*games), GameStats.of(*games)
