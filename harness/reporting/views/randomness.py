"""The terminal output of the study of randomness."""

from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.text import Text

from harness.inputs.values import printable
from harness.reporting.direction import fenced
from harness.reporting.media.terminal import plain_table
from harness.reporting.views.studies import closing_line
from harness.stats import wording

if TYPE_CHECKING:
    from harness.studies.randomness.verdicts import RandomnessStudy

_VERDICT_STYLES = {"helps": "bold blue", "hurts": "bold dark_orange", "undecided": "dim"}
_KEY = (
    "A strategy with an epsilon has random ties too, so its column shows only what the random "
    "moves add. The report also measures it from fixed ties."
)


def render_randomness(study: "RandomnessStudy") -> Group:
    from harness.studies.randomness.answer import step_by_step
    from harness.studies.randomness.subjects import RANDOM_TIES

    parts: list[RenderableType] = []
    names = {*study.findings.strategy, *study.findings.opponent}
    has_steps = "over_ties" in study.findings  # a version-1 study has none
    findings = step_by_step(study.findings) if has_steps else study.findings
    for (board, name), rows in findings.groupby(["board", "strategy"], sort=False):
        columns = [
            f"{each}\nover {'random' if has_steps and each != RANDOM_TIES else 'fixed'} ties"
            for each in rows.variant.unique()
        ]
        table = plain_table("Opponent", "Fixed ties (range)", *columns)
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
            table.add_row(Text(fenced(printable(str(opponent)), names)), spread, *cells)
        heading = fenced(printable(f"{name} on {board}: points of score gained"), names)
        parts += [Text(f"\n{heading}", "bold"), table]
    if has_steps and (findings.variant != RANDOM_TIES).any():
        parts.append(Text(f"\n{_KEY}", "dim"))
    sentences = [
        Text(fenced(printable(sentence), names), "bold" if number < 2 else "")
        for number, sentence in enumerate(study.answer)
    ]
    closing = closing_line(study.games, study.out, "Intervals and plots")
    return Group(*parts, Text("\nDoes randomness help?", "bold"), *sentences, closing)
