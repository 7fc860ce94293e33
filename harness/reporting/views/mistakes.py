"""Losing moves in words, and what a review shows."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from harness.analysis.review import Loss, Review
from harness.game.position import positions_of
from harness.inputs.values import listing
from harness.reporting.blocks import Blocks, Diagram, Gallery, Heading, Table
from harness.reporting.file_names import REVIEW_FOLDER, REVIEW_INDEX
from harness.reporting.numbering import Numbering

_MOST_CELLS_NAMED = 12
_MOST_LESSONS = 3


class Cause(NamedTuple):
    """`deed` completes "the losing move …". A config's `rules` follow the `advice`."""

    title: str
    deed: str = ""
    advice: str = ""
    rules: str = ""


CAUSES = {
    "missed_win": Cause(
        "A missed win",
        "passed over a cell that would have won at once",
        "Before anything else, check whether a move wins.",
        "win",
    ),
    "missed_block": Cause(
        "A missed block",
        "left the opponent's winning cell free",
        "When no move wins, check whether the opponent could win next, and take that cell.",
        "win, block",
    ),
    "opened_win": Cause(
        "A winning cell opened",
        "went right below the opponent's winning cell",
        "Before playing a column, check whether the cell above would win for the opponent.",
    ),
    "allowed_fork": Cause(
        "A fork allowed",
        "let the opponent make two threats at once",
        "Try the opponent's replies to each move, and avoid a move if one of them threatens twice.",
        "win, block, block_fork",
    ),
    "allowed_forced_win": Cause(
        "A forced win allowed",
        "let the opponent force a win some moves later",
        "No simple check prevents that: it takes looking further ahead.",
    ),
    "opening": Cause("Lost in the opening"),
    "forfeit": Cause("A forfeit", advice="Mend its faults first."),
}


def causes_of(reviews: Sequence[Review]) -> list[tuple[Cause, int]]:
    """How many games each cause lost, the commonest first."""
    counts = Counter(loss.kind for review in reviews for loss in review.losses)
    found = [(cause, counts[kind]) for kind, cause in CAUSES.items() if counts[kind]]
    return sorted(found, key=lambda each: -each[1])


def commonest_mistake(reviews: Sequence[Review]) -> tuple[Cause, int] | None:
    """With the games that it lost. A lost opening is no mistake, since nobody chose it."""
    return next((each for each in causes_of(reviews) if each[0] != CAUSES["opening"]), None)


def lessons_of(review: Review) -> list[Loss]:
    """The instructive losses that have a losing move. A forfeit or a lost opening teaches none."""
    return [loss for place in review.instructive if (loss := review.losses[place]).ply]


def verdict(loss: Loss, numbering: Numbering, is_exact: bool) -> str:
    if loss.kind == "forfeit":
        return f"It forfeited this game by a fault: {loss.end}."
    if loss.cell is None:
        return "The opponent had a proven win after the opening, and never let it go."
    cells = listing(map(numbering.name, loss.better), _MOST_CELLS_NAMED, "or")
    noun = numbering.noun
    if loss.kind == "missed_win":
        instead = f"{noun.capitalize()} {cells} would have won."
    elif is_exact:
        instead = f"{noun.capitalize()} {cells} would not have lost."
    elif loss.better:
        instead = f"No loss found after {cells}."
    else:
        instead = "No better move is known, so the game may have been lost sooner."
    return (
        f"The losing move is move {loss.ply}, at {noun} {numbering.name(loss.cell)}: it "
        f"{CAUSES[loss.kind].deed}. From there the opponent's win is proven. {instead}"
    )


def reviews_view(reviews: Sequence[Review], out: Path | None = None) -> Blocks:
    """A row for each. Without pages to point to, a lone review shows its own lessons."""
    rows = []
    for each in reviews:
        mistake = commonest_mistake([each])
        commonest = f"{mistake[0].title} ({mistake[1]:,})" if mistake else ""
        counts = (each.games, len(each.losses), each.missed_wins, each.missed_blocks)
        rows.append((each.strategy, str(each.board), commonest, *(f"{it:,}" for it in counts)))
    figures = ("Games read", "Lost", "Missed wins", "Missed blocks")
    yield Table(("Strategy", "Board", "Commonest mistake", *figures), rows, text_columns=3)
    if out is not None:
        yield f"Each strategy above has a page; open {out / REVIEW_FOLDER / REVIEW_INDEX}"
    elif len(reviews) == 1:
        yield from _lessons(reviews[0])
    else:
        yield "Each item of this list shows its own losses."


def _lessons(review: Review) -> Blocks:
    if len(causes := causes_of([review])) > 1:
        yield Table(("Cause", "Games lost"), [(it.title, f"{games:,}") for it, games in causes])
    for loss in lessons_of(review)[:_MOST_LESSONS]:
        yield Heading(f"{CAUSES[loss.kind].title}, in game {loss.game} against {loss.winner}")
        yield verdict(loss, Numbering(review.board), review.is_exact)
        positions, diagrams = positions_of(review.board, loss.moves), []
        if loss.scores:
            diagrams.append(Diagram(loss.scores, caption=f"Its scores before move {loss.ply}"))
        if loss.ply and loss.cell:
            diagrams.append(Diagram(positions[loss.ply], [loss.cell], caption="The losing move"))
        end = positions[-1]
        yield Gallery([*diagrams, Diagram(end, end.winning_cells, caption="The end")])
