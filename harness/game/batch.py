"""Many games on one board, all at the same ply, and the record of how they went."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from harness.game import cellsets
from harness.game.arrays import Array
from harness.game.board import Board
from harness.game.geometry import Geometry, add_to_lines, geometry, mark_of
from harness.game.jit import kernel, lowest_bit
from harness.game.position import Position

# A result is the number of half points that X took.
O_WINS, DRAW, X_WINS = range(3)
RESULT_NAMES = ("o", "draw", "x")


@dataclass(frozen=True)
class Games:
    """Finished games.

    moves: (games, cells) int16, cells from 0; only the first `lengths` of a row mean anything
    lengths: (games,) int16
    results: (games,) int8: O_WINS, DRAW or X_WINS
    """

    moves: Array
    lengths: Array
    results: Array

    @classmethod
    def blank(cls, board: Board, count: int) -> "Games":
        moves = np.zeros((count, board.cells), np.int16)
        return cls(moves, np.zeros(count, np.int16), np.zeros(count, np.int8))

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, rows: slice | Array) -> "Games":
        return Games(self.moves[rows], self.lengths[rows], self.results[rows])

    def __setitem__(self, rows: slice | Array, games: "Games") -> None:
        self.moves[rows], self.lengths[rows] = games.moves, games.lengths
        self.results[rows] = games.results

    def cells_of(self, row: int) -> list[int]:
        """One game's moves as users see them, from 1."""
        return [int(cell) + 1 for cell in self.moves[row, : self.lengths[row]]]


@dataclass(slots=True)
class Batch:
    """Unfinished games that advance in lockstep.

    free, crosses: (games, words) uint64 cell sets
    codes: (games, lines) uint16, each line's marks as in `geometry`
    keys: (games,) uint64, the source of each game's random numbers
    ids: (games,) uint32, the row that each game began in; rows move as other games end
    """

    board: Board
    lines: Geometry
    ply: int
    free: Array
    crosses: Array
    codes: Array
    keys: Array
    ids: Array

    @classmethod
    def start(cls, board: Board, keys: Array) -> "Batch":
        """One empty board for each key. The batch takes the array over."""
        count = len(keys)
        free = np.repeat(all_cells(board), count, axis=0)
        codes = np.zeros((count, len(board.lines)), np.uint16)
        ids = np.arange(count, dtype=np.uint32)
        return cls(board, geometry(board), 0, free, np.zeros_like(free), codes, keys, ids)

    @classmethod
    def from_marks(
        cls, board: Board, crosses: Array, noughts: Array, keys: Array | None = None
    ) -> "Batch":
        """Positions of one ply, each side's marks given as (games, words) cell sets."""
        batch = cls.start(board, np.zeros(len(crosses), np.uint64) if keys is None else keys)
        batch.crosses |= crosses
        batch.free &= ~(crosses | noughts)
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

    @property
    def side(self) -> int:
        """Who moves: 0 for X, 1 for O."""
        return self.ply % 2

    @property
    def noughts(self) -> Array:
        """(games, words) cell sets."""
        noughts: Array = all_cells(self.board) & ~(self.free | self.crosses)
        return noughts

    def positions(self) -> list[Position]:
        marks = zip(*map(cellsets.to_integers, (self.crosses, self.noughts)), strict=True)
        return [Position(self.board, crosses, noughts) for crosses, noughts in marks]

    def take(self, rows: Array) -> "Batch":
        """A copy of some rows, given by number."""
        arrays = (self.free, self.crosses, self.codes, self.keys, self.ids)
        return Batch(self.board, self.lines, self.ply, *(each.take(rows, 0) for each in arrays))

    def play(self, cells: Array) -> Array:
        """Make one move in each game. (games,) uint16 cells -> (games,) bool: whether it won."""
        won = np.empty(len(self), np.bool_)
        _play(self.lines, self.side, cells, self.free, self.crosses, self.codes, won)
        self.ply += 1
        return won

    def advance(self, cells: Array, record: Games) -> None:
        """Play the cells, write them to `record` under each game's id, and drop finished games."""
        won = self.play(cells)
        _note_moves(self.ids, cells, self.ply - 1, record.moves)
        rows = (self.free, self.crosses, self.codes, self.keys, self.ids)
        left = _retire(won, self.ply, *rows, record.lengths, record.results)
        if self.ply == self.board.cells:
            drawn = self.ids[:left]
            record.lengths[drawn], record.results[drawn], left = self.ply, DRAW, 0
        if left < len(self):
            self.free, self.crosses, self.codes, self.keys, self.ids = (row[:left] for row in rows)


def all_cells(board: Board) -> Array:
    """(1, words): the set of every cell."""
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
    lines: Geometry, side: int, cells: Array, free: Array, crosses: Array, codes: Array, won: Array
) -> None:
    """Mark cells (games,) and set won (games,). The other arrays are a Batch's."""
    mark = mark_of(side)
    for row in range(len(cells)):
        cell = cells[row]
        cellsets.remove(free, row, cell)
        if side == 0:
            cellsets.add(crosses, row, cell)
        completed = False
        for index in range(lines.first[cell], lines.first[cell + 1]):
            line = lines.through[index]
            code = codes[row, line] + mark
            codes[row, line] = code
            completed |= code == lines.k * mark
        won[row] = completed


@kernel
def _note_moves(ids: Array, cells: Array, ply: int, moves: Array) -> None:
    """Write cells (games,) into one column of moves (all games, cells)."""
    for row in range(len(ids)):
        moves[ids[row], ply] = cells[row]


@kernel
def _retire(
    won: Array,
    length: int,
    free: Array,
    crosses: Array,
    codes: Array,
    keys: Array,
    ids: Array,
    lengths: Array,
    results: Array,
) -> int:
    """Record each won game and move the last row into its place; return how many go on.

    won: (games,) bool. The next five arrays are a Batch's, and the last two a Games'.
    """
    left = len(won)
    for row in range(len(won) - 1, -1, -1):
        if won[row]:
            lengths[ids[row]] = length
            results[ids[row]] = X_WINS if length % 2 else O_WINS
            left -= 1
            keys[row], ids[row] = keys[left], ids[left]
            for word in range(free.shape[1]):
                free[row, word], crosses[row, word] = free[left, word], crosses[left, word]
            for line in range(codes.shape[1]):
                codes[row, line] = codes[left, line]
    return left
