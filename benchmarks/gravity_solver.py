"""The solver with gravity, on one core, with compiled code already loaded."""

import csv
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import harness
from benchmarks.figures import REPEATS, Figure, on_cores, seconds

_REFERENCE = Path(__file__).parent.parent / "tests" / "reference"
_MOST_SECONDS = 60


def measure() -> Iterator[Figure]:
    harness.solve(board="4x4x4g")
    with on_cores(1):
        for row in _rows("gravity.csv"):
            cases = [(harness.Position(harness.Board.parse(row["board"])), row["value"])]
            yield _timed(f"`solve` {row['board']} ({row['value']})", cases)
        rows = _rows("connect4.csv")
        cases = [(harness.Position.parse(it["position"], "connect4"), it["value"]) for it in rows]
        yield _timed(f"`solve` {len(cases)} positions of 7x6x4g", cases)


def _rows(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader((_REFERENCE / name).read_text(encoding="utf-8").splitlines()))


def _timed(what: str, cases: list[tuple[harness.Position, str]]) -> Figure:
    times = [seconds(partial(_solve_all, cases)) for _ in range(REPEATS)]
    return Figure(what, times, " s", at_most=_MOST_SECONDS)


def _solve_all(cases: list[tuple[harness.Position, str]]) -> None:
    for position, value in cases:
        if harness.solve(position).value != value:
            raise SystemExit(f"{position!r} should come out as {value}")
