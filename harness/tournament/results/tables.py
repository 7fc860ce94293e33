"""A tournament's tables, as DataFrames with the columns of their CSV files."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from harness.game.batch import DRAW, O_WINS, X_WINS
from harness.kernels.arrays import Array
from harness.tournament.results.game_stats import UNPLAYED, in_order_played
from harness.tournament.results.leaderboard import BoardSummary
from harness.tournament.results.pairing_totals import Record

Row = tuple[Any, ...]
_RESULTS = "games wins draws losses score score_low score_high"
_SERIES = "series_won series_drawn series_lost"


def build_tables(boards: Sequence[BoardSummary]) -> dict[str, pd.DataFrame]:
    """Each table by name. `learning` has rows only where there are series."""
    series = _SERIES if boards[0].plan.conditions.series > 1 else ""
    layouts = {
        "pairings": (_pairings, "x o games x_wins draws o_wins distinct_games"),
        "standings": (_standings, f"strategy {_RESULTS} elo elo_low elo_high {series}"),
        "comparisons": (_comparisons, f"a b {_RESULTS} p_value p_holm verdict {series}"),
        "timing": (_timing, "strategy moves seconds"),
        "learning": (_learning, "a b game wins draws losses"),
    }
    tables = {}
    for name, (rows_of, header) in layouts.items():
        columns = header.split()
        rows = [(str(each.board), *row[: len(columns)]) for each in boards for row in rows_of(each)]
        tables[name] = pd.DataFrame(rows, columns=["board", *columns])
    return tables


def series_points(record: Record, name: str) -> Array:
    """(series, games in a series): the strategy's half points in each finished series."""
    unit, outcomes = record.conditions.unit_pairs, record.outcomes_for(name)
    points = in_order_played(outcomes, unit, begins_first=name == record.pairing.first)
    return points.compress(outcomes[::unit] != UNPLAYED, axis=0)


def _pairings(summary: BoardSummary) -> Iterator[Row]:
    for (a, b), record in summary.records.items():
        for x, o in dict.fromkeys([(a, b), (b, a)]) if record.played else ():
            results = record.results(x)[[X_WINS, DRAW, O_WINS]].tolist()
            yield x, o, record.played, *results, record.distinct_games[record.seat_of(x)]


def _standings(summary: BoardSummary) -> Iterator[Row]:
    for each in summary.standings:
        results = (each.counts.games, *each.counts, each.counts.score, each.low, each.high)
        yield each.name, *results, each.elo, each.elo_low, each.elo_high, *each.series


def _comparisons(summary: BoardSummary) -> Iterator[Row]:
    for each in summary.comparisons:
        scores = (each.counts.score, each.low, each.high)
        test = (each.p_value, each.p_holm, each.verdict)
        yield each.a, each.b, each.counts.games, *each.counts, *scores, *test, *each.series


def _timing(summary: BoardSummary) -> Iterator[Row]:
    for name, clock in summary.clocks.items():
        yield name, clock.moves, clock.seconds


def _learning(summary: BoardSummary) -> Iterator[Row]:
    for each in summary.comparisons if summary.plan.conditions.series > 1 else ():
        points = series_points(summary.records[each.a, each.b], each.a)
        counts = np.column_stack([(points == value).sum(axis=0) for value in (2, 1, 0)])
        for place, results in enumerate(counts.tolist(), start=1):
            yield each.a, each.b, place, *results
