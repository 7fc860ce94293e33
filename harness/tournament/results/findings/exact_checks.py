"""Exact figures to set beside a tournament's sampled ones, where they are cheap."""

from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace

from harness.analysis.odds import exact_odds
from harness.entrants.spec import Spec
from harness.errors import InputError, RunError
from harness.tournament.config.plan import Plan
from harness.tournament.storage.exact_file import ExactOdds

_MOST_CELLS = 12
# Guesses at the work, not measured times, so that the same run always gives the same page.
_MOST_POSITIONS = 6_000_000
_MOST_GUESSED_SECONDS = 4.0


def cheap_exact_odds(plan: Plan, specs: Mapping[str, Spec]) -> ExactOdds:
    """For the strategies whose move probabilities are known, until a board's budget is spent."""
    found: ExactOdds = {}
    openings = plan.conditions.openings
    played = replace(openings, moves=openings.moves[: plan.pairs])
    for board in (board for board in plan.boards if board.cells <= _MOST_CELLS):
        positions = 3**board.cells // 4
        with ExitStack() as players:
            quick = {
                name: players.enter_context(spec.player(board, name))
                for name, spec in specs.items()
                if spec.seconds_per_move(board) * positions <= _MOST_GUESSED_SECONDS
            }
            meetings = [(a, b) for a, b in plan.meetings if a in quick and b in quick]
            seatings = list(dict.fromkeys(each for a, b in meetings for each in [(a, b), (b, a)]))
            for x, o in seatings[: _MOST_POSITIONS // max(positions, 1)]:
                # It samples or learns, or it fails in a position that no game reached.
                with suppress(InputError, RunError):
                    odds = exact_odds(quick[x], quick[o], played)
                    found[str(board), x, o] = (odds.x_wins, odds.draws, odds.o_wins)
    return found
