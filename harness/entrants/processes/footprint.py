"""The memory that a process and its descendants use together."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import psutil


def shared_once(family: Sequence[Any]) -> int:
    """Bytes: all of the largest process, and what each of the others has to itself.

    A forked process shares its parent's pages, so a sum of resident sizes counts them again.
    Proportional sizes would depend on which other entries are running.
    """
    sizes, parents = {}, {}
    for process in family:
        with suppress(psutil.Error):
            parents[process], sizes[process.pid] = process.ppid(), process.memory_info()
    # Between vfork and exec, a child reports its parent's memory as its own.
    apart = [it for it, parent in parents.items() if sizes[it.pid] != sizes.get(parent)]
    apart.sort(key=lambda process: sizes[process.pid].rss)
    return int(sizes[apart[-1].pid].rss + sum(map(_private, apart[:-1]))) if apart else 0


def _private(process: Any) -> int:
    with suppress(psutil.Error):
        try:
            return int(process.memory_full_info().uss)
        except psutil.AccessDenied:  # macOS tells only root
            return int(process.memory_info().rss)
    return 0
