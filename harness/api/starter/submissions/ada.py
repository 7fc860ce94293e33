"""Wins if it can, blocks if it must, and otherwise likes the centre and the corners."""

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def choose_move(board: list[str], me: str) -> int:
    """`board` holds "X", "O" or " " for each of the nine cells. Return an empty one, 0 to 8."""
    for mark in (me, "O" if me == "X" else "X"):
        for line in LINES:
            marks = [board[cell] for cell in line]
            if marks.count(mark) == 2 and " " in marks:
                return line[marks.index(" ")]
    return next(cell for cell in (4, 0, 2, 6, 8, 1, 3, 5, 7) if board[cell] == " ")
