"""The sentences that the terminal and the page both say."""

import re

from harness.interactive.game import Game
from harness.interactive.opponent import Motive, Opponent
from harness.players.assessment import Assessment
from harness.reporting.views.learners import describe_reason

RESULT_AND_CHANCE = r"(draw|loss) ([\d.]+%)"
_MEANINGS = {
    RESULT_AND_CHANCE: (
        "The word is the result if both sides play perfectly. The percentage is the chance of a "
        "win against a random player."
    ),
    r"-?\d[\d.e+-]*": "A score is the strategy's own value for a move, and higher is better.",
    r"(win|loss) in \d+": "The count takes in both sides' moves, starting with this one.",
    r"[\d.]+%": "A percentage is the move's share of the search.",
    "win|loss": "A win or a loss is proven, if both sides play their best.",
    "skipped": "A skipped move wasn't searched.",
}


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?")) else ".")


def describe_outcome(game: Game, name: str) -> str:
    return {"win": "You win!", "loss": f"{name} wins."}.get(game.outcome or "", "It's a draw.")


def describe_reply(game: Game, opponent: Opponent, motive: Motive | None) -> str | None:
    """The strategy's latest move, with its motive if it has one; None before it has moved."""
    if (ply := game.latest_reply) is None:
        return None
    played = f"{opponent.name} played {game.name_of(ply)}"
    if motive:
        return f"{played} {describe_reason(motive.reason, motive.pattern, game.board)}."
    return f"{played}."


def describe_scores(assessment: Assessment) -> list[str]:
    """What a reader needs to know of these scores."""
    notes = [
        meaning
        for pattern, meaning in _MEANINGS.items()
        if any(re.fullmatch(pattern, move.label) for move in assessment.moves)
    ]
    if assessment.sampled:
        notes.append("These scores involve chance, and are one sample.")
    return notes
