"""The lost games that a report shows for each entry, some of them with their losing move."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, zip_longest

from harness.analysis.losing_moves import find_losing_move
from harness.analysis.review import Loss
from harness.solver.tablebase import has_tablebase
from harness.tournament.results.game_stats import Example
from harness.tournament.results.leaderboard import Leaderboard

UNJUDGED = "unjudged"  # as a loss's kind
_MOST_JUDGED = 12  # for each entry, on average
_SHARE_OF_THE_RUN = 0.05
_SECONDS_OF_ANY_RUN, _SECONDS_A_PAIRING = 3.5, 0.002
_SECONDS_IF_EXACT, _SECONDS_A_CELL = 0.0005, 0.00035  # to judge one game
_SLOWER_WITH_GRAVITY = 2


def kept_losses(leaderboard: Leaderboard) -> dict[str, list[Loss]]:
    """By loser, with the losses to its weakest opponents first, as they have most to teach.

    The entries take turns to have a game judged, until a small share of the run's time is spent.
    """
    losses = _unjudged(leaderboard)
    board = leaderboard.board
    turns = zip_longest(*([(own, at) for at in range(len(own))] for own in losses.values()))
    waiting = filter(None, chain.from_iterable(turns))
    for _, (own, at) in zip(range(_affordable(leaderboard)), waiting, strict=False):
        verdict = find_losing_move(board, own[at].moves, own[at].opening_plies, most_better=1)
        own[at] = replace(own[at], **verdict._asdict())
    return losses


def _unjudged(leaderboard: Leaderboard) -> dict[str, list[Loss]]:
    ranks = {each.name: rank for rank, each in enumerate(leaderboard.standings)}
    found = defaultdict(list)
    for game in _examples(leaderboard):
        loser, winner = (game.o, game.x) if game.result == "x" else (game.x, game.o)
        loss = Loss(
            *(game.x, game.o, game.number, None, None, UNJUDGED, ()),
            *(tuple(game.moves), game.opening, game.result, "line"),
        )
        found[loser].append((game.may_be_blameless, -ranks.get(winner, 0), game.x, loss))
    return {
        name: [it[-1] for it in sorted(own, key=lambda it: it[:3])] for name, own in found.items()
    }


def _examples(leaderboard: Leaderboard) -> Iterator[Example]:
    for totals in leaderboard.totals.values():
        yield from totals.stats.examples.values() if totals.stats else ()


def _affordable(leaderboard: Leaderboard) -> int:
    """From stored times and guesses, so that a folder always gives the same page."""
    board = leaderboard.board
    thinking = sum(done.seconds for done in leaderboard.activity.values()) / 2  # on two cores
    seconds = _SECONDS_OF_ANY_RUN / len(leaderboard.plan.boards) + thinking
    seconds += _SECONDS_A_PAIRING * len(leaderboard.totals)
    each = _SECONDS_IF_EXACT if has_tablebase(board) else _SECONDS_A_CELL * board.cells
    each *= _SLOWER_WITH_GRAVITY if board.gravity else 1
    return min(int(_SHARE_OF_THE_RUN * seconds / each), _MOST_JUDGED * len(leaderboard.plan.names))
