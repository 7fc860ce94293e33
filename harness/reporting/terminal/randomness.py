"""The terminal output of the study of randomness."""

from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.text import Text

from harness.inputs.values import printable
from harness.reporting.terminal.drawing import plain_table
from harness.reporting.terminal.studies import closing_line
from harness.stats import wording

if TYPE_CHECKING:
    from harness.studies.randomness.verdicts import RandomnessStudy

_VERDICT_STYLES = {"helps": "bold blue", "hurts": "bold dark_orange", "undecided": "dim"}


def render_randomness(study: "RandomnessStudy") -> Group:
    parts: list[RenderableType] = []
    for (board, name), rows in study.findings.groupby(["board", "strategy"], sort=False):
        table = plain_table("Opponent", "Fixed ties (range)", *rows.variant.unique())
        for opponent, effects in rows.groupby("opponent", sort=False):
            cells = [
                Text(
                    f"{wording.signed(100 * row.difference, 1)} {row.verdict}",
                    _VERDICT_STYLES.get(row.verdict, ""),
                )
                for row in effects.itertuples()
            ]
            fixed = 100 * effects[["baseline", "baseline_min", "baseline_max"]].iloc[0]
            spread = Text("{:.1f}% ({:.0f}–{:.0f})".format(*fixed))
            table.add_row(Text(printable(str(opponent))), spread, *cells)
        heading = printable(f"{name} on {board}: points of score gained over fixed ties")
        parts += [Text(f"\n{heading}", "bold"), table]
    sentences = [
        Text(printable(sentence), "bold" if number < 2 else "")
        for number, sentence in enumerate(study.answer)
    ]
    closing = closing_line(study.games, study.out, "Intervals and plots")
    return Group(*parts, Text("\nDoes randomness help?", "bold"), *sentences, closing)
