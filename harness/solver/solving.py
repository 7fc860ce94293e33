"""The result of a position, and of each of its moves, under perfect play."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from harness.errors import InputError, argument, command
from harness.game import MARKS, Batch, Board, Position
from harness.game.json_data import JsonData
from harness.game.rules import every_empty_cell_is_legal
from harness.kernels import Array, cellsets
from harness.progress import progress_bar
from harness.solver import proof
from harness.solver.bitboard import fits_a_bitboard, new_bitboard
from harness.solver.open_grid import new_open_grid
from harness.solver.plain_grid import new_plain_grid
from harness.solver.tablebase import DRAWN, LOSS, WIN
from harness.solver.transpositions import SUCCEEDS

# Past about 7x7 a search tends to end soon or never, so it gets less time to show which.
MOST_CELLS_FOR_LONG_SEARCH = 49
LONG_SEARCH, SHORT_SEARCH = 20_000_000, 1_000_000
_BITBOARD_PACE = 10
_POSITIONS_BETWEEN_PAUSES = 100_000  # a pause is when progress shows and Ctrl-C is heard


class OverBudget(Exception):
    """`winning` holds the cells, from 1, that had been shown to win by then."""

    def __init__(self, winning: list[int]) -> None:
        self.winning = winning


def proof_for(board: Board, remembered_positions: int) -> proof.Proof:
    """A search with the quickest subject whose shortcuts are sound on this board."""
    if every_empty_cell_is_legal(board):
        return proof.new_proof(board, new_open_grid(board, remembered_positions))
    new_subject = new_bitboard if fits_a_bitboard(board) else new_plain_grid
    return proof.new_proof(board, new_subject(board, remembered_positions))


def pace(board: Board) -> int:
    """What multiplies a budget meant for any board, where positions take far less time."""
    return _BITBOARD_PACE if fits_a_bitboard(board) else 1


class Solver:
    """Decides moves on one board. What it remembers changes its speed, never its answers."""

    def __init__(self, board: Board, remembered_positions: int) -> None:
        self.board = board
        self._proof = proof_for(board, remembered_positions)

    @property
    def visited(self) -> int:
        """How many positions all its searches have visited."""
        return int(self._proof.visited[0])

    def results(
        self,
        batch: Batch,
        row: int,
        asked: Array,
        exact: bool,
        budget: int,
        on_progress: Callable[[int], object] = lambda positions: None,
    ) -> Array:
        """(cells,): WIN, DRAWN or LOSS for each legal move in asked, a (cells,) bool array.

        Unless `exact` is set, the moves beside a winning one may all be given as LOSS.
        Raises OverBudget after visiting `budget` more positions.
        """
        results, stop_at = np.full(self.board.cells, LOSS), self.visited + budget
        asked = asked & cellsets.to_masks(batch.legal[row : row + 1], self.board.cells)[0]
        for attacker, result in ((batch.side, WIN), (1 - batch.side, DRAWN)):
            proof.pose(self._proof, batch, row, asked & (results == LOSS), attacker)
            is_done = False
            while not is_done and (before := self.visited) < stop_at:
                pause_at = min(before + _POSITIONS_BETWEEN_PAUSES, stop_at)
                is_done = proof.advance(self._proof, batch.side, attacker, pause_at)
                on_progress(self.visited - before)
            results[self._proof.verdicts[: len(results)] == SUCCEEDS] = result
            if not is_done:
                raise OverBudget(_cells(results == WIN))
            if not exact and results.max() == WIN:
                break
        return results


@dataclass(frozen=True)
class Solution(JsonData):
    """`value` is "x", "o" or "draw", and `best` has every cell that keeps it.

    `positions` counts those that the search visited.
    """

    board: Board
    position: Position
    value: str
    best: tuple[int, ...]
    positions: int


def solve_position(
    position: Position, max_positions: int | None = None, progress: bool = False
) -> Solution:
    """Raises InputError over budget. Without a budget, the number of free cells sets one."""
    board = position.board
    if position.result:
        return Solution(board, position, position.result, (), 0)
    free_cells = board.cells - position.ply
    if max_positions is None:
        is_hopeful = free_cells <= MOST_CELLS_FOR_LONG_SEARCH
        max_positions = pace(board) * (LONG_SEARCH if is_hopeful else short_search(board))
    solver = Solver(board, min(max_positions, 2**free_cells))
    batch = Batch.of([position])
    legal = cellsets.to_masks(batch.legal, board.cells)[0]
    try:
        with progress_bar(progress, max_positions, "positions", fleeting=True) as bar:
            results = solver.results(batch, 0, legal, False, max_positions, bar.update)
    except OverBudget as stopped:
        raise _refusal(position, max_positions, stopped.winning) from None
    result = results[legal].max()
    value = {WIN: MARKS[batch.side], DRAWN: "draw", LOSS: MARKS[1 - batch.side]}[result]
    return Solution(
        board, position, value, tuple(_cells(legal & (results == result))), solver.visited
    )


def short_search(board: Board) -> int:
    """A budget that is spent in about a second: a position takes longer on a larger board."""
    return SHORT_SEARCH // cellsets.words_for(board.cells)


def _cells(mask: Array) -> list[int]:
    return [int(cell) + 1 for cell in np.flatnonzero(mask)]


def _refusal(position: Position, budget: int, winning: list[int]) -> InputError:
    what = f"this position on {position.board}" if position.ply else position.board
    found = f"{position.to_move.upper()} wins by playing {winning[0]}, but " if winning else ""
    return InputError(
        f"{found}solving {what} takes more than {budget:,} positions, which is the "
        f"budget. Ask `ultimate` for a strong move with {command('score')}, take a later "
        f"position or a smaller board, or raise the budget with {argument('max_positions')}"
    )
