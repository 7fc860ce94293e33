"""report.html for a tournament: gathering what the template shows."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from harness.analysis.review import Loss
from harness.game.cells import cell_name
from harness.reporting.pages.entry import EntryView
from harness.reporting.pages.page_data import PageData
from harness.reporting.pages.rendering import compile_templates, render_page
from harness.reporting.pages.requirements import run_requirements
from harness.reporting.plot_files import Plots
from harness.reporting.plots.placing import rating_axis
from harness.reporting.views.tables import tournament_table
from harness.reporting.views.tournament import self_play_table
from harness.tournament.results.findings.own_losses import kept_losses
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
_MOST_SIDE_BY_SIDE = 24  # in a larger field, only an entry's own view says how it opens
_MOST_VERDICTS = 45
_MOST_LESSONS = 3
_BYTES_FOR_GAMES = 500_000  # on each board


def tournament_page(
    results: Results, exact: ExactOdds, plots: Callable[[], Plots], reviews: Mapping[str, str]
) -> str:
    """`reviews` has the file of each entry that has a review's page."""
    names, faults = list(results.config["strategies"]), results.faults.to_dict("records")
    data = PageData({name: name for name in names}, results.manifest.plan.boards)
    entries = {name: EntryView(results, name, data, faults) for name in names}
    for leaderboard in results.leaderboards:
        _add_board(leaderboard, entries, data)
    is_small = len(names) <= _MOST_SIDE_BY_SIDE
    boards = [
        {
            "leaderboard": leaderboard,
            "findings": findings(leaderboard),
            "standings": tournament_table(results, "standings", leaderboard.board),
            "order": [data.number(each.name) for each in leaderboard.standings],
            "timing": tournament_table(results, "timing", leaderboard.board),
            "self_play": self_play_table(leaderboard),
            "rating_axis": rating_axis([each.rating for each in leaderboard.standings]),
            "rating_notes": leaderboard.standings
            and [first_move_advantage(leaderboard), *rating_faults(leaderboard)],
            "lengths": is_small and _lengths(leaderboard),
            "how_games_open": _how_games_open(leaderboard),
            "openings": is_small and _openings(leaderboard),
            "exact": _beside_sampled(leaderboard, exact),
            "blunders": leaderboard.blunder_rates(),
        }
        for leaderboard in results.leaderboards
    ]
    compile_templates("tournament", "page", "entry", "rankings", "games", "requirements", "plot")
    return render_page(
        "tournament.html",
        results.manifest,
        results=results,
        boards=boards,
        entries=entries.values(),
        data=data,
        reviews=reviews,
        plots=plots(),
        requirements=run_requirements(results),
        forfeits=[row for row in faults if row["games"]],
        games_checked=2 * PAIRS_CHECKED_FOR_BLUNDERS,
        most_verdicts=_MOST_VERDICTS,
    )


def _add_board(leaderboard: Leaderboard, entries: Mapping[str, EntryView], data: PageData) -> None:
    """Each entry's view gets its losses, and its wins among the losses of the others."""
    board, names = leaderboard.board, leaderboard.plan.names
    data.add_pairings(board, leaderboard.comparisons)
    lost: dict[str, list[tuple[Loss, int]]] = defaultdict(list)
    won: dict[str, list[int]] = defaultdict(list)
    for name, losses in kept_losses(leaderboard).items():
        numbering = entries[name].numbering(board)
        for loss in _fitting(losses, _BYTES_FOR_GAMES // len(names)):
            lost[name].append((loss, game := data.add_game(loss, numbering)))
            if loss.winner != name:
                won[loss.winner].append(game)
    for name in names:
        mistakes = {it.moves[: it.ply]: (it, game) for it, game in lost[name] if it.ply}
        lessons = list(mistakes.values())[:_MOST_LESSONS]
        others = [game for loss, game in lost[name] if (loss, game) not in lessons]
        entries[name].add_board(leaderboard, lessons, others + won[name])


def _fitting(losses: Sequence[Loss], room: int) -> Sequence[Loss]:
    """Those with a losing move first, and as many as take about that many bytes."""
    ordered = sorted(losses, key=lambda loss: not loss.ply)
    sizes = [60 + 4 * len(loss.moves) + (220 if loss.ply else 0) for loss in ordered]
    return ordered[: max(1, int(np.searchsorted(np.cumsum(sizes), room)))]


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
        counts = leaderboard.first_moves[name]
        if counts.any():
            shades = np.ceil(_SHADES * counts / counts.max()).astype(int).tolist()
            shares = (counts / counts.sum()).tolist()
            favourite = cell_name(int(counts.argmax()) + 1, leaderboard.board)
            rows.append({"name": name, "shares": shares, "shades": shades, "favourite": favourite})
    return rows


def _names(leaderboard: Leaderboard) -> list[str]:
    """The strategies that have played, by rank."""
    played = [name for pair, totals in leaderboard.totals.items() if totals.played for name in pair]
    return list(dict.fromkeys([each.name for each in leaderboard.standings] + played))
