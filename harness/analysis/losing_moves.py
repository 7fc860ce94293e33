"""Finding the move that lost a game, by walking back from its end."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, cast

import numpy as np

from harness.game import Batch, Board, Games, Position
from harness.game.position import positions_of
from harness.kernels import Array, cellsets
from harness.players import tactics
from harness.search.threats import cell_of
from harness.solver import proof
from harness.solver.solving import pace, proof_for
from harness.solver.tablebase import LOSS, has_tablebase, tablebase_of
from harness.solver.transpositions import FAILS, SUCCEEDS, UNKNOWN

# In positions, for the question whether one move loses.
_QUICK_LOOK, _DEEP_LOOK = 2000, 20_000
# For one position.
_MOST_DEEP_LOOKS, _MOST_BETTER_MOVES = 12, 3
_REMEMBERED_POSITIONS = 1 << 16


class Verdict(NamedTuple):
    """As in a review's `Loss`."""

    ply: int | None
    cell: int | None
    kind: str
    better: tuple[int, ...]


FORFEIT = Verdict(None, None, "forfeit", ())


def find_losing_move(
    board: Board, moves: Sequence[int], opening_plies: int, most_better: int = _MOST_BETTER_MOVES
) -> Verdict:
    """The loser's last move before which it wasn't lost.

    The game is in cells from 1, and its last move won it. Asking for fewer better moves saves
    time on a board that isn't solved, and finds the same losing move.
    """
    positions = positions_of(board, moves)
    better_than = (
        _better_by_tablebase if has_tablebase(board) else _Prover(board, most_better).better_than
    )
    # Each move that the walk reaches loses, since the reply to it won or left a lost position.
    for ply in range(len(moves) - 2, opening_plies - 1, -2):
        if (better := better_than(positions[ply], moves[ply])) is not None:
            kind = _kind(positions[ply], positions[ply + 1])
            return Verdict(ply + 1, moves[ply], kind, better)
    return Verdict(None, None, "opening", ())


def _kind(before: Position, after: Position) -> str:
    batch = Batch.of([before])
    if _can_win(before):
        return "missed_win"
    threats = tactics.block(batch) & batch.legal
    if cellsets.sizes(threats)[0] == 1 and (threats & Batch.of([after]).empty).any():
        return "missed_block"
    if _can_win(after):
        return "opened_win"
    forks = cellsets.to_masks(tactics.fork(Batch.of([after])), after.board.cells)[0]
    if any(not _can_win(after.play(int(reply) + 1)) for reply in np.flatnonzero(forks)):
        return "allowed_fork"
    return "allowed_forced_win"


def _can_win(position: Position) -> bool:
    return bool(tactics.fired(Batch.of([position]), ["win"]))


def _better_by_tablebase(position: Position, played: int) -> tuple[int, ...] | None:
    """The moves that win at once, or else all that don't lose; None if the position is lost."""
    results, cells = _results_after(position), sorted(move.cell for move in position.legal_moves)
    wins = tuple(cell for cell in cells if position.play(cell).winner)
    return wins or tuple(cell for cell in cells if results[cell - 1] != LOSS) or None


@lru_cache(maxsize=1 << 15)
def _results_after(position: Position) -> Array:
    tablebase = tablebase_of(position.board)
    return cast(Array, tablebase.results(tablebase.entries_after(Batch.of([position])))[0])


class _Prover:
    """It begins each game knowing nothing, so that its answers depend on that game alone."""

    def __init__(self, board: Board, most_better: int) -> None:
        self._most_better = most_better
        self._proof = proof_for(board, pace(board) * _REMEMBERED_POSITIONS)

    def better_than(self, position: Position, played: int) -> tuple[int, ...] | None:
        """The best few moves that survive a deep look, or None if the position is proven lost.

        There are none if the deep looks run out before either is known. `played` must lose.
        """
        batch, better, deep_looks = Batch.of([position]), list[int](), 0
        wins, others = self._moves(batch)
        if wins:
            return tuple(wins[:_MOST_BETTER_MOVES])
        for cell in (cell for cell in others if cell != played):
            verdict = self._look(batch, cell, _QUICK_LOOK)
            if verdict == UNKNOWN:
                if deep_looks == _MOST_DEEP_LOOKS:
                    return tuple(better)
                verdict = self._look(batch, cell, _DEEP_LOOK)
                deep_looks += 1
            if verdict != FAILS:
                better.append(cell)
            if len(better) == self._most_better:
                break
        return tuple(better) or None

    def _moves(self, batch: Batch) -> tuple[list[int], list[int]]:
        """The cells that win at once, and the others from the most promising down."""
        search, legal = self._proof, cellsets.to_masks(batch.legal, batch.board.cells)[0]
        proof.pose(search, batch, 0, legal, 1 - batch.side)
        wins = np.flatnonzero(search.verdicts[: len(legal)] == SUCCEEDS) + 1
        entries = sorted(search.moves[0, : search.left[0]].tolist(), reverse=True)
        return wins.tolist(), [cell_of(entry) + 1 for entry in entries]

    def _look(self, batch: Batch, cell: int, positions: int) -> int:
        """FAILS if the move is proven to lose, SUCCEEDS if proven not to, or else UNKNOWN."""
        search, attacker = self._proof, 1 - batch.side
        proof.pose(search, batch, 0, np.arange(batch.board.cells) == cell - 1, attacker)
        pause_at = int(search.visited[0]) + pace(batch.board) * positions
        proof.advance(search, batch.side, attacker, pause_at)
        return int(search.verdicts[cell - 1])


def replayed(board: Board, games: Games) -> Iterator[tuple[Batch, Array]]:
    """At each ply, the games that go on and their (games,) next cells. The batch then advances."""
    batch = Batch.start(board, np.zeros(len(games), np.uint64))
    scratch = Games.blank(board, len(games))
    while len(batch := batch.take(np.flatnonzero(games.lengths[batch.ids] > batch.ply))):
        cells = games.moves[batch.ids, batch.ply]
        yield batch, cells
        batch.advance(cells.astype(np.uint16), scratch)


def count_misses(board: Board, games: Games, opening_plies: Array) -> Array:
    """(2, 3): for X and for O, the moves of their own, the missed wins and the missed blocks.

    opening_plies: (games,)
    """
    counts = np.zeros((2, 3), np.int64)
    for batch, cells in replayed(board, games):
        played = cellsets.from_masks(cells[:, None] == np.arange(board.cells))
        wins, blocks = (tactic(batch) & batch.legal for tactic in (tactics.win, tactics.block))
        can_win, is_own = wins.any(axis=1), opening_plies[batch.ids] <= batch.ply
        missed_win = can_win & ~(wins & played).any(axis=1)
        missed_block = ~can_win & (cellsets.sizes(blocks) == 1) & ~(blocks & played).any(axis=1)
        counts[batch.side] += [(is_own & each).sum() for each in (True, missed_win, missed_block)]
    return counts
