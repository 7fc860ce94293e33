"""Tuning many weights: a look over the whole ranges, then CMA-ES from the best place known.

Good weights lie on a narrow ridge, which small steps can follow and a wide search seldom hits.
But small steps are slow to leave a poor start, so the wide search goes on while it finds better.
"""

import math
import statistics
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from harness.game.streams import stream
from harness.inputs.values import is_number
from harness.kernels import Array
from harness.studies.tuning.search import (
    CONFIRMATION_LENGTH,
    PLAY_OFF_LENGTH,
    TRIALS_AT_ONCE,
    Found,
    Search,
    play_off,
    ranked,
)
from harness.studies.tuning.trials import Trial, TrialRunner
from harness.tournament.config.parameters import Space, Span

# A stored tuning resumes only while these stay as they are.
_FEWEST_SCOUTS, _MOST_SCOUTS = 3 * TRIALS_AT_ONCE, 16 * TRIALS_AT_ONCE
_SMALLEST_GENERATION, _LARGEST_GENERATION = 8, 16
_FEWEST_GENERATIONS = 8
_STRIDES_IN_A_RANGE = 14
_LONGEST_STRIDE = 0.2  # as a share of the user's starting value
_FINALISTS = 2
# Many short trials find a gain that a few times `games` are too few to show.
_PLAY_OFF_SHARE, _CONFIRMATION_SHARE = 1 / 40, 1 / 16


@dataclass(frozen=True)
class Axis:
    """A parameter as CMA-ES sees it: 0 is the origin, and 1 is a first stride from there."""

    space: Space
    origin: float
    stride: float

    @classmethod
    def of(cls, space: Space, value: Any, is_users: bool) -> "Axis":
        if isinstance(space, list):
            return cls(space, space.index(value) if value in space else 0, 0.4)
        low, high = _ends(space)
        if not is_number(value):
            return cls(space, (low + high) / 2, (high - low) / 4)
        value = min(max(value, space.low), space.high)
        stride = (high - low) / _STRIDES_IN_A_RANGE
        # Wide ends are mostly caution, where `around` says how sure the user is of the value.
        if is_users and value and not space.around:
            stride = min(stride, _LONGEST_STRIDE * (1 if space.log else abs(value)))
        if spacing := space.spacing:
            stride = max(stride, (math.log1p(spacing / value) if space.log else spacing) / 2)
        return cls(space, math.log(value) if space.log else value, stride)

    @property
    def bounds(self) -> list[float]:
        space = self.space
        ends = (-0.49, len(space) - 0.51) if isinstance(space, list) else _ends(space)
        return [(end - self.origin) / self.stride for end in ends]

    def value(self, strides: float) -> Any:
        place = self.origin + self.stride * float(strides)
        if isinstance(self.space, list):
            return self.space[round(place)]
        return self.space.nearest(math.exp(place) if self.space.log else place)


def evolve(runner: TrialRunner) -> Found:
    count, search = runner.settings.trials, Search(runner)
    search.reach(min(_FEWEST_SCOUTS, count))
    runner.extend([runner.start], runner.rounds)
    starts_well = _starts_well(runner.start, search.trials)
    size, generations = _generations(count, starts_well)
    if not generations:
        return search.run()
    search.reach(count - generations * size - _FINALISTS)
    origin = runner.start if starts_well else play_off(runner, search.trials)

    play_off_rounds, fresh_rounds = (runner.rounds * length for length in _last_lengths(count))
    fresh = range(play_off_rounds, play_off_rounds + fresh_rounds)
    to_come = generations * size * runner.rounds + 3 * play_off_rounds + 2 * fresh_rounds
    runner.games.expect(to_come * runner.games_a_round)
    trials, centres = _run_generations(runner, origin, size, generations, fresh.stop)

    best_scout = ranked([each for each in search.trials if each.status != "dropped"] or [origin])[0]
    rivals = [best_scout] if starts_well and _is_ahead(best_scout, origin, 0.5) else []
    field = list(dict.fromkeys([runner.start, origin, *rivals, *centres]))
    runner.extend(field, play_off_rounds)
    for trial in field:
        trial.status = "replayed"
    return Found([*search.trials, *trials, *centres], ranked(field)[0], fresh)


def longest_evolution(count: int) -> int:
    """The most rounds that so many trials can use, as a multiple of one trial's."""
    generations = max(_generations(count, starts_well)[1] for starts_well in (True, False))
    return generations + sum(_last_lengths(count))


def _generations(count: int, starts_well: bool) -> tuple[int, int]:
    """Their size and their number, which is 0 if too few would be left."""
    left = count - (_FEWEST_SCOUTS if starts_well else _MOST_SCOUTS) - _FINALISTS
    size = min(max(left // _LARGEST_GENERATION, _SMALLEST_GENERATION), _LARGEST_GENERATION)
    return size, left // size if left >= _FEWEST_GENERATIONS * _SMALLEST_GENERATION else 0


def _last_lengths(count: int) -> tuple[int, int]:
    """Of the play-off and the confirmation, in times `games`."""
    return (
        max(PLAY_OFF_LENGTH, round(count * _PLAY_OFF_SHARE)),
        max(CONFIRMATION_LENGTH, round(count * _CONFIRMATION_SHARE)),
    )


def _starts_well(start: Trial, scouts: list[Trial]) -> bool:
    """Whether the starting values are ahead of most of the range, and clearly behind none of it."""
    middle = statistics.median(each.estimate.mean for each in scouts)
    return start.estimate.mean > middle and not any(_is_ahead(it, start, 0.02) for it in scouts)


def _is_ahead(trial: Trial, other: Trial, alpha: float) -> bool:
    return trial.lead_over(other).interval(alpha, steering=True)[0] > 0


def _run_generations(
    runner: TrialRunner, origin: Trial, size: int, generations: int, first_round: int
) -> tuple[list[Trial], list[Trial]]:
    """The trials, and the finalists: the last centre, and the mean of the last quarter's."""
    from cmaes import CMA

    axes = {
        name: Axis.of(space, origin.values[name], is_users=origin is runner.start)
        for name, space in runner.settings.parameters.items()
    }

    def trial_at(point: Array) -> Trial:
        places = zip(axes.items(), point, strict=True)
        return runner.trial({name: axis.value(at) for (name, axis), at in places})

    optimizer = CMA(
        mean=np.zeros(len(axes)),
        sigma=1.0,
        bounds=np.array([axis.bounds for axis in axes.values()]),
        n_max_resampling=100,
        seed=stream("evolution", runner.config.plan.conditions.seed) % 2**32,
        population_size=size,
        lr_adapt=False,
    )
    trials, centres = [], []
    for generation in range(generations):
        # New openings each time, or it would learn the few that it sees.
        first = first_round + generation * runner.rounds
        points = [optimizer.ask() for _ in range(size)]
        rounds = range(first, first + runner.rounds)
        played = runner.play([(trial_at(point), rounds) for point in points], runner.book.search)
        trials += [replace(each, status="played", generation=generation + 1) for each in played]
        losses = [-float(each.scores.mean()) for each in played]
        optimizer.tell(list(zip(points, losses, strict=True)))
        centres.append(optimizer.mean.copy())
    late = np.mean(centres[-max(2, generations // 4) :], axis=0)
    return trials, [trial_at(late), trial_at(centres[-1])]


def _ends(span: Span) -> tuple[float, float]:
    return (math.log(span.low), math.log(span.high)) if span.log else (span.low, span.high)
