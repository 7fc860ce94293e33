"""How many of `two_ply`'s losses on a large board get a losing move, and how quickly."""

from collections.abc import Iterator
from statistics import mean

import harness
from benchmarks.figures import Figure, on_cores, seconds


def measure() -> Iterator[Figure]:
    config = {"games": 100, "boards": "15x15x5", "openings": {"random_plies": 4}}
    results = harness.run(config | {"strategies": ["two_ply", "ultimate"]})
    losses = harness.review(results, "two_ply")[0].losses
    early = [loss.ply is not None and len(loss.moves) - loss.ply >= 5 for loss in losses]
    named = [loss.ply is not None for loss in losses]
    yield Figure(f"Of {len(losses)} losses, with a losing move", [100 * mean(named)], "%", 95)
    yield Figure("With one five or more plies before the end", [100 * mean(early)], "%", 75)
    with on_cores(1):
        times = [seconds(lambda: harness.review(results, "two_ply", jobs=1)) for _ in range(3)]
    yield Figure(
        "For each lost game, one core", [it / len(losses) for it in times], " s", at_most=0.2
    )
