"""What a result says beyond its list of openings, once the games go round that list again."""

import numpy as np

from harness.game import Board, Openings
from harness.inputs.values import listing
from harness.kernels import Array
from harness.stats import wording
from harness.stats.intervals import ALPHA, Estimate, holm
from harness.stats.openings import over_openings
from harness.tournament.matches.outcomes import UNPLAYED, half_points
from harness.tournament.results.leaderboard import Leaderboard

_LEADS_NAMED = 6
_POINTS = np.append(half_points(np.arange(UNPLAYED)).sum(axis=1), 0).astype(np.uint8)


class Book:
    """A list of openings on one board. Lines that reach the same position are one opening.

    `written` is the list's length as the user gave it, if duplicates have been dropped since.
    """

    def __init__(self, openings: Openings, board: Board, written: int = 0) -> None:
        starts = openings.starts(board) if openings.moves else []
        numbers = {start: number for number, start in enumerate(dict.fromkeys(starts))}
        self._openings = np.array([numbers[start] for start in starts], np.int64)
        self.listed, self.different = len(starts), len(numbers)
        self._written = written or self.listed

    def repeats_within(self, pairs: int) -> bool:
        """True if so many pairs play some opening twice."""
        return self.listed > 0 and len(np.unique(self._openings[:pairs])) < pairs

    def estimate(self, outcomes: Array) -> Estimate:
        """The first strategy's score over openings, from (pairs,) outcomes in the list's order."""
        padded = np.pad(outcomes, (0, -len(outcomes) % self.listed), constant_values=UNPLAYED)
        by_line = padded.reshape(-1, self.listed)
        pairs = (by_line != UNPLAYED).sum(axis=0)
        points = _POINTS[by_line].sum(axis=0)
        played = pairs > 0
        return over_openings(points[played] / (4 * pairs[played]), self._openings[played])

    def scope(self, what: str) -> str:
        """A sentence's end: that `what`, such as "the verdict is", is true of this list alone."""
        if self._written == 1:
            return f"every game has the same opening, so {what} true of that one opening only."
        size = f"{self._written:,} openings"
        if self.different < self._written:
            size += f" ({self.different:,} different)"
        return f"the games repeat a list of {size}, so {what} true of those openings only."


def book_findings(leaderboard: Leaderboard) -> list[str]:
    """The list's length, and which significant leads are so with the opening as the unit too."""
    book = Book(leaderboard.plan.conditions.openings, leaderboard.board)
    tested = [each for each in leaderboard.comparisons if each.is_tested]
    if not any(book.repeats_within(each.counts.games // 2) for each in tested):
        return []
    sentences = [f"On {leaderboard.board}, {book.scope('the intervals and p-values are')}"]
    if book.different == 1:
        return sentences
    leads = [each.turned if each.estimate.mean < 0.5 else each for each in tested]
    estimates = [
        book.estimate(leaderboard.totals_of(it.a, it.b).outcomes_for(it.a)) for it in leads
    ]
    p_values = holm([estimate.p_value() for estimate in estimates])
    held: list[str] = []
    lost: list[str] = []
    for lead, estimate, p_value in zip(leads, estimates, p_values, strict=True):
        if lead.is_significant:
            holds = p_value < ALPHA and estimate.mean > 0.5
            (held if holds else lost).append(f"{lead.a} over {lead.b} ({quoted(estimate)})")
    if held or lost:
        allowing = f", and allowing for {len(tested):,} comparisons" if len(tested) > 1 else ""
        verdicts = [_leads(held, "holds", "hold"), _leads(lost, "doesn't hold", "don't hold")]
        sentences.append(
            f"With the opening as the unit{allowing}, {'; '.join(filter(None, verdicts))}."
        )
    if lost:
        sentences.append("List more openings, or use `random_plies`.")
    return [" ".join(sentences)]


def quoted(estimate: Estimate) -> str:
    return wording.score_with_interval(estimate.mean, *estimate.interval())


def _leads(leads: list[str], singular: str, plural: str) -> str:
    if len(leads) > 1:
        return f"{len(leads):,} leads {plural}: {listing(leads, most=_LEADS_NAMED)}"
    return f"the lead of {leads[0]} {singular}" if leads else ""
