from . import BASE


def rate(move):
    return move.cell % BASE
