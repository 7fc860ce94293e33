"""The scores of a batch's moves, and when two of them tie."""

from typing import NamedTuple

import numpy as np

from harness.game import Batch
from harness.kernels import Array, inlined

# Scores this close, relative to the size of their terms, differ only by rounding.
TIE_TOLERANCE = 1e-12


class Scores(NamedTuple):
    """values: (games, cells) float64, higher being better; only candidates' entries are read.
    tolerance: (games,) float64, how far below the best a score may lie and still tie with it.
    """

    values: Array
    tolerance: Array

    @classmethod
    def zeros(cls, batch: Batch) -> "Scores":
        return cls(np.zeros((len(batch), batch.board.cells)), np.zeros(len(batch)))

    @classmethod
    def of_unknown_terms(cls, values: Array, allowed: Array) -> "Scores":
        """A user's (games, cells) scores, with a mask of the candidates.

        The best score stands in for their terms, or a size of up to 1 where they cancel; a huge
        penalty on one move must not tie the rest.
        """
        best = values.max(axis=1, where=allowed, initial=-np.inf)
        size = np.maximum(np.abs(best), np.abs(values).max(axis=1).clip(max=1.0))
        return cls(values, size * TIE_TOLERANCE)


@inlined
def below_ties(score: float, tolerance: float) -> float:
    """Strictly below all that ties with the score, so that pruning can't make or hide a tie."""
    return score - 2 * tolerance - abs(score) * 1e-15 - 1e-300
