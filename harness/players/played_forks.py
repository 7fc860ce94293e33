"""The tactics `fork` and `block_fork` under any rules, found by making each move.

With gravity a move opens the cell above it, which `tactics`' quicker kernels don't foresee.
"""

import numpy as np

from harness.game import Batch
from harness.game.rule_kernels import Node, is_legal, mark, wins_at
from harness.kernels import Array, allow_interrupt, cellsets, inlined, kernel, subroutine


def forks(batch: Batch) -> Array:
    named = np.zeros_like(batch.empty)
    _find_forks(Node(batch.lines, batch.codes, batch.empty, 0), batch.side, named)
    return named


def fork_blocks(batch: Batch) -> Array:
    named = np.zeros_like(batch.empty)
    _find_fork_blocks(Node(batch.lines, batch.codes, batch.empty, 0), batch.side, named)
    return named


@inlined
def _cells(node: Node) -> int:
    return len(node.lines.first) - 1


@inlined
def _wins(node: Node, side: int, cell: int) -> bool:
    return is_legal(node, cell) and wins_at(node.lines, node.codes, node.row, side, cell)


@subroutine
def _count_wins(node: Node, side: int) -> int:
    count = 0
    for cell in range(_cells(node)):
        count += _wins(node, side, cell)
    return count


@subroutine
def _is_fork(node: Node, side: int, cell: int) -> bool:
    if not is_legal(node, cell) or _wins(node, side, cell):
        return False
    mark(node, side, cell, 1)
    wins = _count_wins(node, side)
    mark(node, side, cell, -1)
    return wins >= 2


@subroutine
def _has_fork(node: Node, side: int, must_block: bool) -> bool:
    for cell in range(_cells(node)):
        if (not must_block or _wins(node, 1 - side, cell)) and _is_fork(node, side, cell):
            return True
    return False


@kernel
def _find_forks(games: Node, side: int, named: Array) -> None:
    """named: (games, words)."""
    for row in range(len(named)):
        node = Node(games.lines, games.codes, games.empty, row)
        for cell in range(_cells(node)):
            if _is_fork(node, side, cell):
                cellsets.add(named, row, cell)


@kernel
def _find_fork_blocks(games: Node, side: int, named: Array) -> None:
    """named: (games, words)."""
    for row in range(len(named)):
        node = Node(games.lines, games.codes, games.empty, row)
        if not _has_fork(node, 1 - side, np.bool_(False)):  # type: ignore[arg-type]
            continue
        allow_interrupt()
        for cell in range(_cells(node)):
            if _wins(node, side, cell):
                cellsets.add(named, row, cell)
            elif is_legal(node, cell):
                mark(node, side, cell, 1)
                if not _has_fork(node, 1 - side, _count_wins(node, side) > 0):
                    cellsets.add(named, row, cell)
                mark(node, side, cell, -1)
