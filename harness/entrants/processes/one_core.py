"""Keeping a quick program on the core of the thread that asks it.

The two take turns, so they never need two cores, and waking an idle core for each question and
each answer can take several times as long as the rest.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import psutil


@contextmanager
def on_one_core(pid: int) -> Iterator[None]:
    """Only Linux can do it. Afterwards both may use the cores that they had."""
    with ExitStack() as undo:
        if psutil.LINUX:
            with suppress(OSError, psutil.Error):
                core = psutil.Process().cpu_num()
                for each in (0, pid):
                    undo.callback(_allow, each, os.sched_getaffinity(each))
                    _allow(each, {core})
        yield


def _allow(pid: int, cores: set[int]) -> None:
    with suppress(OSError):  # it may have ended
        os.sched_setaffinity(pid, cores)
