"""Who ranks where, on one board or over all of them.

Entries with the same opponents are compared by score. In a gauntlet, its own entries and the
outsiders have different opponents, so only ratings and direct games can compare those.
"""

from collections.abc import Callable, Mapping
from itertools import combinations

import numpy as np

from harness.stats.intervals import Estimate
from harness.stats.ranks import Field, Rank, p_ahead, rank_ranges
from harness.stats.ratings import Rating, p_rated_higher
from harness.tournament.config.plan import Plan


def best_first(plan: Plan, scores: Mapping[str, float], ratings: Mapping[str, Rating]) -> list[str]:
    by_score = sorted(scores, key=lambda name: (-scores[name], plan.names.index(name)))
    if not plan.gauntlet:
        return by_score
    # A rating may be only a bound, so scores order those with the same opponents.
    named = (name for name in by_score if name in plan.gauntlet)
    others = (name for name in by_score if name not in plan.gauntlet)
    by_rating = sorted(by_score, key=lambda name: -ratings[name].elo)
    return [next(named if name in plan.gauntlet else others) for name in by_rating]


def ranks_of(
    plan: Plan,
    names: list[str],
    field: Field,
    ratings: Mapping[str, Rating],
    head_to_head: Callable[[str, str], Estimate | None],
) -> list[Rank]:
    """`names` are best first, as in `field`."""
    p_values = field.p_values()
    for (row, upper), (column, lower) in combinations(enumerate(names), 2):
        if (upper in plan.gauntlet) != (lower in plan.gauntlet):
            duel = head_to_head(upper, lower)
            p_value = p_ahead(duel) if duel else 1.0
            if len(plan.gauntlet) > 1:  # with only one, the gap in rating is the duel's
                p_value = np.fmax(p_value, p_rated_higher(ratings[upper], ratings[lower]))
            p_values[row, column] = p_value
    return rank_ranges(p_values)
