"""Does randomness help? From the measured effects to verdicts, and an answer in sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from harness.stats import wording
from harness.stats.intervals import ALPHA
from harness.studies.chance_effects import Effect
from harness.studies.chance_setup import BEST_RESPONSE, LEARNER, RANDOM, RANDOM_TIES
from harness.tournament.results import rows_of

_PAST_TENSE = {
    "helps": "helped",
    "hurts": "hurt",
    "no difference": "made no difference",
    "undecided": "were undecided",
}
_REVERSALS_NAMED = 3


@dataclass(frozen=True)
class RandomnessStudy:
    """`findings` has the rows of randomness.csv, and `series` those of series.csv."""

    answer: list[str]
    margin: float
    games: int
    warnings: list[str]
    out: Path | None
    findings: pd.DataFrame = field(repr=False)
    series: pd.DataFrame = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        tables = {"findings": rows_of(self.findings), "series": rows_of(self.series)}
        return vars(self) | {"out": self.out and str(self.out)} | tables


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
        )
        curves += [
            who | {"games": length} | _judged(lead.mean, *lead.interval(curve_alpha), margin)
            for length, lead in each.by_length.items()
        ]
    findings, series = pd.DataFrame(rows), pd.DataFrame(curves)
    answer = [*_answer(findings, series), *list(_reversals(series))[:_REVERSALS_NAMED]]
    return RandomnessStudy(answer, margin, games, list(_caveats(findings)), out, findings, series)


def _judged(difference: float, low: float, high: float, margin: float) -> dict[str, Any]:
    verdict = "undecided"
    if -margin <= low and high <= margin:
        verdict = "no difference"
    elif low > 0 and difference > margin:
        verdict = "helps"
    elif high < 0 and difference < -margin:
        verdict = "hurts"
    return {"difference": difference, "low": low, "high": high, "verdict": verdict}


def _answer(findings: pd.DataFrame, series: pd.DataFrame) -> Iterator[str]:
    seen = set(findings.verdict)
    if {"helps", "hurts"} <= seen:
        opening = "It depends"
    elif "helps" in seen:
        opening = "Yes"
    else:
        opening = "Too few games to say" if "undecided" in seen else "No"
    yield f"{opening}. Over {len(findings)} comparisons, versions with chance {_tally(findings)}."
    is_fixed = ~findings.opponent.isin([RANDOM, BEST_RESPONSE, LEARNER])
    kinds = {
        "a random opponent": findings.opponent == RANDOM,
        "the other fixed strategies": is_fixed,
        "the best response, which knows the subject's rule": findings.opponent == BEST_RESPONSE,
        f"an opponent that learns over {series.games.max():,} games": findings.opponent == LEARNER,
    }
    for kind, is_of_kind in kinds.items():
        rows = findings[is_of_kind]
        if len(rows):
            ties, slips = rows[rows.variant == RANDOM_TIES], rows[rows.variant != RANDOM_TIES]
            slipped = f"; random moves (epsilon) {_tally(slips)}" if len(slips) else ""
            yield f"Against {kind}, random ties {_tally(ties)}{slipped}.{_largest_gain(rows)}"


def _tally(rows: pd.DataFrame) -> str:
    """Such as "helped in 3 cases and hurt in 1"."""
    counts = rows.verdict.value_counts()
    counted = [
        (words, int(counts[verdict])) for verdict, words in _PAST_TENSE.items() if verdict in counts
    ]
    (words, count), *rest = counted
    if not rest:
        return (
            words if count == 1 else f"{words} in {'both' if count == 2 else f'all {count}'} cases"
        )
    first = f"{words} in {count} case{'s' * (count != 1)}"
    return wording.listing([first, *(f"{words} in {count}" for words, count in rest)])


def _largest_gain(rows: pd.DataFrame) -> str:
    helped = rows[rows.verdict == "helps"]
    if helped.empty:
        return ""
    row = helped.loc[helped.difference.idxmax()]
    change = f"{wording.percent(row.baseline)} to {wording.percent(row.score)}"
    return f" The largest gain: {row.variant} took {row.strategy} on {row.board} from {change}."


def _reversals(series: pd.DataFrame) -> Iterator[str]:
    """Where the sign of the difference depends on the series' length."""
    for (board, strategy, variant), curve in series.groupby(
        ["board", "strategy", "variant"], sort=False
    ):
        behind, ahead = curve[curve.high < 0], curve[curve.low > 0]
        if len(behind) and len(ahead):
            turns = [
                (behind.loc[behind.difference.idxmin()], "behind"),
                (ahead.loc[ahead.difference.idxmax()], "ahead"),
            ]
            early, late = (
                f"{side} over {row.games:,} games "
                f"({wording.signed(100 * row.difference, 1)} points)"
                for row, side in sorted(turns, key=lambda turn: turn[0].games)
            )
            yield (
                f"The series' length matters. Against the learner on {board}, {strategy} with "
                f"{variant} is {early} and {late}, compared with fixed ties."
            )


def _caveats(findings: pd.DataFrame) -> Iterator[str]:
    if undecided := int((findings.verdict == "undecided").sum()):
        yield (
            f"{undecided} of {len(findings)} comparisons are undecided. More `games`, or a larger "
            "`series_count` for the learner, would settle them."
        )
    answered = set(findings[findings.opponent == BEST_RESPONSE].board)
    if too_large := [board for board in findings.board.unique() if board not in answered]:
        yield f"The best response is left out on {wording.listing(too_large)}: too many positions."
