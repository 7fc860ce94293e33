"""`ultimate` against every other built-in strategy, on 10x10x5 after 4 random plies.

There are no series, so the learners play as beginners.
"""

import warnings
from collections.abc import Iterator

import harness
from benchmarks.figures import Figure

_YARDSTICK = "{use: two_ply, factor: 3, rules: [win, block]}"
_LEFT_OUT = ("ultimate", "perfect")  # itself, and the one that refuses this board


def measure() -> Iterator[Figure]:
    results = _gauntlet([_YARDSTICK], games=400)
    clock = results.timing.set_index("strategy").loc["ultimate"]
    yield Figure("A move", [1000 * clock.seconds / clock.moves], " ms", at_most=10)
    score = 100 * results.comparisons.score[0]
    yield Figure(f"Score against `{_YARDSTICK}`, 200 pairs", [score], "%", at_least=80)
    others = [each.name for each in harness.list_strategies() if each.name not in _LEFT_OUT]
    for row in _gauntlet(others, games=100).comparisons.itertuples():
        what = f"Against `{row.b}`, 50 pairs: {row.score:.1%}, and the interval's low end"
        yield Figure(what, [100 * row.score_low], "%", at_least=50)


def _gauntlet(opponents: list[str], games: int) -> harness.Results:
    strategies = {name: name for name in ["ultimate", *opponents]}
    config = {"boards": "10x10x5", "openings": {"random_plies": 4}, "gauntlet": "ultimate"}
    with warnings.catch_warnings(action="ignore", category=harness.HarnessWarning):
        return harness.run(config | {"games": games, "strategies": strategies})
