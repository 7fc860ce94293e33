"""The games that the page offers first. configs/levels.yaml measures their opponents' order."""

from typing import NamedTuple

from harness.game import Board


class NamedGame(NamedTuple):
    """`levels` has an installed strategy for each level, from the weakest up."""

    title: str
    board: Board
    levels: dict[str, str]


_LEVELS = {"Easy": "subgame", "Medium": "two_ply", "Hard": "ultimate"}
NAMED_GAMES = (
    NamedGame("Tic-tac-toe", Board(3, 3, 3), _LEVELS | {"Easy": "available", "Medium": "subgame"}),
    NamedGame("Connect Four", Board(7, 6, 4, gravity=True), _LEVELS),
    NamedGame("Gomoku", Board(15, 15, 5), _LEVELS),
)
