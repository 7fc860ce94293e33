"""Takes the first empty cell."""


def choose_move(board: list[str], me: str) -> int:
    return board.index(" ")
