"""Ratings from Davidson's model of paired comparisons with draws, plus a first-move advantage.

With d = X's rating − O's + the advantage, the odds of X winning, a draw and O winning are
10^(d/800) : ν : 10^(−d/800). So d Elo means 10^(d/400) wins for each loss.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from harness.kernels import Array

_ELO_PER_NAT = 400 / math.log(10)
# What O's win, a draw and X's win each add to the sums that d and log ν are fitted to.
_FEATURES = np.array([[-0.5, 0.0], [0.0, 1.0], [0.5, 0.0]])
_MAX_STEPS = 200
_LONGEST_STEP = 2.0


@dataclass(frozen=True)
class Ratings:
    """elo, errors: (players,), around a mean of 0. `draw_rate` is for equals with no advantage."""

    elo: Array
    errors: Array
    first_move: float
    draw_rate: float


def fit_ratings(
    players: int, seats: Array, counts: Array, covariance: Array, lone: Array
) -> Ratings:
    """Maximum likelihood, with a few imagined games that keep every rating finite.

    seats: (seatings, 2) who was X and who O
    counts: (seatings, 3) O's wins, draws, X's wins
    covariance: (players + 2, players + 2) of the totals that the fit rests on, which are each
        player's (wins − losses) / 2, the same for X, and the draws. Measured over independent
        units, it makes the errors right for paired games.
    lone: (seatings, 3) further games, whose spread wasn't measured; they count as independent
    """
    # The average player gets one imagined win, one draw and one loss.
    independent = lone + players / (2 * len(seats))
    totals = counts + independent
    parameters = np.zeros(players + 2)
    for _ in range(_MAX_STEPS):
        gradient, information = _derivatives(parameters, seats, totals)
        step = _inverse(information) @ gradient
        longest = np.abs(step).max()
        parameters += step * min(1.0, _LONGEST_STEP / max(longest, 1e-300))
        if longest < 1e-10:
            break
    inverse = _inverse(information)
    spread = inverse @ (covariance + _derivatives(parameters, seats, independent)[1]) @ inverse
    elo = _ELO_PER_NAT * parameters
    errors = _ELO_PER_NAT * np.sqrt(np.diag(spread)[:players].clip(min=0))
    draw_rate = float(special.expit(parameters[-1] - math.log(2)))
    return Ratings(elo[:players], errors, float(elo[players]), draw_rate)


def _derivatives(parameters: Array, seats: Array, counts: Array) -> tuple[Array, Array]:
    """The log-likelihood's gradient and information. Parameters: ratings, advantage, log ν."""
    size = len(parameters)
    x, o = seats.T
    lead = parameters[x] - parameters[o] + parameters[-2]
    chances = special.softmax(
        np.outer(lead, _FEATURES[:, 0]) + parameters[-1] * _FEATURES[:, 1], axis=1
    )
    games = counts.sum(axis=1, keepdims=True)
    centred = _FEATURES - (chances @ _FEATURES)[:, None]
    # A seating touches four parameters: X's rating, O's, the advantage and log ν.
    touched = np.column_stack([x, o, np.full_like(x, size - 2), np.full_like(x, size - 1)])
    slopes = centred @ np.array([[1.0, -1.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]])
    gradient, information = np.zeros(size), np.zeros((size, size))
    np.add.at(gradient, touched, np.einsum("sr,srp->sp", counts, slopes))
    curvature = np.einsum("sr,srp,srq->spq", games * chances, slopes, slopes)
    np.add.at(information, (touched[:, :, None], touched[:, None, :]), curvature)
    return gradient, information


def _inverse(information: Array) -> Array:
    """The inverse among parameters whose ratings sum to 0; the data fix only their differences."""
    level = np.zeros(len(information))
    level[:-2] = 1 / math.sqrt(len(information) - 2)
    anchor, scale = np.outer(level, level), information.diagonal()[:-2].mean()
    inverse: Array = np.linalg.inv(information + scale * anchor) - anchor / scale
    return inverse
