def move(board):
    print("thinking")
    return next((r, c) for r in range(3) for c in range(3) if board[r][c] is None)
