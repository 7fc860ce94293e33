"""Finding a tuning's leader: a grid or an Optuna search, then a play-off among the best."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from harness.game.streams import stream
from harness.studies.tuning.trials import Trial, TrialRunner
from harness.tournament.config.parameters import Space

# Optuna's suggestions depend on how many are asked for at once, so this must not follow --jobs.
TRIALS_AT_ONCE = 6
_CHECKPOINTS = (1 / 4, 1 / 2)
_FEWEST_ROUNDS_TO_DROP = 20
_ALPHA_TO_DROP = 0.002
# A grid is also a curve to look at, so even a hopeless point is measured this closely first.
_WIDEST_INTERVAL_IN_A_GRID = 0.025
# How many leaders play on, and to how many times `games`.
_PLAY_OFF = ((8, 2), (4, 4), (2, 8))
PLAY_OFF_LENGTH = _PLAY_OFF[-1][1]
_PLAY_OFF_COST = sum(leaders * times // 2 for leaders, times in _PLAY_OFF) + PLAY_OFF_LENGTH
CONFIRMATION_LENGTH = 4  # times `games`


@dataclass(frozen=True)
class Found:
    """`fresh` are rounds that the search never saw, for the confirmation."""

    trials: list[Trial]
    leader: Trial
    fresh: range


class Search:
    """Trials over the whole of each range, or the whole grid, on the same rounds."""

    def __init__(self, runner: TrialRunner) -> None:
        self.trials: list[Trial] = []
        self._runner = runner
        self._by_values: dict[tuple[Any, ...], Trial] = {}
        self._study = None if runner.settings.grid_size else _new_study(runner)

    def run(self) -> Found:
        """Play the trials that are left, and then the play-off."""
        runner, parameters = self._runner, self._runner.settings.parameters
        if runner.settings.grid_size:
            points = itertools.product(*(it for it in parameters.values() if isinstance(it, list)))
            self._add([dict(zip(parameters, point, strict=True)) for point in points])
        else:
            self.reach(runner.settings.trials)
        first = PLAY_OFF_LENGTH * runner.rounds
        fresh = range(first, first + CONFIRMATION_LENGTH * runner.rounds)
        return Found(self.trials, play_off(runner, self.trials), fresh)

    def reach(self, count: int) -> None:
        """Let the sampler suggest trials until there are that many."""
        assert self._study is not None
        while (left := count - len(self.trials)) > 0:
            asked = [self._study.ask() for _ in range(min(TRIALS_AT_ONCE, left))]
            played = self._add([_suggest(it, self._runner.settings.parameters) for it in asked])
            for question, trial in zip(asked, played, strict=True):
                self._study.tell(question, trial.estimate.mean)

    def _add(self, batch: Sequence[dict[str, Any]]) -> list[Trial]:
        runner, settings = self._runner, self._runner.settings
        to_come = (settings.grid_size or settings.trials) - len(self.trials)
        to_come += _PLAY_OFF_COST + 2 * CONFIRMATION_LENGTH
        runner.games.expect(to_come * runner.rounds * runner.games_a_round)
        new = []
        for values in batch:
            key = tuple(map(repr, values.values()))
            if key not in self._by_values:
                self._by_values[key] = runner.trial(values)
            new.append(self._by_values[key])
        self.trials.extend(new)
        _screen(runner, new, self.trials)
        return new


def play_off(runner: TrialRunner, trials: Sequence[Trial]) -> Trial:
    """The leader after the best have played on. The starting values win a tie."""
    runner.extend([runner.start], runner.rounds)
    field = [each for each in dict.fromkeys([runner.start, *trials]) if each.status != "dropped"]
    for leaders, times in _PLAY_OFF:
        # Values that have played identical games would crowd out real rivals.
        distinct = {each.scores.tobytes(): each for each in reversed(field)}
        kept = set(distinct.values())
        field = ranked([each for each in field if each in kept])[:leaders]
        field = list(dict.fromkeys([runner.start, *field]))
        if len(field) == 1:
            break
        runner.extend(field, times * runner.rounds)
        for trial in field:
            trial.status = "replayed"
    return ranked(field)[0]


def ranked(trials: Sequence[Trial]) -> list[Trial]:
    return sorted(trials, key=lambda each: -round(each.estimate.mean, 12))


def _screen(runner: TrialRunner, new: Sequence[Trial], trials: Sequence[Trial]) -> None:
    """Play new trials in full, but drop those that fall hopelessly behind the best on the way."""
    running = [each for each in new if each.rounds == 0]
    for share in _CHECKPOINTS:
        rounds = int(share * runner.rounds)
        if rounds < _FEWEST_ROUNDS_TO_DROP:
            continue
        runner.extend(running, rounds)
        best = ranked([each for each in trials if each.status != "dropped"])[0]
        for trial in running:
            low, high = trial.estimate.interval(steering=True)
            measured = not runner.settings.grid_size or high - low <= _WIDEST_INTERVAL_IN_A_GRID
            hopeless = trial.lead_over(best).interval(_ALPHA_TO_DROP, steering=True)[1] < 0
            if measured and hopeless and trial is not runner.start:
                trial.status = "dropped"
        running = [each for each in running if each.status != "dropped"]
    runner.extend(running, runner.rounds)


def _new_study(runner: TrialRunner) -> Any:
    import optuna

    seed = stream("search", runner.config.plan.conditions.seed) % 2**32
    # Named, since the defaults differ between Optuna's versions and a resume must ask the same.
    sampler = optuna.samplers.TPESampler(
        seed=seed,
        n_startup_trials=2 * TRIALS_AT_ONCE,
        n_ei_candidates=24,
        multivariate=True,
        group=False,
        constant_liar=True,
    )
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    try:
        return optuna.create_study(direction="maximize", sampler=sampler)
    finally:
        optuna.logging.set_verbosity(verbosity)


def _suggest(question: Any, parameters: dict[str, Space]) -> dict[str, Any]:
    values = {}
    for name, space in parameters.items():
        if isinstance(space, list):
            values[name] = space[question.suggest_categorical(name, range(len(space)))]
        elif space.step and not space.log:
            steps = round((space.nearest(space.high) - space.low) / space.step)
            values[name] = space.nearest(
                space.low + space.step * question.suggest_int(name, 0, steps)
            )
        else:
            suggest = question.suggest_int if space.integer else question.suggest_float
            values[name] = space.nearest(suggest(name, space.low, space.high, log=space.log))
    return values
