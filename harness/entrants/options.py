"""A strategy's options: those that all share, and those that a signature declares."""

import inspect
import numbers
import os
import typing
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from harness.entrants.definitions import LineHeuristic
from harness.entrants.limits import read_time_limit
from harness.entrants.python.signatures import signature_of
from harness.errors import InputError
from harness.files import user_path
from harness.game import Board
from harness.game.cells import COORDINATES, TypedCell, read_typed_cell
from harness.inputs import values
from harness.inputs.values import Range, Unquoted
from harness.players.memory.file import MemoryFile
from harness.players.tactics import TACTICS

REQUIRED = inspect.Parameter.empty
ANY_OTHER = "**"  # the key of the option that stands for a function's **kwargs
TIE_WORDS = ("random", "first", "last", "learned")
MAX_DEPTH = 64


@dataclass(frozen=True)
class Option:
    """One option's declaration. In a parameter's `Annotated` type it says all but the default.

    `read` checks and converts a value. For an option that `names` a file it also gets the
    config's folder, and returns a `NamesFiles`. Strategies and line weights are loaded as Specs.
    """

    read: Callable[..., Any] = values.read_untyped
    default: Any = None
    names: Literal["value", "file", "strategy", "line weights"] = "value"
    goes_to: Literal["code", "search", "player"] = "code"
    # Games are stored under a hash of the options, which a new option must not change.
    is_hidden_if_unset: bool = False
    limits: Literal["depth", "work", "time"] | None = None  # of each move's search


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


def _read_board(value: Any) -> str | None:
    return None if values.is_nothing(value) else str(Board.parse(value))


def _read_memory(value: Any, folder: Path) -> MemoryFile | None:
    if isinstance(value, MemoryFile):
        return value
    if value is None or value in ("null", "~"):
        return None
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"expected the path of a memory file, not {values.shown(value)}")
    return MemoryFile.read(user_path(str(value), folder), str(value))


def _read_count(value: Any, most: int) -> int | None:
    return None if values.is_nothing(value) else values.read_whole(value, Range(1, most))


def work_budget(most: int) -> Option:
    """For a count of nodes, simulations or playouts, which `time` may take the place of."""
    return Option(partial(_read_count, most=most), is_hidden_if_unset=True, limits="work")


read_beam = partial(_read_count, most=1024)
DEPTH = Option(partial(_read_count, most=MAX_DEPTH), 1, is_hidden_if_unset=True, limits="depth")
NODES = work_budget(10**12)
TIME = Option(read_time_limit, is_hidden_if_unset=True, limits="time")
TUNED_FOR = Option(_read_board, is_hidden_if_unset=True)  # it only lets commands warn

SHARED = {
    "epsilon": Option(partial(values.read_real, allowed=Range(0, 1)), 0.0, goes_to="player"),
    "rules": Option(_read_rules, [], goes_to="player"),
    "temperature": Option(partial(values.read_real, allowed=Range(0)), 0.0, goes_to="player"),
    "ties": Option(_read_ties, "random", goes_to="player"),
}
FOR_LEARNERS = {
    "memory": Option(_read_memory, names="file", goes_to="player"),
    "learn": Option(values.read_switch, True, goes_to="player"),
}
FOR_SEARCH = {
    "depth": replace(DEPTH, goes_to="search"),
    "beam": Option(read_beam, goes_to="search", is_hidden_if_unset=True),
    "nodes": replace(NODES, goes_to="search"),
    "time": replace(TIME, goes_to="search"),
}


def search_options(taken: Collection[str]) -> dict[str, Option]:
    """Those that a function's own parameters leave free. Its `**kwargs` take the budgets' names."""
    taken = [*taken, "nodes", "time"] if ANY_OTHER in taken else taken
    return {name: option for name, option in FOR_SEARCH.items() if name not in taken}


def with_shared_options(own: Mapping[str, Option]) -> dict[str, Option]:
    shadowed = {name: replace(SHARED[name], read=_refuse) for name in SHARED if name in own}
    return {**own, **SHARED, **shadowed, **FOR_LEARNERS}


def _refuse(value: Any) -> None:
    raise InputError("every strategy has this option; rename your parameter")


class Misfit(InputError):
    """A function that can't take the arguments which its kind of strategy is given."""


def parameters_after(function: Callable[..., Any], *given: str) -> dict[str, Option]:
    """The parameters that follow the `given` ones, `rng` aside."""
    try:
        signature = signature_of(function)
        taken = signature.bind_partial(*given).arguments
    except (TypeError, ValueError):
        name = getattr(function, "__name__", "the function")
        raise Misfit(f"{name} must take ({', '.join(given)}) first") from None
    hints, options = _type_hints(function), {}
    for name, parameter in signature.parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            options[ANY_OTHER] = Option()
        elif name not in (*taken, "rng") and parameter.kind is not parameter.VAR_POSITIONAL:
            declared = _declared_by(hints.get(name), parameter.default)
            options[name] = replace(declared, default=parameter.default)
    return options


def _type_hints(function: Callable[..., Any]) -> Mapping[str, Any]:
    annotated = function.__init__ if inspect.isclass(function) else function
    with suppress(Exception):  # annotations that can't be evaluated only lose their checks
        return typing.get_type_hints(annotated, include_extras=True)
    return {}


def _declared_by(hint: Any, default: Any) -> Option:
    allowed = values.ANY
    if typing.get_origin(hint) is Annotated:
        hint, *notes = typing.get_args(hint)
        for option in (note for note in notes if isinstance(note, Option)):
            return option
        allowed = next((note for note in notes if isinstance(note, Range)), allowed)
    if typing.get_args(hint)[:1] == (LineHeuristic,):
        return Option(names="line weights")
    if typing.get_origin(hint) is Literal:
        return Option(partial(_read_choice, {str(each): each for each in typing.get_args(hint)}))
    if hint is None and type(default) is int:
        hint = numbers.Real  # `bonus=1` doesn't mean that 2.5 is wrong
    readers: list[tuple[type, Callable[..., Any]]] = [
        (float, partial(values.read_real, allowed=allowed)),
        (int, partial(values.read_whole, allowed=allowed)),
        (numbers.Real, partial(_read_number, allowed=allowed)),
        (bool, values.read_switch),
        (str, _read_text),
    ]
    wanted = type(default) if hint is None else hint
    return next((Option(read) for each, read in readers if each is wanted), Option())


def _read_choice(choices: Mapping[str, Any], value: Any) -> Any:
    return choices[values.read_name(str(value), choices, "choice")]


def _read_number(value: Any, allowed: Range) -> float:
    number = values.read_real(value, allowed)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _read_text(value: Any) -> Any:
    return str(value) if isinstance(value, Unquoted) else values.read_untyped(value)
