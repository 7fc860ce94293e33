"""Filling a tournament's totals: from the stored shards, then by playing what is missing."""

from collections.abc import Mapping

from harness.entrants.identity import Entrant
from harness.entrants.spec import Spec
from harness.game import Games
from harness.players.activity import Activity
from harness.progress import progress_bar
from harness.tournament.config.plan import Pairing, Plan
from harness.tournament.matches.outcomes import outcomes_of
from harness.tournament.matches.runner import MatchRunner
from harness.tournament.matches.shards import Match, Shard
from harness.tournament.results.game_stats import GameStats
from harness.tournament.results.pairing_totals import PairingTotals
from harness.tournament.storage import game_files
from harness.tournament.storage.folder import DifferentRun
from harness.tournament.storage.game_files import GameStore
from harness.tournament.storage.recheck import MOST_PAIRS, Recheck
from harness.tournament.storage.shard_store import gaps


class RoundRobin:
    """A plan, and the games that have been played of it."""

    def __init__(self, plan: Plan, store: GameStore) -> None:
        self.plan, self.store = plan, store
        self.totals = {it: PairingTotals(it, plan.conditions, plan.pairs) for it in plan.pairings}

    def read_stored(self) -> list[tuple[Pairing, range]]:
        """Add up the stored games, and return the pairs that are still to be played."""
        missing, wanted = [], range(self.plan.pairs)
        for pairing, totals in self.totals.items():
            stored = []
            for pairs, data in self.store.get(pairing, wanted):
                seatings, activity = game_files.decode(pairing, data)
                seatings = [games[: wanted.stop - pairs.start] for games in seatings]
                stats = GameStats.of(pairing, self.plan.conditions, pairs.start, seatings, activity)
                totals.add(pairs.start, outcomes_of(seatings), stats)
                stored.append(pairs)
            missing += [(pairing, gap) for gap in gaps(stored, wanted)]
        return missing

    def play(self, specs: Mapping[str, Spec], runner: MatchRunner, progress: bool) -> None:
        """Play whatever isn't stored yet, saving each shard as it finishes."""
        if self.store.out and self.store.holds_more_than(self.plan):
            raise DifferentRun.because(self.store.out, "it has games that this config doesn't play")
        missing, conditions = self.read_stored(), self.plan.conditions
        entrants = {name: Entrant(name, spec) for name, spec in specs.items()}
        matches = {
            each: Match(each.board, entrants[each.first], entrants[each.second], conditions)
            for each in self.totals
        }
        recheck = Recheck(runner, self.store.out)
        # The most varied pairings show a change soonest.
        for totals in sorted(self.totals.values(), key=lambda it: -max(it.distinct_games)):
            if totals.played and recheck.wants(match := matches[totals.pairing]):
                seatings = self.store.first_games(totals.pairing, MOST_PAIRS)
                if len(seatings[0]):
                    recheck.check(match, outcomes_of(seatings), seatings)
        wanted = [(matches[pairing], pairs) for pairing, pairs in missing]
        done = sum(totals.games for totals in self.totals.values())
        with progress_bar(progress and bool(wanted), self.plan.total_games, "games", done) as bar:
            for shard, played in runner.play(wanted, keep=_file_and_stats):
                pairing, (data, stats) = shard.match.pairing, played.kept
                recheck.note(played)
                self.store.put(pairing, shard.pairs, data)
                self.totals[pairing].add(shard.pairs.start, played.outcomes, stats)
                bar.update(len(shard.pairs) * len(pairing.seatings))


def _file_and_stats(
    shard: Shard, seatings: list[Games], activity: dict[str, Activity]
) -> tuple[bytes, GameStats]:
    games = (shard.match.pairing, shard.match.conditions, shard.pairs.start, seatings, activity)
    return game_files.encode(*games), GameStats.of(*games)
