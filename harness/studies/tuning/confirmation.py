"""Measuring the leader's gain on games, and openings, that the search never saw."""

from dataclasses import dataclass, replace

import numpy as np

from harness.stats import wording
from harness.studies.tuning.search import Found
from harness.studies.tuning.trials import TrialRunner


@dataclass(frozen=True)
class Confirmation:
    """`openings` counts the different ones in the `games`, if those repeat any, and is else 0."""

    gain: float = 0.0
    low: float = 0.0
    high: float = 0.0
    games: int = 0
    openings: int = 0

    def __str__(self) -> str:
        gain = wording.points_with_interval(self.gain, self.low, self.high)
        source = f" from {wording.counted(self.openings, 'opening')} that the search never saw"
        return f"{gain} on {self.games:,} fresh games{source if self.openings else ''}"


def confirm(runner: TrialRunner, found: Found, only_repeats: bool) -> Confirmation:
    """It has no games if the starting values lead, or if the search saw every opening."""
    if found.leader is runner.start:
        return Confirmation()
    book, fresh = runner.book, found.fresh
    generations = max(each.generation for each in found.trials)
    searched = [range(fresh.start), range(fresh.stop, fresh.stop + generations * runner.rounds)]
    unseen = book.unseen(fresh, searched)
    if not unseen.any():
        return Confirmation(low=-1.0, high=1.0)
    runner.games.expect(2 * len(fresh) * runner.games_a_round)
    leader, start = (
        replace(each, scores=each.scores[:, unseen], by_pair=each.by_pair[unseen])
        for each in runner.play([(found.leader, fresh), (runner.start, fresh)], book.confirmation)
    )
    openings = book.confirmation.openings_of(fresh)[unseen]
    lead = leader.lead_across(start, openings)
    low, high = replace(lead, units=1 if only_repeats else lead.units).interval()
    games, different = 2 * leader.rounds * runner.games_a_round, len(np.unique(openings))
    return Confirmation(lead.mean, low, high, games, different * (different < openings.size))
