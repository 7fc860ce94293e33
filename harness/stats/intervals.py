"""Intervals and tests for a score, the mean of independent units that each lie between 0 and 1."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from harness.kernels import Array

ALPHA = 0.05
_POWER = 0.8


def t_quantile(units: int, alpha: float = ALPHA) -> float:
    """How many standard errors a two-sided interval reaches; with one unit, without end."""
    return float(special.stdtrit(units - 1, 1 - alpha / 2)) if units > 1 else math.inf


@dataclass(frozen=True)
class Estimate:
    """A mean over `units` independent units that hold `games` games between them.

    `variance` is that of the mean, and `bounds` are the least and most that it could be.

    Student's interval has no width when every unit came out the same, and is too short when a
    result is rare. So, as in Wilson's interval, a true mean is judged by the variance that the
    data would have if single games at the bound had pulled them there, where that is larger.
    A series must count as two `games`, like a pair, since one rare turn can change all of its own.
    `rare` is how far down and up a rare unit can lie, where that isn't the way to the bounds.

    One rare event can also take a whole pair to the bound. So an interval never rules out a rate
    of such pairs at which the games might well have shown none, as in Clopper and Pearson's.
    """

    mean: float
    variance: float
    units: int
    games: int
    bounds: tuple[float, float] = (0.0, 1.0)
    rare: tuple[float, float] | None = None

    @classmethod
    def of(cls, units: Array, games: int, bounds: tuple[float, float] = (0.0, 1.0)) -> "Estimate":
        """From the value of each unit, (units,)."""
        count = len(units)
        variance = float(units.var(ddof=1)) / count if count > 1 else 0.0
        return cls(float(units.mean()), variance, count, games, bounds)

    @classmethod
    def weighted(
        cls, shares: Array, means: Array, games: Array, rooms: Array, variance: float, units: int
    ) -> "Estimate":
        """A weighted mean of scores, from their shares, means and games, (scores,).

        rooms: (scores, 2) each score's own, since a rare unit departs from its own pairing's mean
        `variance` and `units` are those of the result.
        """
        evidence = 1 / (shares**2 @ (1 / games))
        down, up = (rooms.T * (evidence * shares / games)).max(axis=1).tolist()
        mean = float(np.average(means, weights=shares))  # exactly 1 if they all are
        return cls(mean, variance, units, round(evidence), rare=(down, up))

    @property
    def rooms(self) -> tuple[float, float]:
        """How far down and up a rare unit can lie."""
        return self.rare or (self.mean - self.bounds[0], self.bounds[1] - self.mean)

    @property
    def _pairs(self) -> float:
        """How many chances a whole pair, or a unit that counts as one game, had to be rare."""
        return max(self.games / 2, min(self.units, self.games))

    def interval(self, alpha: float = ALPHA, *, steering: bool = False) -> tuple[float, float]:
        """One for `steering` a search must never change, and so doesn't allow for a rare pair."""
        least, most = self.bounds
        if self.units < 2:
            return least, most
        t, unseen = t_quantile(self.units, alpha), 1 - (alpha / 2) ** (1 / self._pairs)
        unseen *= not steering
        down, up = (max(self._reach(room, t), unseen * room) for room in self.rooms)
        return max(least, self.mean - down), min(most, self.mean + up)

    def p_value(self, null: float = 0.5) -> float:
        """Two-sided. It is below alpha exactly when the interval leaves out `null`."""
        if self.units < 2:
            return math.nan
        distance = abs(self.mean - null)
        if distance == 0:
            return 1.0
        room = self.rooms[int(null > self.mean)]
        rate = min(distance / room, 1.0) if room > 0 else 1.0  # of rare results, at the null
        pulled = (1 - rate) * (self.variance + distance * room / self.games)
        error = math.sqrt(max(self.variance, pulled))
        by_variance = 2 * special.stdtr(self.units - 1, -distance / error) if error else 0.0
        return min(1.0, max(float(by_variance), float(2 * (1 - rate) ** self._pairs)))

    def units_to_show(self, lead: float, alpha: float = ALPHA, null: float = 0.5) -> int:
        """About how many units like these tell `null` + `lead` from `null` four times in five."""
        units = 2
        while True:
            scale = units / self.units
            larger = Estimate(null + lead, self.variance / scale, units, round(self.games * scale))
            if larger.p_value(null) < alpha:
                # That many would show it only half the time.
                margin = 1 + float(special.ndtri(_POWER)) / t_quantile(units, alpha)
                return math.ceil(units * margin**2)
            units = math.ceil(1.05 * units)

    def _reach(self, room: float, t: float) -> float:
        """How far the interval extends towards a bound that lies `room` away."""
        if room <= 0:
            return 0.0
        # Solves d² = t² ((1 − d / room) variance + d (room − d) / games) for d.
        a = 1 + t * t / self.games
        b = t * t * (room / self.games - self.variance / room)
        pulled = (b + math.sqrt(b * b + 4 * a * t * t * self.variance)) / (2 * a)
        return max(pulled, t * math.sqrt(self.variance))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down correction. A NaN is no test: it stays NaN and doesn't count."""
    values = np.array(p_values, float)
    tests = int(np.isfinite(values).sum())
    order = np.argsort(values)[:tests]
    values[order] = np.maximum.accumulate(values[order] * np.arange(tests, 0, -1)).clip(max=1.0)
    return list(map(float, values))


def elo(score: float) -> float:
    """The logistic Elo difference that gives this expected score; infinite at 0 and 1."""
    return float(400 / math.log(10) * special.logit(score))


def expected_score(elo_difference: float) -> float:
    return float(special.expit(elo_difference * math.log(10) / 400))
