"""Exact figures to set beside a tournament's sampled ones, where they are cheap."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from harness.analysis.odds import exact_odds
from harness.entrants.spec import Spec
from harness.errors import InputError, RunError
from harness.players.player import Player
from harness.tournament.results.leaderboard import BoardSummary

_MOST_CELLS = 12
# Guesses at the work, not measured times, so that the same run always gives the same page.
_MOST_POSITIONS = 6_000_000
_MOST_GUESSED_SECONDS = 4.0


class ExactSeating(NamedTuple):
    """`sampled` and `exact` are the shares of X's wins, draws and O's wins."""

    x: str
    o: str
    sampled: tuple[float, ...]
    exact: tuple[float, ...]


def exact_seatings(summary: BoardSummary, specs: Mapping[str, Spec]) -> list[ExactSeating]:
    """For the strategies whose move probabilities are known, until the budget is spent."""
    board, openings = summary.board, summary.plan.conditions.openings
    if board.cells > _MOST_CELLS:
        return []
    positions = 3**board.cells // 4
    players = {name: Player(spec, board, name) for name, spec in specs.items()}
    quick = {
        name: player
        for name, player in players.items()
        if player.scorer.seconds_per_move() * positions <= _MOST_GUESSED_SECONDS
    }
    seatings = [
        (x, o, record)
        for (a, b), record in summary.records.items()
        if record.played and a in quick and b in quick
        for x, o in dict.fromkeys([(a, b), (b, a)])
    ]
    found = []
    for x, o, record in seatings[: _MOST_POSITIONS // max(positions, 1)]:
        # It samples or learns, or it fails in a position that no game reached.
        with suppress(InputError, RunError):
            odds = exact_odds(quick[x], quick[o], openings)
            sampled = tuple(record.results(x)[::-1] / record.played)
            found.append(ExactSeating(x, o, sampled, (odds.x_wins, odds.draws, odds.o_wins)))
    return found


def blunder_rates(summary: BoardSummary) -> dict[str, float]:
    """The share of each strategy's moves that gave up game value, where the board is solved."""
    totals: dict[str, list[int]] = {}
    for record in summary.records.values():
        for name, (blunders, moves) in record.tally.blunders.items() if record.tally else ():
            total = totals.setdefault(name, [0, 0])
            total[:] = total[0] + int(blunders), total[1] + int(moves)
    return {name: blunders / moves for name, (blunders, moves) in totals.items() if moves}
