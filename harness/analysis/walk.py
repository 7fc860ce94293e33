"""Visiting every position that two policies can reach, a whole ply at a time.

A position is a row of *marks*: the cell set of its crosses, then that of its noughts.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from harness.analysis.budget import Budget
from harness.errors import InputError, command
from harness.game import Batch, Board, Openings
from harness.game.rule_kernels import Node, wins_at
from harness.kernels import Array, cellsets, kernel
from harness.kernels.key_index import KeyIndex, grown
from harness.players import choice
from harness.players.player import Player
from harness.progress import progress_bar

# A batch -> (games, cells): the probability of each move.
Policy = Callable[[Batch], Array]

_CELLS_PER_CHUNK = 1 << 17  # keeps a chunk's arrays in the processor's cache


def any_move(batch: Batch) -> Array:
    """The policy that leaves no move out."""
    return choice.evenly(batch.legal, batch.board.cells)


def policy_of(player: Player) -> Policy:
    """The player's true move probabilities. Raises InputError once they prove to be unknown."""

    def check() -> None:
        if player.learns:
            raise InputError(
                f"{player.name} learns, so its moves depend on earlier games and have no fixed "
                f"odds. Freeze it with `learn: false`, or sample games with {command('run')}"
            )
        if player.scorer.depends_on_history:
            raise InputError(
                f"{player.name} keeps track of a game, so its move depends on the moves before, "
                f"and a position has no fixed odds. Sample games with {command('run')} or "
                f"{command('compare')} instead"
            )
        if player.scorer.is_timed:
            raise InputError(
                f"{player.name} has a `time` budget, so its moves depend on the clock and have no "
                f"fixed odds. Give it `nodes` instead, or sample games with {command('run')} or "
                f"{command('compare')}"
            )
        if player.scorer.uses_chance:
            raise InputError(
                f"{player.name} samples: its scores involve chance, so the probabilities of its "
                f"moves aren't known. Sample games with {command('run')} or {command('compare')} "
                "instead. A program without chance needs `deterministic: true`"
            )

    def policy(batch: Batch) -> Array:
        probabilities = player.probabilities(batch)
        check()  # a user's function is found out only when it first uses chance
        return probabilities

    check()
    return policy


class Layer(NamedTuple):
    """The unfinished positions of one ply, and the chances that its move ends the game."""

    ply: int
    marks: Array
    wins: float
    draws: float


class Moves(NamedTuple):
    """The moves that can be made in `batch`, which holds the rows `span` of a layer.

    The arrays have one row for each move, sorted by position and then by cell.
    """

    batch: Batch
    span: slice
    rows: Array  # of the batch
    cells: Array
    chances: Array
    won: Array
    goes_on: Array
    marks_after: Array

    def by_position(self, combine: np.ufunc, values: Array) -> Array:
        """(moves,) values -> (positions,), such as each position's sum or maximum."""
        return combine.reduceat(values, np.flatnonzero(np.diff(self.rows, prepend=-1)))


class Lookup:
    """One value for each position of a layer."""

    def __init__(self, marks: Array, values: Array) -> None:
        self._index, self._values = KeyIndex(marks.shape[1]), values
        self._index.add(marks)

    def __getitem__(self, marks: Array) -> Array:
        values: Array = self._values[self._index.find(marks)]
        return values

    def after(self, moves: Moves, if_won: float, if_drawn: float) -> Array:
        """(moves,): the value of the position, in this layer, that each move leads to."""
        values = np.where(moves.won, if_won, if_drawn).astype(self._values.dtype)
        values[moves.goes_on] = self[moves.marks_after.compress(moves.goes_on, axis=0)]
        return values


@dataclass(frozen=True)
class Walk:
    """The games that X's and O's policies can play from the openings."""

    board: Board
    policies: tuple[Policy, Policy]
    openings: Openings
    max_positions: int
    progress: bool = False

    def starts(self) -> dict[int, tuple[Array, float]]:
        """For each ply at which games begin: their marks, and the chance of each."""
        positions, starts = self.openings.starts(self.board), {}
        for ply in sorted({position.ply for position in positions}):
            batch = Batch.of([each for each in positions if each.ply == ply])
            starts[ply] = np.hstack([batch.crosses, batch.noughts]), 1 / len(positions)
        return starts

    def forward(self) -> Iterator[Layer]:
        """The layers from the first ply on, some of which may be empty.

        Raises InputError if they exceed the budget.
        """
        budget = Budget(self.board, self.max_positions)
        budget.check_forecast(self.openings.starts(self.board)[0], self._policy)
        starts, reached, visited = self.starts(), _Reached(self.board), 0
        with progress_bar(self.progress, None, "positions", fleeting=True) as bar:
            for ply in range(self.board.cells):
                if ply in starts:
                    marks, chance = starts.pop(ply)
                    reached.add(marks, np.full(len(marks), chance))
                if not len(reached) and not starts:
                    return
                marks, chances = reached.marks_and_chances()
                reached, wins, draws = _Reached(self.board), 0.0, 0.0
                visited += len(marks)
                budget.check(visited)
                for moves in self.moves(marks):
                    flow = chances[moves.span][moves.rows] * moves.chances
                    wins += float(flow[moves.won].sum())
                    if ply + 1 == self.board.cells:
                        draws += float(flow[~moves.won].sum())
                    onward = moves.marks_after.compress(moves.goes_on, axis=0)
                    reached.add(onward, flow[moves.goes_on])
                    budget.check(visited + len(reached))
                    bar.update(len(moves.batch))
                yield Layer(ply, marks, wins, draws)

    def backward(
        self, layers: Sequence[Layer], value_of: Callable[[Moves, Lookup], Array]
    ) -> Iterator[tuple[Layer, Lookup]]:
        """Value the layers from the last to the first.

        `value_of` takes some positions' moves and the next layer's values, and values those
        positions. Moves are worked out again, as keeping them would take many times the memory.
        """
        later = Lookup(layers[0].marks[:0], np.zeros(0))
        total = sum(len(layer.marks) for layer in layers)
        with progress_bar(self.progress, total, "positions", fleeting=True) as bar:
            for layer in reversed(layers):
                values = np.empty(len(layer.marks))
                for moves in self.moves(layer.marks):
                    values[moves.span] = value_of(moves, later)
                    bar.update(len(moves.batch))
                later = Lookup(layer.marks, values)
                yield layer, later

    def moves(self, marks: Array) -> Iterator[Moves]:
        """The moves from positions of one ply, a chunk of positions at a time."""
        start, size = 0, 1024  # small at first, so that a slow strategy's progress shows soon
        words = marks.shape[1] // 2
        while start < len(marks):
            span = slice(start, start + size)
            batch = Batch.from_marks(self.board, marks[span, :words], marks[span, words:])
            chances = self._policy(batch).ravel()
            playable = np.flatnonzero(chances > 0)
            rows = playable // self.board.cells
            cells = playable - rows * self.board.cells
            won, after = np.empty(len(rows), np.bool_), marks[span].take(rows, axis=0)
            positions = Node(batch.lines, batch.codes, batch.empty, 0)
            _make_moves(positions, batch.side, rows, cells, after, won)
            goes_on = ~won & (batch.ply + 1 < self.board.cells)
            yield Moves(batch, span, rows, cells, chances[playable], won, goes_on, after)
            start, size = span.stop, _CELLS_PER_CHUNK // self.board.cells

    def _policy(self, batch: Batch) -> Array:
        if batch.ply < self.openings.random_plies:
            return choice.evenly(batch.legal & self.openings.area(self.board), self.board.cells)
        return self.policies[batch.side](batch)


class _Reached:
    """The distinct positions of one ply so far, and the chance of reaching each."""

    def __init__(self, board: Board) -> None:
        self._index = KeyIndex(2 * cellsets.words_for(board.cells))
        self._chances = np.zeros(0)

    def __len__(self) -> int:
        return len(self._index)

    def add(self, marks: Array, chances: Array) -> None:
        entries, _ = self._index.add(marks)
        self._chances = grown(self._chances, len(self))
        np.add.at(self._chances, entries, chances)

    def marks_and_chances(self) -> tuple[Array, Array]:
        return self._index.keys[: len(self)].copy(), self._chances[: len(self)]


@kernel
def _make_moves(
    positions: Node, side: int, rows: Array, cells: Array, marks: Array, won: Array
) -> None:
    """Add each move to its row of marks (moves, 2 * words), and note whether it won.

    rows, cells, won: (moves,)
    """
    for move in range(len(rows)):
        cellsets.add(marks, move, cells[move] + side * 32 * marks.shape[1])
        node = Node(positions.lines, positions.codes, positions.empty, rows[move])
        won[move] = wins_at(node, side, cells[move])
