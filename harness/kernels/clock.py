"""Clocks for strategies' own work, which stand still while they are being got ready."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Told True when this process starts to load or compile kernels, and False when it has done so.
on_pause: list[Callable[[bool], None]] = []


class _Pauses(threading.local):
    depth = 0
    began = seconds = 0.0
    processor_began = processor_seconds = 0.0


_pauses = _Pauses()


def working_seconds() -> float:
    return time.perf_counter() - _pauses.seconds


def processor_seconds() -> float:
    """This thread's alone, so that neither a busy machine nor another worker adds to them."""
    return time.thread_time() - _pauses.processor_seconds


def pause(begins: bool) -> None:
    """Pauses may lie inside one another."""
    _pauses.depth += 1 if begins else -1
    if _pauses.depth == int(begins):
        if begins:
            _pauses.began, _pauses.processor_began = time.perf_counter(), time.thread_time()
        else:
            _pauses.seconds += time.perf_counter() - _pauses.began
            _pauses.processor_seconds += time.thread_time() - _pauses.processor_began
        for observer in on_pause:
            observer(begins)


@contextmanager
def paused() -> Iterator[None]:
    pause(True)
    try:
        yield
    finally:
        pause(False)
