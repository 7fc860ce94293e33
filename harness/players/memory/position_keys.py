"""The keys under which memories keep positions: the series, the crosses' words, the noughts'."""

from collections.abc import Sequence

import numpy as np

from harness.game import Board, Games, Position
from harness.kernels import Array, cellsets, kernel

# What was loaded from a file is kept once, under a series number of its own.
LOADED = np.uint64(2**32)


def key_width(board: Board) -> int:
    return 1 + 2 * cellsets.words_for(board.cells)


def loaded_keys(board: Board, positions: Sequence[Position]) -> Array:
    """(positions, key width) uint64."""
    crosses = cellsets.from_integers((each.crosses for each in positions), board.cells)
    noughts = cellsets.from_integers((each.noughts for each in positions), board.cells)
    return np.column_stack([np.full(len(positions), LOADED), crosses, noughts])


def key_positions(board: Board, keys: Array) -> list[Position]:
    """The position of each row of (n, key width) keys."""
    crosses, noughts = map(cellsets.to_integers, np.hsplit(keys[:, 1:], 2))
    return [Position(board, *marks) for marks in zip(crosses, noughts, strict=True)]


def keys_in_games(board: Board, games: Games, side: int, after: bool) -> Array:
    """(the side's moves, key width): the position before or after each, game after game."""
    moves, lengths = np.ascontiguousarray(games.moves), np.ascontiguousarray(games.lengths)
    keys = np.zeros((((lengths + 1 - side) // 2).sum(), key_width(board)), np.uint64)
    _fill_keys(moves, lengths, side, int(after), keys)
    return keys


@kernel
def _fill_keys(moves: Array, lengths: Array, side: int, after: int, keys: Array) -> None:
    """moves: (series, cells); lengths: (series,); keys: (the side's moves, key width) zeros."""
    words, row = keys.shape[1] // 2, 0
    for series in range(len(moves)):
        for ply in range(side, lengths[series], 2):
            keys[row, 0] = series
            for word in range(1, keys.shape[1] if ply >= 2 else 0):
                keys[row, word] = keys[row - 1, word]
            for made in range(max(ply + after - 2, 0), ply + after):
                cellsets.add(keys, row, 64 * (1 + made % 2 * words) + moves[series, made])
            row += 1
