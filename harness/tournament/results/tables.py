"""A tournament's tables, as DataFrames with the columns of their CSV files."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from harness.game.batch import DRAW, O_WINS, X_WINS
from harness.kernels import Array
from harness.tournament.config.sweeps import Sweeps, value_text
from harness.tournament.results.entry_tables import RANK_COLUMNS
from harness.tournament.results.leaderboard import Leaderboard

Row = tuple[Any, ...]
_RESULTS = "games wins draws losses score score_low score_high"
_SERIES = "series_won series_drawn series_lost"
_EFFORT = "processor_seconds mean_depth longest_move"
LEARNING_COLUMNS = ["board", "a", "b", "game", "wins", "draws", "losses"]


def build_table(name: str, boards: Sequence[Leaderboard]) -> pd.DataFrame:
    series = _SERIES if boards[0].plan.conditions.series > 1 else ""
    rated = f"elo elo_low elo_high {series} forfeits {' '.join(RANK_COLUMNS)}"
    rows_of, header = {
        "pairings": (_pairings, "x o games x_wins draws o_wins distinct_games"),
        "standings": (_standings, f"strategy {_RESULTS} {rated}"),
        "comparisons": (_comparisons, f"a b {_RESULTS} p_value p_holm verdict {series}"),
        "timing": (_timing, f"strategy moves seconds positions seconds_per_position {_EFFORT}"),
    }[name]
    columns = header.split()
    rows = [(str(each.board), *row[: len(columns)]) for each in boards for row in rows_of(each)]
    return pd.DataFrame(rows, columns=["board", *columns])


def with_swept_options(standings: pd.DataFrame, sweeps: Sweeps) -> pd.DataFrame:
    """A further column for each swept option, empty for the entries that don't sweep it."""
    columns: dict[str, dict[str, Any]] = {}
    for name, point in (each for entries in sweeps.values() for each in entries.items()):
        for option, value in point.items():
            column = columns.setdefault(f"option_{option}" if option in standings else option, {})
            column[name] = value_text(value) if isinstance(value, list | dict) else value
    if not columns:
        return standings
    added = {key: [it.get(name) for name in standings.strategy] for key, it in columns.items()}
    parts = [standings.drop(columns=RANK_COLUMNS), pd.DataFrame(added), standings[RANK_COLUMNS]]
    return pd.concat(parts, axis=1)


def _pairings(leaderboard: Leaderboard) -> Iterator[Row]:
    for (a, b), totals in leaderboard.totals.items():
        for x, o in dict.fromkeys([(a, b), (b, a)]) if totals.played else ():
            results = totals.results(x)[[X_WINS, DRAW, O_WINS]].tolist()
            yield x, o, totals.played, *results, totals.distinct_games[totals.seat_of(x)]


def _standings(leaderboard: Leaderboard) -> Iterator[Row]:
    for each in leaderboard.standings:
        results = (each.counts.games, *each.counts, each.counts.score, each.low, each.high)
        series = each.series if leaderboard.plan.conditions.series > 1 else ()
        yield each.name, *results, *each.rating, *series, each.forfeits, *each.rank


def _comparisons(leaderboard: Leaderboard) -> Iterator[Row]:
    for each in leaderboard.comparisons:
        scores = (each.counts.score, each.low, each.high)
        test = (each.p_value, each.p_holm, each.verdict)
        yield each.a, each.b, each.counts.games, *each.counts, *scores, *test, *each.series


def _timing(leaderboard: Leaderboard) -> Iterator[Row]:
    for name, done in leaderboard.activity.items():
        clocks = (done.moves, done.seconds, done.positions, done.seconds_per_position)
        effort = (done.processor_seconds, done.mean_depth, done.longest_move or math.nan)
        is_whole = not math.isnan(done.processor_seconds)
        yield name, *clocks, *(each if is_whole else math.nan for each in effort)


def learning_blocks(boards: Sequence[Leaderboard]) -> Iterator[tuple[list[str], list[Array]]]:
    """The learning table, a pairing at a time: the text that its rows share, and its numbers."""
    for leaderboard in boards:
        for each in leaderboard.comparisons if leaderboard.plan.conditions.series > 1 else ():
            points = leaderboard.totals[each.a, each.b].series_points(each.a)
            counts = [(points == value).sum(axis=0) for value in (2, 1, 0)]
            places = np.arange(1, points.shape[1] + 1)
            yield [str(leaderboard.board), each.a, each.b], [places, *counts]


def learning_table(boards: Sequence[Leaderboard]) -> pd.DataFrame:
    parts = [
        pd.DataFrame(dict(zip(LEARNING_COLUMNS, [*texts, *numbers], strict=True)))
        for texts, numbers in learning_blocks(boards)
    ]
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=LEARNING_COLUMNS)
