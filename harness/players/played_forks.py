"""The tactics `fork` and `block_fork` under any rules, found by making each move.

With gravity a move opens the cell above it, which `tactics`' quicker kernels don't foresee.
"""

from harness.game.rule_kernels import Node, is_legal, mark, wins_at
from harness.kernels import Array, allow_interrupt, cellsets, inlined, kernel, subroutine


@inlined
def _cells(node: Node) -> int:
    return len(node.lines.first) - 1


@inlined
def _wins(node: Node, side: int, cell: int) -> bool:
    return is_legal(node, cell) and wins_at(node, side, cell)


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
def find_forks(games: Node, side: int, named: Array) -> None:
    """named: (games, words)."""
    for row in range(len(named)):
        node = Node(games.lines, games.codes, games.empty, row)
        for cell in range(_cells(node)):
            if _is_fork(node, side, cell):
                cellsets.add(named, row, cell)


@kernel
def find_fork_blocks(games: Node, side: int, named: Array) -> None:
    """named: (games, words)."""
    for row in range(len(named)):
        node = Node(games.lines, games.codes, games.empty, row)
        if not _has_fork(node, 1 - side, False):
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
