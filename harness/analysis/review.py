"""What a strategy got wrong in games that it has played."""

from dataclasses import dataclass

from harness.game import Board
from harness.game.json_data import JsonData
from harness.players.assessment import Assessment

KINDS = (
    *("missed_win", "missed_block", "opened_win", "allowed_fork", "allowed_forced_win"),
    *("opening", "forfeit"),
)


@dataclass(frozen=True)
class Loss:
    """A lost game, and its losing move: the last one before which the loser wasn't proven lost.

    `ply` counts from 1. It and `cell` are None if `kind` is "opening" or "forfeit". After a
    "missed_win", `better` has only cells that win at once. Otherwise, where the review
    `is_exact`, it has all the cells that don't lose. Elsewhere it has up to three
    after which a deep search found no loss, the most promising first, and may be empty. The first
    `opening_plies` of the `moves` weren't the players' own. `end` is as in games.parquet.
    `scores` are the loser's own before the losing move, in a few losses of one that can be loaded.
    """

    x: str
    o: str
    game: int
    ply: int | None
    cell: int | None
    kind: str
    better: tuple[int, ...]
    moves: tuple[int, ...]
    opening_plies: int
    result: str
    end: str
    scores: Assessment | None = None

    @property
    def winner(self) -> str:
        return self.x if self.result == "x" else self.o


@dataclass(frozen=True)
class Review(JsonData):
    """One strategy on one board. `moves` and the misses leave out the openings.

    `instructive` has the places in `losses` of the few that are most worth a look, best first.
    """

    strategy: str
    board: Board
    games: int
    moves: int
    missed_wins: int
    missed_blocks: int
    is_exact: bool
    losses: tuple[Loss, ...]
    instructive: tuple[int, ...]
