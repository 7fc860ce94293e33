"""Games of a table against itself, and the board that the search expected at each move."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from harness.game import Batch, Games, streams
from harness.kernels import Array
from harness.players import choice, tactics
from harness.search.alpha_beta import score_by_search
from harness.search.evaluation import Horizon
from harness.studies.discovery.table import Table

RULES = ["win", "block"]
UNFINISHED = -1
_FEWEST_RANDOM_PLIES, _MOST_RANDOM_PLIES = 2, 6
_RANDOM_MOVES = 0.03  # the share of the later moves
_WIN_UNIT = 1e9


class Leaves(NamedTuple):
    """For each move, the end of the line of play that its search expected. All are (moves, ...).

    keys: its game's
    results: as in Games if the line ends the game, or else UNFINISHED
    movers: who moves at the leaf, 0 for X and 1 for O
    counts: (moves, 2, shapes), as `Table.counts` gives them there
    strayed: whether a random move was played instead
    """

    keys: Array
    results: Array
    movers: Array
    counts: Array
    strayed: Array

    @classmethod
    def joined(cls, parts: Sequence["Leaves"]) -> "Leaves":
        """Game by game, in an order that doesn't depend on how the games were shared out."""
        fields = [np.concatenate(each) for each in zip(*parts, strict=True)]
        order = np.argsort(fields[0], kind="stable")
        return cls(*(each[order] for each in fields))


def self_play(table: Table, depth: int, keys: Array) -> Iterator[Leaves]:
    """Play a game for each of the (games,) random keys. Yields the leaves ply by ply."""
    search = TableSearch(table)
    batch, record = Batch.start(table.board, keys.copy()), Games.blank(table.board, len(keys))
    while len(batch):
        cells = choice.draw_evenly(batch.legal, batch.keys, batch.ply, streams.FOR_RANDOM_MOVE)
        if batch.ply >= min(_FEWEST_RANDOM_PLIES, table.board.cells - 1):
            best = search.best_moves(batch, tactics.candidates(batch, RULES), depth)
            cells = np.where(_plays_at_random(batch), cells, best)
            results, counts = search.follow(batch, best, depth, record)
            movers = np.full(len(batch), (batch.side + depth) % 2, np.int8)
            yield Leaves(batch.keys.copy(), results, movers, counts, cells != best)
        batch.advance(cells, record)


def _plays_at_random(batch: Batch) -> Array:
    """(games,) bool"""
    lengths = np.uint64(_MOST_RANDOM_PLIES - _FEWEST_RANDOM_PLIES + 1)
    is_opening = batch.ply < _FEWEST_RANDOM_PLIES + batch.keys % lengths
    chance = streams.fractions(streams.draws(batch.keys, batch.ply, streams.FOR_EPSILON))
    return np.asarray(is_opening | (chance < _RANDOM_MOVES))


class TableSearch:
    def __init__(self, table: Table) -> None:
        self._table, self._evaluation = table, cache(table.evaluation)

    def best_moves(self, batch: Batch, candidates: Array, depth: int) -> Array:
        """(games,) cells"""
        return choice.draw_evenly(self.best_sets(batch, candidates, depth), batch.keys, batch.ply)

    def best_sets(self, batch: Batch, candidates: Array, depth: int) -> Array:
        """(games, words): the candidates that tie for best."""
        evaluation = self._evaluation(batch.side, depth).for_batch(batch)
        scores = score_by_search(batch, candidates, evaluation, Horizon(depth, _WIN_UNIT), False)
        return choice.best_of(candidates, scores)

    def follow(self, batch: Batch, cells: Array, depth: int, record: Games) -> tuple[Array, Array]:
        """The `results` and `counts` of Leaves, after these moves and the best play from there.

        `record` is scratch.
        """
        line = batch.take(np.arange(len(batch)))
        line.ids[:] = np.arange(len(batch))
        record.results[:] = UNFINISHED
        line.advance(cells, record)
        for left in range(depth - 1, 0, -1):
            if len(line):
                line.advance(self.best_moves(line, line.legal, left), record)
        counts = np.zeros((len(batch), *self._table.weights.shape), np.int16)
        counts[line.ids] = self._table.counts(line)
        return record.results[: len(batch)].copy(), counts
