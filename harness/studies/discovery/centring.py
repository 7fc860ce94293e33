"""Moving each weight to the shape that people would name, with no change to any board's value.

Shapes overlap: wherever `..XXX` lies, one shape ends with it and the next begins with it. So an
amount can be taken from all that end with it, such as `...XXX`, and given to all that begin with
it, such as `..XXX.`. Learning leaves such amounts anywhere, and they hide what a table knows.
"""

from functools import cache

from harness.search.gravity_evaluation import THREATS

_DECIMALS = 10  # it only drops the error of binary arithmetic


def centred(weights: dict[str, float]) -> dict[str, float]:
    """One side's weights, with 0 for each shape whose marks lie further out than they need."""

    @cache
    def amount(overlap: str) -> float:
        """What the shapes that end with the overlap give to those that begin with it."""
        reverse, outer = overlap[::-1], f".{overlap}"
        if "B" in overlap or overlap == reverse:
            return 0.0
        if reverse < overlap:  # a dot sorts first, so these marks lie to the left
            return -amount(reverse)
        return weights.get(outer, weights.get(outer[::-1], 0.0)) + amount(outer[:-1])

    return weights | {
        shape: round(weight + amount(shape[:-1]) - amount(shape[1:]), _DECIMALS) + 0.0
        for shape, weight in weights.items()
        if shape not in THREATS
    }
