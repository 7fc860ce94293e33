"""The generalised sequential probability ratio test on pentanomial counts, in logistic Elo."""

import math
from dataclasses import dataclass

import numpy as np

from harness.kernels import Array
from harness.stats.intervals import expected_score

_PAIR_SCORES = np.linspace(0, 1, 5)
_EMPTY_COUNT = 1e-3
_BISECTIONS = 50
_PAIRS_AT_ONCE = 2048


@dataclass
class Sprt:
    """Tests H1, "elo1 stronger", against H0, "elo0 stronger", one pair of games at a time."""

    elo0: float = 0.0
    elo1: float = 10.0
    alpha: float = 0.05
    beta: float = 0.05
    pentanomial: tuple[int, ...] = (0, 0, 0, 0, 0)
    llr: float = 0.0

    @property
    def bounds(self) -> tuple[float, float]:
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    @property
    def decision(self) -> str:
        lower, upper = self.bounds
        return "H1" if self.llr >= upper else "H0" if self.llr <= lower else "undecided"

    def add(self, half_points: Array) -> None:
        """Take in pairs, each worth 0 to 4 half points, up to the first that crosses a bound."""
        lower, upper = self.bounds
        for start in range(0, len(half_points), _PAIRS_AT_ONCE):
            if self.decision != "undecided":
                return
            steps = np.eye(5, dtype=np.int64)[half_points[start : start + _PAIRS_AT_ONCE]]
            counts = steps.cumsum(axis=0) + self.pentanomial
            ratios = log_likelihood_ratio(counts, self.elo0, self.elo1)
            crossed = np.flatnonzero((ratios <= lower) | (ratios >= upper))
            last = crossed[0] if len(crossed) else -1
            self.pentanomial, self.llr = tuple(counts[last].tolist()), float(ratios[last])


def log_likelihood_ratio(counts: Array, elo0: float, elo1: float) -> Array:
    """(tests, 5) counts of pairs worth 0, ½, 1, 1½ and 2 points -> (tests,)."""
    counts = np.where(counts == 0, _EMPTY_COUNT, counts)
    h0, h1 = (_constrained_log_likelihood(counts, expected_score(elo)) for elo in (elo0, elo1))
    ratios: Array = h1 - h0
    return ratios


def _constrained_log_likelihood(counts: Array, score: float) -> Array:
    """The greatest log-likelihood of any distribution with that mean, up to a constant.

    It gives each outcome its observed share over 1 + λ (outcome − score), where λ makes the mean
    come out right. The mean falls as λ grows, so bisection finds it.
    """
    gaps = _PAIR_SCORES - score
    low, high = (np.full((len(counts), 1), -1 / gap) for gap in (gaps[-1], gaps[0]))
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        too_high = ((counts / (1 + middle * gaps)) @ gaps > 0)[:, None]
        low, high = np.where(too_high, middle, low), np.where(too_high, high, middle)
    likelihood: Array = -(counts * np.log1p(middle * gaps)).sum(axis=1)
    return likelihood
