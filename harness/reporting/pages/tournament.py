"""report.html for a tournament: gathering what the template shows."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from harness.game.cells import cell_name
from harness.kernels import Array
from harness.reporting.pages.rendering import render_page
from harness.reporting.pages.requirements import run_requirements
from harness.reporting.pages.viewer import viewer_data, viewer_game
from harness.reporting.plot_files import Plots
from harness.reporting.plots.placing import rating_axis
from harness.reporting.views.tables import tournament_table
from harness.reporting.views.tournament import self_play_table
from harness.tournament.results.findings.summary import (
    findings,
    first_move_advantage,
    rating_faults,
)
from harness.tournament.results.game_stats import PAIRS_CHECKED_FOR_BLUNDERS
from harness.tournament.results.leaderboard import Leaderboard
from harness.tournament.results.results import Results
from harness.tournament.storage.exact_file import ExactOdds

_MOST_LENGTH_BARS = 32
_SHADES = 9


def tournament_page(results: Results, exact: ExactOdds, plots: Callable[[], Plots]) -> str:
    boards = [
        {
            "leaderboard": leaderboard,
            "findings": findings(leaderboard),
            "standings": tournament_table(results, "standings", leaderboard.board),
            "timing": tournament_table(results, "timing", leaderboard.board),
            "self_play": self_play_table(leaderboard),
            "rating_axis": rating_axis([each.rating for each in leaderboard.standings]),
            "rating_notes": leaderboard.standings
            and [first_move_advantage(leaderboard), *rating_faults(leaderboard)],
            "lengths": _lengths(leaderboard),
            "how_games_open": _how_games_open(leaderboard),
            "openings": _openings(leaderboard),
            "examples": _examples(leaderboard),
            "exact": _beside_sampled(leaderboard, exact),
            "blunders": leaderboard.blunder_rates(),
        }
        for leaderboard in results.leaderboards
    ]
    return render_page(
        "tournament.html",
        results.manifest,
        results=results,
        boards=boards,
        plots=plots(),
        requirements=run_requirements(results),
        forfeits=results.faults[results.faults.games > 0].to_dict("records"),
        games_checked=2 * PAIRS_CHECKED_FOR_BLUNDERS,
    )


def _beside_sampled(leaderboard: Leaderboard, exact: ExactOdds) -> list[dict[str, Any]]:
    return [
        {"x": x, "o": o, "exact": odds, "sampled": totals.results(x)[::-1] / totals.played}
        for (a, b), totals in leaderboard.totals.items()
        for x, o in dict.fromkeys([(a, b), (b, a)])
        if totals.played and (odds := exact.get((str(leaderboard.board), x, o)))
    ]


def _lengths(leaderboard: Leaderboard) -> dict[str, Any]:
    """For each strategy, its games' mean length and a histogram on a common axis."""
    counts = {name: np.zeros(leaderboard.board.cells + 1, int) for name in _names(leaderboard)}
    for pair, totals in leaderboard.totals.items():
        for name in set(pair) if totals.stats else ():
            counts[name] += totals.stats.lengths.sum(axis=0)  # type: ignore[union-attr]
    seen = np.flatnonzero(sum(counts.values(), np.zeros(leaderboard.board.cells + 1)))
    if not len(seen):
        return {}
    step = math.ceil((seen[-1] + 1 - seen[0]) / _MOST_LENGTH_BARS)
    rows = []
    for name, by_length in counts.items():
        bars = np.add.reduceat(by_length[: seen[-1] + 1], range(seen[0], seen[-1] + 1, step))
        mean = np.average(np.arange(len(by_length)), weights=by_length)
        rows.append((name, mean, (100 * bars / bars.max()).round().astype(int).tolist()))
    return {"shortest": seen[0], "longest": seen[-1], "rows": rows}


def _how_games_open(leaderboard: Leaderboard) -> str:
    plan = leaderboard.plan
    openings, listed = plan.conditions.openings, len(plan.conditions.openings.moves)
    if plies := openings.random_plies:
        moves = f"{plies} random moves" if plies > 1 else "a random move"
        radius = openings.radius
        near = "" if radius is None else f" within a radius of {radius} of the middle"
        return f"Each pair of games opens with {moves}{near}."
    if listed > plan.pairs:
        return f"The pairs of games take the first {plan.pairs:,} of {listed:,} listed openings."
    if listed > 1:
        return f"The pairs of games take {listed:,} listed openings in turn."
    return "Every game has the same opening." if listed else "Games start from the empty board."


def _openings(leaderboard: Leaderboard) -> list[dict[str, Any]]:
    """For each strategy, how often its first own move as X was each cell."""
    rows = []
    for name in _names(leaderboard):
        counts: Array = np.zeros(leaderboard.board.cells, int)
        for pair, totals in leaderboard.totals.items():
            if name in pair and totals.stats:
                counts += totals.stats.first_moves[totals.seat_of(name)]
        if counts.any():
            shades = np.ceil(_SHADES * counts / counts.max()).astype(int).tolist()
            shares = (counts / counts.sum()).tolist()
            favourite = cell_name(int(counts.argmax()) + 1, leaderboard.board)
            rows.append({"name": name, "shares": shares, "shades": shades, "favourite": favourite})
    return rows


def _examples(leaderboard: Leaderboard) -> dict[str, Any]:
    """The won games that were kept, by the loser's rank and then the winner's."""
    ranks = {name: rank for rank, name in enumerate(_names(leaderboard))}
    kept = [
        example
        for totals in leaderboard.totals.values()
        if totals.stats
        for example in totals.stats.examples.values()
    ]
    games = [viewer_game(leaderboard.board, **example._asdict()) for example in kept]
    games.sort(key=lambda it: [ranks[it["names"][side ^ it["winner"]]] for side in (1, 0)])
    return viewer_data(leaderboard.board, games)


def _names(leaderboard: Leaderboard) -> list[str]:
    """The strategies that have played, by rank."""
    played = [name for pair, totals in leaderboard.totals.items() if totals.played for name in pair]
    return list(dict.fromkeys([each.name for each in leaderboard.standings] + played))
