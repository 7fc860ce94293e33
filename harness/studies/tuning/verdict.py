"""Tuning a strategy's options, and confirming the gain on games that the search never saw."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from harness.game.json_data import JsonData
from harness.inputs.values import either, is_number, listing
from harness.stats import wording
from harness.stats.intervals import ALPHA, Estimate
from harness.studies.games import StudyGames
from harness.studies.tuning.book import BookSplit
from harness.studies.tuning.confirmation import confirm
from harness.studies.tuning.edges import edges_of
from harness.studies.tuning.evolution import evolve, longest_evolution
from harness.studies.tuning.idle import idle_beside, idle_in_grid
from harness.studies.tuning.search import CONFIRMATION_LENGTH, PLAY_OFF_LENGTH, Search, ranked
from harness.studies.tuning.sentences import (
    LEAD_WORTH_A_WORD,
    describe_values,
    verdict_of,
    warnings_of,
)
from harness.studies.tuning.trials import Trial, TrialRunner
from harness.tournament.config.reading import Config
from harness.tournament.storage.manifest import Manifest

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
    `no_effect` names the parameters that changed no result. `at_edge` has "low" or "high" for those
    whose best values reach that end of their range or choices, and could go further.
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
    at_edge: dict[str, str] = field(default_factory=dict)

    @property
    def findings(self) -> list[str]:
        began = f"In the search, the starting values scored {wording.percent(self.start_score)}."
        found = [began] if self.evolved else [self._as_good(), began, *self._leaders_elsewhere()]
        if self.no_effect:
            found.append(
                f"No effect: changing {either(self.no_effect)} changed no result in the games "
                "tried, so the search says nothing about it."
            )
        return [self.verdict, *self.edge_notes, *found]

    @property
    def edge_notes(self) -> list[str]:
        if not self.at_edge:
            return []
        ends = [f"the {end} end for {name}" for name, end in self.at_edge.items()]
        return [
            f"Better values may lie beyond the range searched: the best reach "
            f"{listing(ends, len(ends))}. Widen it, and tune again."
        ]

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
        rest = f"; and {more} more" if more else ""
        return f"These may be as good as the leader ({led}): {'; '.join(named)}{rest}."

    def _leaders_elsewhere(self) -> Iterator[str]:
        """The boards on which the mean may hide a better trial."""
        rows = self.trials.to_dict("records")
        values = [{name: row[column_of(name)] for name in self.start} for row in rows]
        if self.leader not in values:
            return
        for column, board in self.board_columns.items():
            scores = self.trials[column]
            top, own = scores.max(), scores[values.index(self.leader)]
            if top - own > LEAD_WORTH_A_WORD:
                yield (
                    f"On {board} alone, {describe_values(values[scores.argmax()])} scored "
                    f"{wording.percent(top)}, and the leader {wording.percent(own)}. That is "
                    "unconfirmed: tune that board by itself to be sure."
                )


def run_tuning(config: Config, manifest: Manifest, games: StudyGames, out: Path | None) -> Tuning:
    """If the manifest has no `method`, it plays just what version 1 did."""
    assert config.tune is not None
    plan, method = config.plan, manifest.method
    length = PLAY_OFF_LENGTH + CONFIRMATION_LENGTH
    if method == "cma-es":
        length = longest_evolution(config.tune.trials)
    book = BookSplit.of(plan, length * plan.pairs // plan.conditions.unit_pairs, manifest.holds_out)
    runner = TrialRunner(config, config.tune, games, book)
    found = evolve(runner) if method == "cma-es" else Search(runner).run()
    trials, start, leader = found.trials, runner.start, found.leader
    evolved, is_grid = any(each.generation for each in trials), bool(runner.settings.grid_size)
    repeats = book.size < 2 and all(map(runner.only_repeats, (leader, start)))
    confirmed = confirm(runner, found, repeats)
    best = leader if confirmed.low > 0 else start
    tried = ranked([each for each in dict.fromkeys([*trials, start]) if not each.generation])
    leads = _leads_of_level(runner, tried, leader, ALPHA / len(trials))
    level = [each for each in leads if each is not start or best is start]
    beaten = list(set(tried) - set(level))
    rivals = [lead for each, lead in leads.items() if each is not leader]
    verdict = verdict_of(runner, found, confirmed, rivals, bool(beaten), repeats)
    table = _table(runner, trials, evolved)  # before the probes, which may play the start on
    idle = (
        idle_in_grid(runner, trials) if is_grid else idle_beside(runner, leader) if method else []
    )
    # Where nothing was told apart, the best values lie at an end only by luck.
    curve = trials if len(runner.settings.parameters) == 1 else []
    edges = edges_of(runner, best.values, level, curve) if best is leader and beaten else {}
    return Tuning(
        strategy=runner.settings.strategy,
        boards=list(map(str, runner.config.plan.boards)),
        start=start.values,
        leader=leader.values,
        best=best.values,
        gain=confirmed.gain,
        gain_low=confirmed.low,
        gain_high=confirmed.high,
        verdict=verdict,
        level=[each.values for each in level if each is not leader],
        plateau=_plateau(leader, level, beaten),
        start_score=start.estimate.mean,
        games=runner.games.count,
        warnings=list(warnings_of(repeats, method == "cma-es" and not evolved)),
        out=out,
        trials=table,
        method="cma-es" if evolved else "grid" if is_grid else "tpe",
        no_effect=idle,
        at_edge={name: end for name, end in edges.items() if name not in idle},
    )


def _leads_of_level(
    runner: TrialRunner, tried: list[Trial], leader: Trial, alpha: float
) -> dict[Trial, Estimate]:
    """The trials that can't be told from the leader, each with its lead over it."""
    openings = runner.book.search.openings_of(range(leader.rounds))
    leads = {
        each: each.lead_across(leader, openings)
        for each in tried
        # Dropping a trial judged it on its own openings, which says little if they repeated.
        if each.status != "dropped" or len(np.unique(openings[: each.rounds])) < each.by_pair.size
    }
    return {each: lead for each, lead in leads.items() if lead.interval(alpha)[1] >= 0}


def _generation_column(parameters: dict[str, Any]) -> str:
    return f"search {GENERATION}" if GENERATION in parameters else GENERATION


def column_of(parameter: str) -> str:
    """A parameter's column in the table of trials."""
    return f"option {parameter}" if parameter in _COLUMNS else parameter


def roles_of(tuning: Tuning, trial: Mapping[Any, Any]) -> list[str]:
    """Whether a trial has the leader's values, the starting ones, or both."""
    values = {name: trial[column_of(name)] for name in tuning.start}
    roles = {"leader": tuning.leader, "start": tuning.start}
    return [role for role, own in roles.items() if own == values]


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
