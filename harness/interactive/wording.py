"""The sentences that the terminal and the page both say."""

import re

from harness.interactive.game import Game
from harness.interactive.opponent import Motive, Opponent
from harness.players.assessment import Assessment
from harness.reporting.views.learners import describe_reason
from harness.reporting.views.scores import describe_choice

RESULT_AND_CHANCE = r"(draw|loss) ([\d.]+%)"
_MEANINGS = {
    RESULT_AND_CHANCE: (
        "The word is the result if both sides play perfectly. The percentage is the chance of a "
        "win against a random player."
    ),
    r"(win|loss) in \d+": "The count takes in both sides' moves, starting with this one.",
    r"[\d.]+%": "A percentage is the move's share of the search.",
    "skipped": "A skipped move wasn't searched.",
}


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?")) else ".")


def describe_outcome(game: Game, name: str) -> str:
    return {"win": "You win!", "loss": f"{name} wins."}.get(game.outcome or "", "It's a draw.")


def describe_reply(game: Game, opponent: Opponent, motive: Motive | None) -> str | None:
    """The strategy's latest move, with its rule or motive; None before it has moved."""
    if (ply := game.latest_reply) is None:
        return None
    played = f"{opponent.name} played {game.name_of(ply)}"
    if rule := opponent.rule_behind(game, ply):
        return f"{played}, by the rule {rule}."
    if motive:
        return f"{played} {describe_reason(motive.reason, motive.pattern, game.board)}."
    return f"{played}."


def describe_grounds(assessment: Assessment, cell: int, marked: str) -> str:
    """What led from the scores to the move that was played. `marked` is as in describe_choice."""
    move = next(move for move in assessment.moves if move.cell == cell)
    choice = describe_choice(assessment, marked)
    if len(assessment.moves) == 1:
        return "It had no other move."
    if not move.probability:
        return f"It wouldn't do so now: it {choice}."
    if not move.best:
        return f"That was by chance, {move.probability:.1%} likely. Its first choice: it {choice}."
    if (equals := sum(each.best for each in assessment.moves)) > 1:
        return f"Chance picked it from {equals} moves that it likes equally."
    if assessment.rule:
        return "Its rules come before its scores."
    if sum(each.score == move.score for each in assessment.moves) > 1:
        return "Other moves scored the same, and its way of breaking ties chose this one."
    return "That move scored best."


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
