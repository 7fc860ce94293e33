"""How much a board's totals vary from round to round, which all its error bars rest on.

A round is pair n of every pairing, or series n. Its games share openings, so they are summed
before any variance is taken.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from harness.game.batch import DRAW
from harness.kernels import Array
from harness.tournament.matches.outcomes import UNPLAYED
from harness.tournament.results.pairing_totals import PairingTotals

_NUMBERS_AT_ONCE = 1 << 18


def _features() -> Array:
    """(3, outcomes): a pair's (wins − losses) / 2 for the first strategy and for X; its draws."""
    one, other = np.divmod(np.arange(UNPLAYED), 3)
    return np.array(
        [(one - other) / 2, (one + other - 2) / 2, 1.0 * (one == DRAW) + (other == DRAW)]
    )


class Spread(NamedTuple):
    """Variances of totals of (wins − losses) / 2.

    covariance: (players + 2, players + 2) of each player's total, X's total, and the draws
    pairings: (all_totals,) the variance of each pairing's own total
    """

    covariance: Array
    pairings: Array


def measure_spread(all_totals: Sequence[PairingTotals], names: Sequence[str]) -> Spread:
    size, unit = len(names) + 2, all_totals[0].conditions.unit_pairs
    spread = Spread(np.zeros((size, size)), np.zeros(len(all_totals)))
    residuals = [_residuals(totals) for totals in all_totals]
    step = max(1, _NUMBERS_AT_ONCE // max(size, unit)) * unit
    for start in range(0, len(all_totals[0].outcomes), step):
        rounds = np.zeros((size, len(all_totals[0].outcomes[start : start + step]) // unit))
        for index, totals in enumerate(all_totals):
            by_unit = residuals[index].take(totals.outcomes[start : start + step], axis=1)
            if unit > 1:
                by_unit = by_unit.reshape(3, -1, unit).sum(axis=2)
            rounds[names.index(totals.pairing.first)] += by_unit[0]
            rounds[names.index(totals.pairing.second)] -= by_unit[0]
            rounds[-2:] += by_unit[1:]
            spread.pairings[index] += np.square(by_unit[0]).sum()
        spread.covariance[:] += np.einsum("ir,jr->ij", rounds, rounds)
    return spread


def _residuals(totals: PairingTotals) -> Array:
    """(3, outcomes + 1): each outcome's features less the pairing's mean; 0 for UNPLAYED."""
    residuals = np.zeros((3, UNPLAYED + 1))
    if totals.units > 1:
        features = _features()
        mean = features @ totals.by_outcome / totals.played
        unbiased = np.sqrt(totals.units / (totals.units - 1))
        residuals[:, :UNPLAYED] = (features - mean[:, None]) * unbiased
    return residuals
