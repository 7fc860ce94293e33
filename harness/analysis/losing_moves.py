"""Finding the move that lost a game, by walking back from its end."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, cast

import numpy as np

from harness.analysis.auditing import positions_of
from harness.game import Batch, Board, Games, Position
from harness.kernels import Array, cellsets
from harness.players import tactics
from harness.solver import proof
from harness.solver.solving import pace, proof_for
from harness.solver.tablebase import LOSS, has_tablebase, tablebase_of
from harness.solver.transpositions import FAILS

POSITIONS_A_QUESTION = 2000
_REMEMBERED_POSITIONS = 1 << 14


class Verdict(NamedTuple):
    """As in a review's `Loss`."""

    ply: int | None
    cell: int | None
    kind: str
    better: tuple[int, ...]


FORFEIT = Verdict(None, None, "forfeit", ())


def find_losing_move(board: Board, moves: Sequence[int], opening_plies: int) -> Verdict:
    """For a game, in cells from 1, whose last move won it."""
    positions = positions_of(board, moves)
    loses = _loses_by_tablebase if has_tablebase(board) else _Prover(board).loses
    own = range(len(moves) - 2, opening_plies - 1, -2)
    for ply, earlier in zip(own, [*own[1:], None], strict=False):
        if earlier is not None and loses(positions[earlier], [moves[earlier]]):
            continue
        others = [move.cell for move in positions[ply].legal_moves if move.cell != moves[ply]]
        # Where every move loses, the one before is proven to have lost too.
        if better := sorted(set(others) - set(loses(positions[ply], others))):
            kind = _kind(positions[ply], positions[ply + 1])
            return Verdict(ply + 1, moves[ply], kind, tuple(better))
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
    for reply in cellsets.to_masks(tactics.fork(Batch.of([after])), after.board.cells)[0].nonzero()[
        0
    ]:
        forked = after.play(int(reply) + 1)
        if not _can_win(forked):
            return "allowed_fork"
    return "allowed_forced_win"


def _can_win(position: Position) -> bool:
    return bool(tactics.fired(Batch.of([position]), ["win"]))


def _loses_by_tablebase(position: Position, cells: Sequence[int]) -> list[int]:
    results = _results_after(position)
    return [cell for cell in cells if results[cell - 1] == LOSS]


@lru_cache(maxsize=1 << 15)
def _results_after(position: Position) -> Array:
    tablebase = tablebase_of(position.board)
    return cast(Array, tablebase.results(tablebase.entries_after(Batch.of([position])))[0])


class _Prover:
    """It begins each game knowing nothing, so that its answers depend on that game alone."""

    def __init__(self, board: Board) -> None:
        self._proof = proof_for(board, pace(board) * _REMEMBERED_POSITIONS)
        self._budget = pace(board) * POSITIONS_A_QUESTION

    def loses(self, position: Position, cells: Sequence[int]) -> list[int]:
        """Those of the moves after which the opponent's win is proven within the budget."""
        batch, search, lost = Batch.of([position]), self._proof, []
        attacker, indices = 1 - batch.side, np.arange(position.board.cells)
        for cell in cells:
            proof.pose(search, batch, 0, indices == cell - 1, attacker)
            proof.advance(search, batch.side, attacker, int(search.visited[0]) + self._budget)
            if search.verdicts[cell - 1] == FAILS:
                lost.append(cell)
        return lost


def count_misses(board: Board, games: Games, opening_plies: Array) -> Array:
    """(2, 3): for X and for O, the moves of their own, the missed wins and the missed blocks.

    opening_plies: (games,)
    """
    counts, batch = np.zeros((2, 3), np.int64), Batch.start(board, np.zeros(len(games), np.uint64))
    replayed = Games.blank(board, len(games))
    while len(batch := batch.take(np.flatnonzero(games.lengths[batch.ids] > batch.ply))):
        cells = games.moves[batch.ids, batch.ply]
        played = cellsets.from_masks(cells[:, None] == np.arange(board.cells))
        wins, blocks = (tactic(batch) & batch.legal for tactic in (tactics.win, tactics.block))
        can_win, is_own = wins.any(axis=1), opening_plies[batch.ids] <= batch.ply
        missed_win = can_win & ~(wins & played).any(axis=1)
        missed_block = ~can_win & (cellsets.sizes(blocks) == 1) & ~(blocks & played).any(axis=1)
        counts[batch.side] += [(is_own & each).sum() for each in (True, missed_win, missed_block)]
        batch.advance(cells.astype(np.uint16), replayed)
    return counts
