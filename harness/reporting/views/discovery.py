"""What `discover` shows."""

from typing import TYPE_CHECKING, Any

from rich.text import Text

from harness.errors import argument
from harness.reporting.blocks import Blocks, Diagram, Heading, Table
from harness.stats import wording
from harness.studies.discovery.names import number_name

if TYPE_CHECKING:
    from harness.studies.discovery.habits import RuleOfThumb
    from harness.studies.discovery.verdict import Discovery

SHAPES_DRAWN = 20
_SHAPES_LISTED = 5
_KEY = "X is a mark, a dot is a free cell, and B is the other side's mark or the edge."
OVERLAP = (
    "Shapes overlap, so one row of marks counts as several. Their weights add up, which is why "
    "a good shape can weigh less than 0."
)


def discovery_view(found: "Discovery") -> Blocks:
    yield Text(found.verdict, "bold")
    yield from score_lines(found)
    yield Heading("The shapes that matter most")
    rows = [
        (
            row["shape"],
            row["name"],
            wording.percent(row["importance"]),
            wording.signed(row["to_move"], 2),
            wording.signed(row["waiting"], 2),
        )
        for row in found.weights.head(_SHAPES_LISTED).to_dict("records")
    ]
    yield Table(("Shape", "Name", "Importance", "To move", "Waiting"), rows, text_columns=2)
    yield Text(f"{_KEY} {glossary(found.board.k)} {OVERLAP}", "dim")
    yield from top_lines(found)
    yield Heading("Rules of thumb")
    yield about_rules(found)
    for number, rule in enumerate(found.rules_of_thumb, start=1):
        yield f"{number}. {rule.advice}"
        yield Text(f"   {rule.evidence}", "dim")
    if out := found.out:
        spec = f"{(out / 'strategy.py').as_posix()}:found"
        yield ""
        yield f"Open {out / 'report.html'}"
        yield f"Use it as {spec}, with {argument('board', str(found.board))}"


def score_lines(found: "Discovery") -> list[str]:
    return [
        f"Against {row['opponent']} it scores {_score(row)} in {row['games']:,} fresh games: "
        f"{row['wins']:,} won, {row['draws']:,} drawn and {row['losses']:,} lost."
        for row in found.scores.to_dict("records")
    ]


def top_lines(found: "Discovery") -> list[str]:
    *some, whole = found.top.to_dict("records")
    lines = [f"The top {row['shapes']} shapes alone score {_score(row)}." for row in some]
    return [*lines, f"All {whole['shapes']} shapes score {_score(whole)} against both opponents."]


def about_rules(found: "Discovery") -> str:
    if not found.rules_of_thumb:
        return "Beyond winning and blocking, it follows none of the simple rules that were tried."
    if not found.is_better:
        return "It wasn't shown to beat both opponents, so these habits may be poor advice."
    return "The table learnt the rules below by itself. The most urgent comes first."


def example_of(rule: "RuleOfThumb") -> Diagram:
    return Diagram(rule.example, rule.framed, caption=rule.caption)


def glossary(k: int) -> str:
    return (
        f"A name counts the marks within {k} cells, so a {number_name(k - 1)} is one mark from "
        "winning. An open shape has a free cell at each end and room to grow, and a split one is "
        "the same with a gap. A closed one touches the other side's mark or the edge."
    )


def _score(row: dict[Any, Any]) -> str:
    return wording.score_with_interval(row["score"], row["score_low"], row["score_high"])
