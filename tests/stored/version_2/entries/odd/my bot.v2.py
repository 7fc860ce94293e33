import random

import sibling


def choose(position, move):
    return random.random() + move.col % sibling.STEP
