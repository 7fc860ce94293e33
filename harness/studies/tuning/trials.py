"""A tuning's candidates, and playing them all on the same openings and random numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from harness.entrants.chance import meet_without_chance
from harness.entrants.identity import Entrant
from harness.entrants.loading import look_up, with_options
from harness.entrants.spec import Spec
from harness.kernels import Array
from harness.stats.intervals import Estimate
from harness.stats.openings import over_openings
from harness.studies.games import StudyGames, unless_it_forfeits
from harness.studies.tuning.book import BookSplit, Part
from harness.tournament.config.reading import Config
from harness.tournament.config.study_settings import TuneSettings
from harness.tournament.matches.outcomes import half_points
from harness.tournament.matches.shards import Match


@dataclass(eq=False)
class Trial:
    """`scores` is (boards, rounds): the score in each round so far, over all opponents.

    `by_pair` is (rounds, pairs in a round), over all boards too.
    A `generation` of CMA-ES, from 1, has rounds of its own. All other trials share the first ones.
    """

    values: dict[str, Any]
    matches: list[Match]
    scores: Array
    by_pair: Array
    status: str = "played"
    generation: int = 0

    @property
    def rounds(self) -> int:
        return int(self.scores.shape[1])

    @property
    def estimate(self) -> Estimate:
        return Estimate.of(self.scores.mean(axis=0), 2 * self.rounds * len(self.matches))

    def lead_over(self, other: "Trial") -> Estimate:
        """The difference in score, round by round, over the rounds that both have played."""
        rounds = min(self.rounds, other.rounds)
        differences = (self.scores[:, :rounds] - other.scores[:, :rounds]).mean(axis=0)
        return Estimate.of(differences, 2 * rounds * len(self.matches), bounds=(-1.0, 1.0))

    def lead_across(self, other: "Trial", openings: Array) -> Estimate:
        """The same with the opening as the unit, if any repeats. `openings` is like `by_pair`."""
        rounds = min(self.rounds, other.rounds)
        by_round, openings = self.lead_over(other), openings[:rounds].ravel()
        if len(np.unique(openings)) == len(openings):
            return by_round
        differences = (self.by_pair[:rounds] - other.by_pair[:rounds]).ravel()
        by_opening = over_openings(differences, openings, by_round.bounds)
        # A few long series can be less certain than their many openings.
        return max(by_opening, by_round, key=lambda each: np.ptp(each.interval()))


class TrialRunner:
    """Makes trials of a config's tuned strategy, and plays them against its other strategies."""

    def __init__(
        self, config: Config, settings: TuneSettings, games: StudyGames, book: BookSplit
    ) -> None:
        self.config, self.settings, self.games, self.book = config, settings, games, book
        self._plan, self._spec = config.plan, config.strategies[settings.strategy]
        self.opponents = [
            Entrant(name, spec) for name, spec in opponents_of(config, settings).items()
        ]
        self._unit = self._plan.conditions.unit_pairs
        self.rounds = self._plan.pairs // self._unit
        self.games_a_round = 2 * self._unit * len(self.opponents) * len(self._plan.boards)
        values = {name: look_up(self._spec, name, config.folder)[1] for name in settings.parameters}
        self.start = self._new_trial(values, self._spec)

    def trial(self, values: dict[str, Any]) -> Trial:
        if values == self.start.values:
            return self.start
        return self._new_trial(values, with_options(self._spec, values, self.config.folder))

    def extend(self, trials: Sequence[Trial], rounds: int) -> None:
        """Play each trial on until it has that many rounds."""
        behind = [each for each in dict.fromkeys(trials) if each.rounds < rounds]
        wanted = [(each, range(each.rounds, rounds)) for each in behind]
        for trial, more in zip(behind, self.play(wanted, self.book.search), strict=True):
            trial.scores = np.hstack([trial.scores, more.scores])
            trial.by_pair = np.vstack([trial.by_pair, more.by_pair])

    def play(self, wanted: Sequence[tuple[Trial, range]], part: Part) -> list[Trial]:
        """A copy of each trial, with the scores of just that range of the part's rounds."""
        unit, boards = self._unit, len(self._plan.boards)
        pairs = [
            (replace(match, conditions=part.conditions), range(its.start * unit, its.stop * unit))
            for trial, its in wanted
            for match in trial.matches
        ]
        outcomes, played = iter(self.games.outcomes(pairs, part.name)), []
        for trial, _ in wanted:
            halves = [half_points(next(outcomes)) for _ in trial.matches]
            points = np.reshape(halves, (boards, len(self.opponents), -1, unit, 2))
            scores, by_pair = points.mean(axis=(1, 3, 4)) / 2, points.mean(axis=(0, 1, 4)) / 2
            played.append(replace(trial, scores=scores, by_pair=by_pair))
        return played

    def only_repeats(self, trial: Trial) -> bool:
        """Whether the trial's every match is the same few games, which no statistics can judge."""
        with unless_it_forfeits(self._spec, *(each.spec for each in self.opponents)):
            return all(
                meet_without_chance(it.first.spec, it.second.spec, it.board, it.conditions.openings)
                for it in trial.matches
            )
        return False

    def _new_trial(self, values: dict[str, Any], spec: Spec) -> Trial:
        # Every trial plays under one name, and so with the same random numbers.
        entrant = Entrant(self.settings.strategy, spec)
        matches = [
            Match(board, entrant, opponent, self._plan.conditions)
            for board in self._plan.boards
            for opponent in self.opponents
        ]
        return Trial(
            values, matches, np.zeros((len(self._plan.boards), 0)), np.zeros((0, self._unit))
        )


def opponents_of(config: Config, settings: TuneSettings) -> dict[str, Any]:
    """The config's other strategies; without any, the tuned one at its starting values."""
    others = {name: spec for name, spec in config.strategies.items() if name != settings.strategy}
    return others or {f"{settings.strategy} at the start": config.strategies[settings.strategy]}
