"""Random games to the end, on a board that is quick to mark and to reset.

Each row, column and diagonal is a *track*: one word of bits for each side. A move then touches
four words, however many lines pass through its cell.
Rules: every empty cell is legal, and k or more in a row win.
"""

from typing import NamedTuple

import numpy as np

from harness.game import Board, Turns, streams
from harness.game.geometry import geometry
from harness.kernels import Array, cellsets, inlined, subroutine
from harness.kernels.hashing import GOLDEN, mix


class Playground(NamedTuple):
    """A position to play out from, and a copy of it to play on.

    track_of: (cells, 4) uint8, the tracks through each cell
    bit_of: (cells, 4) uint64, the cell's bit in each of them
    home, tracks: (2, tracks) uint64, the marks of X and O in the position and in the copy
    order: (cells,) uint16, beginning with the position's empty cells in any order
    place_of: (cells,) uint16, where each empty cell is in `order`
    counter: (1,) uint64, the state of the random numbers
    """

    k: int
    track_of: Array
    bit_of: Array
    home: Array
    tracks: Array
    order: Array
    place_of: Array
    counter: Array


def new_playground(board: Board) -> Playground:
    rows, cols = np.divmod(np.arange(board.cells), board.width)
    span = board.width + board.height
    tracks = [rows, board.height + cols, span + rows + cols, 2 * span + board.width + rows - cols]
    track_of = np.stack(tracks, axis=1).astype(np.uint8)
    bit_of = cellsets.ONE << np.stack([cols, rows, cols, cols], axis=1).astype(np.uint64)
    home, copy = np.zeros((2, 2, 3 * span), np.uint64)
    order, place_of = np.zeros((2, board.cells), np.uint16)
    counter = np.zeros(1, np.uint64)
    return Playground(geometry(board).k, track_of, bit_of, home, copy, order, place_of, counter)


@subroutine
def load(ground: Playground, turns: Turns, row: int, seed: np.uint64) -> int:
    """Take up one game of a batch, and count its empty cells."""
    for side in range(2):
        for track in range(ground.tracks.shape[1]):
            ground.tracks[side, track] = 0
    empty_count = 0
    for cell in range(len(ground.order)):
        if cellsets.has(turns.empty, row, cell):
            ground.order[empty_count], ground.place_of[cell] = cell, empty_count
            empty_count += 1
        else:
            mark(ground, 1 - cellsets.has(turns.crosses, row, cell), cell)
    _copy(ground.tracks, ground.home)
    ground.counter[0] = seed
    return empty_count


@inlined
def reset(ground: Playground) -> None:
    _copy(ground.home, ground.tracks)


@inlined
def _copy(source: Array, target: Array) -> None:
    for side in range(2):
        for track in range(source.shape[1]):
            target[side, track] = source[side, track]


@inlined
def random_below(ground: Playground, limit: int) -> int:
    ground.counter[0] += GOLDEN
    return streams.below(mix(ground.counter[0]), limit)


@inlined
def wins(ground: Playground, side: int, cell: int) -> bool:
    """Whether a side's mark in this empty cell would give it k in a row."""
    won = False
    for direction in range(4):
        bit = ground.bit_of[np.uint64(cell), direction]
        marks = ground.tracks[np.uint64(side), ground.track_of[np.uint64(cell), direction]] | bit
        end = marks + bit & ~marks  # the carry stops just past the run that holds the cell
        last_k = end - (end >> np.uint64(ground.k))  # `end` itself too, if k don't fit below it
        won |= last_k & ~marks == 0
    return won


@inlined
def mark(ground: Playground, side: int, cell: int) -> None:
    for direction in range(4):
        track = ground.track_of[np.uint64(cell), direction]
        ground.tracks[np.uint64(side), track] |= ground.bit_of[np.uint64(cell), direction]


@inlined
def play(ground: Playground, side: int, cell: int, empty_count: int) -> bool:
    """Make a move on the copy, which has `empty_count` empty cells before it. True if it wins."""
    place, last = ground.place_of[np.uint64(cell)], np.uint64(empty_count - 1)
    moved = ground.order[last]
    ground.order[place], ground.place_of[moved] = moved, place
    ground.order[last], ground.place_of[np.uint64(cell)] = cell, last
    won = wins(ground, side, cell)
    mark(ground, side, cell)
    return won


@subroutine
def play_out(ground: Playground, side: int, empty_count: int) -> int:
    """Finish the copy's game with uniformly random moves: 1 if `side` wins, 0 or −1 otherwise.

    `side` is the one to move.
    """
    for ply in range(empty_count):
        cell = ground.order[np.uint64(random_below(ground, empty_count - ply))]
        if play(ground, (side + ply) & 1, cell, empty_count - ply):
            return 1 - 2 * (ply & 1)
    return 0
