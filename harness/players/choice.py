"""The parts of the step from scores to a move. Each narrows or draws from sets of cells.

Sets are (games, words) uint64, scores and weights (games, cells) float64, keys (games,) uint64.
"""

import numpy as np

from harness.game import streams
from harness.kernels import Array, cellsets, count_bits, kernel, lowest_bit
from harness.search.scores import Scores


def best_of(sets: Array, scores: Scores) -> Array:
    """Each set's cells that tie for the highest score."""
    best = np.zeros_like(sets)
    _keep_best(sets, scores.values, scores.tolerance, best)
    return best


def most_preferred(sets: Array, order: Array) -> Array:
    """Each set's one cell that comes first in `order`, a (cells,) permutation."""
    preferred = np.zeros_like(sets)
    _keep_first(sets, order, preferred)
    return preferred


def first_in_own_order(sets: Array, order_keys: Array) -> Array:
    """(games,) uint16: each set's first cell, in the order that its (games,) key stands for."""
    cells = np.empty(len(sets), np.uint16)
    _first_by_rank(sets, order_keys, cells)
    return cells


def softmax(sets: Array, scores: Scores, temperature: float) -> Array:
    """(games, cells): each set's cells weighted by exp(score / temperature), summing to 1."""
    cells = scores.values.shape[1]
    values = np.where(cellsets.to_masks(sets, cells), scores.values, -np.inf)
    with np.errstate(over="ignore"):
        weights: Array = np.exp((values - values.max(axis=1, keepdims=True)) / temperature)
    weights[cellsets.to_masks(best_of(sets, scores), cells)] = 1.0
    weights /= weights.sum(axis=1, keepdims=True)
    return weights


def evenly(sets: Array, cells: int) -> Array:
    """(games, cells): equal weights on each set's cells, summing to 1."""
    weights: Array = cellsets.to_masks(sets, cells) / cellsets.sizes(sets)[:, None]
    return weights


def draw_evenly(sets: Array, keys: Array, ply: int, purpose: int = streams.FOR_CHOICE) -> Array:
    """(games,) uint16: one cell of each set."""
    cells, ranks = np.zeros(len(sets), np.uint16), np.zeros(len(sets), np.int32)
    words = sets.T.copy() if sets.shape[1] > 1 else np.ascontiguousarray(sets.T)
    _draw_evenly(words, keys, ply, purpose, ranks, cells)
    return cells


def draw_weighted(weights: Array, keys: Array, ply: int) -> Array:
    """(games,) uint16: one cell for each row of weights."""
    running = weights.cumsum(axis=1)
    marks = streams.fractions(streams.draws(keys, ply, streams.FOR_CHOICE)) * running[:, -1]
    cells: Array = (running > marks[:, None]).argmax(axis=1).astype(np.uint16)
    return cells


@kernel
def _keep_best(sets: Array, values: Array, tolerance: Array, best: Array) -> None:
    for row in range(len(sets)):
        highest = -np.inf
        for word in range(sets.shape[1]):
            bits = sets[row, word]
            while bits:
                highest = max(highest, values[row, 64 * word + lowest_bit(bits)])
                bits &= bits - cellsets.ONE
        for word in range(sets.shape[1]):
            bits = sets[row, word]
            while bits:
                bit = lowest_bit(bits)
                ties = values[row, 64 * word + bit] >= highest - tolerance[row]
                best[row, word] |= np.uint64(ties) << np.uint64(bit)
                bits &= bits - cellsets.ONE


@kernel
def _keep_first(sets: Array, order: Array, preferred: Array) -> None:
    for row in range(len(sets)):
        for cell in order:
            if cellsets.has(sets, row, cell):
                cellsets.add(preferred, row, cell)
                break


@kernel
def _first_by_rank(sets: Array, order_keys: Array, cells: Array) -> None:
    for row in range(len(sets)):
        lowest = ~np.uint64(0)
        for word in range(sets.shape[1]):
            bits = sets[row, word]
            while bits:
                cell = 64 * word + lowest_bit(bits)
                # A cell's rank doesn't depend on the ply, so the order holds for the whole game.
                rank = streams.draw(order_keys[row], cell, streams.FOR_CHOICE)
                if rank <= lowest:
                    lowest, cells[row] = rank, cell
                bits &= bits - cellsets.ONE


@kernel
def _draw_evenly(
    words: Array, keys: Array, ply: int, purpose: int, ranks: Array, cells: Array
) -> None:
    """Each inner loop runs over the games, so that it is vectorised.

    words: (words, games), the sets, which it overwrites if there are several words
    ranks, cells: (games,) zeros
    """
    games, chosen = len(cells), words[0]
    for word in range(len(words)):
        for row in range(games):
            ranks[row] += count_bits(words[word, row])
    for row in range(games):
        ranks[row] = streams.below(streams.draw(keys[row], ply, purpose), ranks[row])
    for word in range(1, len(words)):
        for row in range(games):
            this, following = chosen[row], words[word, row]
            lies_further = ranks[row] >= count_bits(this)
            chosen[row] = following if lies_further else this
            ranks[row] -= count_bits(this) * lies_further
            cells[row] += 64 * lies_further
    for row in range(games):
        cells[row] += cellsets.nth_bit(chosen[row], ranks[row])
