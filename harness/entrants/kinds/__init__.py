"""The kinds of object that can be a strategy. Each module here defines one."""

import importlib
import pkgutil
from abc import ABC, abstractmethod
from functools import cache
from typing import Any, NamedTuple

from harness.entrants.adapters.form import Form
from harness.entrants.limits import Limits
from harness.entrants.options import Option
from harness.entrants.state.trial import State, Subject
from harness.errors import InputError
from harness.game import Board
from harness.inputs.values import shown
from harness.players.scorer import Scorer


class Settings(NamedTuple):
    """A spec's values: the `options` that go to the code itself, and those for our `search`."""

    options: dict[str, Any]
    search: dict[str, Any]
    limits: Limits
    state: State


class Kind(ABC):
    """Of the kinds that accept an object, the one with the lowest `order` gets it."""

    order = 0

    @property
    def name(self) -> str:
        return type(self).__module__.rpartition(".")[2]

    @abstractmethod
    def accepts(self, strategy: Any) -> bool: ...

    @abstractmethod
    def options(self, strategy: Any) -> dict[str, Option]:
        """Its own, beside those that all share. Raises InputError if it is written wrongly."""

    @abstractmethod
    def scorer(self, strategy: Any, board: Board, settings: Settings) -> Scorer: ...

    def reconciled(self, options: dict[str, Any]) -> dict[str, Any]:
        """Options are read one by one. This settles those that depend on others."""
        return options

    def learns(self, strategy: Any) -> bool:
        """Whether its scorer has a `Memory`."""
        return False

    def state(self, form: Form, subject: Subject) -> State:
        """Whether code with this `as` keeps state. The harness asks once, and tells the workers."""
        return State.NONE

    def advice_on_missing(self, strategy: Any) -> str:
        """What to add to the message that an option has no value."""
        return ""


def kind_of(strategy: Any) -> Kind:
    for kind in _kinds().values():
        if kind.accepts(strategy):
            return kind
    raise InputError(f"{shown(strategy)} isn't a strategy: give a name, a function or a class")


def named(name: str) -> Kind:
    return _kinds()[name]


@cache
def _kinds() -> dict[str, Kind]:
    for module in pkgutil.iter_modules(__path__, f"{__name__}."):
        importlib.import_module(module.name)
    found: list[Any] = sorted(Kind.__subclasses__(), key=lambda kind: kind.order)
    return {kind.name: kind for kind in (make() for make in found)}
