"""How kernels are compiled.

Numba takes half a second and 70 MB, so it is loaded when the first kernel is called. A process
that only runs a user's function never needs it.
"""

import threading
from collections.abc import Callable
from functools import cached_property, update_wrapper
from typing import Any, TypeVar, cast

from harness.kernels import clock

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
_LOCK = threading.RLock()
_unregistered: list[Callable[[Any], object]] = []  # each is given the module `helpers`


def load_numba() -> Any:
    """Numba, once it has been told of all that kernels may call."""
    with _LOCK, clock.paused():
        import numba

        from harness.kernels import helpers, machine_code  # noqa: F401

        while _unregistered:
            _unregistered.pop()(helpers)
        return numba


def kernel(function: F) -> F:
    """Compile a function on first use, and keep the machine code on disk.

    A kernel allocates nothing: its caller passes in the arrays for results and scratch work.
    That lets Numba drop reference counting, which would otherwise dominate the small loops.
    """
    return cast(F, update_wrapper(_Kernel(function), function))


def inlined(function: F) -> F:
    """A small function for kernels to call, whose body is copied into them."""
    _unregistered.append(lambda helpers: helpers.add_function(function, inline=True))
    return function


def subroutine(function: F) -> F:
    """A larger function for kernels to call. With no entry from Python, it compiles sooner."""
    _unregistered.append(lambda helpers: helpers.add_function(function, inline=False))
    return function


def compiled_methods(protocol: F) -> F:
    """Let kernels call a protocol's methods on any NamedTuple that has them. They are inlined.

    They hide any NamedTuple's field of the same name, so name them as verbs.
    """
    names = [name for name in vars(protocol) if not name.startswith("_")]
    _unregistered.append(lambda helpers: [helpers.add_method(name) for name in names])
    return protocol


class _Kernel:
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def __call__(self, *arguments: Any) -> Any:
        if _unregistered:
            load_numba()
        return self.compiled(*arguments)

    @cached_property
    def compiled(self) -> Any:
        from harness.kernels.cache import cache_of

        with clock.paused():
            compiled = load_numba().njit(**_OPTIONS)(self._function)
            compiled._cache = cache_of(self._function)
        return compiled
