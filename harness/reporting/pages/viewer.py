"""What the game viewer is given: games as plain data, and the names of the cells."""

from collections.abc import Sequence
from typing import Any

from harness.game import Board, Position
from harness.game.cells import cell_names


def viewer_game(
    board: Board, x: str, o: str, number: int, moves: Sequence[int], opening: int, result: str
) -> dict[str, Any]:
    """A game that the side `result` won. Its `line` is empty if that was by a forfeit."""
    marks = (sum(1 << cell - 1 for cell in moves[side::2]) for side in (0, 1))
    return {
        "names": (x, o),
        "number": number,
        "moves": moves,
        "opening": opening,
        "winner": "xo".index(result),
        "line": Position(board, *marks).winning_cells,
    }


def viewer_data(board: Board, games: Sequence[dict[str, Any]]) -> dict[str, Any]:
    labels = cell_names(range(1, board.cells + 1), board)
    return {"width": board.width, "labels": labels, "games": games}
