"""A user's function together with its form, and how it is called on one board."""

import functools
import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from harness.entrants.adapters import connectx, glue
from harness.entrants.adapters.form import Form, Sign
from harness.entrants.python import user_code
from harness.entrants.python.methods import Method, describe_class, is_callable_class
from harness.entrants.python.pickling import copier
from harness.entrants.python.signatures import signature_of
from harness.errors import InputError
from harness.game import Batch, Board, Position
from harness.inputs.values import shown
from harness.kernels import Array, cellsets

# A grid has a byte for each cell: 0 for X, 1 for O and 2 if it is empty.
_AS_BITS = [bytes.maketrans(b"\0\1\2", digits) for digits in (b"100", b"010")]


class Adapted:
    """A bot or an evaluation. Calling it calls the function, so a decorated one works as before.

    With glue, `code` is whatever the glue takes. `via` is the glue, if the form only names it.
    `remake` runs the files afresh, for code that came from files.
    """

    def __init__(self, code: Any, form: Form, via: Callable[..., Any] | None = None) -> None:
        via = via or (form.via if callable(form.via) else None)
        if isinstance(code, Adapted):
            code, via = code.code, via or code.via
        if via:
            glue.check(via)
        elif not form.via:
            code = _callable(code)
        is_copied = not (via or form.via) or inspect.isroutine(code) or inspect.isclass(code)
        functools.update_wrapper(self, code if is_copied else via or code, updated=())
        self.code: Any = code
        self.form, self.via = form, via
        self.remake: Callable[[], Adapted] | None = None

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.code(*arguments, **keywords)

    def __get__(self, instance: object, owner: type | None = None) -> "Adapted":
        if instance is None:
            return self
        return Adapted(self.code.__get__(instance, owner), self.form, self.via)

    def afresh(self) -> "Adapted":
        """The same bot with its files run afresh, to be kept for as long as its code is used.

        A `Caller` of it calls the glue or the constructor afresh. Raises InputError. A Python
        object is copied as it was at the first call, so make that before the original plays.
        """
        if self.remake is None:
            copy = copier((self.code, self.via), [getattr(self.code, "owner", self.code), self.via])
            self.remake = functools.partial(_copied, copy, self.form)
        fresh = self.remake()
        fresh.remake = self.remake
        return fresh

    def seated(
        self, board: Board, side: int, options: dict[str, Any]
    ) -> tuple["Adapted", dict[str, Any]]:
        """What plays X (0) or O (1) once any glue has run, and the options that are left for it."""
        if not self.via:
            return self, options
        code = self.code.bind() if isinstance(self.code, Method) else self.code
        known = {"mark": self.form.signs(side)[side], "k": board.k}
        further = list(signature_of(self.via).parameters)[1:]
        keywords = options | {name: known[name] for name in further if name in known}
        return _Seated(glue.call(self.via, code, keywords), replace(self.form, via=None)), {}

    @property
    def declaration(self) -> Callable[..., Any]:
        """What has the signature that declares the options, without making an instance."""
        declaration: Callable[..., Any] = self.via or getattr(self.code, "declaration", self.code)
        return declaration

    @property
    def parameters(self) -> list[inspect.Parameter]:
        """Those of the declaration, after the first."""
        return list(signature_of(self.declaration).parameters.values())[1:]

    @property
    def mark_parameter(self) -> str | None:
        """The parameter that gets the strategy's own mark, or ConnectX's configuration."""
        if self.via:
            return next((it.name for it in self.parameters if it.name == "mark"), None)
        for each in self.parameters[:1]:
            is_single = each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
            is_wanted = each.default is each.empty or self.form.board == "connectx"
            if is_single and is_wanted and each.name not in ("k", "rng"):
                return each.name
        return None

    @property
    def takes_moves(self) -> bool:
        return False


class _Seated(Adapted):
    """What glue has returned. For any other bot, a parameter named `moves` is an option."""

    @property
    def parameters(self) -> list[inspect.Parameter]:
        try:
            return super().parameters
        except ValueError:  # a function written in C has no signature
            return []

    @property
    def mark_parameter(self) -> str | None:
        name = super().mark_parameter
        return None if name == "moves" else name

    @property
    def takes_moves(self) -> bool:
        return self.form.role == "bot" and any(it.name == "moves" for it in self.parameters)


def _callable(code: Any) -> Any:
    if inspect.isclass(code):
        if not is_callable_class(code):
            raise InputError(describe_class(code))
        return Method(code, "__call__")
    if not callable(code) and not isinstance(code, Method):
        raise InputError(f"`as` is for a function or a method, not {shown(code)}")
    return code


def _copied(copy: Callable[[], tuple[Any, Any]], form: Form) -> Adapted:
    code, via = copy()
    return Adapted(code, form, via)


class _Seat:
    """The function that plays a side, and what it asks for beside the board."""

    def __init__(self, adapted: Adapted, board: Board, options: dict[str, Any]) -> None:
        code, further = adapted.code, {it.name: it for it in adapted.parameters}
        function = code.bind() if isinstance(code, Method) else code
        self.function = function.code if isinstance(function, Adapted) else function
        self.takes_rng, self.takes_moves = "rng" in further, adapted.takes_moves
        self.keywords = options | ({"k": board.k} if "k" in further else {})
        self.mark_parameter = mark = adapted.mark_parameter
        self.marks_by_place = bool(
            mark and further[mark].kind is not inspect.Parameter.KEYWORD_ONLY
        )
        self.file = getattr(self.function, "__globals__", {}).get("__file__")


class Caller:
    """Calls the function with a grid, spelt as it expects, and with all else that it asks for.

    It makes the object or calls the glue, for both sides unless it is to play only one `side`.
    """

    def __init__(
        self, adapted: Adapted, board: Board, options: dict[str, Any], side: int | None = None
    ) -> None:
        form, sides = adapted.form, (0, 1) if side is None else (side,)
        self._adapted = adapted  # a fresh copy's files last as long as it does
        self.seated = {sides[0]: adapted.seated(board, sides[0], options)}
        if side is None and adapted.via and adapted.mark_parameter:
            self.seated[1] = adapted.seated(board, 1, options)
        seats = [_Seat(made, board, left) for made, left in self.seated.values()]
        self._seats = seats[0], seats[-1]
        self.function = seats[0].function
        self.takes_rng = any(it.takes_rng for it in seats)
        self.takes_moves = any(it.takes_moves for it in seats)
        self.takes_mark = bool(adapted.mark_parameter or seats[0].mark_parameter)
        self.used_rng = False
        self._connectx_board = board if form.board == "connectx" else None
        self._signs = [form.signs(side) for side in (0, 1)]
        self._board_makers = [_board_maker(form.board, board, signs) for signs in self._signs]

    @contextmanager
    def one_move(
        self, side: int, seed: int, moves: Sequence[Any] | None = None
    ) -> Iterator[Callable[[bytes], Any]]:
        """Yields the function of a grid, for one move of the strategy as X (0) or O (1).

        If it `takes_moves`, give the game so far, spelt as its answers are.
        """
        seat, make_board = self._seats[side], self._board_makers[side]
        function, keywords = seat.function, dict(seat.keywords)
        on = self._connectx_board
        second = connectx.configuration(on, seat.file) if on else self._signs[side][side]
        mark = [second] if seat.mark_parameter else []
        if seat.mark_parameter and not seat.marks_by_place:
            keywords[seat.mark_parameter] = mark.pop()
        if seat.takes_moves:
            keywords["moves"] = list(moves or ())
        if seat.takes_rng:
            rng = keywords["rng"] = np.random.default_rng(seed)
            unused = rng.bit_generator.state
        user_code.begin_move()
        try:
            yield lambda grid: function(make_board(grid), *mark, **keywords)
        finally:
            self.used_rng |= seat.takes_rng and rng.bit_generator.state != unused


def grids_of(batch: Batch) -> Array:
    """(games, cells) int8."""
    crosses = cellsets.to_masks(batch.crosses, batch.board.cells).view(np.int8)
    empty = cellsets.to_masks(batch.empty, batch.board.cells).view(np.int8)
    grids: Array = 1 - crosses + empty
    return grids


def grid_of(position: Position) -> bytes:
    crosses, taken, cells = position.crosses, position.taken, range(position.board.cells)
    return bytes(2 - (taken >> cell & 1) - (crosses >> cell & 1) for cell in cells)


def position_of(board: Board, grid: bytes) -> Position:
    return Position(board, *(int(grid[::-1].translate(bits), 2) for bits in _AS_BITS))


def _board_maker(kind: str, board: Board, signs: tuple[Sign, ...]) -> Callable[[bytes], Any]:
    """From a grid to a fresh board of that kind."""
    width, starts = board.width, range(0, board.cells, board.width)
    if kind == "position":
        return functools.partial(position_of, board)
    if kind == "connectx":
        return functools.partial(connectx.observation, board)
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
