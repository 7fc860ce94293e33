def distance(board, move):
    return abs(2 * move.row - board.height + 1) + abs(2 * move.col - board.width + 1)
