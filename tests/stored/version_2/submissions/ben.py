def move(board):
    if board[0][0] == "O":
        raise ValueError("no idea")
    return (1, 1) if board[1][1] is None else (2, 2)
