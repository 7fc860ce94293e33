"""What the option `rules` lists. Each tactic names cell sets, of which the legal cells count.

Rules: the forks here need every empty cell to be legal. `played_forks` serves the other boards.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from harness.game import Batch, Board
from harness.game.rule_kernels import NO_CELL, Node, empty_cell, is_legal, lacking, mark
from harness.game.rules import every_empty_cell_is_legal
from harness.kernels import Array, allow_interrupt, as_int, cellsets, kernel, lowest_bit, subroutine
from harness.players import played_forks

_MINE, _THEIRS = 0, 1


class _Threats(NamedTuple):
    """Cell sets, each (games, words), before the move."""

    my_wins: Array
    their_wins: Array
    their_forks: Array


def win(batch: Batch) -> Array:
    """Complete one of my lines."""
    return _found_by(_find_wins, batch, batch.side)


def block(batch: Batch) -> Array:
    """Take a cell that would complete one of the opponent's lines."""
    return _found_by(_find_wins, batch, 1 - batch.side)


def win_or_block(batch: Batch) -> Array:
    """Do either, with no preference."""
    return np.bitwise_or(win(batch), block(batch))


def fork(batch: Batch) -> Array:
    """Without winning, make two or more different winning cells that can be played."""
    if not every_empty_cell_is_legal(batch.board):
        return _found_by(played_forks.find_forks, batch, batch.side)
    return _found_by(_find_forks, batch, batch.side, win(batch))


def block_fork(batch: Batch) -> Array:
    """When the opponent has a fork: end the game, or leave no reply that forks."""
    if not every_empty_cell_is_legal(batch.board):
        return _found_by(played_forks.find_fork_blocks, batch, batch.side)
    their_wins, scratch = block(batch), np.zeros((2, batch.empty.shape[1]), np.uint64)
    their_forks = _found_by(_find_forks, batch, 1 - batch.side, their_wins)
    threats = _Threats(win(batch), their_wins, their_forks)
    return _found_by(_find_fork_blocks, batch, batch.side, threats, scratch)


def center(batch: Batch) -> Array:
    """Take a middle cell, or with gravity a middle column, as long as none is taken."""
    middle = _middle(batch.board)
    return np.where(cellsets.sizes(middle & ~batch.empty)[:, None], np.uint64(0), middle)


def corner(batch: Batch) -> Array:
    """Take a corner."""
    return _as_set(batch.board, _corners(batch.board))


def opposite_corner(batch: Batch) -> Array:
    """Take a corner diagonally across from the opponent's mark."""
    board = batch.board
    theirs = batch.crosses if batch.side else batch.noughts
    named = np.zeros_like(batch.empty)
    for cell in _corners(board):
        across = (theirs & _as_set(board, [board.cells - 1 - cell])).any(axis=1)
        named[across] |= _as_set(board, [cell])
    return named


def open_corner(batch: Batch) -> Array:
    """Take a corner, on the game's first move only."""
    return corner(batch) if batch.ply == 0 else np.zeros_like(batch.empty)


def reply_center(batch: Batch) -> Array:
    """Take a middle cell, on the game's second move only."""
    return _middle(batch.board) if batch.ply == 1 else np.zeros_like(batch.empty)


TACTICS: dict[str, Callable[[Batch], Array]] = {
    rule.__name__: rule
    for rule in (
        *(win, block, win_or_block, fork, block_fork),
        *(center, corner, opposite_corner, open_corner, reply_center),
    )
}


def candidates(batch: Batch, rules: Sequence[str]) -> Array:
    """(games, words): the cells of the first rule that names any, or else all legal cells."""
    if not rules:
        return batch.legal
    named = _named_by(rules[0], batch)
    for rule in rules[1:]:
        if not cellsets.fill_empty(named, _named_by(rule, batch)):
            return named
    cellsets.fill_empty(named, batch.legal)
    return named


def fired(batch: Batch, rules: Sequence[str]) -> str | None:
    """The rule that names the candidates of the batch's first game."""
    return next((rule for rule in rules if _named_by(rule, batch)[0].any()), None)


def _named_by(rule: str, batch: Batch) -> Array:
    return np.bitwise_and(TACTICS[rule](batch), batch.legal)


def _found_by(find: Callable[..., None], batch: Batch, side: int, *more: object) -> Array:
    """(games, words): the empty cells, legal or not, that a kernel names for a side."""
    named = np.zeros_like(batch.empty)
    find(Node(batch.lines, batch.codes, batch.empty, 0), side, *more, named)
    return named


def _as_set(board: Board, cells: Iterable[int]) -> Array:
    return cellsets.from_integers([sum(1 << cell for cell in cells)], board.cells)


def _corners(board: Board) -> set[int]:
    return {0, board.width - 1, board.cells - board.width, board.cells - 1}


@lru_cache(maxsize=64)
def _middle(board: Board) -> Array:
    rows = range(board.height) if board.gravity else {(board.height - 1) // 2, board.height // 2}
    cols = {(board.width - 1) // 2, board.width // 2}
    return _as_set(board, [row * board.width + col for row in rows for col in cols])


@kernel
def _find_wins(games: Node, side: int, named: Array) -> None:
    """named: (games, words)."""
    lines, codes, empty, _ = games
    one_short = lacking(lines, side, 1)
    for row in range(len(codes)):
        node = Node(lines, codes, empty, row)
        for line in range(len(lines.line_cells)):
            if codes[row, line] == one_short:
                cellsets.add(named, row, empty_cell(node, line, NO_CELL))


@subroutine
def _is_fork(node: Node, side: int, cell: int, wins: Array, wins_row: int) -> bool:
    """Whether the cell forks for a side whose winning cells so far are the set wins[wins_row]."""
    if cellsets.has(wins, wins_row, cell):
        return False
    lines, threats, first_new = node.lines, cellsets.size(wins, wins_row), NO_CELL
    for index in range(lines.first[cell], lines.first[cell + 1]):
        line = lines.through[index]
        if node.codes[node.row, line] == lacking(lines, side, 2):
            threat = empty_cell(node, line, cell)
            if threat != first_new and not cellsets.has(wins, wins_row, threat):
                threats, first_new = threats + 1, threat
    return threats >= 2


@kernel
def _find_forks(games: Node, side: int, wins: Array, named: Array) -> None:
    """wins (the side's winning cells), named: (games, words)."""
    lines, codes, empty, _ = games
    two_short = lacking(lines, side, 2)
    for row in range(len(codes)):
        if cellsets.size(wins, row) >= 2:  # any move that doesn't win leaves them both
            for word in range(empty.shape[1]):
                named[row, word] = empty[row, word] & ~wins[row, word]
            continue
        node = Node(lines, codes, empty, row)
        for line in range(len(lines.line_cells)):
            for place in range(lines.k if codes[row, line] == two_short else 0):
                cell = as_int(lines.line_cells[line, place])
                if cellsets.has(empty, row, cell) and _is_fork(node, side, cell, wins, row):
                    cellsets.add(named, row, cell)


@kernel
def _find_fork_blocks(games: Node, side: int, threats: _Threats, wins: Array, named: Array) -> None:
    """named: (games, words); wins: (2, words) scratch."""
    lines, codes, empty, _ = games
    for row in range(len(codes)):
        if cellsets.size(threats.their_forks, row) == 0:
            continue
        allow_interrupt()
        node = Node(lines, codes, empty, row)
        for cell in range(len(lines.first) - 1):
            if not is_legal(node, cell):
                continue
            if cellsets.has(threats.my_wins, row, cell):
                cellsets.add(named, row, cell)
                continue
            mark(node, side, cell, 1)
            for word in range(wins.shape[1]):
                wins[_MINE, word] = threats.my_wins[row, word]
                wins[_THEIRS, word] = threats.their_wins[row, word] & empty[row, word]
            for index in range(lines.first[cell], lines.first[cell + 1]):
                line = lines.through[index]
                if codes[row, line] == lacking(lines, side, 1):
                    cellsets.add(wins, _MINE, empty_cell(node, line, NO_CELL))
            if not _a_reply_forks(node, 1 - side, threats.their_forks, wins):
                cellsets.add(named, row, cell)
            mark(node, side, cell, -1)


@subroutine
def _a_reply_forks(node: Node, side: int, forks: Array, wins: Array) -> bool:
    """Whether the opponent, `side`, has a fork among its replies: the blocks, if it faces a threat.

    My move made it no new fork, so only its earlier `forks` (games, words) need a look.
    wins: (2, words) my winning cells and theirs, after that move
    """
    must_block = cellsets.size(wins, _MINE) > 0
    for word in range(forks.shape[1]):
        bits = forks[node.row, word]
        while bits:
            reply = 64 * word + lowest_bit(bits)
            bits &= bits - cellsets.ONE
            counts = cellsets.has(wins, _MINE, reply) if must_block else is_legal(node, reply)
            if counts and _is_fork(node, side, reply, wins, _THEIRS):
                return True
    return False
