"""Counting the games that entries have forfeited."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from harness.entrants.limits import COSTLY_FAULTS
from harness.game import Board
from harness.players.activity import Activity
from harness.tournament.results.pairing_totals import PairingTotals
from harness.tournament.storage.withdrawal import FaultCount, Withdrawal


def costly_faults(done: Activity) -> int:
    return sum(each.games for kind, each in done.forfeits.items() if kind in COSTLY_FAULTS)


def costly_faults_in(pairings: Iterable[PairingTotals]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for totals in pairings:
        for name, done in totals.activity.items():
            counts[name] += costly_faults(done)
    return +counts


def withdrawal_of(name: str, pairings: Collection[PairingTotals], max_faults: int) -> Withdrawal:
    """The record of an entry that has passed `max_faults` in these, its own pairings."""
    by_board: dict[Board, Activity] = defaultdict(Activity)
    for totals in pairings:
        if name in totals.activity:
            by_board[totals.pairing.board].add(totals.activity[name])
    faults = [it for board, done in by_board.items() for it in FaultCount.all_in(board, done)]
    reason = f"it lost more than {max_faults:,} games by timeout or crash (max_faults)"
    if costly := [each for each in faults if each.kind in COSTLY_FAULTS]:
        reason += f": {max(costly, key=lambda each: each.games).message}"
    others = {other: count for other, count in costly_faults_in(pairings).items() if other != name}
    return Withdrawal(reason, faults, others)
