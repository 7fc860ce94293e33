"""Losing moves in words, and as the viewer draws them."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from harness.analysis.review import Loss, Review
from harness.game.cells import cell_name, cell_names
from harness.inputs.values import listing
from harness.reporting.pages.viewer import viewer_game

_MOST_SCORES_OF_A_KIND = 4


class Cause(NamedTuple):
    """`deed` completes "the losing move …". `rules` are those that guard against it."""

    title: str
    deed: str = ""
    rules: str = ""


CAUSES = {
    "missed_win": Cause("A missed win", "passed over a cell that would have won at once", "win"),
    "missed_block": Cause("A missed block", "left the opponent's winning cell free", "win, block"),
    "opened_win": Cause("A winning cell opened", "went right below the opponent's winning cell"),
    "allowed_fork": Cause(
        "A fork allowed",
        "let the opponent make two threats at once",
        "win, block, block_fork",
    ),
    "allowed_forced_win": Cause(
        "A forced win allowed", "let the opponent force a win some moves later"
    ),
    "opening": Cause("Lost in the opening"),
    "forfeit": Cause("A forfeit"),
}


def causes_of(reviews: Sequence[Review]) -> list[tuple[Cause, int]]:
    """How many games each cause lost, the commonest first."""
    counts = Counter(loss.kind for review in reviews for loss in review.losses)
    found = [(cause, counts[kind]) for kind, cause in CAUSES.items() if counts[kind]]
    return sorted(found, key=lambda each: -each[1])


def lost_game(review: Review, loss: Loss) -> dict[str, Any]:
    game = viewer_game(
        review.board, loss.x, loss.o, loss.game, loss.moves, loss.opening_plies, loss.result
    )
    return game | {
        "losing": loss.ply,
        "better": loss.better,
        "exact": review.is_exact,
        "verdict": verdict(review, loss),
    }


def own_scores(review: Review, loss: Loss) -> list[dict[str, Any]]:
    """The strategy's scores for the losing move, its favourites and the better moves."""
    if loss.scores is None:
        return []
    ranked = sorted(loss.scores.moves, key=lambda move: (-move.score, -move.probability))
    better = [move for move in ranked if move.cell in loss.better]
    shown = {move.cell for moves in (ranked, better) for move in moves[:_MOST_SCORES_OF_A_KIND]}
    notes = dict.fromkeys(loss.better, "proven not to lose" if review.is_exact else "no loss found")
    return [
        {
            "cell": cell_name(move.cell, review.board),
            "move": move,
            "note": "the losing move" if move.cell == loss.cell else notes.get(move.cell, ""),
        }
        for move in ranked
        if move.cell in shown or move.cell == loss.cell
    ]


def verdict(review: Review, loss: Loss) -> str:
    if loss.kind == "forfeit":
        return f"It forfeited this game by a fault: {loss.end}."
    if loss.cell is None:
        return "The opponent had a proven win after the opening, and never let it go."
    cells = listing(cell_names(loss.better, review.board))
    if review.is_exact:
        instead = f"Proven not to lose: {cells}."
    elif loss.better:
        instead = f"No loss found after {cells}."
    else:
        instead = "No better move is known, so the game may have been lost sooner."
    return (
        f"The losing move is move {loss.ply}, at cell {cell_name(loss.cell, review.board)}: it "
        f"{CAUSES[loss.kind].deed}. From there the opponent's win is proven. {instead}"
    )
