"""What a batch-scoring class is shown: one turn in each of many games."""

from functools import cached_property

import numpy as np

from harness.game import MARKS, Batch, Board, Position, streams
from harness.kernels import Array, cellsets


class Turn:
    """The same ply of many games on one board, seen from the side to move.

    `len(turn)` is the number of games. Column c of a games × cells array is cell c + 1.
    """

    def __init__(self, batch: Batch, candidates: Array) -> None:
        self._batch = batch
        self._candidates = candidates
        self._numbers_drawn = 0

    def __len__(self) -> int:
        return len(self._batch)

    @property
    def board(self) -> Board:
        return self._batch.board

    @property
    def ply(self) -> int:
        """How many moves have been made in each game."""
        return self._batch.ply

    @property
    def to_move(self) -> str:
        """Whose turn it is: "x" or "o"."""
        return MARKS[self._batch.side]

    @cached_property
    def candidates(self) -> Array:
        """(games, cells) bool: the moves whose scores will be read."""
        return cellsets.to_masks(self._candidates, self.board.cells)

    @cached_property
    def grid(self) -> Array:
        """(games, height, width): 1 for the side to move, −1 for the other, 0 for empty."""
        batch, board = self._batch, self.board
        crosses = cellsets.to_masks(batch.crosses, board.cells).astype(np.int64)
        grid = crosses - cellsets.to_masks(batch.noughts, board.cells)
        return (-grid if batch.side else grid).reshape(len(batch), board.height, board.width)

    @cached_property
    def mine(self) -> Array:
        """(games, lines): the mover's marks in each of `board.lines`."""
        return self._marks_in_lines(self._batch.side)

    @cached_property
    def theirs(self) -> Array:
        """(games, lines): the other side's marks in each of `board.lines`."""
        return self._marks_in_lines(1 - self._batch.side)

    @cached_property
    def positions(self) -> list[Position]:
        return self._batch.positions()

    def random(self) -> Array:
        """(games, cells) fresh floats from 0 up to 1, seeded for each game and ply."""
        cells = self.board.cells
        keys = streams.draws(self._batch.keys, self.ply, streams.FOR_SCORER)
        counters = np.arange(self._numbers_drawn, self._numbers_drawn + cells)
        self._numbers_drawn += cells
        cell_keys = keys[:, None] ^ streams.game_keys(0, counters + 1)
        return streams.fractions(streams.draws(cell_keys.ravel(), 0, 0)).reshape(-1, cells)

    def _marks_in_lines(self, side: int) -> Array:
        codes = self._batch.codes[:, : len(self.board.lines)]
        return (codes >> 8 * side & 255).astype(np.int64)
