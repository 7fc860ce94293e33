"""Random games to the end, on a board that is quick to mark and to reset.

Each row, column and diagonal is a *track*: one word of bits for each side. A move then touches
four words, however many lines pass through its cell.
Rules: with or without gravity, and k or more in a row win.
"""

from typing import NamedTuple

import numpy as np

from harness.game import Board, Turns, streams
from harness.game.geometry import geometry
from harness.game.rule_kernels import Node, is_legal
from harness.kernels import Array, as_int, cellsets, inlined, subroutine
from harness.kernels.hashing import GOLDEN, mix


class Playground(NamedTuple):
    """A position to play out from, and a copy of it to play on.

    drop: as in `geometry`
    track_of: (cells, 4) uint8, the tracks through each cell
    bit_of: (cells, 4) uint64, the cell's bit in each of them
    home, tracks: (2, tracks) uint64, the marks of X and O in the position and in the copy
    home_order, order: (cells,) uint16, beginning with the legal moves of each, in any order
    place_of: (cells,) uint16, where each legal move is in `order`
    counter: (1,) uint64, the state of the random numbers
    """

    k: int
    drop: int
    track_of: Array
    bit_of: Array
    home: Array
    tracks: Array
    home_order: Array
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
    home_order, order, place_of = np.zeros((3, board.cells), np.uint16)
    lines, counter = geometry(board), np.zeros(1, np.uint64)
    return Playground(
        lines.k, lines.drop, track_of, bit_of, home, copy, home_order, order, place_of, counter
    )


@subroutine
def load(ground: Playground, turns: Turns, row: int, seed: np.uint64) -> int:
    """Take up one game of a batch, and count its legal moves."""
    for side in range(2):
        for track in range(ground.tracks.shape[1]):
            ground.tracks[side, track] = 0
    node, move_count = Node(turns.lines, turns.codes, turns.empty, row), 0
    for cell in range(len(ground.order)):
        if is_legal(node, cell):
            ground.home_order[move_count] = cell
            _list_move(ground, cell, move_count)
            move_count += 1
        elif not cellsets.has(turns.empty, row, cell):
            mark(ground, 1 - cellsets.has(turns.crosses, row, cell), cell)
    _copy(ground.tracks, ground.home)
    ground.counter[0] = seed
    return move_count


@inlined
def reset(ground: Playground, move_count: int) -> None:
    """Go back to the position, which has `move_count` legal moves."""
    _copy(ground.home, ground.tracks)
    if ground.drop:  # otherwise playing has only shuffled them
        for place in range(move_count):
            _list_move(ground, ground.home_order[place], place)


@inlined
def _list_move(ground: Playground, cell: int, place: int) -> None:
    ground.order[np.uint64(place)], ground.place_of[np.uint64(cell)] = cell, place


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
def play(ground: Playground, side: int, cell: int, move_count: int) -> tuple[bool, int]:
    """Make one of the copy's legal moves. Returns whether it wins, and how many there are now."""
    place = ground.place_of[np.uint64(cell)]
    if 0 < ground.drop <= as_int(cell):
        _list_move(ground, as_int(cell) - ground.drop, place)
    else:
        move_count -= 1
        _list_move(ground, ground.order[np.uint64(move_count)], place)
        _list_move(ground, cell, move_count)
    won = wins(ground, side, cell)
    mark(ground, side, cell)
    return won, move_count


@subroutine
def play_out(ground: Playground, side: int, move_count: int) -> int:
    """Finish the copy's game with uniformly random moves: 1 if `side` wins, 0 or −1 otherwise.

    `side` is the one to move.
    """
    ply = 0
    while move_count > 0:
        cell = ground.order[np.uint64(random_below(ground, move_count))]
        won, move_count = play(ground, (side + ply) & 1, cell, move_count)
        if won:
            return 1 - 2 * (ply & 1)
        ply += 1
    return 0
