"""A measured figure beside its target, and the means to measure on one core."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness import Board
from harness.entrants.loading import load_spec
from harness.game import Games, Openings
from harness.tournament.matches.referee import Referee

REPEATS = 5

Job = tuple[Callable[[], object], float]  # some work, and how many games or moves it is


@dataclass(frozen=True)
class Figure:
    """The median of `samples` is judged against `at_least` or `at_most`."""

    what: str
    samples: Sequence[float]
    unit: str
    at_least: float | None = None
    at_most: float | None = None

    @property
    def is_met(self) -> bool:
        median = statistics.median(self.samples)
        too_low = self.at_least is not None and median < self.at_least
        return not too_low and not (self.at_most is not None and median > self.at_most)

    def row(self) -> str:
        samples = self.samples
        spread = f"{_short(min(samples))} to {_short(max(samples))}" if len(samples) > 1 else ""
        bounds = {"≥": self.at_least, "≤": self.at_most}
        target = " ".join(f"{sign} {_short(at)}" for sign, at in bounds.items() if at is not None)
        median = f"{_short(statistics.median(samples))}{self.unit}"
        return f"| {self.what} | {median} | {spread} | {target}{'' if self.is_met else ' MISSED'} |"


def print_table(figures: Iterable[Figure]) -> bool:
    """Print each figure as it is measured. True if all targets are met."""
    print("| What | Median | Range | Target |\n|---|--:|--:|--:|", flush=True)
    all_met = True
    for figure in figures:
        print(figure.row(), flush=True)
        all_met &= figure.is_met
    return all_met


def _short(number: float) -> str:
    """Three significant digits, with no exponent."""
    rounded = float(f"{number:.3g}")
    return f"{rounded:,.0f}" if abs(rounded) >= 100 else f"{rounded:g}"


@contextmanager
def on_cores(count: int) -> Iterator[None]:
    """Keep this thread, and the threads and processes that it starts, to that many cores."""
    if not hasattr(os, "sched_setaffinity"):
        raise SystemExit("the benchmarks need Linux, to keep the work to one core")
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(before)[-count:])
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def rates_in_turn(
    work: str, unit: str, ours: Job, peer: str, theirs: Job, target: float
) -> Iterator[Figure]:
    """The two take turns, so that a busy moment of the machine slows both."""
    rates = [[size / seconds(job) for job, size in (ours, theirs)] for _ in range(REPEATS)]
    yield from compared(work, unit, peer, rates, target)


def compared(
    work: str, unit: str, peer: str, pairs: Sequence[Sequence[float]], target: float
) -> Iterator[Figure]:
    """Each pair is our figure and the peer's: rates, or times if the unit is seconds."""
    ours, theirs = np.array(pairs).T
    ratios = theirs / ours if unit == " s" else ours / theirs
    yield Figure(f"{work}: mnk-harness", ours.tolist(), unit)
    yield Figure(f"{work}: {peer}", theirs.tolist(), unit)
    yield Figure(f"**{work}: speed over that of {peer}**", ratios.tolist(), "×", target)


def built(name: str, folder: Path) -> Path:
    """A C program of this package, compiled into the folder."""
    source, program = Path(__file__).with_name(f"{name}.c"), folder / name
    subprocess.run(["cc", "-O3", "-march=native", "-o", program, source], check=True)
    return program


def play(x: object, o: object, board: str, games: int, random_plies: int = 0) -> Games:
    """Games from the engine alone, moves included. The players are new, with empty caches."""
    referee = Referee(Board.parse(board), 0, Openings(random_plies))
    first, second = (load_spec(spec).player(referee.board, n) for spec, n in ((x, "x"), (o, "o")))
    return referee.play(first, second, np.arange(games))
