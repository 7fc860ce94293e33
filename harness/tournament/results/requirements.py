"""Whether each entry reaches the config's bars, and whether more games could change that."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from harness.tournament.config.plan import Conditions
from harness.tournament.results.comparison import Comparison
from harness.tournament.results.leaderboard import Leaderboard
from harness.tournament.storage.manifest import Manifest

_COLUMNS = {
    **dict.fromkeys(["board", "strategy", "against"], str),
    **dict.fromkeys(["required", "score", "score_low", "score_high"], float),
    "passed": "boolean",
    "settled": bool,
    "games_needed": "Int64",
}


@dataclass(frozen=True)
class Grade:
    """One entry against one bar on one board: a row of requirements.csv.

    `passed` is None where there is nothing to judge by, through no fault of the entry's.
    `withdrawn` names the entry, or else the reference, if it was withdrawn. `forfeits` are the
    entry's and the reference's in their games, and `repetition` says that those games repeat.
    """

    board: str
    strategy: str
    against: str
    required: float
    score: float = math.nan
    score_low: float = math.nan
    score_high: float = math.nan
    passed: bool | None = None
    settled: bool = False
    games_needed: int | None = None
    games: int = 0
    repetition: bool = False
    forfeits: tuple[int, int] = (0, 0)
    withdrawn: str | None = None

    @property
    def is_walkover(self) -> bool:
        """The reference played none of their games to the end, so that they don't count."""
        return not self.games and self.forfeits[1] > 0


def grades_of(manifest: Manifest, leaderboards: Sequence[Leaderboard]) -> list[Grade]:
    bars = manifest.bars
    return [
        _grade(manifest, leaderboard, name, reference, bar)
        for leaderboard in leaderboards
        for name in manifest.full_plan.names
        if name not in bars
        for reference, bar in bars.items()
    ]


def requirements_table(grades: Sequence[Grade]) -> pd.DataFrame:
    rows = [[getattr(grade, column) for column in _COLUMNS] for grade in grades]
    return pd.DataFrame(rows, columns=list(_COLUMNS), dtype=object).astype(_COLUMNS)


def _grade(
    manifest: Manifest, leaderboard: Leaderboard, name: str, reference: str, bar: float
) -> Grade:
    row = (str(leaderboard.board), name, reference, bar)
    if name in manifest.withdrawn:
        return Grade(*row, passed=False, settled=True, withdrawn=name)
    if reference in manifest.withdrawn:
        return Grade(*row, withdrawn=reference)
    met = leaderboard.between(name, reference)
    if met is None:
        return Grade(*row)
    totals = leaderboard.totals_of(name, reference)
    forfeits = (totals.forfeits(name), totals.forfeits(reference))
    if sum(forfeits) == met.counts.games and met.counts.score >= bar > 0:
        return Grade(*row, forfeits=forfeits)
    settle = _settle_repetition if met.repetition else _settle_sample
    settled, games_needed = settle(met, bar, leaderboard.plan.conditions)
    return Grade(
        *row,
        score=met.counts.score,
        score_low=met.low,
        score_high=met.high,
        # Each is the float nearest to its exact value, so a score on the bar equals it.
        passed=met.counts.score >= bar,
        settled=settled,
        games_needed=games_needed,
        games=met.counts.games,
        repetition=met.repetition,
        forfeits=forfeits,
    )


def _settle_sample(met: Comparison, bar: float, conditions: Conditions) -> tuple[bool, int | None]:
    """Whether the interval is on one side of the bar, and if not, the games that would take."""
    score = met.counts.score
    is_out_of_reach = score < bar == 1  # no further game gives back a dropped point
    if met.low >= bar or met.high < bar or is_out_of_reach:
        return True, None
    if score == bar:
        return False, None
    units = max(met.estimate.units_to_show(score - bar, null=bar), met.estimate.units + 1)
    return False, 2 * conditions.unit_pairs * units


def _settle_repetition(
    met: Comparison, bar: float, conditions: Conditions
) -> tuple[bool, int | None]:
    """The same where the games repeat in a cycle, so that only a part of one can move the score."""
    # Series also take turns to begin.
    units = max(1, len(conditions.openings.moves)) * (1 if conditions.series == 1 else 2)
    cycle = 2 * conditions.unit_pairs * units
    cycles, extra_games = divmod(met.counts.games, cycle)
    agrees_with_a_cycle = (met.estimate.mean >= bar) == (met.counts.score >= bar)
    if cycles and (not extra_games or agrees_with_a_cycle):
        return True, None
    return False, (cycles + 1) * cycle
