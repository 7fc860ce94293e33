"""Whether the tuner finds, on 9x9x5, what a separate implementation measured there."""

from collections.abc import Iterator
from typing import Any

import harness
from benchmarks import weights
from benchmarks.figures import Figure

# two_ply's score in % against its own defaults, after 4 random plies.
_KNOWN = {
    "factor": {1.5: 10.4, 2: 31.6, 3: 57.7, 4: 53.5, 5: 50.4, 8: 45.4, 16: 43.6},
    "defense": {0.5: 47.4, 2: 45.6, 4: 44.2},
}
_SEEDS = range(10)
_SETTINGS = {"boards": "9x9x5", "openings": {"random_plies": 4}}


def measure() -> Iterator[Figure]:
    for option, known in _KNOWN.items():
        trials = harness.tune(_config({option: list(known)}), games=6000).trials
        gaps = (100 * trials.score - trials[option].map(known)).abs()
        yield Figure(f"The largest gap over `{option}`", [gaps.max()], " points", at_most=2)
    search = _config({"factor": {"low": 1, "high": 20, "log": True}})
    factors = [harness.tune(search, seed=seed).best["factor"] for seed in _SEEDS]
    scores = [100 * _fresh_score(factor) for factor in factors]
    yield Figure("The factor that a search from 1 to 20 ends on, by seed", factors, "")
    yield Figure("Its score on 10,000 fresh games", scores, "%")
    good = sum(score >= 56 for score in scores)
    yield Figure(f"Seeds of {len(_SEEDS)} on which that is 56% or more", [good], "", at_least=9)
    for part in (weights.counts, weights.shipped_shapes, weights.against_tpe, weights.growth):
        yield from part()


def _config(parameters: dict[str, Any]) -> dict[str, Any]:
    section = {"strategy": "tuned", "parameters": parameters}
    return _SETTINGS | {"strategies": {"tuned": "two_ply", "default": "two_ply"}, "tune": section}


def _fresh_score(factor: float) -> float:
    strategies = {"tuned": {"use": "two_ply", "factor": factor}, "default": "two_ply"}
    results = harness.run(_SETTINGS | {"strategies": strategies}, games=10_000, seed=1000)
    return float(results.comparisons.score[0])
