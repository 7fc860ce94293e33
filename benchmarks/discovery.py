"""What `mnk discover` finds with its defaults, and what that costs."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import harness
from benchmarks.commands import run_mnk
from benchmarks.figures import Figure, on_cores

_LEAST_SCORES = {"11x11x5": 58, "7x7x4": 57, "8x8x5": 55, "connect4": 53}
_SEEDS = (1, 2, 3)
_OPPONENTS = ("shapes", "exponential")
_GAMES, _FRESH_SEED = 2000, 1000


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        for board, least in _LEAST_SCORES.items():
            folders = {seed: Path(name) / f"{board}_{seed}" for seed in _SEEDS}
            with on_cores(2):
                costs = [
                    run_mnk(["discover", "--board", board, "--seed", str(seed), "--out", str(out)])
                    for seed, out in folders.items()
                ]
            for opponent in _OPPONENTS:
                scores = [_score(out, opponent, board, seed) for seed, out in folders.items()]
                yield Figure(f"{board} against {opponent}", scores, "%")
                yield Figure("The same: the worst seed", [min(scores)], "%", at_least=least)
            times, sizes = zip(*costs, strict=True)
            yield Figure(f"{board}: the slowest run", [max(times)], " s", at_most=120)
            yield Figure(f"{board}: the most memory", [max(sizes)], " MB", at_most=1000)


def _score(out: Path, opponent: str, board: str, seed: int) -> float:
    play = {"depth": 2, "rules": ["win", "block"]}
    uses = {"found": f"{out / 'strategy.py'}:found", "opponent": opponent}
    strategies = {name: {"use": use} | play for name, use in uses.items()}
    config = {"boards": board, "openings": {"random_plies": 4}, "strategies": strategies}
    results = harness.run(config, games=_GAMES, seed=_FRESH_SEED + seed)
    return 100 * float(results.comparisons.score[0])
