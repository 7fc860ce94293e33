"""What a tuning may vary: each parameter's range or choices, checked against the strategy."""

import math
import numbers
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from harness.entrants.loading import look_up, with_options
from harness.entrants.paths import numbers_in
from harness.entrants.spec import Spec
from harness.errors import InputError
from harness.game import Board
from harness.inputs.values import (
    Range,
    Section,
    read_list,
    read_real,
    read_switch,
    read_whole,
    shown,
)

_SIGNIFICANT_DIGITS = 3


@dataclass(frozen=True)
class Span:
    """The values from `low` to `high` that a parameter may take, perhaps `step` apart.

    `around` is the factor that gave the ends, if one did.
    """

    low: float
    high: float
    log: bool
    integer: bool
    step: float | None = None
    around: float | None = None

    @property
    def spacing(self) -> float | None:
        return self.step or (1 if self.integer else None)

    def nearest(self, value: float) -> float:
        """The closest value allowed, in as few digits as keep it within 1/500 of the range."""
        value = min(max(value, self.low), self.high)
        if spacing := self.spacing:
            most = math.floor(_tidy((self.high - self.low) / spacing))
            value = self.low + spacing * min(round((value - self.low) / spacing), most)
            return round(value) if self.integer else _tidy(value)
        error = min(self.high - self.low, abs(value) if self.log else math.inf) / 500
        for digits in range(_SIGNIFICANT_DIGITS, 17):
            rounded = float(f"{value:.{digits}g}")
            if abs(rounded - value) <= error and self.low <= rounded <= self.high:
                return rounded
        return value


Space = Span | list[Any]


def read_parameter(
    spec: Spec, key: str, value: object, boards: list[Board], folder: Path
) -> dict[str, Space]:
    """The parameter under its proper name; for `around`, one for each number in the option."""
    name, start = look_up(spec, key, folder)

    def tried(values: dict[str, Any]) -> dict[str, Any]:
        """The values as the strategy reads them, once it has accepted them on every board."""
        try:
            changed = with_options(spec, values, folder)
        except InputError as error:
            raise InputError(*(fault.message for fault in error.faults)) from None
        for board in boards:
            changed.check(board)
        return {path: look_up(changed, path)[1] for path in values}

    if not isinstance(value, Mapping):
        choices = read_list(value, lambda choice: tried({name: choice})[name])
        if not choices or any(choices.count(choice) > 1 for choice in choices):
            raise InputError("list each choice once, as in [2, 3, 5]")
        return {name: choices}
    known = ("low", "high", "around", "log", "integer", "step")
    section = Section(value, known, "key of a range:")
    if "around" in section.given:
        spans = _spans_around(section, dict(numbers_in(name, start)))
    else:
        spans = {name: _read_span(section)}
    _check_spans(spans, tried)
    return dict(spans)


def _check_spans(spans: dict[str, Span], tried: Callable[..., dict[str, Any]]) -> None:
    def try_ends() -> None:
        for end in ("low", "high"):
            read = tried({name: getattr(span, end) for name, span in spans.items()})
            if not all(isinstance(each, numbers.Real) for each in read.values()):
                raise InputError("this option isn't a number, so list choices for it")

    def try_fractions() -> None:
        inside = {
            name: span.low + (span.spacing or min(span.high - span.low, 1) / 2)
            for name, span in spans.items()
        }
        if not any(span.integer for span in spans.values()):
            try:
                tried(inside)
            except InputError:
                raise InputError(
                    "this option takes whole numbers, so add `integer: true`"
                ) from None

    # Ends that were worked out are seldom whole, and the user didn't write them.
    worked_out = any(span.around for span in spans.values())
    for check in (try_fractions, try_ends) if worked_out else (try_ends, try_fractions):
        check()


def _read_span(section: Section) -> Span:
    section.given = {"low": None, "high": None} | section.given
    log, integer = (section.read(key, False, read_switch) for key in ("log", "integer"))
    read: Callable[..., float] = read_whole if integer else read_real
    low, high = (section.read(key, 0, read) for key in ("low", "high"))
    step = section.read("step", None, read, Range(above=0))
    section.raise_any()
    if low >= high:
        raise InputError(
            f"the range is reversed or empty: low ({low:g}) must be below high ({high:g})"
        )
    if log and low <= 0:
        raise InputError(f"a log range can't reach 0, so low must be above 0, not {shown(low)}")
    if step and step > _tidy(high - low):
        raise InputError(f"a step of {step:g} doesn't fit between {low:g} and {high:g}")
    return Span(low, high, log, integer, step)


def _spans_around(section: Section, starts: dict[str, float]) -> dict[str, Span]:
    if section.given.keys() & {"low", "high"}:
        section.add("give either `around`, or `low` and `high`", "around")
    factor = section.read("around", 2.0, read_real, Range(above=1, high=1e6))
    log = section.read("log", True, read_switch)
    integer = section.read("integer", False, read_switch)
    step = section.read("step", None, read_whole if integer else read_real, Range(above=0))
    section.raise_any()
    if not starts:
        raise InputError(
            "`around` needs numbers to start from, and this option holds none. "
            "Give it a value in the strategy"
        )
    if not any(starts.values()):
        raise InputError("`around` can't scale a starting value of 0, so give `low` and `high`")
    spans = {}
    for name, start in starts.items():
        if start:
            low, high = sorted([_tidy(start / factor), _tidy(start * factor)])
            span = Span(low, high, log and start > 0, integer, step, factor)
            if spacing := span.spacing:
                low = spacing * math.ceil(_tidy(low / spacing))
                high = spacing * math.floor(_tidy(high / spacing))
                if low >= high:
                    raise InputError(f"steps of {spacing:g} are too large around {start:g}")
                span = replace(span, low=_tidy(low), high=_tidy(high))
            spans[name] = span
    return spans


def _tidy(number: float) -> float:
    """Without the error of binary arithmetic, so that three steps of 0.1 are 0.3."""
    return number if isinstance(number, int) else float(f"{number:.12g}")
