"""Has a bug, to show what a forfeit looks like: it fails once these five cells are taken."""


def choose_move(board: list[str], me: str) -> int:
    liked = [cell for cell in (4, 0, 2, 6, 8) if board[cell] == " "]
    return max(liked)
