"""Does randomness help? From the measured effects to verdicts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from harness.game.json_data import JsonData
from harness.stats.intervals import ALPHA, Estimate
from harness.studies.randomness.answer import OVER_TIES, answer, caveats
from harness.studies.randomness.effects import Change, Effect, units_against
from harness.tournament.config.plan import Plan
from harness.tournament.config.study_settings import RandomnessSettings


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
    changes = [change for each in effects for change in (each.difference, each.over_ties)]
    alpha = ALPHA / max(1, sum(isinstance(change, Estimate) for change in changes))
    curve_alpha = ALPHA / max(1, sum(len(each.by_length) for each in effects))
    rows, curves = [], []
    for each in effects:
        who = {
            "board": str(each.subject.board),
            "strategy": each.subject.name,
            "variant": each.variant,
        }
        added = {} if each.over_ties is None else _judged(each.over_ties, alpha, margin)
        spread = float(each.singles.std(ddof=1)) if len(each.singles) > 1 else 0.0
        rows.append(
            who
            | {"opponent": each.opponent, "score": each.score, "baseline": each.baseline}
            | _judged(each.difference, alpha, margin)
            | {"method": "simulated" if isinstance(each.difference, Estimate) else "exact"}
            | {"baseline_min": each.singles.min(), "baseline_max": each.singles.max()}
            | {"baseline_sd": round(spread, 12), "orders": len(each.singles)}
            | {column: added.get(name) for name, column in OVER_TIES.items()}
        )
        curves += [
            who | {"games": length} | _judged(lead, curve_alpha, margin)
            for length, lead in each.by_length.items()
        ]
    findings, series = pd.DataFrame(rows), pd.DataFrame(curves)
    sentences, remarks = answer(findings, series), list(caveats(findings))
    # As in a run, what leaves a third of the comparisons open is worth a warning.
    is_doubtful = 3 * (findings.verdict == "undecided").sum() >= len(findings)
    sentences, warnings = (sentences, remarks) if is_doubtful else (sentences + remarks, [])
    return RandomnessStudy(sentences, margin, games, warnings, out, findings, series)


def book_caveats(
    effects: Sequence[Effect], plan: Plan, settings: RandomnessSettings
) -> Iterator[str]:
    """Games that repeat a list's openings, and exact scores, say nothing of other openings."""
    listed = plan.conditions.openings.count(plan.boards[0])
    lengths = (units_against(each.opponent, plan, settings) for each in effects)
    pairs = max((units * conditions.unit_pairs for conditions, units in lengths), default=0)
    is_exact = any(not isinstance(each.difference, Estimate) for each in effects)
    if listed > 1 and (listed < pairs or is_exact):
        yield (
            f"These verdicts hold for the {listed:,} listed openings only. No interval covers the "
            "luck of which ones were listed, so others may give another answer. For openings in "
            "general, use `random_plies`."
        )


def _judged(change: Change, alpha: float, margin: float) -> dict[str, Any]:
    figures = (
        (change.mean, *change.interval(alpha)) if isinstance(change, Estimate) else (change,) * 3
    )
    difference, low, high = (round(each, 12) + 0.0 for each in figures)
    verdict = "undecided"
    if -margin <= low and high <= margin:
        verdict = "no difference"
    elif low > 0 and difference > margin:
        verdict = "helps"
    elif high < 0 and difference < -margin:
        verdict = "hurts"
    return {"difference": difference, "low": low, "high": high, "verdict": verdict}
