"""Does randomness help? From the measured effects to verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from harness.game.json_data import JsonData
from harness.stats.intervals import ALPHA
from harness.studies.randomness.answer import answer, caveats
from harness.studies.randomness.effects import Effect


@dataclass(frozen=True)
class RandomnessStudy(JsonData):
    """`findings` has the rows of randomness.csv, and `series` those of series.csv."""

    answer: list[str]
    margin: float
    games: int
    warnings: list[str]
    out: Path | None
    findings: pd.DataFrame = field(repr=False)
    series: pd.DataFrame = field(repr=False)


def conclude(
    effects: Sequence[Effect], margin: float, games: int, out: Path | None
) -> RandomnessStudy:
    # Bonferroni's correction, within the table and within the curves.
    alpha = ALPHA / max(1, sum(each.difference is not None for each in effects))
    curve_alpha = ALPHA / max(1, sum(len(each.by_length) for each in effects))
    rows, curves = [], []
    for each in effects:
        who = {
            "board": str(each.subject.board),
            "strategy": each.subject.name,
            "variant": each.variant,
        }
        baseline = float(np.mean(each.baselines))
        difference = round(each.score - baseline, 12) + 0.0
        interval = each.difference.interval(alpha) if each.difference else (difference, difference)
        rows.append(
            who
            | {"opponent": each.opponent, "score": each.score, "baseline": baseline}
            | _judged(difference, *interval, margin)
            | {"method": "simulated" if each.difference else "exact"}
            | {"baseline_min": min(each.baselines), "baseline_max": max(each.baselines)}
            | {"baseline_sd": round(float(np.std(each.baselines, ddof=1)), 12)}
        )
        curves += [
            who | {"games": length} | _judged(lead.mean, *lead.interval(curve_alpha), margin)
            for length, lead in each.by_length.items()
        ]
    findings, series = pd.DataFrame(rows), pd.DataFrame(curves)
    sentences, warnings = answer(findings, series, margin), list(caveats(findings))
    return RandomnessStudy(sentences, margin, games, warnings, out, findings, series)


def _judged(difference: float, low: float, high: float, margin: float) -> dict[str, Any]:
    verdict = "undecided"
    if -margin <= low and high <= margin:
        verdict = "no difference"
    elif low > 0 and difference > margin:
        verdict = "helps"
    elif high < 0 and difference < -margin:
        verdict = "hurts"
    return {"difference": difference, "low": low, "high": high, "verdict": verdict}
