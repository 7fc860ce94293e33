"""Listed openings in a tuning: which are kept for the confirmation, and how much they can show."""

from dataclasses import dataclass, replace

import numpy as np

from harness.game import Board
from harness.game.streams import stream
from harness.kernels import Array
from harness.tournament.config.plan import Conditions, Plan

# A long list may repeat a few openings by luck. The confirmation leaves those out.
_SHARE_OF_NEW_ROUNDS = 0.9


@dataclass(frozen=True)
class Part:
    """The openings of the search, or of the confirmation.

    name: sets its stored games apart; empty if it has the config's openings as they are
    numbers: (lines,) equal for lines that are one opening; None where there is no book
    """

    name: str
    conditions: Conditions
    numbers: Array | None

    def openings_of(self, rounds: range) -> Array:
        """(rounds, pairs in a round): the number of each pair's opening."""
        unit = self.conditions.unit_pairs
        pairs = np.arange(rounds.start * unit, rounds.stop * unit).reshape(-1, unit)
        return pairs if self.numbers is None else self.numbers[pairs % len(self.numbers)]


@dataclass(frozen=True)
class BookSplit:
    """`size` counts the different openings. One alone is just where play starts, and no book."""

    size: int
    search: Part
    confirmation: Part

    @classmethod
    def of(cls, plan: Plan, rounds: int, holds_out: bool) -> "BookSplit":
        """A list that won't last so many rounds is halved at random, if `holds_out` allows."""
        conditions = plan.conditions
        openings = conditions.openings
        numbers = number_openings(openings.cells(plan.boards[0]), plan.boards[0])
        size = len(set(numbers))
        pairs = rounds * conditions.unit_pairs
        different = len(set(numbers[:pairs])) / pairs
        lasts = len(numbers) >= pairs and different**conditions.unit_pairs >= _SHARE_OF_NEW_ROUNDS
        if size < 2 or lasts or not holds_out:
            whole = Part("", conditions, numbers if size > 1 else None)
            return cls(size, whole, whole)

        def part(name: str, lines: Array) -> Part:
            moves = tuple(openings.moves[line] for line in np.flatnonzero(lines))
            own = replace(conditions, openings=replace(openings, moves=moves))
            return Part(name, own, numbers[lines])

        dealt = sorted(range(size), key=lambda it: stream("held out", conditions.seed, it))
        is_held = np.isin(numbers, dealt[: size // 2])
        return cls(size, part("search", ~is_held), part("confirmation", is_held))

    def unseen(self, fresh: range, searched: list[range]) -> Array:
        """(fresh,) bool: the confirmation's rounds with no opening from the search's rounds."""
        seen = np.concatenate([self.search.openings_of(rounds) for rounds in searched])
        return np.asarray(~np.isin(self.confirmation.openings_of(fresh), seen).any(axis=1))


def number_openings(listed: tuple[tuple[int, ...], ...], board: Board) -> Array:
    """(lines,) from 0. Lines that reach one position, or its mirror images, share a number."""
    grid = np.arange(board.cells).reshape(board.height, board.width)
    grids = [grid, grid[:, ::-1]]
    if not board.gravity:
        grids += [each[::-1] for each in grids]
        if board.width == board.height:
            grids += [each.T for each in grids]
    images = [each.ravel().tolist() for each in grids]
    positions = [
        min(
            tuple(sorted((image[cell - 1], ply % 2) for ply, cell in enumerate(cells)))
            for image in images
        )
        for cells in listed
    ]
    numbers = {position: number for number, position in enumerate(dict.fromkeys(positions))}
    return np.array([numbers[position] for position in positions], np.int64)
