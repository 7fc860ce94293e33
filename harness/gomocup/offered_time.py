"""How long an engine may think, by what its manager's INFO lines have said."""

from contextlib import suppress

from harness.entrants.budgets import names_of_limits
from harness.entrants.limits import SECONDS
from harness.entrants.loading import with_options
from harness.entrants.spec import Spec

_KEYS = ("TIMEOUT_TURN", "TIMEOUT_MATCH", "TIME_LEFT")
_UNLIMITED = 2**31 - 1  # as `time_left`
_MOVES_TO_GO = 20
# The manager's clock also runs while the two talk.
_SHARE_TO_THINK, _SECONDS_TO_ANSWER = 0.9, 0.02


class OfferedTime:
    def __init__(self) -> None:
        self._milliseconds: dict[str, int] = {}

    def note(self, key: str, value: str) -> None:
        """INFO has no answer, so a value that is no whole number can only be ignored."""
        if key in _KEYS:
            with suppress(ValueError):
                self._milliseconds[key] = min(int(value), _UNLIMITED)

    def seconds(self) -> float | None:
        """For the next move, by the wall clock. None if the manager has set no limit."""
        turn, match, left = map(self._milliseconds.get, _KEYS)
        offers: list[float] = [] if turn is None else [turn]  # 0 means "at once"
        if left is None:
            left = match
        if left is not None and left < _UNLIMITED and match != 0:  # here 0 means "no limit"
            offers.append(max(left, 0) / _MOVES_TO_GO)
        if not offers:
            return None
        return _SHARE_TO_THINK * max(min(offers), 0) / 1000 - _SECONDS_TO_ANSWER


def on_the_managers_clock(spec: Spec) -> Spec | None:
    """A searcher that was left to its default budget, made to think until it is cut off."""
    names = names_of_limits(spec.declared)
    work = names.get("work")
    if work is None or work in spec.changed or spec.options[work] is None:
        return None
    if spec.options[work] != spec.declared[work].default:  # a preset's own
        return None
    return with_options(spec, {names["time"]: SECONDS.high})
