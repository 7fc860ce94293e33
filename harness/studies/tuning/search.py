"""Finding a tuning's leader: a grid or an Optuna search, then a play-off among the best."""

import itertools
from collections.abc import Sequence
from typing import Any

from harness.game.streams import stream
from harness.studies.tuning.trials import Trial, TrialRunner
from harness.tournament.config.study_settings import Span

# Optuna's suggestions depend on how many are asked for at once, so this must not follow --jobs.
_TRIALS_AT_ONCE = 6
_CHECKPOINTS = (1 / 4, 1 / 2)
_FEWEST_ROUNDS_TO_DROP = 20
_ALPHA_TO_DROP = 0.002
# A grid is also a curve to look at, so even a hopeless point is measured this closely first.
_WIDEST_INTERVAL_IN_A_GRID = 0.025
# How many leaders play on, and to how many times `games`.
_PLAY_OFF = ((8, 2), (4, 4), (2, 8))
PLAY_OFF_LENGTH = _PLAY_OFF[-1][1]
_PLAY_OFF_COST = sum(leaders * times // 2 for leaders, times in _PLAY_OFF) + PLAY_OFF_LENGTH
_SIGNIFICANT_DIGITS = 3


def find_trials(runner: TrialRunner, later_games: int) -> list[Trial]:
    """Play the grid or the search. `later_games` are for the progress bar's total."""
    settings = runner.settings
    trial_games = runner.rounds * runner.games_a_round
    trials: list[Trial] = []

    def add(batch: Sequence[dict[str, Any]]) -> list[Trial]:
        to_come = (settings.grid_size or settings.trials) - len(trials) + _PLAY_OFF_COST
        runner.games.expect(to_come * trial_games + later_games)
        new: list[Trial] = []
        for values in batch:
            same = (each for each in trials + new if each.values == values)
            new.append(next(same, None) or runner.trial(values))
        trials.extend(new)
        _screen(runner, new, trials)
        return new

    if settings.grid_size:
        choices = (each for each in settings.parameters.values() if isinstance(each, list))
        points = itertools.product(*choices)
        add([dict(zip(settings.parameters, point, strict=True)) for point in points])
    else:
        study = _new_study(runner)
        while len(trials) < settings.trials:
            asked = [
                study.ask() for _ in range(min(_TRIALS_AT_ONCE, settings.trials - len(trials)))
            ]
            played = add([_suggest(each, settings.parameters) for each in asked])
            for question, trial in zip(asked, played, strict=True):
                study.tell(question, trial.estimate.mean)
    return trials


def play_off(runner: TrialRunner, trials: Sequence[Trial]) -> Trial:
    """The leader after the best have played on. The starting values win a tie."""
    runner.extend([runner.start], runner.rounds)
    field = [each for each in dict.fromkeys([runner.start, *trials]) if each.status != "dropped"]
    for leaders, times in _PLAY_OFF:
        # Values that have played identical games would crowd out real rivals.
        distinct = {each.scores.tobytes(): each for each in reversed(field)}
        field = ranked([each for each in field if each in distinct.values()])[:leaders]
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
            low, high = trial.estimate.interval()
            measured = not runner.settings.grid_size or high - low <= _WIDEST_INTERVAL_IN_A_GRID
            hopeless = trial.lead_over(best).interval(_ALPHA_TO_DROP)[1] < 0
            if measured and hopeless and trial is not runner.start:
                trial.status = "dropped"
        running = [each for each in running if each.status != "dropped"]
    runner.extend(running, runner.rounds)


def _new_study(runner: TrialRunner) -> Any:
    import optuna

    seed = stream("search", runner.config.plan.conditions.seed) % 2**32
    sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=2 * _TRIALS_AT_ONCE)
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    try:
        return optuna.create_study(direction="maximize", sampler=sampler)
    finally:
        optuna.logging.set_verbosity(verbosity)


def _suggest(question: Any, parameters: dict[str, Span | list[Any]]) -> dict[str, Any]:
    values = {}
    for name, space in parameters.items():
        if isinstance(space, list):
            values[name] = space[question.suggest_categorical(name, range(len(space)))]
        elif space.integer:
            values[name] = question.suggest_int(name, space.low, space.high, log=space.log)
        else:
            values[name] = _readable(
                question.suggest_float(name, space.low, space.high, log=space.log), space
            )
    return values


def _readable(value: float, span: Span) -> float:
    """The value in as few digits as keep it within a five-hundredth of the range."""
    error = min(span.high - span.low, abs(value) if span.log else float("inf")) / 500
    for digits in range(_SIGNIFICANT_DIGITS, 17):
        rounded = float(f"{value:.{digits}g}")
        if abs(rounded - value) <= error and span.low <= rounded <= span.high:
            return rounded
    return value
