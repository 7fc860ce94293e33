from stored_helper import distance

import harness


def central(position, move, pull=1.0):
    return -pull * distance(position.board, move)


@harness.line_heuristic
def squares(mine, theirs, k):
    return 0 if mine and theirs else mine**2 - theirs**2
