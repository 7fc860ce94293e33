"""What thinking time had to do with a board's results, in sentences."""

from collections.abc import Iterator, Mapping
from typing import Any

from harness.inputs.values import listing
from harness.stats import wording
from harness.tournament.results.comparison import Comparison
from harness.tournament.results.findings.budget_curves import (
    Crossing,
    Curve,
    budget_curves,
    crossings,
    doubling_worth,
)
from harness.tournament.results.leaderboard import Leaderboard

_SEVERAL_TIMES = 3
_NOTABLE_SECONDS_A_MOVE = 1e-3
_NOTABLE_SECONDS = 0.25  # in all: more than a garbage collection or a late import explains
_CLOCK_ERROR_SECONDS = 0.03  # a program's clock ticks, and isn't read after every answer
_CURVES_NAMED = 4
_WELL_OVER_BUDGET = 1.5


def time_findings(leaderboard: Leaderboard) -> Iterator[str]:
    yield from _slow_winner(leaderboard)
    curves = budget_curves(leaderboard)[:_CURVES_NAMED]
    for curve in curves:
        yield from _doubling(leaderboard, curve)
    yield from map(_crossing, crossings(leaderboard, curves))


def clock_note(specs: Mapping[str, Any]) -> list[str]:
    """One finding for all the entries that have a `time`, or none."""
    names = [name for name, spec in specs.items() if spec.get("time")]
    note = (
        f"The seed can't reproduce the games of {listing(names)}, because with `time` a move "
        "depends on the clock. A budget in `nodes` gives the same games every time."
    )
    return [note] if names else []


def overruns(leaderboard: Leaderboard, specs: Mapping[str, Any]) -> Iterator[str]:
    """A warning for each entry whose moves took well over its `time`, on average."""
    for name, done in leaderboard.activity.items():
        budget, took = specs[name].get("time"), done.processor_seconds_per_position
        if isinstance(budget, int | float) and took > _WELL_OVER_BUDGET * budget > 0:
            yield (
                f"On {leaderboard.board}, {name} took {wording.duration(took)} for a move on "
                f"average, well over its `time` of {wording.duration(budget)}. A search always "
                "finishes its first step, such as depth 1, so raise `time` for a fair comparison."
            )


def _slow_winner(leaderboard: Leaderboard) -> Iterator[str]:
    """The leader, against the best entry that it beat. Nearly all are slower than the worst."""
    leader, *others = (each.name for each in leaderboard.standings)
    beaten = next((name for name in others if _is_won(leaderboard.between(leader, name))), None)
    if beaten is None:
        return
    winner, loser = leaderboard.activity[leader], leaderboard.activity[beaten]
    slow, quick = winner.processor_seconds_per_position, loser.processor_seconds_per_position
    is_notable = slow >= _NOTABLE_SECONDS_A_MOVE and winner.processor_seconds >= _NOTABLE_SECONDS
    at_most = quick + _CLOCK_ERROR_SECONDS / max(loser.positions, 1)
    if is_notable and slow >= _SEVERAL_TIMES * at_most:
        ratio = (
            f"about {float(f'{slow / quick:.2g}'):,.10g} times as long" if quick else "far longer"
        )
        against = wording.duration(quick) if quick else "too little to measure"
        yield (
            f"{leader} beat {beaten}, but took {ratio} for a move: {wording.duration(slow)} of "
            f"processor time against {against}. At equal time the result may differ."
        )


def _is_won(duel: Comparison | None) -> bool:
    """Significantly, or in games that can only repeat."""
    if duel is None or duel.estimate.mean <= 0.5:
        return False
    return duel.is_significant or (duel.repetition and not duel.is_tested)


def _doubling(leaderboard: Leaderboard, curve: Curve) -> Iterator[str]:
    if worth := doubling_worth(leaderboard, curve):
        least, most = (f"{curve.rated[end].budget:,.10g}" for end in (0, -1))
        gain = f"{wording.signed(worth.elo)} Elo {wording.rating_interval(worth)}"
        doubt = ": no gain is shown" if worth.low <= 0 <= worth.high else ""
        yield (
            f"For {curve.name}, a doubling of `{curve.option}` is worth {gain}, "
            f"on average from {least} to {most}{doubt}."
        )


def _crossing(crossing: Crossing) -> str:
    early, late = crossing.early, crossing.late
    times = (crossing.before, crossing.seconds, crossing.after)
    before, seconds, after = map(wording.duration, times)
    return (
        f"The curves of {early} and {late} cross at about {seconds} of processor time a move: "
        f"{early} is significantly stronger at {before}, and {late} at {after}."
    )
