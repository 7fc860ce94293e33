import random


def choose(position, move):
    return random.random() + move.row
