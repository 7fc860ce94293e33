"""Scores, intervals and Elo differences as they are quoted."""

import math

from harness.stats.intervals import elo
from harness.stats.ranks import Rank
from harness.stats.ratings import Rating

_MOST_DIGITS = 5
_TIME_UNITS = {"s": 1.0, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9}


def percent(score: float, digits: int = 1) -> str:
    return f"{_figure(score, digits)}%"


def chance(p: float) -> str:
    """Only an impossible result shows as 0%, and only a certain one as 100%."""
    if 0 < p < 1e-6:
        return f"{100 * p:.2g}%"
    if 1e-12 < 1 - p < 1e-6:
        return "over 99.9999%"
    return f"{100 * p:.4f}".rstrip("0").rstrip(".") + "%"


def score_with_interval(score: float, low: float, high: float) -> str:
    """Such as "56.1% [55.0, 57.2]", with more digits where the interval is narrow."""
    return f"{percent(score, _digits(low, high))} {interval(low, high)}"


def interval(low: float, high: float) -> str:
    digits = _digits(low, high)
    return f"[{_figure(low, digits)}, {_figure(high, digits)}]"


def points_with_interval(change: float, low: float, high: float) -> str:
    """A change in score, such as "+7.3 points [+6.1, +8.5]"."""
    digits = _digits(low, high)
    middle, least, most = (signed(100 * value, digits) for value in (change, low, high))
    return f"{middle} points [{least}, {most}]"


def signed(number: float, digits: int = 0) -> str:
    rounded = round(number, digits)
    return f"{rounded:+.{digits}f}".replace("-", "−") if rounded else f"{0:.{digits}f}"


def elo_phrase(score: float, low: float, high: float) -> str:
    """Such as "+43 Elo", or "at least +566 Elo" for a perfect score."""
    bound = "at least " if score == 1 else "at most " if score == 0 else ""
    value = elo(low if score == 1 else high if score == 0 else score)
    digits = 1 if 0 < abs(value) < 1 else 0
    return f"{bound}{signed(value, digits)} Elo" if math.isfinite(value) else "no Elo figure yet"


def rating_figure(rating: Rating) -> str:
    """Such as "+97", or "≥ +283" where the games give only a bound."""
    if rating.has_floor == rating.has_ceiling:
        return signed(rating.elo) if rating.has_floor else "unrated"
    return f"≥ {signed(rating.low)}" if rating.has_floor else f"≤ {signed(rating.high)}"


def rating_interval(rating: Rating) -> str:
    low = signed(rating.low) if rating.has_floor else "−∞"
    return f"[{low}, {signed(rating.high) if rating.has_ceiling else '+∞'}]"


def rating_margin(rating: Rating) -> str:
    """How far the interval's farther end lies; nothing for a bound."""
    if rating.has_floor and rating.has_ceiling:
        return f"{max(rating.high - rating.elo, rating.elo - rating.low):.0f}"
    return ""


def rank_range(rank: Rank) -> str:
    """Such as "5–9", or "4" where the games leave only one place open."""
    return str(rank.low) if rank.low == rank.high else f"{rank.low}–{rank.high}"


def counted(count: int, noun: str) -> str:
    """Such as "1 game" or "1,200 games"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def roughly(count: int) -> str:
    """Rounded up to two significant digits."""
    step = 10 ** max(0, len(str(count)) - 2)
    return f"{math.ceil(count / step) * step:,}"


def duration(seconds: float) -> str:
    unit = next((unit for unit, size in _TIME_UNITS.items() if seconds >= size * 0.9995), "ns")
    return f"{float(f'{seconds / _TIME_UNITS[unit]:.3g}'):g} {unit}"


def _digits(low: float, high: float) -> int:
    width = 100 * (high - low)
    return 1 if width <= 0 else min(max(1, math.ceil(math.log10(1.2 / width))), _MOST_DIGITS)


def _figure(score: float, digits: int) -> str:
    """A percentage that reads 0 or 100 only if it is."""
    while 0 < score < 1 and round(100 * score, digits) in (0, 100) and digits < _MOST_DIGITS:
        digits += 1
    return f"{100 * score:.{digits}f}"
