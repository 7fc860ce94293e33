"""The game so far, for a bot that has a parameter `moves`."""

from collections.abc import Sequence

from harness.game import Board, Position, rules

_MOST_TRIES = 20_000


def spelt(moves: Sequence[int], answer: str | None, board: Board) -> list[int | tuple[int, int]]:
    """Cells from 0, as a bot with that `answer` names them."""
    if answer == "xy":
        return [(cell % board.width, cell // board.width) for cell in moves]
    if answer == "column":
        return [cell % board.width for cell in moves]
    return [cell + (answer == "cell") for cell in moves]


def some_order(position: Position) -> tuple[int, ...]:
    """Cells from 0 in an order that leads to the position.

    With gravity there may be none. Then the columns still fill from the bottom, but a side may
    move twice running.
    """
    board, marks = position.board, (position.crosses, position.noughts)
    cells = [cell for cell in reversed(range(board.cells)) if position.taken >> cell & 1]
    waiting: list[tuple[int, tuple[int, ...]]] = [(0, ())]
    tried: set[int] = set()
    while waiting and len(tried) < _MOST_TRIES:
        taken, moves = waiting.pop()
        if taken == position.taken:
            return moves
        if taken not in tried:
            tried.add(taken)
            own = marks[len(moves) % 2] & rules.legal_cells(board, taken)
            onward = [cell for cell in cells if own >> cell & 1]
            onward = onward if board.gravity else onward[-1:]
            waiting += [(taken | 1 << cell, (*moves, cell)) for cell in onward]
    return tuple(cells)
