"""Positions with one right move, a win or a block, which show whether code can see its board."""

import random
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from harness.game import Batch, Board, Position, rules
from harness.kernels import Array, cellsets
from harness.players.scorer import Scorer

# Whether the side to move, and the other side, are one move from a line.
# Code that has the two sides swapped fails only the second kind.
_KINDS = {"win": (True, False), "win before block": (True, True), "block": (False, True)}
_OF_EACH_KIND = 3  # for each side
_ATTEMPTS = 300
_MOST_CELLS_SOLVED = 6  # empty ones


class Puzzle(NamedTuple):
    """`cell` (from 1) is the only move that wins at once, or else that doesn't lose at once."""

    position: Position
    kind: str
    cell: int
    batch: Batch  # sent along, so that a host needn't load the kernel that makes it

    def is_solved_by(self, scorer: Scorer, seed: int = 0) -> bool:
        """Whether that move alone gets the best score. Raises what the scorer raises.

        Beyond 3x3 a perfect player may miss a few: it can put off a win, or give up a lost game.
        """
        scores = self.scores_of(scorer, seed)
        return np.flatnonzero(scores == scores.max()).tolist() == [self.cell - 1]

    def scores_of(self, scorer: Scorer, seed: int = 0) -> Array:
        """(cells,), with −inf for an illegal move."""
        batch = replace(self.batch, keys=np.array([seed], np.uint64))
        (values,) = scorer.score(batch, batch.legal, exact=False).values
        (legal,) = cellsets.to_masks(batch.legal, scorer.board.cells)
        return np.where(legal, values, -np.inf)


@lru_cache(maxsize=8)
def puzzles(board: Board) -> tuple[Puzzle, ...]:
    """The same ones every time: 18, or fewer where the board has little room, such as 15 on 3x3."""
    kinds = product(_KINDS, (0, 1)) if board.lines else ()
    return tuple(
        puzzle
        for kind, side in kinds
        for puzzle in islice(_puzzles_of_kind(board, kind, side), _OF_EACH_KIND)
    )


def _puzzles_of_kind(board: Board, kind: str, side: int) -> Iterator[Puzzle]:
    """Each has another answer, so that a favourite cell solves few."""
    chance, answers = random.Random(f"{kind} {side}"), set()
    owners = [owner for owner, has in zip((side, 1 - side), _KINDS[kind], strict=True) if has]
    for _ in range(_ATTEMPTS):
        marks = _marks_with_open_lines(board, side, owners, chance)
        position = Position(board, *marks)
        if rules.why_unreachable(board, *marks) or position.ply % 2 != side:
            continue
        wins = rules.winning_cells(board, marks[side], marks[1 - side])
        blocks = rules.winning_cells(board, marks[1 - side], marks[side])
        is_of_kind = (wins.bit_count(), blocks.bit_count()) == _KINDS[kind] and wins != blocks
        if is_of_kind and len(position.legal_moves) > 2:
            answer = (wins or blocks).bit_length()
            if answer not in answers and not _has_an_equal(position, answer):
                answers.add(answer)
                yield Puzzle(position, kind, answer, Batch.of([position]))


def _has_an_equal(position: Position, cell: int) -> bool:
    """Whether perfect play is seen to do as well with another move."""
    if position.board.cells - position.ply > _MOST_CELLS_SOLVED:
        return False
    values = {move.cell: -_value(position.play(move)) for move in position.legal_moves}
    return values.pop(cell) <= max(values.values())


@lru_cache(maxsize=4096)
def _value(position: Position) -> int:
    """1, 0 or −1 for the side to move."""
    if position.result:
        return -1 if position.winner else 0
    return max(-_value(position.play(move)) for move in position.legal_moves)


def _marks_with_open_lines(
    board: Board, side: int, owners: list[int], chance: random.Random
) -> list[int]:
    """X's and O's marks as bits: for each owner a line but for one cell, and what that needs."""
    marks: dict[int, int] = {}
    gaps = []
    for owner in owners:
        *line, gap = chance.sample(chance.choice(board.lines), board.k)
        marks |= dict.fromkeys(line, owner)
        gaps.append(gap)
    supports = {
        below
        for cell in [*marks, *gaps]
        for below in range(cell + board.width, board.cells + 1, board.width)
        if board.gravity and below not in marks
    }
    bits = [sum(1 << cell - 1 for cell in marks if marks[cell] == owner) for owner in (0, 1)]
    needed = chance.sample(sorted(supports), len(supports))
    while (lead := bits[0].bit_count() - bits[1].bit_count() - side) or needed:
        legal = rules.legal_cells(board, bits[0] | bits[1])
        free = needed[-1:] or [n + 1 for n in range(board.cells) if legal >> n & 1]
        if not free:
            break
        bits[lead > 0] |= 1 << chance.choice(free) - 1
        del needed[-1:]
    return bits
