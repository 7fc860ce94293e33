"""How far a heuristic looks ahead: to a fixed depth, or one ply deeper at a time within a budget.

Nothing is carried from one depth to the next, so a budgeted move has exactly the scores of the
deepest search that finished.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np

from harness.game import Batch, Board
from harness.game.rules import most_moves
from harness.kernels import Array, cellsets
from harness.kernels.meter import Meter
from harness.search.evaluation import Horizon
from harness.search.scores import Scores

# As `Scorer.score`, to one horizon. A row in which the meter runs out may get any scores.
Search = Callable[[Batch, Array, bool, Horizon, Meter | None], Scores]


@dataclass
class Lookahead:
    """With a budget of `nodes` or `seconds` for each move, `deepest` is as far as it may go.

    `seconds_per_node` is a rough guess. `begin_move` is called as each move's time starts to run.
    `overhead` is the part of a move's seconds that its scorer needs outside the search.
    `latest` is the horizon behind the latest scores, which gives them their labels.
    """

    deepest: Horizon
    nodes: int | None
    seconds: float | None
    seconds_per_node: float
    begin_move: Callable[[], None]
    overhead: float = 0.0
    latest: Horizon = field(init=False)

    def __post_init__(self) -> None:
        self.latest = self.deepest

    @property
    def has_budget(self) -> bool:
        return bool(self.nodes or self.seconds)

    def score(
        self, search: Search, batch: Batch, candidates: Array, exact: bool
    ) -> tuple[Scores, Array]:
        """The scores, and the (games,) depths behind them: 0 where there is no choice to make."""
        rows = cellsets.rows_with_a_choice(candidates, exact)
        depths = np.zeros(len(batch), np.int64)
        if not self.has_budget:
            depths[rows] = self.deepest.depth
            return search(batch, candidates, exact, self.deepest, None), depths
        scores = Scores.zeros(batch)
        for some, meter in self._meters(rows):
            found, depths[some] = self._deepen(
                search, batch.take(some), candidates[some], exact, meter
            )
            scores.values[some], scores.tolerance[some] = found
            self.latest = self.deepest._replace(depth=int(depths[some[-1]]))
        return scores, depths

    @contextmanager
    def held_at(self, depth: int) -> Iterator[None]:
        """In the block it searches to that depth, whatever that costs."""
        before = self.deepest, self.nodes, self.seconds
        self.deepest, self.nodes, self.seconds = self.deepest._replace(depth=depth), None, None
        self.latest = self.deepest
        try:
            yield
        finally:
            self.deepest, self.nodes, self.seconds = before

    def seconds_per_move(self, board: Board) -> float:
        """A rough guess."""
        nodes = _nodes_searched(board, self.deepest)
        if self.nodes:
            nodes = min(nodes, max(self.nodes, most_moves(board)))
        return min(self.seconds_per_node * nodes, self.seconds or math.inf)

    def _meters(self, rows: Array) -> Iterator[tuple[Array, Meter]]:
        """The rows that are searched together. A timed move has the clock to itself."""
        if self.seconds:
            seconds = max(self.seconds - self.overhead, self.seconds / 2)
            for row in rows[:, None]:
                self.begin_move()
                yield row, Meter.of_time(seconds, self.seconds_per_node)
        elif self.nodes and len(rows):
            yield rows, Meter.of_nodes(len(rows), self.nodes)

    def _deepen(
        self, search: Search, batch: Batch, candidates: Array, exact: bool, meter: Meter
    ) -> tuple[Scores, Array]:
        """A row stops when its budget runs out, or when it has found who wins."""
        allowed = cellsets.to_masks(candidates, batch.board.cells)
        scores = search(batch, candidates, exact, self.deepest._replace(depth=1), None)
        meter.nodes_left[:] -= allowed.sum(axis=1)
        depths = np.ones(len(batch), np.int64)
        for depth in range(2, min(self.deepest.depth, batch.board.cells - batch.ply) + 1):
            best = scores.values.max(axis=1, where=allowed, initial=-np.inf)
            rows = np.flatnonzero((meter.nodes_left > 0) & (np.abs(best) < self.deepest.win_unit))
            if not len(rows) or meter.seconds_left() <= 0:
                break
            their_meter = meter._replace(nodes_left=meter.nodes_left[rows])
            horizon = self.deepest._replace(depth=depth)
            deeper = search(batch.take(rows), candidates[rows], exact, horizon, their_meter)
            meter.nodes_left[rows] = their_meter.nodes_left
            has_finished = their_meter.nodes_left >= 0
            finished = rows[has_finished]
            scores.values[finished] = deeper.values[has_finished]
            scores.tolerance[finished] = deeper.tolerance[has_finished]
            depths[finished] = depth
        return scores, depths


def _nodes_searched(board: Board, horizon: Horizon) -> float:
    """A rough guess for one move."""
    # Good move ordering brings the replies down to a few, but not one's own moves.
    counts = range(board.cells, 0, -1)[: horizon.depth]
    moves = [min(count, horizon.beam or count) for count in counts]
    moves[-1] = counts[-1]
    moves = [min(count, most_moves(board)) for count in moves]
    nodes: float = math.prod(count**0.35 if ply % 2 else count for ply, count in enumerate(moves))
    return min(nodes, 3.0 ** min(board.cells, 100))
