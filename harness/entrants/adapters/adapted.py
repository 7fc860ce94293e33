"""A user's function together with its form, and how it is called on one board."""

import functools
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from harness.entrants.adapters import connectx
from harness.entrants.adapters.form import Form, Sign
from harness.entrants.python import user_code
from harness.entrants.python.methods import Method, describe_class, is_callable_class
from harness.entrants.python.signatures import signature_of
from harness.errors import InputError
from harness.game import Batch, Board, Position
from harness.inputs.values import shown
from harness.kernels import Array, cellsets

# A grid has a byte for each cell: 0 for X, 1 for O and 2 if it is empty.
_AS_BITS = [bytes.maketrans(b"\0\1\2", digits) for digits in (b"100", b"010")]


class Adapted:
    """A bot or an evaluation. Calling it calls the function, so a decorated one works as before."""

    def __init__(self, code: Any, form: Form) -> None:
        code = code.code if isinstance(code, Adapted) else code
        if inspect.isclass(code):
            if not is_callable_class(code):
                raise InputError(describe_class(code))
            code = Method(code, "__call__")
        if not callable(code) and not isinstance(code, Method):
            raise InputError(f"`as` is for a function or a method, not {shown(code)}")
        functools.update_wrapper(self, code, updated=())
        self.code: Any = code
        self.form = form

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.code(*arguments, **keywords)

    def __get__(self, instance: object, owner: type | None = None) -> "Adapted":
        return self if instance is None else Adapted(self.code.__get__(instance, owner), self.form)

    @property
    def declaration(self) -> Callable[..., Any]:
        """What has the function's signature, without making an instance."""
        declaration: Callable[..., Any] = getattr(self.code, "declaration", self.code)
        return declaration

    @property
    def mark_parameter(self) -> str | None:
        """The parameter that gets the strategy's own mark, or ConnectX's configuration."""
        for each in list(signature_of(self.declaration).parameters.values())[1:2]:
            is_single = each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
            is_wanted = each.default is each.empty or self.form.board == "connectx"
            if is_single and is_wanted and each.name not in ("k", "rng"):
                return each.name
        return None


class Caller:
    """Calls the function with a grid, spelt as it expects, and with all else that it asks for."""

    def __init__(self, adapted: Adapted, board: Board, options: dict[str, Any]) -> None:
        code, form = adapted.code, adapted.form
        function = code.bind() if isinstance(code, Method) else code
        self.function = function.code if isinstance(function, Adapted) else function
        parameters = signature_of(self.function).parameters
        further = list(parameters)[1:]
        self.takes_rng = "rng" in further
        self.used_rng = False
        self._keywords = options | ({"k": board.k} if "k" in further else {})
        self._mark_parameter = mark = adapted.mark_parameter
        self._marks_by_place = bool(
            mark and parameters[mark].kind is not inspect.Parameter.KEYWORD_ONLY
        )
        self._connectx_board = board if form.board == "connectx" else None
        self._signs = [form.signs(side) for side in (0, 1)]
        self._board_makers = [_board_maker(form.board, board, signs) for signs in self._signs]

    @contextmanager
    def one_move(self, side: int, seed: int) -> Iterator[Callable[[bytes], Any]]:
        """Yields the function of a grid, for one move of the strategy as X (0) or O (1)."""
        function, make_board, keywords = (
            self.function,
            self._board_makers[side],
            dict(self._keywords),
        )
        on = self._connectx_board
        second = connectx.configuration(on) if on else self._signs[side][side]
        mark = [second] if self._mark_parameter else []
        if self._mark_parameter and not self._marks_by_place:
            keywords[self._mark_parameter] = mark.pop()
        if self.takes_rng:
            rng = keywords["rng"] = np.random.default_rng(seed)
            unused = rng.bit_generator.state
        user_code.begin_move()
        try:
            yield lambda grid: function(make_board(grid), *mark, **keywords)
        finally:
            self.used_rng |= self.takes_rng and rng.bit_generator.state != unused


def grids_of(batch: Batch) -> Array:
    """(games, cells) int8."""
    crosses = cellsets.to_masks(batch.crosses, batch.board.cells).view(np.int8)
    empty = cellsets.to_masks(batch.empty, batch.board.cells).view(np.int8)
    grids: Array = 1 - crosses + empty
    return grids


def position_of(board: Board, grid: bytes) -> Position:
    return Position(board, *(int(grid[::-1].translate(bits), 2) for bits in _AS_BITS))


def _board_maker(kind: str, board: Board, signs: tuple[Sign, ...]) -> Callable[[bytes], Any]:
    """From a grid to a fresh board of that kind."""
    width, starts = board.width, range(0, board.cells, board.width)
    if kind == "position":
        return functools.partial(position_of, board)
    if kind == "connectx":
        return connectx.observation
    if kind == "text":
        return lambda grid: grid.decode().translate(signs)  # type: ignore[arg-type]
    if kind == "flat":
        return lambda grid: [signs[code] for code in grid]
    if kind == "rows":
        return lambda grid: [[signs[code] for code in grid[at : at + width]] for at in starts]
    # NumPy would turn the numbers of a mixed list into text.
    is_mixed = len({isinstance(sign, str) for sign in signs}) > 1
    table = np.array(signs, object if is_mixed else None)
    return lambda grid: table.take(np.frombuffer(grid, np.int8).reshape(-1, width))
