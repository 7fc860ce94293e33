"""The tables that have withdrawn entries too: overall.csv and faults.csv."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from harness.stats.intervals import Estimate
from harness.stats.ranks import Field
from harness.stats.ratings import mean_rating
from harness.tournament.results.comparison import Comparison, interval_around, total
from harness.tournament.results.leaderboard import Leaderboard, Standing
from harness.tournament.results.places import best_first, ranks_of
from harness.tournament.storage.withdrawal import FaultCount, Withdrawal

_OVERALL = ["strategy", "status", "games", "score", "score_low", "score_high", "forfeits"]
RANK_COLUMNS = ["rank_low", "rank_high"]
_FAULTS = ["board", "strategy", "kind", "games", "position", "message"]
_NO_SCORE = (0, math.nan, math.nan, math.nan)


def overall_table(
    boards: Sequence[Leaderboard], withdrawn: Mapping[str, Withdrawal]
) -> pd.DataFrame:
    plan = boards[0].plan
    by_name: dict[str, list[Standing]] = {name: [] for name in plan.names}
    for board in boards:
        for each in board.standings:
            by_name[each.name].append(each)
    played = {name: own for name, own in by_name.items() if own}
    counts = {name: total([each.counts for each in own]) for name, own in played.items()}
    ratings = {name: mean_rating([each.rating for each in own]) for name, own in played.items()}
    names = best_first(plan, {name: counts[name].score for name in played}, ratings)
    games = [counts[name].games for name in names]
    field = _over_all(boards, names, games, [_pooled(played[name]) for name in names])

    def head_to_head(a: str, b: str) -> Estimate | None:
        duels = [duel for board in boards if (duel := board.between(a, b))]
        return _pooled(duels) if duels else None

    ranks = ranks_of(plan, names, field, ratings, head_to_head)
    rows: list[tuple[object, ...]] = []
    for name, estimate, rank in zip(names, field.scores, ranks, strict=True):
        score = (counts[name].games, counts[name].score, *interval_around(counts[name], estimate))
        rows.append((name, "ranked", *score, sum(each.forfeits for each in played[name]), *rank))
    rows += [(name, "ranked", *_NO_SCORE, 0, None, None) for name in by_name if name not in played]
    for name, withdrawal in withdrawn.items():
        forfeits = sum(it.games for it in withdrawal.faults)
        rows.append((name, "withdrawn", *_NO_SCORE, forfeits, None, None))
    table = pd.DataFrame(rows, columns=_OVERALL + RANK_COLUMNS)
    return table.astype(dict.fromkeys(RANK_COLUMNS, "Int64"))


def faults_table(
    boards: Sequence[Leaderboard], withdrawn: Mapping[str, Withdrawal]
) -> pd.DataFrame:
    found = [
        (name, fault)
        for each in boards
        for name, done in each.activity.items()
        for fault in FaultCount.all_in(each.board, done)
    ]
    found += [(name, fault) for name, each in withdrawn.items() for fault in each.faults]
    rows = [(it.board, name, it.kind, it.games, it.position, it.message) for name, it in found]
    return pd.DataFrame(rows, columns=_FAULTS)


def _pooled(by_board: Sequence[Standing | Comparison]) -> Estimate:
    """A score over all boards. They share no random numbers, so their variances add."""
    games = np.array([each.counts.games for each in by_board])
    shares, estimates = games / games.sum(), [each.estimate for each in by_board]
    return Estimate.weighted(
        shares,
        np.array([each.mean for each in estimates]),
        np.array([each.games for each in estimates]),
        np.array([each.rooms for each in estimates]),
        float(shares**2 @ [each.variance for each in estimates]),
        max(each.units for each in estimates),
    )


def _over_all(
    boards: Sequence[Leaderboard], names: list[str], games: list[int], scores: list[Estimate]
) -> Field:
    """The boards' fields as one, given each named entry's games and score over all of them."""
    covariance, overlap = np.zeros((2, len(names), len(names)))
    for board in boards:
        places = np.array([names.index(each.name) for each in board.standings], int)
        shares = np.array([each.counts.games for each in board.standings]) / np.take(games, places)
        among, weights = np.ix_(places, places), np.outer(shares, shares)
        covariance[among] += weights * board.field.covariance
        overlap[among] += weights * board.field.overlap
    return Field(scores, covariance, overlap)
