"""One game between a person and a strategy."""

from dataclasses import dataclass, replace
from functools import cached_property, reduce

from harness.errors import InputError
from harness.game import MARKS, Board, Position
from harness.game.batch import History
from harness.game.cells import CellLike, cell_name, name_moves, read_cell
from harness.game.rules import legal_cells, why_illegal
from harness.game.streams import stream
from harness.players.memory.knowledge import Knowledge

FIRST_MOVERS = ("me", "computer")


@dataclass(frozen=True)
class Game:
    """The person plays `mark`, and `first` says who begins. `seed`, or else `id`, fixes chance.

    Marks are for display only: in `position` the first mover is X, as it is everywhere else.
    """

    id: str
    board: Board
    mark: str = "x"
    first: str = "me"
    moves: tuple[int, ...] = ()
    seed: str | None = None

    @cached_property
    def position(self) -> Position:
        return reduce(Position.play, self.moves, Position(self.board))

    @property
    def shown(self) -> Position:
        """The position with the marks that the person sees. It is only good for drawing."""
        at = self.position
        return Position(self.board, at.noughts, at.crosses) if self.shown_mark("x") == "o" else at

    @property
    def key(self) -> int:
        """The source of the strategy's random numbers."""
        return stream("play", self.seed or self.id)

    @property
    def history(self) -> History:
        """On the person's turn it is all opening, since the strategy made none of their moves."""
        plies = len(self.moves)
        moves = tuple(cell - 1 for cell in self.moves)
        return History(moves, 0 if self.is_computers(plies) else plies)

    @property
    def computer_side(self) -> int:
        """0 if the computer begins, or else 1."""
        return int(self.first == "me")

    @property
    def computer_mark(self) -> str:
        return MARKS[self.mark == "x"]

    @property
    def is_over(self) -> bool:
        return self.position.result is not None

    @property
    def awaits_computer(self) -> bool:
        return not self.is_over and self.is_computers(len(self.moves))

    @property
    def outcome(self) -> str | None:
        """For the person: "win", "draw" or "loss"; None while the game goes on."""
        if not self.position.winner:
            return self.position.result
        return "loss" if self.is_computers(len(self.moves) - 1) else "win"

    @property
    def latest_reply(self) -> int | None:
        """The ply of the computer's latest move, if it has made one."""
        return max(filter(self.is_computers, range(len(self.moves))), default=None)

    def is_computers(self, ply: int) -> bool:
        return ply % 2 == self.computer_side

    def shown_mark(self, inner: str) -> str:
        """The mark that stands for the first mover ("x") or the second ("o")."""
        return self.computer_mark if inner == MARKS[self.computer_side] else self.mark

    def shown_knowledge(self, knowledge: Knowledge) -> Knowledge:
        learner = replace(knowledge.learner, mark=self.computer_mark)
        opponent = replace(knowledge.opponent, mark=self.mark)
        return replace(knowledge, position=self.shown, learner=learner, opponent=opponent)

    def name_of(self, ply: int) -> str:
        """A move's cell or column, as the drawn board names it."""
        return name_moves([self.moves[ply]], self.board)

    def play(self, move: CellLike) -> "Game":
        if self.is_over:
            raise InputError("the game is over")
        board, taken = self.board, self.position.taken
        cell = read_cell(move, board)
        if not legal_cells(board, taken) >> cell - 1 & 1:
            raise InputError(f"cell {cell_name(cell, board)} {why_illegal(board, taken, cell)}")
        after = replace(self, moves=(*self.moves, cell))
        vars(after)["position"] = self.position.play(cell)  # spares replaying the whole game
        return after

    def before(self, ply: int) -> "Game":
        return replace(self, moves=self.moves[:ply])

    def undone(self) -> "Game | None":
        """The game before the person's last move, if they have made one."""
        own = [ply for ply in range(len(self.moves)) if not self.is_computers(ply)]
        return self.before(own[-1]) if own else None
