"""Rules of thumb: of some advice that a person could follow, that which the table follows too."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from harness.game import Board, Position
from harness.game.board import tracks
from harness.game.cells import cell_name
from harness.kernels import Array, cellsets
from harness.search.windows import CROSS, LONGEST_SHAPE, NOUGHT, fits, windows_of
from harness.stats import wording
from harness.studies.discovery.choices import Choices
from harness.studies.discovery.names import number_name

_RULES_GIVEN = 3
_FEWEST_POSITIONS = 20
_LEAST_FOLLOWED, _LEAST_ABOVE_CHANCE = 0.6, 0.15
_DIRECTIONS = 4
_TWO_THREATS = "Make two threats at once, in different directions."


@dataclass(frozen=True)
class RuleOfThumb:
    """It applied in so many `positions`, and the table `followed` it in that share of them.

    A random move would have in the share `by_chance`. `gain` is the table's own estimate of how
    much more its best move within the rule scores than its best outside. In the `example` the
    rule names the `cells`.
    """

    advice: str
    positions: int
    followed: float
    by_chance: float
    gain: float
    example: Position
    cells: list[int]

    @property
    def evidence(self) -> str:
        return (
            f"The table did so in {wording.percent(self.followed, 0)} of {self.positions:,} such "
            f"positions, where a random move would in {wording.percent(self.by_chance, 0)}."
        )

    @property
    def framed(self) -> list[int]:
        """The cells that the example's diagram points out."""
        is_fork = self.advice.startswith(_TWO_THREATS)
        return sorted(set(_threatening(self.example, self.cells[0]))) if is_fork else self.cells

    @property
    def caption(self) -> str:
        names = [cell_name(cell, self.example.board) for cell in self.cells]
        where = " or ".join(names) if len(names) <= _DIRECTIONS else "a framed cell"
        if self.advice.startswith(_TWO_THREATS):
            where = f"{names[0]} makes threats with the framed marks"
        return f"{self.example.to_move.upper()} to move: {where}."


def rules_of_thumb(choices: Choices) -> list[RuleOfThumb]:
    """Up to three, the most urgent first: those that gain most, of those that the table follows."""
    positions = [position for batch in choices.batches for position in batch.positions()]
    tried = (_tried(advice, cells, choices, positions) for advice, cells in _advice(choices))
    held = [rule for rule in tried if rule]
    best = sorted(held, key=lambda rule: -rule.gain)[:_RULES_GIVEN]
    return [rule for rule in held if rule in best]


def _tried(
    advice: str, cells: Array, choices: Choices, positions: list[Position]
) -> RuleOfThumb | None:
    """cells: (positions, cells) bool, the legal moves that follow the advice."""
    rows = np.flatnonzero(cells.any(axis=1) & (cells != choices.legal).any(axis=1))
    if len(rows) < _FEWEST_POSITIONS:
        return None
    cells, chances = cells[rows], choices.chances[rows]
    followed = float((choices.played[rows] * cells).sum(axis=1).mean())
    by_chance = float((cells.sum(axis=1) / choices.legal[rows].sum(axis=1)).mean())
    if followed < max(_LEAST_FOLLOWED, by_chance + _LEAST_ABOVE_CHANCE):
        return None
    gains = (chances * cells).max(axis=1) - (chances * ~cells).max(axis=1)
    clear = np.argmax(gains >= np.quantile(gains, 0.75))  # the earliest has the fewest marks
    named = (np.flatnonzero(cells[clear]) + 1).tolist()
    gain, example = float(gains.mean()), positions[rows[clear]]
    return RuleOfThumb(advice, len(rows), followed, by_chance, gain, example, named)


def _advice(choices: Choices) -> Iterator[tuple[str, Array]]:
    """Each sentence, with the (positions, cells) moves that follow it where it applies."""
    board, legal = choices.batches[0].board, choices.legal
    k, quiet, when_quiet = board.k, legal, "When neither side can win with its next move"
    if 3 <= k < LONGEST_SHAPE:
        seen = _Shapes(choices)
        four, three, two = (number_name(k - lacking) for lacking in (1, 2, 3))
        fours, threes = _spread(k - 1, k), _open(k - 2, k)
        threat = f"an open or split {three}" if k > 3 else "a lone mark with room on both sides"
        when_quiet = f"When neither side has {threat}"
        finishing = seen.directions_made(_open(k - 1, k)) > 0
        yield f"If you have {threat}, make it an open {four}: free at both ends.", finishing
        yield (
            f"If your opponent has {threat} and you have none, block it at once.",
            seen.blocks(threes) & ~seen.has(threes, CROSS),
        )
        quiet = legal & ~seen.has(threes, CROSS) & ~seen.has(threes, NOUGHT)
        threats = seen.directions_made(_threats(k)) * quiet
        a_threat = f"a {four}, or {threat}" if k > 3 else "two marks in a line with its third free"
        yield f"{_TWO_THREATS} A threat is {a_threat}.", threats > 1
        if k > 3:
            start = f"you make an open {two} or better" if k > 4 else "your mark has room to grow"
            building = seen.directions_made(fours + threes + _open(k - 3, k)) * quiet
            yield f"{when_quiet}, make one yourself.", (seen.directions_made(threes) > 0) & quiet
            yield f"{when_quiet}, play where {start} in two directions.", building > 1
    rows, cols = np.divmod(np.arange(board.cells), board.width)
    is_near = np.maximum(abs(rows - rows[:, None]), abs(cols - cols[:, None])) == 1
    own, other = _marks(choices)
    yield f"{when_quiet}, play next to one of your own marks.", own @ is_near & quiet
    yield f"{when_quiet}, play next to one of your opponent's marks.", other @ is_near & quiet
    lines = np.bincount(np.array(board.lines, int).ravel() - 1, minlength=board.cells) * quiet
    most = (lines == lines.max(axis=1, keepdims=True)) & quiet
    yield f"{when_quiet}, play the cell that lies in the most lines of {k}.", most


def _spread(marks: int, cells: int) -> list[str]:
    """Every way to put so many marks into so many free cells."""
    places = combinations(range(cells), marks)
    return ["".join("X" if at in taken else "." for at in range(cells)) for taken in places]


def _open(marks: int, k: int) -> list[str]:
    """The shapes that can grow to k − 1 in a row with both ends free."""
    return [f".{inside}." for inside in _spread(marks, k - 1)]


def _threats(k: int) -> list[str]:
    return _spread(k - 1, k) + (_open(k - 2, k) if k > 3 else [])


def _threatening(position: Position, move: int) -> Iterator[int]:
    """The marks of every threat that the move makes, with the move itself."""
    signs, after = {position.to_move: "X", None: "."}, position.play(move)
    for track, shape in product(tracks(position.board), _threats(position.board.k)):
        for start in range(len(track)):
            cells = [cell + 1 for cell in track[start : start + len(shape)]]
            if move in cells and shape == "".join(
                signs.get(after.mark_at(it), "B") for it in cells
            ):
                yield from filter(after.mark_at, cells)


def _marks(choices: Choices) -> tuple[Array, Array]:
    """(positions, cells) bool: the mover's, and the other side's."""
    cells = choices.batches[0].board.cells
    sides = [
        (it.noughts, it.crosses) if it.side else (it.crosses, it.noughts) for it in choices.batches
    ]
    own, other = (cellsets.to_masks(np.concatenate(it), cells) for it in zip(*sides, strict=True))
    return own, other


class _Shapes:
    """The windows of k + 1 cells in all the positions, with the mover as X."""

    def __init__(self, choices: Choices) -> None:
        board: Board = choices.batches[0].board
        self._legal, self._length = choices.legal, board.k + 1
        self._windows = windows = windows_of(board, self._length)
        own, other = _marks(choices)
        digits = (CROSS * own + NOUGHT * other).astype(np.uint16)
        self._codes = np.tile(windows.blank, (len(digits), 1))
        for place in range(self._length):
            self._codes |= digits[:, windows.cells[:, place]] << 2 * place
        self._through = self._codes[:, windows.through]
        lengths = [len(track) + 2 for track in tracks(board)]
        track = np.repeat(np.arange(len(lengths)), lengths)[windows.through]
        # A cell's windows come track by track, and it lies on one track in each direction.
        self._track_starts = np.flatnonzero(np.diff(track, prepend=-1))

    def has(self, shapes: list[str], digit: int) -> Array:
        """(positions, 1) bool"""
        return np.asarray(self._fit(shapes, digit)[self._codes].any(axis=1, keepdims=True))

    def directions_made(self, shapes: list[str]) -> Array:
        """(positions, cells): in how many directions a move there makes one of the shapes."""
        fit = self._fit(shapes, CROSS)
        made = fit[self._through | CROSS << self._windows.shifts] & ~fit[self._through]
        by_track = np.logical_or.reduceat(made, self._track_starts, axis=1)
        return np.asarray(by_track.reshape(len(made), -1, _DIRECTIONS).sum(axis=2) * self._legal)

    def blocks(self, shapes: list[str]) -> Array:
        """(positions, cells) bool: the moves that spoil all such shapes of the other side's."""
        fit, starts = self._fit(shapes, NOUGHT), self._windows.first[:-1].astype(int)
        spoilt = np.add.reduceat(fit[self._through], starts, axis=1, dtype=np.uint8)
        present = fit[self._codes].sum(axis=1, keepdims=True)
        return np.asarray((spoilt == present) & (present > 0) & self._legal)

    def _fit(self, shapes: list[str], digit: int) -> Array:
        """(codes,) bool"""
        each = [fits(shape, int(digit == NOUGHT), self._length) for shape in shapes]
        return np.asarray(np.any(each, axis=0))
