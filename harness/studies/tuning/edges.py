"""Finding the parameters whose best value is at an end of what the search was allowed."""

import math
from contextlib import suppress
from typing import Any

from harness.errors import InputError
from harness.inputs.values import is_number
from harness.studies.tuning.trials import Trial, TrialRunner
from harness.tournament.config.parameters import Space, Span

# As a share of the range. A search seldom lands on the very end.
_NEAR = 0.1


def edges_of(
    runner: TrialRunner, best: dict[str, Any], level: list[Trial], trials: list[Trial]
) -> dict[str, str]:
    """The end, "low" or "high", for each that reaches one and that the strategy lets go further.

    A range's end is also reached if, of the `trials`, the outermost on that side alone is `level`,
    or is the best itself.
    """
    edges = {}
    for name, space in runner.settings.parameters.items():
        end = _end_near(best[name], space)
        if not end and trials and isinstance(space, Span):
            ordered = sorted(trials, key=lambda each: each.values[name])
            low, high = ordered[0] in level, ordered[-1] in level
            if low and high:
                low, high = ordered[0].values == best, ordered[-1].values == best
            end = None if low == high else "low" if low else "high"
        if end:
            with suppress(InputError):
                runner.trial(best | {name: _beyond(space, end)})
                edges[name] = end
    return edges


def _end_near(value: Any, space: Space) -> str | None:
    if isinstance(space, list):
        if len(space) < 2 or not all(map(is_number, [*space, value])):
            return None
        return {min(space): "low", max(space): "high"}.get(value)
    low, high = space.low, space.nearest(space.high)
    if not (is_number(value) and low <= value <= high and low < high):
        return None
    share = math.log(value / low, high / low) if space.log else (value - low) / (high - low)
    return "low" if share <= _NEAR else "high" if share >= 1 - _NEAR else None


def _beyond(space: Space, end: str) -> Any:
    """A value just outside that end."""
    if isinstance(space, list):
        low, high = min(space), max(space)
        step = 1 if all(isinstance(each, int) for each in space) else (high - low) / 1000
    else:
        low, high = space.low, space.high
        step = space.spacing or (low if space.log else high - low) / 1000
    return low - step if end == "low" else high + step
