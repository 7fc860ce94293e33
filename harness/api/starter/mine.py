"""Two ways to write a strategy. Try: mnk score X.O/.X./... -s mine.py:corners"""

import harness


def corners(position: harness.Position, move: harness.Move, bonus: float = 1.0) -> float:
    """Score one move; the highest is played. Keywords such as `bonus` are set in the config."""
    if position.play(move).winner:
        return 100.0
    board = position.board
    in_corner = move.row in (0, board.height - 1) and move.col in (0, board.width - 1)
    return bonus if in_corner else 0.0


@harness.line_heuristic
def cubes(mine: int, theirs: int, k: int, power: float = 3.0) -> float:
    """Value one line of k cells by the marks in it. This runs at compiled speed, at any depth."""
    return 0.0 if mine and theirs else float(mine**power - theirs**power)
