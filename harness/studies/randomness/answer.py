"""Does randomness help? The study's tables, put into sentences."""

from collections.abc import Iterator

import pandas as pd

from harness.inputs.values import listing
from harness.stats import wording
from harness.stats.intervals import t_quantile
from harness.studies.randomness.subjects import (
    BEST_RESPONSE,
    LEARNER,
    RANDOM,
    RANDOM_TIES,
    TIE_ORDERS,
)

_PAST_TENSE = {
    "helps": "helped",
    "hurts": "hurt",
    "no difference": "made no difference",
    "undecided": "were undecided",
}
_REVERSALS_NAMED = 3
_ALPHA_FOR_LUCK = 0.01  # strict, as eight orders often fall into two clumps
_CASE = ["board", "strategy", "opponent"]


def answer(findings: pd.DataFrame, series: pd.DataFrame, margin: float) -> list[str]:
    """A headline, a sentence for each kind of opponent, and where the series' length matters."""
    is_fixed = ~findings.opponent.isin([RANDOM, BEST_RESPONSE, LEARNER])
    kinds = {
        "a random opponent": findings.opponent == RANDOM,
        "the other fixed strategies": is_fixed,
        "the best response, which knows the subject's rule": findings.opponent == BEST_RESPONSE,
        f"an opponent that learns over {series.games.max():,} games": findings.opponent == LEARNER,
    }
    sentences = [_headline(findings)]
    for kind, is_of_kind in kinds.items():
        rows = findings[is_of_kind]
        if len(rows):
            ties = rows[rows.variant == RANDOM_TIES]
            more = filter(None, [_largest_gain(ties), _epsilon_on_top(rows, margin)])
            sentences.append(" ".join([f"Against {kind}, random ties {_tally(ties)}.", *more]))
    return sentences + list(_reversals(series))[:_REVERSALS_NAMED]


def _headline(findings: pd.DataFrame) -> str:
    seen = set(findings.verdict)
    if "helps" in seen:
        opening = "It depends" if "hurts" in seen else "Yes"
    elif "undecided" in seen:
        opening = "Not as far as these games show" if "hurts" in seen else "Too few games to say"
    else:
        opening = "No"
    return f"{opening}. Over {len(findings)} comparisons, versions with chance {_tally(findings)}."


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
    return listing([first, *(f"{words} in {count}" for words, count in rest)])


def _largest_gain(ties: pd.DataFrame) -> str | None:
    helped = ties[(ties.verdict == "helps") & ~_may_be_luck(ties)]
    if helped.empty:
        return None
    row = helped.loc[helped.difference.idxmax()]
    change = f"{wording.percent(row.baseline)} to {wording.percent(row.score)}"
    return f"They took {row.strategy} on {row.board} from {change}."


def _epsilon_on_top(rows: pd.DataFrame, margin: float) -> str | None:
    """Epsilon comes on top of random ties, so what it adds is measured from those."""
    is_ties = rows.variant == RANDOM_TIES
    both = rows[~is_ties].merge(rows[is_ties], on=_CASE, suffixes=("", "_ties"))
    if both.empty:
        return None
    added = both.score - both.score_ties
    return (
        f"Random moves (epsilon) on top scored less than random ties alone in "
        f"{(added < -margin).sum()} of {len(both)}, and more in {(added > margin).sum() or 'none'}."
    )


def _may_be_luck(rows: pd.DataFrame) -> "pd.Series[bool]":
    """Where the mean of other tie orders could well lie on the other side of the score."""
    error = rows.baseline_sd / TIE_ORDERS**0.5
    return rows.difference.abs() < t_quantile(TIE_ORDERS, _ALPHA_FOR_LUCK) * error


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


def caveats(findings: pd.DataFrame) -> Iterator[str]:
    if undecided := int((findings.verdict == "undecided").sum()):
        yield (
            f"Undecided: {undecided} of {len(findings)} comparisons. More `games`, or a larger "
            "`series_count` for the learner, would settle them."
        )
    close = findings[findings.verdict.isin(["helps", "hurts"]) & _may_be_luck(findings)]
    if len(close):
        cases = [f"{row.strategy} v {row.opponent} on {row.board}" for row in close.itertuples()]
        yield (
            f"For {listing(list(dict.fromkeys(cases)))}, a difference is small "
            "beside the spread of the eight fixed tie orders. Another seed draws other orders, "
            "and may change the verdict."
        )
    for board, rows in findings.groupby("board", sort=False):
        wanted = list(dict.fromkeys(zip(rows.strategy, rows.variant, strict=True)))
        answered = rows[rows.opponent == BEST_RESPONSE]
        known = set(zip(answered.strategy, answered.variant, strict=True))
        if missing := [f"{name} with {how}" for name, how in wanted if (name, how) not in known]:
            which = f" for {listing(missing)}" if known else ""
            yield f"The best response is left out on {board}{which}: too many positions."
