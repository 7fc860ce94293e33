"""What the study of randomness shows."""

import pandas as pd
from rich.text import Text

from harness.reporting.blocks import Blocks, Cell, Heading, Table
from harness.reporting.direction import fenced
from harness.reporting.views.studies import closing_line
from harness.stats import wording
from harness.studies.randomness.answer import step_by_step
from harness.studies.randomness.subjects import RANDOM_TIES
from harness.studies.randomness.verdicts import RandomnessStudy

_VERDICT_STYLES = {"helps": "bold blue", "hurts": "bold dark_orange", "undecided": "dim"}
_KEY = (
    "A strategy with an epsilon has random ties too, so its column shows only what the random "
    "moves add. The report also measures it from fixed ties."
)


def randomness_view(study: RandomnessStudy) -> Blocks:
    names = {*study.findings.strategy, *study.findings.opponent}
    has_steps = "over_ties" in study.findings  # a version-1 study has none
    findings = step_by_step(study.findings) if has_steps else study.findings
    for (board, name), rows in findings.groupby(["board", "strategy"], sort=False):
        columns = [
            f"{each}\nover {'random' if has_steps and each != RANDOM_TIES else 'fixed'} ties"
            for each in rows.variant.unique()
        ]
        yield Heading(fenced(f"{name} on {board}: points of score gained", names))
        cells = [_row(str(it), effects) for it, effects in rows.groupby("opponent", sort=False)]
        yield Table(["Opponent", "Fixed ties (range)", *columns], cells)
    if has_steps and (findings.variant != RANDOM_TIES).any():
        yield Text(_KEY, "dim")
    yield Heading("Does randomness help?")
    for number, sentence in enumerate(study.answer):
        yield Text(fenced(sentence, names), "bold" if number < 2 else "")
    yield from closing_line(study.games, study.out, "Intervals and plots")


def _row(opponent: str, effects: pd.DataFrame) -> list[Cell]:
    fixed = 100 * effects[["baseline", "baseline_min", "baseline_max"]].iloc[0]
    gains = [
        Text(f"{wording.signed(100 * gain, 1)} {verdict}", _VERDICT_STYLES.get(verdict, ""))
        for gain, verdict in zip(effects.difference, effects.verdict, strict=True)
    ]
    return [opponent, "{:.1f}% ({:.0f}–{:.0f})".format(*fixed), *gains]
