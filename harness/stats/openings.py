"""A score with the opening as the unit, which is what speaks for openings that weren't played."""

import numpy as np

from harness.kernels import Array
from harness.stats.intervals import Estimate


def over_openings(
    scores: Array, openings: Array, bounds: tuple[float, float] = (0.0, 1.0)
) -> Estimate:
    """The mean of the openings' own means. Its `units` are the different openings.

    scores: (pairs,) each pair's score, or a difference of scores within `bounds`
    openings: (pairs,) whole numbers from 0, equal for pairs that began alike
    """
    pairs = np.bincount(openings)
    played = pairs > 0
    means = np.bincount(openings, weights=scores)[played] / pairs[played]
    # Like a series, an opening counts as one pair: a lopsided one would turn all of its games.
    return Estimate.of(means, 2 * len(means), bounds)
