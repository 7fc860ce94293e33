"""A strategy's scores in one position."""

from collections.abc import Sequence

from rich.text import Text

from harness.errors import argument
from harness.game.cells import cell_names, name_moves
from harness.players.assessment import Assessment, format_score
from harness.reporting.blocks import Blocks, Diagram, Gallery, Heading, Legend, Table


def describe_choice(assessment: Assessment, marked: str = "marked") -> str:
    """Such as "plays 3 or 7". `marked` is how the best cells are drawn."""
    best = [move for move in assessment.moves if move.best]
    named = name_moves((move.cell for move in best), assessment.position.board)
    choice = f"any of the {len(best)} {marked} cells" if len(best) > 6 else named
    share = sum(move.probability for move in best)
    how_often = "" if share > 1 - 1e-9 else f" ({share:.0%} of the time)"
    return f"plays {choice}{how_often}"


def scores_view(assessments: Sequence[Assessment]) -> Blocks:
    position = assessments[0].position
    yield Heading(f"{position} on {position.board}, {position.to_move.upper()} to move")
    yield Gallery(
        [
            Diagram(it, title=Text(it.strategy, "bold"), caption=describe_choice(it))
            for it in assessments
        ]
    )
    yield from (Text.assemble((it.strategy, "bold"), f": {it.reason}") for it in assessments)
    yield Legend(position.board)
    if any(each.sampled for each in assessments):
        again = f"another {argument('seed')} draws another"
        yield Text(f"Scores that involve chance are one sample; {again}.", "dim")
    for each in assessments:
        yield from _explanation(each)


def _explanation(assessment: Assessment) -> Blocks:
    if not (explanation := assessment.explanation):
        return
    cell, *later = cell_names(explanation.moves, assessment.board)
    label = next(move.label for move in assessment.moves if move.cell == explanation.moves[0])
    line = f", after the best play that it sees: {', '.join(later)}" if later else ""
    yield Heading(f"{assessment.strategy} scores {cell} as {label}{line}")
    yield Diagram(explanation.position, explanation.moves)
    if terms := explanation.terms:
        rows = [(it.whose, it.name, str(it.count), format_score(it.value)) for it in terms]
        yield Table(("Whose", "What", "Count", "Adds"), rows, text_columns=2)
