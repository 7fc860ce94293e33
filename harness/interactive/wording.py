"""The sentences that the terminal and the page both say."""

from harness.game import Board
from harness.game.board import unwinnable_note
from harness.interactive.game import Game
from harness.interactive.opponent import Motive, Opponent
from harness.reporting.terminal.learners import describe_reason


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?")) else ".")


def describe_goal(board: Board) -> str:
    return sentence(unwinnable_note(board) or f"{board.k} in a row wins")


def describe_outcome(game: Game, name: str) -> str:
    return {"win": "You win!", "loss": f"{name} wins."}.get(game.outcome or "", "It's a draw.")


def describe_reply(game: Game, opponent: Opponent, motive: Motive | None) -> str | None:
    """The strategy's latest move, with its rule or motive; None before it has moved."""
    plies = [ply for ply in range(len(game.moves)) if game.is_computers(ply)]
    if not plies:
        return None
    played = f"{opponent.name} played {game.name_of(plies[-1])}"
    if rule := opponent.rule_at(game.before(plies[-1])):
        return f"{played}, by the rule {rule}."
    if motive:
        return f"{played} {describe_reason(motive.reason, motive.pattern, game.board)}."
    return f"{played}."
