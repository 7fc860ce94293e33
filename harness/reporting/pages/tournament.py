"""report.html for a tournament: gathering what the template shows."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from harness.entrants.spec import Spec
from harness.game.position import Position
from harness.kernels.arrays import Array
from harness.reporting.pages.rendering import render_page
from harness.tournament.results.exact_checks import blunder_rates, exact_seatings
from harness.tournament.results.findings import findings
from harness.tournament.results.game_stats import PAIRS_CHECKED_FOR_BLUNDERS
from harness.tournament.results.leaderboard import BoardSummary
from harness.tournament.results.results import Results

_MOST_LENGTH_BARS = 32
_SHADES = 9


def tournament_page(results: Results, specs: Mapping[str, Spec], plots: dict[str, bytes]) -> str:
    boards = [
        {
            "summary": summary,
            "findings": findings(summary),
            "self_play": [
                (a, record)
                for (a, b), record in summary.records.items()
                if a == b and record.played
            ],
            "rating_axis": _rating_axis(summary),
            "lengths": _lengths(summary),
            "openings": _openings(summary),
            "examples": _examples(summary),
            "exact": exact_seatings(summary, specs),
            "blunders": blunder_rates(summary),
        }
        for summary in results._boards
    ]
    return render_page(
        "tournament.html",
        results._manifest,
        results=results,
        boards=boards,
        plots=plots,
        games_checked=2 * PAIRS_CHECKED_FOR_BLUNDERS,
    )


def _rating_axis(summary: BoardSummary) -> tuple[float, float]:
    """The lowest rating on the axis, and its length."""
    least = min((each.elo_low for each in summary.standings), default=0)
    most = max((each.elo_high for each in summary.standings), default=0)
    return least, max(most - least, 1.0)


def _lengths(summary: BoardSummary) -> dict[str, Any]:
    """For each strategy, its games' mean length and a histogram on a common axis."""
    counts = {name: np.zeros(summary.board.cells + 1, int) for name in _names(summary)}
    for pair, record in summary.records.items():
        for name in set(pair) if record.tally else ():
            counts[name] += record.tally.lengths.sum(axis=0)  # type: ignore[union-attr]
    seen = np.flatnonzero(sum(counts.values(), np.zeros(summary.board.cells + 1)))
    if not len(seen):
        return {}
    step = math.ceil((seen[-1] + 1 - seen[0]) / _MOST_LENGTH_BARS)
    rows = []
    for name, by_length in counts.items():
        bars = np.add.reduceat(by_length[: seen[-1] + 1], range(seen[0], seen[-1] + 1, step))
        mean = np.average(np.arange(len(by_length)), weights=by_length)
        rows.append((name, mean, (100 * bars / bars.max()).round().astype(int).tolist()))
    return {"shortest": seen[0], "longest": seen[-1], "rows": rows}


def _openings(summary: BoardSummary) -> list[dict[str, Any]]:
    """For each strategy, how often its first own move as X was each cell."""
    rows = []
    for name in _names(summary):
        counts: Array = np.zeros(summary.board.cells, int)
        for pair, record in summary.records.items():
            if name in pair and record.tally:
                counts += record.tally.first_moves[record.seat_of(name)]
        if counts.any():
            shades = np.ceil(_SHADES * counts / counts.max()).astype(int).tolist()
            rows.append(
                {"name": name, "shares": (counts / counts.sum()).tolist(), "shades": shades}
            )
    return rows


def _examples(summary: BoardSummary) -> list[dict[str, Any]]:
    """A won game for each pairing that had one, by the side that scored more."""
    examples = []
    for (a, b), record in summary.records.items():
        won = record.tally.examples if record.tally else {}
        met = summary.between(a, b)
        example = won.get(b if met and met.counts.score < 0.5 else a)
        if example:
            board, moves = summary.board, example.moves
            marks = (sum(1 << cell - 1 for cell in moves[side::2]) for side in (0, 1))
            line = Position(board, *marks).winning_cells
            examples.append(example._asdict() | {"line": line})
    return examples


def _names(summary: BoardSummary) -> list[str]:
    """The strategies that have played, by rank."""
    played = [name for pair, record in summary.records.items() if record.played for name in pair]
    return list(dict.fromkeys([each.name for each in summary.standings] + played))
