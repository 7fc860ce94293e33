"""`ultimate` against every other built-in, on 10x10x5 and Connect Four after 4 random plies.

There are no series, so the learners play as beginners.
"""

import warnings
from collections.abc import Iterator

import harness
from benchmarks.figures import Figure

_YARDSTICK = "{use: two_ply, factor: 3, rules: [win, block]}"
_LEFT_OUT = ("ultimate", "perfect")  # itself, and the one that refuses these boards


def measure() -> Iterator[Figure]:
    yield from _measure_on("10x10x5", _YARDSTICK, least_score=80)
    yield from _measure_on("connect4", "two_ply", least_score=75)


def _measure_on(board: str, yardstick: str, least_score: float) -> Iterator[Figure]:
    results = _gauntlet(board, [yardstick], games=400)
    clock = results.timing.set_index("strategy").loc["ultimate"]
    yield Figure(f"{board}: a move", [1000 * clock.seconds / clock.moves], " ms", at_most=10)
    what = f"{board}: score against `{yardstick}`, 200 pairs"
    yield Figure(what, [100 * results.comparisons.score[0]], "%", at_least=least_score)
    others = [each.name for each in harness.list_strategies() if each.name not in _LEFT_OUT]
    for row in _gauntlet(board, others, games=100).comparisons.itertuples():
        what = f"{board}: against `{row.b}`, 50 pairs: {row.score:.1%}, and the interval's low end"
        yield Figure(what, [100 * row.score_low], "%", at_least=50)


def _gauntlet(board: str, opponents: list[str], games: int) -> harness.Results:
    strategies = {name: name for name in ["ultimate", *opponents]}
    config = {"boards": board, "openings": {"random_plies": 4}, "gauntlet": "ultimate"}
    with warnings.catch_warnings(action="ignore", category=harness.HarnessWarning):
        return harness.run(config | {"games": games, "strategies": strategies})
