"""Tuning a strategy's options, and confirming the gain on games that the search never saw."""

import numbers
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from harness.game.json_data import JsonData
from harness.inputs.values import describe_value
from harness.stats import wording
from harness.stats.intervals import ALPHA
from harness.studies.tuning.search import PLAY_OFF_LENGTH, find_trials, play_off, ranked
from harness.studies.tuning.trials import Trial, TrialRunner

_CONFIRMATION_LENGTH = 4  # times `games`
_LEAD_WORTH_A_WORD = 0.02
_LEVEL_TRIALS_NAMED = 4
_COLUMNS = ("trial", "games", "score", "score_low", "score_high", "status")


@dataclass(frozen=True)
class Tuning(JsonData):
    """What a tuning found.

    `best` is `leader` if its gain over `start` was confirmed, and otherwise `start`. The gain is
    measured on fresh games, and is 0 where the starting values lead. `level` has the other
    trials that can't be told from the leader. `plateau` spans as many of those as it can without
    taking in a trial that was shown to be worse: [lowest, highest] of a number, or else choices.
    """

    strategy: str
    boards: list[str]
    start: dict[str, Any]
    leader: dict[str, Any]
    best: dict[str, Any]
    gain: float
    gain_low: float
    gain_high: float
    verdict: str
    level: list[dict[str, Any]]
    plateau: dict[str, list[Any]]
    start_score: float
    games: int
    warnings: list[str]
    out: Path | None
    trials: pd.DataFrame = field(repr=False)

    @property
    def findings(self) -> list[str]:
        began = f"In the search, the starting values scored {wording.percent(self.start_score)}."
        return [self.verdict, self._as_good(), began, *self._leaders_elsewhere()]

    @property
    def board_columns(self) -> dict[str, str]:
        """The board behind each column of `trials` that holds one board's scores."""
        return {f"score_{board}": board for board in self.boards if len(self.boards) > 1}

    def _as_good(self) -> str:
        led = describe_values(self.leader)
        if not self.level:
            return f"All else that was tried scored less than {led}."
        named = [describe_values(values) for values in self.level[:_LEVEL_TRIALS_NAMED]]
        more = len(self.level) - len(named)
        rest = f"; and {more} more" * bool(more)
        return f"The games can't tell these from {led}: {'; '.join(named)}{rest}."

    def _leaders_elsewhere(self) -> Iterator[str]:
        """The boards on which the mean may hide a better trial."""
        rows = self.trials.to_dict("records")
        values = [{name: row[column_of(name)] for name in self.start} for row in rows]
        if self.leader not in values:
            return
        for column, board in self.board_columns.items():
            scores = self.trials[column]
            top, own = scores.max(), scores[values.index(self.leader)]
            if top - own > _LEAD_WORTH_A_WORD:
                yield (
                    f"On {board} alone, {describe_values(values[scores.argmax()])} scored "
                    f"{wording.percent(top)}, and the leader {wording.percent(own)}. That is "
                    "unconfirmed: tune that board by itself to be sure."
                )


def run_tuning(runner: TrialRunner, out: Path | None) -> Tuning:
    fresh = range(
        PLAY_OFF_LENGTH * runner.rounds, (PLAY_OFF_LENGTH + _CONFIRMATION_LENGTH) * runner.rounds
    )
    fresh_games = 2 * len(fresh) * runner.games_a_round
    trials = find_trials(runner, fresh_games)
    start, leader = runner.start, play_off(runner, trials)
    repeats = runner.only_repeats(leader) and runner.only_repeats(start)
    gain = low = high = 0.0
    if leader is not start:
        runner.games.expect(fresh_games)
        scores = runner.play([(leader, fresh), (start, fresh)])
        lead = replace(leader, scores=scores[0]).lead_over(replace(start, scores=scores[1]))
        gain, (low, high) = lead.mean, replace(lead, units=1 if repeats else lead.units).interval()
    tried = ranked(list(dict.fromkeys([*trials, start])))
    level = [
        each
        for each in tried
        if each.status != "dropped"
        and not (each is start and low > 0)
        and each.lead_over(leader).interval(ALPHA / len(trials))[1] >= 0
    ]
    beaten = [each for each in tried if each not in level]
    led, began = describe_values(leader.values), describe_values(start.values)
    measured = f"{wording.points_with_interval(gain, low, high)} on {fresh_games:,} fresh games"
    if low > 0:
        verdict = f"{led} beats the starting {began}: {measured}."
    elif leader is not start:
        verdict = f"No gain confirmed: {led} led the search, but scored {measured}. Keep {began}."
    elif set(trials) <= set(level):
        verdict = f"No gain: the curve is flat, with no value told from the start. Keep {began}."
    else:
        verdict = f"No gain: nothing tried beats the starting values. Keep {began}."
    return Tuning(
        strategy=runner.settings.strategy,
        boards=list(map(str, runner.config.plan.boards)),
        start=start.values,
        leader=leader.values,
        best=leader.values if low > 0 else start.values,
        gain=gain,
        gain_low=low,
        gain_high=high,
        verdict=verdict,
        level=[each.values for each in level if each is not leader],
        plateau=_plateau(leader, level, beaten),
        start_score=start.estimate.mean,
        games=runner.games.count,
        warnings=[_REPEATS] if repeats else [],
        out=out,
        trials=_table(runner, trials),
    )


_REPEATS = (
    "Nobody uses chance, so every trial repeated the same few games and no gain can be confirmed. "
    "Add `openings: {random_plies: 2}`."
)


def describe_values(values: dict[str, Any]) -> str:
    return ", ".join(f"{name} {describe_value(value)}" for name, value in values.items())


def is_number(value: Any) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def column_of(parameter: str) -> str:
    """A parameter's column in the table of trials."""
    return f"option {parameter}" if parameter in _COLUMNS else parameter


def _plateau(leader: Trial, level: list[Trial], beaten: list[Trial]) -> dict[str, list[Any]]:
    plateau = {name: _widened([value], value) for name, value in leader.values.items()}
    for trial in level:
        wider = {name: _widened(plateau[name], value) for name, value in trial.values.items()}
        if not any(
            all(_widened(wider[name], value) == wider[name] for name, value in each.values.items())
            for each in beaten
        ):
            plateau = wider
    return plateau


def _widened(values: list[Any], value: Any) -> list[Any]:
    if all(map(is_number, [*values, value])):
        return [min(*values, value), max(*values, value)]
    return [it for at, it in enumerate([*values, value]) if it not in values[:at]]


def _table(runner: TrialRunner, trials: list[Trial]) -> pd.DataFrame:
    boards, rows = runner.config.plan.boards, []
    for number, trial in enumerate(trials, start=1):
        estimate = trial.estimate
        games = trial.rounds * runner.games_a_round
        figures = (games, estimate.mean, *estimate.interval(), trial.status)
        by_board = zip(boards, trial.scores.mean(axis=1), strict=True) if len(boards) > 1 else ()
        rows.append(
            {"trial": number}
            | {column_of(name): value for name, value in trial.values.items()}
            | dict(zip(_COLUMNS[1:], figures, strict=True))
            | {f"score_{board}": score for board, score in by_board}
        )
    return pd.DataFrame(rows)
