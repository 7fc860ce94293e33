"""Circles of wins, such as A beats B beats C beats A, which one rating can't show."""

from collections import deque
from collections.abc import Iterable


def shortest_cycles(wins: Iterable[tuple[str, str]]) -> list[list[str]]:
    """For each winner that lies on a cycle, a shortest one through it; each cycle once."""
    beaten: dict[str, list[str]] = {}
    for winner, loser in sorted(wins):
        beaten.setdefault(winner, []).append(loser)
    cycles: dict[frozenset[str], list[str]] = {}
    for start in beaten:
        paths, seen = deque([[start]]), {start}
        while paths:
            path = paths.popleft()
            losers = beaten.get(path[-1], [])
            if start in losers:
                cycles.setdefault(frozenset(path), path)
                break
            paths += [[*path, loser] for loser in losers if loser not in seen]
            seen.update(losers)
    return sorted(cycles.values(), key=len)
