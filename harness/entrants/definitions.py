"""The ways to define a strategy other than as a plain function or class."""

import functools
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from harness.entrants.adapters.adapted import Adapted
from harness.entrants.adapters.form import Form
from harness.errors import InputError


class LineHeuristic:
    """A function of `(mine, theirs, k)` that values one line. See `line_heuristic`."""

    def __init__(self, function: Callable[..., float]) -> None:
        self.function = function
        functools.update_wrapper(self, function)

    def __call__(self, mine: int, theirs: int, k: int, **options: Any) -> float:
        return self.function(mine, theirs, k, **options)


def line_heuristic(function: Callable[..., float]) -> LineHeuristic:
    """Make a strategy of a function that values one line from the marks in it.

    The function takes `(mine, theirs, k)` and any keyword options. A board's value is the sum
    over its lines. It is evaluated once for each pair of counts, so it plays at compiled speed,
    and it takes `depth`, `nodes` and `time` like the built-in ones.
    """
    return LineHeuristic(function)


def bot(function: Any = None, /, **keys: Any) -> Any:
    """Make a strategy of a function that is shown a board and returns its move.

    The keys are those of `as`: `board`, `marks`, `sides`, `answer`, `state` and `via`, which may
    be a function. Write `@harness.bot`, `@harness.bot(board="rows")` or
    `harness.bot(function, board="rows")`. For a file's name, `load` and `root` work too.
    """
    return _adapt(function, keys | {"role": "bot"})


def evaluation(function: Any = None, /, **keys: Any) -> Any:
    """Make a strategy, with a search and its options, of a function that returns a board's value.

    The keys are those of `as`: `board`, `marks`, `sides`, `view`, `compiled` and `via`. It is
    written like `bot`.
    """
    return _adapt(function, keys | {"role": "evaluation"})


def _adapt(function: Any, keys: dict[str, Any]) -> Any:
    form = Form.parse(keys)
    if isinstance(function, str | os.PathLike):
        return {"use": os.fspath(function), "as": keys}
    if form.load or form.root:
        raise InputError(f'`load` and `root` are for a file, as in {form.role}("mine.py:f", ...)')
    return functools.partial(Adapted, form=form) if function is None else Adapted(function, form)


@dataclass(frozen=True, eq=False)
class Preset:
    """A strategy with other defaults. See `preset`."""

    base: Any
    doc: str
    defaults: dict[str, Any]


def preset(base: Any = None, /, *, doc: str = "", **defaults: Any) -> Preset:
    """Make a strategy of another one, given by name or itself, with other defaults.

    Without a base every move scores 1, and only the rules and ties decide.
    """
    return Preset(base, doc, defaults)
