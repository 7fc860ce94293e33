"""Tuning a strategy's options, and confirming the gain on games that the search never saw."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from harness.game.json_data import JsonData
from harness.inputs.values import describe_value, is_number, listing
from harness.stats import wording
from harness.stats.intervals import ALPHA
from harness.studies.tuning.evolution import evolve
from harness.studies.tuning.idle import idle_beside, idle_in_grid
from harness.studies.tuning.search import Search, ranked
from harness.studies.tuning.trials import Trial, TrialRunner
from harness.tournament.config.study_settings import Method

_LEAD_WORTH_A_WORD = 0.02
_LEVEL_TRIALS_NAMED = 4
_COLUMNS = ("trial", "games", "score", "score_low", "score_high", "status")
GENERATION = "generation"


@dataclass(frozen=True)
class Tuning(JsonData):
    """What a tuning found.

    `best` is `leader` if its gain over `start` was confirmed, and otherwise `start`. The gain is
    measured on fresh games, and is 0 where the starting values lead. `level` has the other
    trials that can't be told from the leader. `plateau` spans as many of those as it can without
    taking in a trial that was shown to be worse: [lowest, highest] of a number, or else choices.
    `no_effect` names the parameters that changed no result.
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
    method: str = "tpe"
    no_effect: list[str] = field(default_factory=list)

    @property
    def findings(self) -> list[str]:
        began = f"In the search, the starting values scored {wording.percent(self.start_score)}."
        idle = [
            f"No effect: changing {listing(self.no_effect, len(self.no_effect), 'or')} changed "
            "no result in the games tried, so the search says nothing about it."
        ] * bool(self.no_effect)
        if self.evolved:
            return [self.verdict, began, *idle]
        return [self.verdict, self._as_good(), began, *self._leaders_elsewhere(), *idle]

    @property
    def evolved(self) -> bool:
        """Whether CMA-ES ran, which it doesn't with too few trials."""
        return self.method == "cma-es"

    @property
    def generations(self) -> pd.Series:
        """The mean score of each generation's trials, if it evolved."""
        means = self.trials.groupby(self.generation_column).score.mean()
        return means[means.index > 0]

    @property
    def generation_column(self) -> str:
        return _generation_column(self.start)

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


def run_tuning(runner: TrialRunner, method: Method | None, out: Path | None) -> Tuning:
    """Without a `method`, it plays just what version 1 did."""
    found = evolve(runner) if method == "cma-es" else Search(runner).run()
    trials, start, leader, fresh = found.trials, runner.start, found.leader, found.fresh
    fresh_games = 2 * len(fresh) * runner.games_a_round
    evolved, is_grid = any(each.generation for each in trials), bool(runner.settings.grid_size)
    repeats = not runner.has_new_openings_for(fresh.stop) and all(
        map(runner.only_repeats, (leader, start))
    )
    gain = low = high = 0.0
    if leader is not start:
        runner.games.expect(fresh_games)
        scores = runner.play([(leader, fresh), (start, fresh)])
        lead = replace(leader, scores=scores[0]).lead_over(replace(start, scores=scores[1]))
        gain, (low, high) = lead.mean, replace(lead, units=1 if repeats else lead.units).interval()
    tried = ranked([each for each in dict.fromkeys([*trials, start]) if not each.generation])
    level = [
        each
        for each in tried
        if each.status != "dropped"
        and not (each is start and low > 0)
        and each.lead_over(leader).interval(ALPHA / len(trials))[1] >= 0
    ]
    beaten = list(set(tried) - set(level))
    led, began = describe_values(leader.values), describe_values(start.values)
    measured = f"{wording.points_with_interval(gain, low, high)} on {fresh_games:,} fresh games"
    if evolved:
        led, began = "another set of values", "the starting values"
    if low > 0 and evolved:
        verdict = f"The tuned values beat the starting ones: {measured}."
    elif low > 0:
        verdict = f"{led} beats the starting {began}: {measured}."
    elif leader is not start:
        verdict = f"No gain confirmed: {led} led the search, but scored {measured}. Keep {began}."
    elif set(trials) <= set(level):
        verdict = f"No gain: the curve is flat, with no value told from the start. Keep {began}."
    else:
        verdict = f"No gain: nothing tried beats the starting values. Keep {began}."
    table = _table(runner, trials, evolved)  # before the probes, which may play the start on
    idle = (
        idle_in_grid(runner, trials) if is_grid else idle_beside(runner, leader) if method else []
    )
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
        warnings=[_repetition_warning(runner, fresh.stop)] * repeats
        + [_FEW_TRIALS] * (method == "cma-es" and not evolved),
        out=out,
        trials=table,
        method="cma-es" if evolved else "grid" if is_grid else "tpe",
        no_effect=idle,
    )


def _repetition_warning(runner: TrialRunner, rounds: int) -> str:
    conditions = runner.config.plan.conditions
    if len(conditions.openings.moves) <= 1:
        return _REPEATS
    return (
        "Nobody uses chance, so games repeated once the listed openings ran out, and no gain can "
        f"be confirmed. List {rounds * conditions.unit_pairs:,} different openings, lower `games`, "
        "or use `random_plies`."
    )


_REPEATS = (
    "Nobody uses chance, so every trial repeated the same few games and no gain can be confirmed. "
    "Add `openings: {random_plies: 2}`."
)


_FEW_TRIALS = (
    "There were too few trials to follow so many parameters uphill, so this was a wide search "
    "alone. Many short trials find more, as with `games: 100` and `trials: 800`."
)


def describe_values(values: dict[str, Any]) -> str:
    return ", ".join(f"{name} {describe_value(value)}" for name, value in values.items())


def _generation_column(parameters: dict[str, Any]) -> str:
    return f"search {GENERATION}" if GENERATION in parameters else GENERATION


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


def _table(runner: TrialRunner, trials: list[Trial], evolved: bool) -> pd.DataFrame:
    boards, rows = runner.config.plan.boards, []
    for number, trial in enumerate(trials, start=1):
        estimate = trial.estimate
        games = trial.rounds * runner.games_a_round
        figures = (games, estimate.mean, *estimate.interval(), trial.status)
        by_board = zip(boards, trial.scores.mean(axis=1), strict=True) if len(boards) > 1 else ()
        rows.append(
            {"trial": number}
            | ({_generation_column(trial.values): trial.generation} if evolved else {})
            | {column_of(name): value for name, value in trial.values.items()}
            | dict(zip(_COLUMNS[1:], figures, strict=True))
            | {f"score_{board}": score for board, score in by_board}
        )
    return pd.DataFrame(rows)
