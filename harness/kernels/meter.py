"""Stopping a kernel's search when its nodes or its time run out."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from harness.kernels import clock
from harness.kernels.arrays import Array
from harness.kernels.jit import inlined, subroutine

ENDLESS = 1 << 62  # nodes
# The rest of a move's time is for getting ready, stopping and answering.
_SHARE_TO_THINK, _SECONDS_TO_ANSWER = 0.95, 3e-4
_LOOKS_A_MOVE = 64
_LONGEST_INTERVAL = 0.002
_UNTIL_NEXT_LOOK, _STRIDE, _LAST_LOOK = range(3)


class _CutOff(threading.local):
    at = math.inf


_cut_off = _CutOff()


def thinking_seconds() -> float:
    """The clock of `time` budgets: this thread's processor time. Kernels can read it too."""
    return math.inf if clock.working_seconds() > _cut_off.at else clock.processor_seconds()


@contextmanager
def cut_off_after(seconds: float) -> Iterator[None]:
    """In the block, this thread's `time` budgets also run out after that long by the wall clock."""
    _cut_off.at = clock.working_seconds() + seconds
    try:
        yield
    finally:
        _cut_off.at = math.inf


class Meter(NamedTuple):
    """What some searches may still spend. Only one search at a time can have a deadline.

    Reading the clock takes as long as a hundred quick nodes. So the nodes between two looks, the
    *stride*, start at 1 and grow until they take `interval` seconds.

    nodes_left: (games,) int64, below 0 once a search has run out of nodes or of time
    deadline: in `thinking_seconds`
    pace: (3,) float64: the nodes until the next look, the stride, and the time of the last look
    """

    nodes_left: Array
    deadline: float
    interval: float
    longest_stride: float
    pace: Array

    @classmethod
    def of_nodes(cls, games: int, nodes: int) -> "Meter":
        return cls(np.full(games, nodes, np.int64), math.inf, 0.0, 0.0, np.full(3, math.inf))

    @classmethod
    def of_time(cls, seconds: float, seconds_per_node: float) -> "Meter":
        """For one search, which begins now. `seconds_per_node` is a rough guess."""
        now, interval = clock.processor_seconds(), min(seconds / _LOOKS_A_MOVE, _LONGEST_INTERVAL)
        deadline = now + max(_SHARE_TO_THINK * seconds - _SECONDS_TO_ANSWER, seconds / 2)
        longest_stride = interval / seconds_per_node
        pace = np.array([0.0, 1.0, now])
        return cls(np.full(1, ENDLESS, np.int64), deadline, interval, longest_stride, pace)

    def seconds_left(self) -> float:
        return math.inf if self.deadline == math.inf else self.deadline - thinking_seconds()


@inlined
def runs_out(meter: Meter, row: int, nodes: int) -> bool:
    """Charge a search for some nodes. True if it can't afford them."""
    meter.nodes_left[row] -= nodes
    meter.pace[_UNTIL_NEXT_LOOK] -= nodes
    if meter.pace[_UNTIL_NEXT_LOOK] <= 0:
        _look_at_the_clock(meter, row)
    return bool(meter.nodes_left[row] < 0)


@subroutine
def _look_at_the_clock(meter: Meter, row: int) -> None:
    now, pace = thinking_seconds(), meter.pace
    if now > meter.deadline:
        meter.nodes_left[row] = -1
    growth = meter.interval / max(now - pace[_LAST_LOOK], meter.interval / 2)
    pace[_STRIDE] = max(1.0, min(growth * pace[_STRIDE], meter.longest_stride))
    pace[_UNTIL_NEXT_LOOK], pace[_LAST_LOOK] = pace[_STRIDE], now
