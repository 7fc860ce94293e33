"""The tables that have withdrawn entries too: overall.csv and faults.csv."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from harness.stats.intervals import Estimate
from harness.tournament.results.comparison import interval_around, total
from harness.tournament.results.leaderboard import Leaderboard, Standing
from harness.tournament.storage.withdrawal import FaultCount, Withdrawal

_OVERALL = ["strategy", "status", "games", "score", "score_low", "score_high", "forfeits"]
_FAULTS = ["board", "strategy", "kind", "games", "position", "message"]
_NO_SCORE = (0, math.nan, math.nan, math.nan)


def overall_table(
    boards: Sequence[Leaderboard], withdrawn: Mapping[str, Withdrawal]
) -> pd.DataFrame:
    rows = []
    for name in boards[0].plan.names:
        own = [each for board in boards for each in board.standings if each.name == name]
        forfeits = sum(each.forfeits for each in own)
        rows.append((name, "ranked", *(_score(own) if own else _NO_SCORE), forfeits))
    for name, withdrawal in withdrawn.items():
        rows.append((name, "withdrawn", *_NO_SCORE, sum(it.games for it in withdrawal.faults)))
    table = pd.DataFrame(rows, columns=_OVERALL)
    return table.sort_values("score", ascending=False, kind="stable", ignore_index=True)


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


def _score(standings: Sequence[Standing]) -> tuple[Any, ...]:
    """Games, score and interval. Boards share no random numbers, so their variances add."""
    counts, estimates = total([it.counts for it in standings]), [it.estimate for it in standings]
    shares = np.array([each.counts.games for each in standings]) / counts.games
    pooled = Estimate(
        float(shares @ [each.mean for each in estimates]),
        float(shares**2 @ [each.variance for each in estimates]),
        max(each.units for each in estimates),
        round(1 / (shares**2 @ [1 / each.games for each in estimates])),
    )
    return counts.games, counts.score, *interval_around(counts, pooled)
