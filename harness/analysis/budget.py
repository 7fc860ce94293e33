"""How many positions a walk may visit, and how to tell early that it would visit more."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from math import comb

import numpy as np
import psutil

from harness.errors import InputError, argument, command
from harness.game import Batch, Board, Games, Position, streams
from harness.kernels import Array, cellsets
from harness.players import choice

MAX_POSITIONS = 10_000_000
_BYTES_PER_POSITION = 100  # at most, for every 64 cells, while the tables of a ply grow
_MOST_ENTRIES = 1 << 30  # what a KeyIndex can number
_SAMPLE_GAMES = 16
_FORECAST_MARGIN = 3


@dataclass(frozen=True)
class Budget:
    """A position counts once for every 64 cells of the board, as it takes that much more room."""

    board: Board
    max_positions: int

    @property
    def limit(self) -> int:
        """How many positions of this board may be visited."""
        return min(self.max_positions, _most_in_memory()) // cellsets.words_for(self.board.cells)

    def check(self, positions: int) -> None:
        if positions > self.limit:
            raise self._refusal()

    def check_forecast(self, start: Position, policy: Callable[[Batch], Array]) -> None:
        """Refuse at once if a few sample games show that the walk is far beyond the budget.

        This is Knuth's estimate of a tree's size, less the positions that other move orders
        share. It tends to fall short, which `check` makes up for.
        """
        if _most_positions(self.board) <= self.limit:
            return
        keys = streams.game_keys(0, np.arange(_SAMPLE_GAMES))
        batch, record = Batch.of([start] * len(keys), keys), Games.blank(self.board, len(keys))
        widths, total = np.ones(len(keys)), 0.0
        while len(batch):
            total += widths[batch.ids].sum() / _SAMPLE_GAMES
            if total > _FORECAST_MARGIN * self.limit:
                raise self._refusal()
            playable = cellsets.from_masks(policy(batch) > 0)
            branches = cellsets.sizes(playable)
            own_marks = (batch.ply - start.ply) // 2 + 1
            # With fewer branches than marks, few of the marks could have been the last one.
            orders = np.where(branches == cellsets.sizes(batch.legal), own_marks, branches)
            cells = choice.draw_evenly(playable, batch.keys, batch.ply)
            if self.board.gravity:
                orders = np.minimum(orders, _own_marks_on_top(batch, cells))
            widths[batch.ids] *= branches / np.minimum(orders, own_marks)
            batch.advance(cells, record)

    def _refusal(self) -> InputError:
        if self.max_positions > _most_in_memory():
            bound, remedy = "what this machine's memory holds", ""
        else:
            bound, remedy = "the budget", f", or raise the budget with {argument('max_positions')}"
        return InputError(
            f"this takes more than {self.limit:,} positions of {self.board}, which is {bound}. "
            f"Sample games with {command('run')} or {command('compare')}, "
            f"or take a smaller board{remedy}"
        )


def _own_marks_on_top(batch: Batch, cells: Array) -> Array:
    """(games,): how many of the mover's marks could be its last, once it has played the cells."""
    board, noughts = batch.board, batch.noughts
    own = cellsets.to_masks(noughts if batch.side else batch.crosses, board.cells)
    taken = cellsets.to_masks(batch.crosses | noughts, board.cells)
    own[np.arange(len(batch)), cells] = taken[np.arange(len(batch)), cells] = True
    own[:, board.width :] &= ~taken[:, : -board.width]
    counts: Array = own.sum(axis=1)
    return counts


def _most_positions(board: Board) -> int:
    """The grids whose counts are legal, whether or not a game can reach them."""
    plies = range(min(board.cells, 64))
    return sum(_ways_to_fill(board, ply) * comb(ply, ply // 2) for ply in plies)


def _ways_to_fill(board: Board, marks: int) -> int:
    """How many sets of cells that many marks can stand on."""
    if not board.gravity:
        return comb(board.cells, marks)
    # The ways to share them among the columns, by inclusion and exclusion of overfull ones.
    width, too_many = board.width, board.height + 1
    return sum(
        (-1 if overfull % 2 else 1) * comb(width, overfull) * comb(rest + width - 1, width - 1)
        for overfull, rest in enumerate(range(marks, -1, -too_many))
    )


@cache
def _most_in_memory() -> int:
    return min(int(psutil.virtual_memory().total) // _BYTES_PER_POSITION, _MOST_ENTRIES)
