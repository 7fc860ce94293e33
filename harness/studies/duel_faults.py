"""The games that the two sides of a sequential test forfeit."""

import numpy as np

from harness.entrants.limits import COSTLY_FAULTS
from harness.errors import RunError
from harness.game import Games
from harness.game.batch import O_WINS, X_WINS
from harness.kernels import Array
from harness.players.activity import Activity, Forfeits
from harness.stats.wording import counted
from harness.tournament.matches.shards import Match, Shard, ShardResult
from harness.tournament.results.faults import costly_faults


def forfeits_by_pair(shard: Shard, seatings: list[Games], _: dict[str, Activity]) -> Array:
    """(pairs, 2): how many games of each pair the match's first and second entrant forfeited."""
    forfeits = np.zeros((len(shard.pairs), 2), np.uint8)
    for x, games in enumerate(seatings):
        forfeits[:, x] += (games.faults != 0) & (games.results == O_WINS)
        forfeits[:, 1 - x] += (games.faults != 0) & (games.results == X_WINS)
    return forfeits


class DuelFaults:
    """It takes shards in order, and counts by the pair, since the test ends within a shard."""

    def __init__(self, match: Match) -> None:
        self._entrants = (match.first, match.second)
        self._activity = {each.name: Activity() for each in self._entrants}
        self._by_pair: list[Array] = []

    def add(self, played: ShardResult) -> None:
        """Raises RunError where a run would withdraw an entrant."""
        self._by_pair.append(played.kept)
        for each in self._entrants:
            done, most = self._activity[each.name], each.spec.limits.max_faults
            done.add(played.activity.get(each.name, Activity()))
            if costly_faults(done) > most:
                first = _first([it for kind, it in done.forfeits.items() if kind in COSTLY_FAULTS])
                raise RunError(
                    f"the strategy {each.name!r} has lost more than {most} games by timeouts and "
                    f"crashes, so the test was stopped. It {first.message}"
                )

    def counts(self, pairs: int) -> dict[str, int]:
        """Each entrant's forfeits in the first so many pairs."""
        games = np.concatenate(self._by_pair)[:pairs].sum(axis=0).tolist()
        return dict(zip(self._activity, games, strict=True))

    def findings(self, pairs: int) -> list[str]:
        return [
            f"{name} forfeited {counted(games, 'game')}. In the first case it "
            + _first(list(self._activity[name].forfeits.values())).message
            for name, games in self.counts(pairs).items()
            if games
        ]


def _first(kinds: list[Forfeits]) -> Forfeits:
    return min(kinds, key=lambda each: each.game)
