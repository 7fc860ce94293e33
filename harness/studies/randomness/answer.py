"""Does randomness help? The study's tables, put into sentences."""

from collections.abc import Iterator

import pandas as pd

from harness.inputs.values import listing
from harness.stats import wording
from harness.studies.randomness.subjects import BEST_RESPONSE, LEARNER, RANDOM, RANDOM_TIES

# The columns that set an epsilon against random ties, by those that set it against fixed ties.
OVER_TIES = {
    "difference": "over_ties",
    "low": "over_ties_low",
    "high": "over_ties_high",
    "verdict": "over_ties_verdict",
}
_PAST_TENSE = {
    "helps": "helped",
    "hurts": "hurt",
    "no difference": "made no difference",
    "undecided": "were undecided",
}
_KINDS = {
    LEARNER: "an opponent that learns",
    BEST_RESPONSE: "an opponent that knows the rule",
    RANDOM: "a random opponent",
}
_OTHER_KIND = "other fixed strategies"
_REVERSALS_NAMED = 3


def answer(findings: pd.DataFrame, series: pd.DataFrame) -> list[str]:
    """A sentence on random tie-breaks and one on random moves, then the details."""
    how = "with random tie-breaks, compared with fixed ones"  # all that a version-1 study has
    if "over_ties" in findings:
        findings, how = step_by_step(findings), "compared with random tie-breaks alone"
    ties, moves = (
        findings[(findings.variant == RANDOM_TIES) == wanted] for wanted in (True, False)
    )
    sentences = [
        "Random tie-breaks (letting chance pick among equally good moves, in place of a fixed "
        f"order) {_against_whom(ties)}.",
        f"Random moves (now and then playing any legal move, {how}) {_against_whom(moves)}."
        if len(moves)
        else "Random moves weren't tried, since `epsilon` is empty.",
    ]
    for kind, own in _by_kind(ties):
        whom = kind + (f" over {series.games.max():,} games" if kind == _KINDS[LEARNER] else "")
        details = [f"Against {whom}, random tie-breaks {_outcomes(own)}.", *_largest_gain(own)]
        details += [
            f"Random moves {_outcomes(rows)}." for each, rows in _by_kind(moves) if each == kind
        ]
        sentences.append(" ".join(details))
    return sentences + list(_reversals(series))[:_REVERSALS_NAMED]


def step_by_step(findings: pd.DataFrame) -> pd.DataFrame:
    """Random ties measured from fixed ties, and each epsilon from random ties."""
    is_ties = findings.variant == RANDOM_TIES
    return findings.assign(
        **{name: findings[name].where(is_ties, findings[over]) for name, over in OVER_TIES.items()}
    )


def _by_kind(rows: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    kinds = rows.opponent.map(lambda name: _KINDS.get(name, _OTHER_KIND))
    groups = [(kind, rows[kinds == kind]) for kind in (*_KINDS.values(), _OTHER_KIND)]
    return [(kind, own) for kind, own in groups if len(own)]


def _against_whom(rows: pd.DataFrame) -> str:
    """Such as "gain up to 3.0 points against a random opponent, and are nowhere shown to hurt"."""
    gains, costs = (
        listing(f"{_size(own)} against {kind}" for kind, own in _by_kind(judged))
        for judged in (rows[rows.verdict == "helps"], rows[rows.verdict == "hurts"])
    )
    is_open = (rows.verdict == "undecided").any()
    if gains:
        return f"gain {gains}" + (f", but cost {costs}" if costs else "")
    if costs:
        return f"{'are nowhere shown to help' if is_open else 'never help'}, and cost {costs}"
    if is_open:
        return "are nowhere shown to help or hurt, but there were too few games to be sure"
    return "make no difference against any of these opponents"


def _size(rows: pd.DataFrame) -> str:
    sizes = 100 * rows.difference.abs()
    return f"{'up to ' if len(sizes) > 1 else ''}{sizes.max():.1f} points"


def _outcomes(rows: pd.DataFrame) -> str:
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
    first = f"{words} in {wording.counted(count, 'case')}"
    return listing([first, *(f"{words} in {count}" for words, count in rest)])


def _largest_gain(ties: pd.DataFrame) -> Iterator[str]:
    for row in ties[ties.verdict == "helps"].nlargest(1, "difference").to_dict("records"):
        change = f"{wording.percent(row['baseline'])} to {wording.percent(row['score'])}"
        gain = change_in_points(row["difference"], row["low"], row["high"])
        yield f"They took {row['strategy']} on {row['board']} from {change}: {gain}."


def change_in_points(difference: float, low: float, high: float) -> str:
    if low == high:
        return f"{wording.signed(100 * difference, 1)} points, exact"
    return wording.points_with_interval(difference, low, high)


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
                f"({change_in_points(row.difference, row.low, row.high)})"
                for row, side in sorted(turns, key=lambda turn: turn[0].games)
            )
            yield (
                f"The series' length matters. Against the opponent that learns, on {board}, "
                f"{strategy} with "
                f"{variant} is {early} and {late}, compared with fixed ties."
            )


def caveats(findings: pd.DataFrame) -> Iterator[str]:
    if undecided := int((findings.verdict == "undecided").sum()):
        yield (
            f"Undecided: {undecided} of {len(findings)} comparisons with fixed ties. More `games`, "
            "or a larger `series_count` against the opponent that learns, would narrow them."
        )
    for board, rows in findings.groupby("board", sort=False):
        wanted = list(dict.fromkeys(zip(rows.strategy, rows.variant, strict=True)))
        answered = rows[rows.opponent == BEST_RESPONSE]
        known = set(zip(answered.strategy, answered.variant, strict=True))
        if missing := [f"{name} with {how}" for name, how in wanted if (name, how) not in known]:
            which = f" for {listing(missing)}" if known else ""
            yield f"The best response is left out on {board}{which}: too many positions."
