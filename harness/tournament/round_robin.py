"""Filling a tournament's records: from the stored shards, then by playing what is missing."""

from collections.abc import Iterator
from pathlib import Path

from harness.game.batch import Games
from harness.progress import progress_bar
from harness.tournament.config.plan import Pairing, Plan
from harness.tournament.config.reading import Config
from harness.tournament.matches.runner import Workers
from harness.tournament.matches.shards import Entrant, Match
from harness.tournament.results.game_stats import Tally, outcomes_of
from harness.tournament.results.pairing_totals import Record
from harness.tournament.storage import game_files
from harness.tournament.storage.folder import GAMES
from harness.tournament.storage.shard_store import Store, gaps, match_key


class Tournament:
    """A plan and the games that have been played of it. Without a folder they stay in memory."""

    def __init__(self, plan: Plan, folder: Path | None, repair: bool = False) -> None:
        self.plan = plan
        self.records = {each: Record(each, plan.conditions, plan.pairs) for each in plan.pairings}
        self._store = Store(folder and folder / GAMES, ".parquet", repair)

    @property
    def games_played(self) -> int:
        return sum(record.played * len(each.seatings) for each, record in self.records.items())

    def read_stored(self) -> list[tuple[Pairing, range]]:
        """Tally the stored games, and return the pairs that are still to be played."""
        missing = []
        for pairing, record in self.records.items():
            stored = []
            for pairs, data in self._stored(pairing, range(self.plan.pairs)):
                seatings, clocks = game_files.decode(pairing, data)
                seatings = [games[: self.plan.pairs - pairs.start] for games in seatings]
                tally = Tally.of(pairing, self.plan.conditions, pairs.start, seatings)
                tally.clocks = clocks
                record.add(pairs.start, outcomes_of(seatings), tally)
                stored.append(pairs)
            missing += [(pairing, gap) for gap in gaps(stored, range(self.plan.pairs))]
        return missing

    def play(self, config: Config, workers: Workers, progress: bool) -> None:
        """Play whatever isn't stored yet, saving each shard as it finishes."""
        missing = self.read_stored()
        entrants = {name: Entrant(name, spec) for name, spec in config.strategies.items()}
        matches = {
            each: Match(
                each.board, entrants[each.first], entrants[each.second], self.plan.conditions
            )
            for each, _ in missing
        }
        wanted = [(matches[pairing], pairs) for pairing, pairs in missing]
        shown = progress and bool(wanted)
        with progress_bar(shown, self.plan.total_games, "games", self.games_played) as bar:
            for shard, played in workers.play(wanted, keep_games=True):
                assert played.games is not None
                pairing, (data, tally) = shard.match.pairing, played.games
                self._store.put(match_key(*pairing), shard.pairs, data)
                self.records[pairing].add(shard.pairs.start, played.outcomes, tally)
                bar.update(len(shard.pairs) * len(pairing.seatings))

    def game_files(self) -> list[bytes]:
        """Every stored shard, in the config's order."""
        pairs = range(self.plan.pairs)
        return [data for each in self.records for _, data in self._stored(each, pairs)]

    def shard_with(self, pairing: Pairing, pair: int) -> tuple[range, list[Games]] | None:
        """The pairs and each seating's games of the shard that holds that pair (from 0)."""
        for pairs, data in self._stored(pairing, range(pair, pair + 1)):
            return pairs, game_files.decode(pairing, data)[0]
        return None

    def _stored(self, pairing: Pairing, within: range) -> Iterator[tuple[range, bytes]]:
        return self._store.get(match_key(*pairing), within)
