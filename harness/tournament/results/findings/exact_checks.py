"""Exact figures to set beside a tournament's sampled ones, where they are cheap."""

import math
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace

from harness.analysis.odds import odds_of_all
from harness.entrants.spec import Spec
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
            if seatings := seatings[: _MOST_POSITIONS // max(positions, 1)]:
                table = odds_of_all([(quick[x], quick[o]) for x, o in seatings], played)
                for (x, o), odds in zip(seatings, table.tolist(), strict=True):
                    if not math.isnan(sum(odds)):
                        found[str(board), x, o] = tuple(odds)
    return found
