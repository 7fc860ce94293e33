"""The solver's memory of positions that it has decided, mirror images and rotations included.

Rules: they are the same in every mirror image and rotation, or with gravity from left to right.
"""

from typing import NamedTuple

import numpy as np

from harness.game import Board
from harness.kernels import Array, as_int, cellsets, inlined, subroutine
from harness.kernels.hashing import mix

FAILS, SUCCEEDS, UNKNOWN = range(3)

_MOST_BYTES = 1 << 28


class Transpositions(NamedTuple):
    """Whole positions are compared, never hashes alone, so a verdict can't be the wrong one's.

    symmetries: (cells, symmetries) where each of the board's symmetries sends a cell
    images: (symmetries, 2 * words) the present position's crosses and noughts under each
    slots: (a power of two, 2 * words + 1) a position, then 4 × effort + 2 × attacker + verdict
    """

    symmetries: Array
    images: Array
    slots: Array


def new_transpositions(board: Board, positions: int) -> Transpositions:
    """Room for about that many positions, within a fixed limit of memory."""
    grid = np.arange(board.cells).reshape(board.height, board.width)
    grids = [grid, grid[::-1], grid[:, ::-1], grid[::-1, ::-1]]
    if board.gravity:
        grids = [grid, grid[:, ::-1]]
    elif board.width == board.height:
        grids += [each.T for each in grids]
    symmetries = np.stack([each.ravel() for each in grids], axis=1)
    width = 2 * cellsets.words_for(board.cells)
    room = max(2, min(positions, _MOST_BYTES // (8 * (width + 1))))
    slots = np.zeros((1 << room.bit_length() - 1, width + 1), np.uint64)
    return Transpositions(symmetries, np.zeros((len(grids), width), np.uint64), slots)


@inlined
def load(known: Transpositions, empty: Array, crosses: Array, row: int) -> None:
    """Make one game of a batch the present position. empty, crosses: (games, words)"""
    for image in range(len(known.images)):
        for word in range(known.images.shape[1]):
            known.images[image, word] = 0
    for cell in range(len(known.symmetries)):
        if not cellsets.has(empty, row, cell):
            toggle(known, 1 - cellsets.has(crosses, row, cell), cell)


@inlined
def toggle(known: Transpositions, side: int, cell: int) -> None:
    """Add a mark to the present position, or take it back."""
    for image in range(len(known.images)):
        bit = known.symmetries[cell, image] + side * 32 * known.images.shape[1]
        known.images[image, np.uint64(bit >> 6)] ^= cellsets.ONE << np.uint64(bit & 63)


@subroutine
def recall(known: Transpositions, attacker: int) -> int:
    """The verdict on the present position, or UNKNOWN."""
    image, pair = _locate(known, attacker)
    for slot in range(pair, pair + 2):
        note = np.int64(known.slots[slot, -1])
        same = note > 0 and note >> 1 & 1 == attacker
        for word in range(known.images.shape[1]):
            same &= known.slots[slot, word] == known.images[image, word]
        if same:
            return int(note & 1)
    return UNKNOWN


@subroutine
def remember(known: Transpositions, attacker: int, verdict: int, effort: int) -> None:
    """Of a pair of slots, the first keeps the costliest verdict and the second the latest."""
    image, pair = _locate(known, attacker)
    note = np.uint64(4 * (effort + 1) + 2 * attacker + verdict)
    slot = pair + (note < known.slots[pair, -1])
    if slot == pair:
        for word in range(known.slots.shape[1]):
            known.slots[pair + 1, word] = known.slots[pair, word]
    for word in range(known.images.shape[1]):
        known.slots[slot, word] = known.images[image, word]
    known.slots[slot, -1] = note


@inlined
def _locate(known: Transpositions, attacker: int) -> tuple[int, int]:
    """The image that stands for them all, which has the lowest hash, and its first slot."""
    lowest, chosen = ~np.uint64(0), 0
    for image in range(len(known.images)):
        bits = np.uint64(attacker)
        for word in range(known.images.shape[1]):
            bits = mix(bits + known.images[image, word])
        if bits <= lowest:
            lowest, chosen = bits, image
    return chosen, as_int(lowest & np.uint64(len(known.slots) - 2))
