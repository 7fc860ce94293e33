"""How many positions a walk may visit, and how to tell early that it would visit more."""

from collections.abc import Callable
from dataclasses import dataclass
from math import comb

import numpy as np
import psutil

from harness.errors import InputError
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
            widths[batch.ids] *= branches / np.minimum(orders, own_marks)
            batch.advance(choice.draw_evenly(playable, batch.keys, batch.ply), record)

    def _refusal(self) -> InputError:
        if self.max_positions > _most_in_memory():
            bound, remedy = "what this machine's memory holds", ""
        else:
            bound, remedy = "the budget", ", or raise the budget with --max-positions"
        return InputError(
            f"this takes more than {self.limit:,} positions of {self.board}, which is {bound}. "
            f"Sample games with `mnk run` or `mnk compare`, or take a smaller board{remedy}"
        )


def _most_positions(board: Board) -> int:
    """The grids whose counts are legal, whether or not a game can reach them."""
    return sum(comb(board.cells, ply) * comb(ply, ply // 2) for ply in range(min(board.cells, 64)))


def _most_in_memory() -> int:
    return min(int(psutil.virtual_memory().total) // _BYTES_PER_POSITION, _MOST_ENTRIES)
