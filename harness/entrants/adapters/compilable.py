"""A user's function as Numba needs it, with the helpers and tables that it uses."""

import dis
import inspect
from collections.abc import Hashable
from contextlib import suppress
from itertools import pairwise
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from harness.entrants.python.code_text import is_users, names_in
from harness.entrants.python.user_code import users_line
from harness.errors import InputError
from harness.kernels.jit import load_numba


class Compilable:
    """`function` compiles when it is called, and checks every index. The original is untouched.

    Numba freezes what a function reads from outside, so `contents` lists all that too.
    """

    def __init__(self, original: FunctionType) -> None:
        self.contents: list[Hashable] = []
        self._copies: dict[Any, Any] = {}
        self.function = self._copy_of_function(original)

    def _copy_of_function(self, original: FunctionType) -> Any:
        if original in self._copies:
            return self._copies[original]
        code, names = original.__code__, sorted(set(names_in(original.__code__)))
        _refuse_flat(code)
        variables, cells = dict(original.__globals__), [CellType() for _ in code.co_freevars]
        copy = FunctionType(code, variables, None, original.__defaults__, tuple(cells))
        copy.__kwdefaults__ = original.__kwdefaults__
        self._copies[original] = load_numba().njit(copy, boundscheck=True, forceinline=True)
        self.contents += [code, repr((original.__defaults__, original.__kwdefaults__))]
        variables |= {it: self._copy(variables[it], names) for it in names if it in variables}
        for cell, enclosed in zip(cells, original.__closure__ or (), strict=True):
            with suppress(ValueError):  # a variable that has no value yet
                cell.cell_contents = self._copy(enclosed.cell_contents, names)
        return self._copies[original]

    def _copy(self, value: Any, names: list[str]) -> Any:
        """`names` are those that the code may look up in a module."""
        function = plain_function(value)
        if function and (function is not value or is_users(inspect.getmodule(function))):
            return self._copy_of_function(function)
        if inspect.ismodule(value) and hasattr(value, "__file__") and is_users(value):
            if (key := (value, *names)) not in self._copies:
                module = self._copies[key] = ModuleType(value.__name__)
                for name in (name for name in names if name in vars(value)):
                    setattr(module, name, self._copy(vars(value)[name], names))
            return self._copies[key]
        is_array = isinstance(value, np.ndarray)
        self.contents.append((repr(value), value.tobytes() if is_array else None))
        return _as_tuples(value, _has_floats(value)) if isinstance(value, list) else value


def plain_function(code: Any) -> FunctionType | None:
    """The Python function, under the user's own `njit` too. None for anything else."""
    function = getattr(code, "py_func", code) if callable(code) else None
    return function if isinstance(function, FunctionType) else None


def _refuse_flat(code: CodeType) -> None:
    """A loop over `array.flat` is safe, but an index into it might read any memory."""
    for step, following in pairwise(dis.get_instructions(code)):
        if (step.opname, step.argval) == ("LOAD_ATTR", "flat") and following.opname != "GET_ITER":
            line = getattr(step.positions, "lineno", None) or code.co_firstlineno
            where = users_line([(code.co_filename, line)])
            raise InputError(f"Numba doesn't check an index into `.flat`; use `.ravel()`{where}")
    for inner in filter(inspect.iscode, code.co_consts):
        _refuse_flat(inner)


def _as_tuples(value: Any, as_floats: bool) -> Any:
    """Numba reads no list from outside, and indexes only a tuple whose items are of one type."""
    if type(value) in (list, tuple):
        return tuple(_as_tuples(item, as_floats and type(value) is list) for item in value)
    return float(value) if as_floats and type(value) is int else value


def _has_floats(value: Any) -> bool:
    return any(map(_has_floats, value)) if isinstance(value, list) else isinstance(value, float)
