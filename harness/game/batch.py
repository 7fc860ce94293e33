"""Many games on one board, all at the same ply, and the record of how they went."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from harness.game.board import Board
from harness.game.geometry import (
    Geometry,
    WordSteps,
    add_to_lines,
    code_width,
    geometry,
    mark_of,
    word_steps,
)
from harness.game.position import Position
from harness.game.rule_kernels import legal_sets
from harness.kernels import Array, cellsets, kernel, lowest_bit

# A result is the number of half points that X took.
O_WINS, DRAW, X_WINS = range(3)
RESULT_NAMES = ("o", "draw", "x")
# Why a game was forfeited. Its `faults` entry is the index here.
FAULT_KINDS = ("", "error", "illegal", "timeout", "crash")

_EACH_CODE = np.uint64(0x0001000100010001)


@dataclass(frozen=True)
class Games:
    """Finished games.

    moves: (games, cells) int16, cells from 0; only the first `lengths` of a row mean anything
    lengths: (games,) int16
    results: (games,) int8: O_WINS, DRAW or X_WINS
    faults: (games,) int8, from FAULT_KINDS; if not 0, the loser failed to make the next move
    """

    moves: Array
    lengths: Array
    results: Array
    faults: Array

    @classmethod
    def blank(cls, board: Board, count: int) -> "Games":
        moves = np.zeros((count, board.cells), np.int16)
        results, faults = np.zeros((2, count), np.int8)
        return cls(moves, np.zeros(count, np.int16), results, faults)

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, rows: slice | Array) -> "Games":
        return Games(self.moves[rows], self.lengths[rows], self.results[rows], self.faults[rows])

    def __setitem__(self, rows: slice | Array, games: "Games") -> None:
        self.moves[rows], self.lengths[rows] = games.moves, games.lengths
        self.results[rows], self.faults[rows] = games.results, games.faults

    def cells_of(self, row: int) -> list[int]:
        """One game's moves as users see them, from 1."""
        return [int(cell) + 1 for cell in self.moves[row, : self.lengths[row]]]


class History(NamedTuple):
    """One game's moves so far, as cells from 0. Nobody chose the first `opening_plies`."""

    moves: tuple[int, ...]
    opening_plies: int = 0


@dataclass(slots=True)
class Batch:
    """Unfinished games that advance in lockstep.

    empty, crosses: (games, words) uint64 cell sets
    codes: (games, lines) uint16, each line's marks as in `geometry`, and padding after them
    keys: (games,) uint64, the source of each game's random numbers
    ids: (games,) uint32, the row that each game began in; rows move as other games end
    history: how a batch of one game came about, for a scorer that `follows_games`
    """

    board: Board
    lines: Geometry
    ply: int
    empty: Array
    crosses: Array
    codes: Array
    keys: Array
    ids: Array
    history: History | None = None

    @classmethod
    def start(cls, board: Board, keys: Array) -> "Batch":
        """One empty board for each key. The batch takes the array over."""
        count = len(keys)
        empty = np.repeat(all_cells(board), count, axis=0)
        codes = np.zeros((count, code_width(board)), np.uint16)
        ids = np.arange(count, dtype=np.uint32)
        return cls(board, geometry(board), 0, empty, np.zeros_like(empty), codes, keys, ids)

    @classmethod
    def from_marks(
        cls, board: Board, crosses: Array, noughts: Array, keys: Array | None = None
    ) -> "Batch":
        """Positions of one ply, each side's marks given as (games, words) cell sets."""
        batch = cls.start(board, np.zeros(len(crosses), np.uint64) if keys is None else keys)
        batch.crosses |= crosses
        batch.empty &= ~(crosses | noughts)
        batch.ply = int(cellsets.sizes(crosses[:1] | noughts[:1]).sum())
        for side, marks in enumerate((crosses, noughts)):
            _count_marks(batch.lines, np.ascontiguousarray(marks), side, batch.codes)
        return batch

    @classmethod
    def of(cls, positions: Sequence[Position], keys: Array | None = None) -> "Batch":
        """Positions of one board and ply."""
        board = positions[0].board
        crosses = cellsets.from_integers((each.crosses for each in positions), board.cells)
        noughts = cellsets.from_integers((each.noughts for each in positions), board.cells)
        return cls.from_marks(board, crosses, noughts, keys)

    def __len__(self) -> int:
        return len(self.ids)

    def __reduce__(self) -> tuple[Any, ...]:
        arrays = (self.empty, self.crosses, self.codes, self.keys, self.ids)
        return _with_lines, (self.board, self.ply, *arrays, self.history)

    @property
    def side(self) -> int:
        """Who moves: 0 for X, 1 for O."""
        return self.ply % 2

    @property
    def noughts(self) -> Array:
        """(games, words) cell sets."""
        noughts: Array = all_cells(self.board) & ~(self.empty | self.crosses)
        return noughts

    @property
    def legal(self) -> Array:
        """(games, words) cell sets: where the side to move may play."""
        return legal_sets(self.board, self.empty)

    def positions(self) -> list[Position]:
        marks = zip(*map(cellsets.to_integers, (self.crosses, self.noughts)), strict=True)
        return [Position(self.board, crosses, noughts) for crosses, noughts in marks]

    def take(self, rows: Array) -> "Batch":
        """A copy of some rows, given by number."""
        marks = self.empty.take(rows, 0), self.crosses.take(rows, 0), self.codes.take(rows, 0)
        games = self.keys.take(rows), self.ids.take(rows)
        return Batch(self.board, self.lines, self.ply, *marks, *games, self.history)

    def forfeit(self, faults: Array, record: Games) -> "Batch":
        """End the games with a (games,) fault as lost by the side to move, and return the rest."""
        lost = self.ids[faults != 0]
        record.lengths[lost], record.faults[lost] = self.ply, faults[faults != 0]
        record.results[lost] = X_WINS if self.side else O_WINS
        return self.take(np.flatnonzero(faults == 0))

    def advance(self, cells: Array, record: Games) -> None:
        """Play (games,) uint16 cells, record them under each game's id, and drop finished games."""
        rows = _Rows(self.empty, self.crosses, self.codes.view(np.uint64), self.keys, self.ids)
        ended = np.empty(len(cells), np.uint32)
        wins = _play(
            word_steps(self.board), self.lines.k, self.ply, cells, rows, record.moves, ended
        )
        self.ply += 1
        self.history = None
        left = len(cells) - wins
        if wins:
            _retire(ended[:wins], self.ply, rows, record.lengths, record.results)
        if self.ply == self.board.cells:
            drawn = self.ids[:left]
            record.lengths[drawn], record.results[drawn], left = self.ply, DRAW, 0
        if left < len(cells):
            self.empty, self.crosses = self.empty[:left], self.crosses[:left]
            self.codes, self.keys, self.ids = self.codes[:left], self.keys[:left], self.ids[:left]


def _with_lines(board: Board, *fields: Any) -> Batch:
    """The lines are larger than most batches, so each process has its own."""
    return Batch(board, geometry(board), *fields)


class Turns(NamedTuple):
    """What a scoring kernel reads of a Batch, and the (games, words) `candidates` to score.

    rows: the games that need scores; the others have no choice to make
    """

    lines: Geometry
    side: int
    codes: Array
    empty: Array
    crosses: Array
    candidates: Array
    rows: Array

    @classmethod
    def of(cls, batch: Batch, candidates: Array, exact: bool) -> "Turns":
        rows = cellsets.rows_with_a_choice(candidates, exact)
        arrays = (batch.codes, batch.empty, batch.crosses, candidates, rows)
        return cls(batch.lines, batch.side, *arrays)


class _Rows(NamedTuple):
    """A Batch's arrays, with the codes seen as (games, words) uint64."""

    empty: Array
    crosses: Array
    code_words: Array
    keys: Array
    ids: Array


@lru_cache(maxsize=64)
def all_cells(board: Board) -> Array:
    """(1, words): the set of every cell. It is shared, so don't write to it."""
    return cellsets.from_integers([(1 << board.cells) - 1], board.cells)


@kernel
def _count_marks(lines: Geometry, marks: Array, side: int, codes: Array) -> None:
    """Add one side's marks (games, words) to the codes (games, lines)."""
    for row in range(len(marks)):
        for word in range(marks.shape[1]):
            bits = marks[row, word]
            while bits:
                add_to_lines(lines, codes, row, 64 * word + lowest_bit(bits), mark_of(side))
                bits &= bits - cellsets.ONE


@kernel
def _play(
    adds: WordSteps, k: int, ply: int, cells: Array, rows: _Rows, moves: Array, won: Array
) -> int:
    """Mark cells (games,), and note them in moves (all games, cells).

    The rows that won go into won (games,) in ascending order, and their number is returned.
    Rules: it tests for k in a row by itself, in four lines at once.
    """
    shift, wins = np.uint64(8 * (ply & 1)), 0
    # Adding this to a count of k sets its top bit.
    to_top = np.uint64(128 - k) * _EACH_CODE << shift
    for row in range(len(cells)):
        cell = cells[row]
        moves[rows.ids[row], np.uint64(ply)] = cell
        cellsets.remove(rows.empty, row, cell)
        if ply & 1 == 0:
            cellsets.add(rows.crosses, row, cell)
        tops = np.uint64(0)
        for index in range(adds.words.shape[1]):
            word = adds.words[cell, index]
            codes = rows.code_words[row, word] + (adds.steps[cell, index] << shift)
            rows.code_words[row, word] = codes
            tops |= codes + to_top
        won[np.uint64(wins)] = row
        wins += tops & np.uint64(128) * _EACH_CODE << shift != 0
    return wins


@kernel
def _retire(won: Array, length: int, rows: _Rows, lengths: Array, results: Array) -> None:
    """Record each won game, and move the last row that goes on into its place.

    won: (wins,) rows in ascending order; lengths, results: a Games'
    """
    last = np.uint64(len(rows.ids))
    for index in range(len(won) - 1, -1, -1):
        row, last = won[np.uint64(index)], last - np.uint64(1)
        lengths[rows.ids[row]] = length
        results[rows.ids[row]] = X_WINS if length % 2 else O_WINS
        rows.keys[row], rows.ids[row] = rows.keys[last], rows.ids[last]
        for word in range(rows.empty.shape[1]):
            rows.empty[row, word] = rows.empty[last, word]
            rows.crosses[row, word] = rows.crosses[last, word]
        for word in range(rows.code_words.shape[1]):
            rows.code_words[row, word] = rows.code_words[last, word]
