"""Plays anywhere."""

import random


def choose_move(board: list[str], me: str) -> int:
    return random.choice([cell for cell, mark in enumerate(board) if mark == " "])
