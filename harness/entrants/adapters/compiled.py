"""Compiling a user's evaluation into a callback for the search.

It is compiled apart from the search, which therefore stays in its cache. The two share a *frame*:
one record with the answer, the grid and the function's arguments.
"""

import os
import re
import warnings
from collections.abc import Hashable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from harness.entrants.adapters.adapted import Adapted
from harness.entrants.adapters.compilable import Compilable, plain_function
from harness.entrants.python import user_code
from harness.entrants.python.signatures import signature_of
from harness.errors import InputError
from harness.game import Board
from harness.game.board import MAX_SIDE
from harness.kernels import Array, clock
from harness.kernels.jit import load_numba
from harness.search.called_evaluation import CALLBACK, Callback

_FIXED_FIELDS = [
    ("answer", "f8"),  # first, since its address is what the callback gets
    ("shape", "i8", 2),
    ("signs", "i1", 3),
    ("grid", "i1", MAX_SIDE**2),
    ("board", "i1", MAX_SIDE**2),
]
_MOST_KEPT = 256
_LONGEST_REASON = 200


class _MachineCode(NamedTuple):
    """`call` takes a board and a frame, and raises what `callback` turns into NaN."""

    call: Any
    callback: Any
    layout: np.dtype[Any]


_kept: dict[Hashable, _MachineCode | str] = {}  # or why it didn't compile


class CompiledFunction:
    """An evaluation on one board. Raises InputError if Numba can't compile it."""

    def __init__(self, adapted: Adapted, board: Board, options: dict[str, Any]) -> None:
        function = plain_function(adapted.code)
        if function is None:
            raise InputError("`compiled` needs a plain function, not a method or an object")
        parameters = signature_of(function).parameters
        if "rng" in parameters:
            raise InputError("a compiled evaluation gets no `rng`; use `epsilon` or `temperature`")
        self.function, self._board, self._form = function, board, adapted.form
        self._mark = adapted.mark_parameter
        whole = {"k": board.k} | ({self._mark: 0} if self._mark else {})
        given = options | whole
        self._arguments = {name: given[name] for name in list(parameters)[1:] if name in given}
        with clock.paused():
            self._code = self._compile(whole)
        self._frames = np.zeros(1, self._code.layout)
        self._frames["shape"] = board.height, board.width
        for name, value in self._arguments.items():
            if _field(name) in self._code.layout.fields:  # type: ignore[operator]
                self._frames[_field(name)] = value

    def _compile(self, whole: dict[str, int]) -> _MachineCode:
        """Options are floats, so that 2 and 2.5 share their code, unless one must be whole."""
        compilable = Compilable(self.function)
        as_given = {name: _as_numbers(value) for name, value in self._arguments.items()}
        as_floats = {
            name: it.astype(float)
            if it is not None and it.dtype != bool and name not in whole
            else it
            for name, it in as_given.items()
        }
        for numbers in (as_floats, as_given):
            fields = {name: (it.dtype, it.shape) for name, it in numbers.items() if it is not None}
            constants = {name: it for name, it in self._arguments.items() if name not in fields}
            key = (*compilable.contents, *fields.items(), repr(constants))
            if key not in _kept:
                if len(_kept) >= _MOST_KEPT:
                    del _kept[next(iter(_kept))]
                try:
                    _kept[key] = _machine_code(compilable.function, fields, constants)
                except Exception as error:  # Numba raises more kinds than its own
                    _kept[key] = _describe_refusal(error, self.function)
            if isinstance(code := _kept[key], _MachineCode):
                return code
        raise InputError(str(code))

    def callback(self, side: int, favoured: int) -> Callback:
        """For the strategy as X (0) or O (1)."""
        frames, signs = self._frames, self._form.signs(side)
        frames["signs"] = signs
        if self._mark:
            frames[_field(self._mark)] = signs[side]
        grid, answer = frames["grid"][0, : self._board.cells], frames.view(np.float64)[:1]
        return Callback(CALLBACK(self._code.callback.address), grid, answer, favoured)

    def ask_again(self, grid: bytes) -> Any:
        """What the function returns or raises for a grid on which its callback has failed."""
        frame = self._frames[0]
        board = frame["signs"][np.frombuffer(grid, np.int8)].reshape(frame["shape"])
        try:
            return self._code.call(board.copy(), frame)
        except Exception as error:
            # Machine code knows no line, so the same fault is looked for in plain Python.
            mark = {self._mark: int(frame[_field(self._mark)])} if self._mark else {}
            try:
                self.function(board.astype(np.int64), **self._arguments | mark)
            except Exception as plain_error:
                if isinstance(plain_error, type(error)):
                    raise
            raise


def _field(parameter: str) -> str:
    return f"argument_{parameter}"


def _as_numbers(value: Any) -> Array | None:
    """A number, a switch or a table of them as an array."""
    with suppress(ValueError):
        numbers = np.asarray(value)
        return numbers if numbers.dtype.kind in "bif" and numbers.size else None
    return None


def _machine_code(function: Any, fields: dict[str, Any], constants: dict[str, Any]) -> _MachineCode:
    numba = load_numba()
    own_fields = [(_field(name), *kind) for name, kind in fields.items()]
    layout = np.dtype(_FIXED_FIELDS + own_fields, align=True)
    record = numba.from_dtype(layout)
    # Numba has no `**keywords`, so the call is written out. The names are the signature's.
    keywords = [f"{name}={_field(name)}" for name in constants] + [
        f"{name}=frame.{_field(name)}{'.copy()' if shape else ''}"
        for name, (_, shape) in fields.items()
    ]
    variables = {_field(name): value for name, value in constants.items()} | {"function": function}
    written = eval(f"lambda board, frame: function(board, {', '.join(keywords)})", variables)

    def callback(address: Any) -> None:
        frame = numba.carray(address, 1)[0]
        height, width = frame.shape[0], frame.shape[1]
        for cell in range(height * width):
            frame.board[cell] = frame.signs[frame.grid[cell]]
        try:
            frame.answer = call(frame.board[: height * width].reshape(height, width), frame)
        except Exception:
            frame.answer = np.nan

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", numba.NumbaWarning)
        call = numba.njit((numba.int8[:, ::1], record))(written)
        returned = call.nopython_signatures[0].return_type
        real = (numba.types.Integer, numba.types.Float, numba.types.Boolean)
        if not isinstance(getattr(returned, "type", returned), real):
            raise TypeError(f"it returns {returned}, and an evaluation must return a number")
        signature = numba.void(numba.types.CPointer(record))
        return _MachineCode(call, numba.cfunc(signature)(callback), layout)


def _describe_refusal(error: Exception, function: Any) -> str:
    """Numba's pages of text, cut down to the first reason and the user's line."""
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    lines = [line.strip() for line in text.splitlines()]
    reasons = [line for line in lines if line and not line.startswith("Failed in ")]
    reason = reasons[0] if reasons else type(error).__name__
    if reason.endswith(":") and len(reasons) > 1:
        reason += f" {reasons[1].removeprefix('>>> ')}"
    reason = re.sub(r"Function\(<.*?>\) found for signature: ", "", reason)
    places = re.findall(r'File "(.+?)", line (\d+)', text)
    own = [
        (path, int(line))
        for file, line in places
        if not user_code.is_library_file(path := os.path.abspath(file)) and file != "<string>"  # noqa: PTH100
    ]
    where = user_code.users_line(own[:1]) or user_code.where_defined(function)
    return (
        f"Numba can't compile it: {reason[:_LONGEST_REASON]}{where}\n"
        "  Keep to numbers, loops, tuples and NumPy arrays, or leave `compiled` out"
    )
