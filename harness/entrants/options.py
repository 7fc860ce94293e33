"""A strategy's options: those that all share, and its own, which its signature declares."""

import inspect
import numbers
import typing
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from harness.entrants.adapters import advice
from harness.entrants.adapters.adapted import Adapted
from harness.entrants.definitions import LineHeuristic
from harness.entrants.kinds import option_taker
from harness.entrants.kinds.line import MAX_DEPTH
from harness.entrants.python.signatures import signature_of
from harness.errors import InputError
from harness.game.cells import COORDINATES, TypedCell, read_typed_cell
from harness.inputs import values
from harness.inputs.values import Range, Unquoted
from harness.players.tactics import TACTICS

REQUIRED = inspect.Parameter.empty
ANY_OTHER = "**"  # the key of the option that stands for a function's **kwargs
TIE_WORDS = ("random", "first", "last", "learned")


@dataclass(frozen=True)
class ReadBy:
    """In an option's `Annotated` type: the function that checks and converts its value."""

    read: Callable[[Any], Any]


@dataclass(frozen=True)
class Option:
    """`kind` is the declared type, or Any. `allowed` bounds a number."""

    default: Any
    kind: Any = Any
    allowed: Range = values.ANY

    def read(self, value: Any) -> Any:
        """Check and convert a value. Options that name strategies or files are the spec's job."""
        if self.kind is float:
            return values.read_real(value, self.allowed)
        if self.kind is int:
            return values.read_whole(value, self.allowed)
        if self.kind is numbers.Real:
            number = values.read_real(value, self.allowed)
            return int(number) if number.is_integer() and abs(number) < 2**53 else number
        if self.kind is bool:
            return values.read_switch(value)
        if self.kind is str and isinstance(value, Unquoted):
            return str(value)
        if typing.get_origin(self.kind) is Literal:
            choices = {str(choice): choice for choice in typing.get_args(self.kind)}
            return choices[values.read_name(str(value), choices, "choice")]
        return self.kind(value) if inspect.isfunction(self.kind) else values.read_untyped(value)


def _read_rules(value: Any) -> list[str]:
    if values.is_nothing(value):
        return []
    return values.read_list(value, values.read_name, TACTICS, "rule")


def _read_ties(value: Any) -> str | list[TypedCell]:
    if isinstance(value, str) and not (value.isdigit() or COORDINATES.fullmatch(value.lower())):
        return values.read_name(value, TIE_WORDS, "way to break ties")
    cells = values.read_list(value, read_typed_cell)
    if len(set(cells)) < len(cells):
        raise InputError("a cell is listed twice")
    return cells


def read_beam(value: Any) -> int | None:
    return None if values.is_nothing(value) else values.read_whole(value, Range(1, 1024))


SHARED = {
    "epsilon": Option(0.0, float, Range(0, 1)),
    "rules": Option([], _read_rules),
    "temperature": Option(0.0, float, Range(low=0)),
    "ties": Option("random", _read_ties),
}
FOR_LEARNERS = {"memory": Option(None), "learn": Option(True, bool)}
_DEPTH = Option(1, int, Range(1, MAX_DEPTH))
BEAM = Option(None, read_beam)


def all_options(strategy: Any) -> dict[str, Option]:
    return own_options(strategy) | SHARED | FOR_LEARNERS


def own_options(strategy: Any) -> dict[str, Option]:
    """The parameters that follow the strategy's fixed ones, `rng` aside."""
    taker, fixed = option_taker(strategy)
    try:
        signature = signature_of(taker)
        taken = list(signature.bind_partial(*fixed).arguments)
    except (TypeError, ValueError):
        raise InputError(_describe_misfit(taker, fixed)) from None
    if taken[:1] == ["self"] and inspect.isfunction(taker) and isinstance(strategy, Adapted):
        raise InputError(
            f"{taker.__name__} is a method: give an instance's, or file.py:Class.method"
        )
    if isinstance(strategy, Adapted):
        taken += filter(None, ["k", strategy.mark_parameter])
    hints = _type_hints(taker)
    options = {}
    for name, parameter in signature.parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            options[ANY_OTHER] = Option(None)
        elif name not in (*taken, "rng") and parameter.kind is not parameter.VAR_POSITIONAL:
            options[name] = _declared_option(parameter.default, hints.get(name))
    if isinstance(strategy, LineHeuristic):
        options["depth"] = _DEPTH
        options.setdefault("beam", BEAM)
    elif isinstance(strategy, Adapted) and strategy.form.role == "evaluation":
        if "depth" not in signature.parameters:
            options["depth"] = _DEPTH
        options.setdefault("beam", BEAM)
    elif fixed == ("position", "move") and list(signature.parameters)[:2] == ["mine", "theirs"]:
        raise InputError("a function of (mine, theirs, k) needs @harness.line_heuristic above it")
    return options


def _describe_misfit(taker: Callable[..., Any], fixed: tuple[str, ...]) -> str:
    misfit = f"{getattr(taker, '__name__', 'the function')} must take ({', '.join(fixed)}) first"
    if fixed not in (("position", "move"), ("board",)):
        return misfit
    with suppress(TypeError, ValueError):
        if not signature_of(taker).parameters:
            return (
                f"{misfit}, but takes nothing. If it reads a board of its own, enter a function "
                "that takes a board, copies it there and calls this one"
            )
    return f"{misfit}. If it takes a board, add {advice.likely_line(taker)}"


def advice_on_missing(strategy: Any) -> str:
    """What to add when an option has no value: the parameter may be no option at all."""
    taker, fixed = option_taker(strategy)
    if fixed != ("position", "move") or list(signature_of(taker).parameters)[1:2] == ["move"]:
        return ""
    line = advice.likely_line(taker)
    return f". It is called with (position, move); if it takes a board, add {line}"


def _type_hints(taker: Callable[..., Any]) -> Mapping[str, Any]:
    function = taker.__init__ if inspect.isclass(taker) else taker
    with suppress(Exception):  # annotations that can't be evaluated only lose their checks
        return typing.get_type_hints(function, include_extras=True)
    return {}


def _declared_option(default: Any, hint: Any) -> Option:
    allowed = values.ANY
    if typing.get_origin(hint) is Annotated:
        hint, *notes = typing.get_args(hint)
        allowed = next((note for note in notes if isinstance(note, Range)), allowed)
        hint = next((note.read for note in notes if isinstance(note, ReadBy)), hint)
    if hint is None:
        # `bonus=1` doesn't mean that 2.5 is wrong.
        hint = {bool: bool, int: numbers.Real, float: float, str: str}.get(type(default), Any)
    return Option(default, hint, allowed)
