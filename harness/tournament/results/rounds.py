"""How much a board's totals vary from round to round, which all its error bars rest on.

A round is pair n of every pairing, or series n. Its games share openings, so they are summed
before any variance is taken.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from harness.kernels import Array
from harness.tournament.matches.outcomes import UNPLAYED
from harness.tournament.results.pairing_totals import Evidence

_NUMBERS_AT_ONCE = 1 << 18
# (2, outcomes): a pair's (wins − losses) / 2 for the first strategy, and for X.
_ONE, _OTHER = np.divmod(np.arange(UNPLAYED), 3)
_FEATURES = np.array([(_ONE - _OTHER) / 2, (_ONE + _OTHER - 2) / 2])


class Spread(NamedTuple):
    """Variances of totals of points.

    covariance: (players + 1, players + 1) of each player's total, and X's
    pairings: (pairings,) the variance of each pairing's own total
    """

    covariance: Array
    pairings: Array


def measure_spread(pairings: Sequence[Evidence], names: Sequence[str]) -> Spread:
    size, unit = len(names) + 1, pairings[0].totals.conditions.unit_pairs
    spread = Spread(np.zeros((size, size)), np.zeros(len(pairings)))
    residuals = [_residuals(each) for each in pairings]
    pairs = max(len(each.outcomes) for each in pairings)
    step = max(1, _NUMBERS_AT_ONCE // max(size, unit)) * unit
    for start in range(0, pairs, step):
        rounds = np.zeros((size, min(step, pairs - start) // unit))
        for index, each in enumerate(pairings):
            by_unit = residuals[index].take(each.outcomes[start : start + step], axis=1)
            if unit > 1:
                by_unit = by_unit.reshape(2, by_unit.shape[1] // unit, unit).sum(axis=2)
            own = rounds[:, : by_unit.shape[1]]
            own[names.index(each.totals.pairing.first)] += by_unit[0]
            own[names.index(each.totals.pairing.second)] -= by_unit[0]
            own[-1] += by_unit[1]
            spread.pairings[index] += np.square(by_unit[0]).sum()
        spread.covariance[:] += np.einsum("ir,jr->ij", rounds, rounds)
    return spread


def _residuals(evidence: Evidence) -> Array:
    """(2, outcomes + 1): each outcome's features less the pairing's mean; 0 for UNPLAYED."""
    residuals = np.zeros((2, UNPLAYED + 1))
    if evidence.units > 1:
        pairs = evidence.by_outcome.sum()
        mean = _FEATURES @ evidence.by_outcome / pairs
        unbiased = np.sqrt(evidence.units / (evidence.units - 1))
        repeats = evidence.totals.played / pairs
        residuals[:, :UNPLAYED] = (_FEATURES - mean[:, None]) * unbiased * repeats
    return residuals
