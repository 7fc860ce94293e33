"""The weights that `shapes` uses when it is given none."""

import re

from harness.search.windows import LONGEST_SHAPE

from .weights import SideWeights

# What configs/tune_shapes.yaml finds, for k = 5 at depth 2.
_MINE = SideWeights(
    [2.96, 13.7, 43, 214],
    {"..XX..": 0.688, ".X.X.": 1.77, ".XXX.": 26.9, ".XX.X.": 17.9, ".XXXX.": 450},
)
_THEIRS = SideWeights(
    [2.044, 7.13, 24.3, 98.1],
    {"..XX..": 2.65, ".X.X.": 0.819, ".XXX.": 3.12, ".XX.X.": 7.66, ".XXXX.": 86},
)
_TUNED_K = 5


def default_weights(k: int) -> tuple[SideWeights, SideWeights]:
    """The chooser's and the opponent's, where the chooser moves next."""
    return _for_k(_MINE, k), _for_k(_THEIRS, k)


def _for_k(tuned: SideWeights, k: int) -> SideWeights:
    """A line or shape keeps the weight of the one that lacks as many marks to win."""
    more = k - _TUNED_K
    sparse = [tuned.counts[0] / 3**step for step in range(more, 0, -1)]
    counts = [*sparse, *tuned.counts][-(k - 1) :] if k > 1 else []
    shapes = {}
    for shape, weight in tuned.shapes.items():
        run = max(re.findall("X+", shape), key=len)
        resized = shape.replace(run, "X" * (len(run) + more), 1)
        if len(run) + more > 0 and len(resized) <= LONGEST_SHAPE:
            shapes[resized] = weight
    return SideWeights(counts, shapes)
