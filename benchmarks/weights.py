"""Whether the tuner finds many weights, and is no worse than TPE alone where that does well."""

import time
from collections.abc import Iterator, Sequence
from typing import Any
from unittest import mock

import harness
from benchmarks.figures import Figure
from harness.tournament.config.study_settings import TuneSettings

_SEEDS = range(5)
_RULES = {"rules": ["win", "block"]}
_OPPONENT = {"use": "two_ply", "factor": 3} | _RULES
_COUNTS = ("counts", "their_counts")
_FRESH_GAMES = 6000


def counts(seeds: Sequence[int] = _SEEDS) -> Iterator[Figure]:
    config = _config("11x11x5", [3, 9, 27, 81], {"around": 3}, trials=760)
    tunings = [harness.tune(config, seed=seed, jobs=1) for seed in seeds]
    scores = [_fresh_score(config, each.best) for each in tunings]
    yield Figure("8 count weights on 11x11x5: the score on fresh games", scores, "%")
    yield Figure("Seeds on which that is 53% or more", [sum(it >= 53 for it in scores)], "", 4)
    yield Figure("Most games played", [max(it.games for it in tunings)], "", at_most=100_000)


def shipped_shapes() -> Iterator[Figure]:
    config = _config("11x11x5", [], {}, trials=1)
    config["strategies"]["tuned"] = {"use": "shapes", "depth": 2} | _RULES
    yield Figure("The defaults of `shapes` on 11x11x5", [_fresh_score(config, {})], "%", 63)


def against_tpe(seeds: Sequence[int] = range(3)) -> Iterator[Figure]:
    wide = {"low": 0.5, "high": 500, "log": True}
    cases = {
        "a far start": _config("7x7x4", [30, 10, 3], wide, trials=300),
        "few trials": _config("7x7x4", [3, 9, 27], {"around": 3}, trials=60),
    }
    for case, config in cases.items():
        for method in ("cma-es", "tpe"):
            with mock.patch.object(TuneSettings, "method", method):
                best = [harness.tune(config, seed=seed, jobs=1).best for seed in seeds]
            scores = [_fresh_score(config, each) for each in best]
            yield Figure(f"6 weights on 7x7x4 with {case}, by {method}", scores, "%")


def growth() -> Iterator[Figure]:
    def cost(trials: int) -> float:
        config = _config("4x4x4", [3, 9, 27], {"around": 3}, trials) | {"games": 10}
        began = time.process_time()
        harness.tune(config, jobs=1)
        return time.process_time() - began

    cost(1)  # loads the kernels
    yield Figure(
        "The cost of 2,000 trials over that of 500", [cost(2000) / cost(500)], "×", at_most=4.5
    )


def _config(board: str, start: list[int], space: dict[str, Any], trials: int) -> dict[str, Any]:
    tuned = {"use": "shapes", "depth": 2} | _RULES | dict.fromkeys(_COUNTS, start)
    names = [f"{option}.{marks + 1}" for option in _COUNTS for marks in range(len(start))]
    return {
        "games": 100,
        "boards": board,
        "openings": {"random_plies": 4},
        "strategies": {"tuned": tuned, "opponent": _OPPONENT},
        "tune": {"strategy": "tuned", "parameters": dict.fromkeys(names, space), "trials": trials},
    }


def _fresh_score(config: dict[str, Any], best: dict[str, float]) -> float:
    found = {
        option: weights
        for option in _COUNTS
        if (weights := [value for name, value in best.items() if name.startswith(option)])
    }
    strategies = {"tuned": config["strategies"]["tuned"] | found, "opponent": _OPPONENT}
    fresh = {key: value for key, value in config.items() if key != "tune"}
    results = harness.run(fresh | {"strategies": strategies}, games=_FRESH_GAMES, seed=1000, jobs=1)
    return 100 * float(results.standings.set_index("strategy").score["tuned"])
