"""How kernels are compiled."""

import inspect
import time
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import overload_method, register_jitable

from harness.kernels.cache import cache_of

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
_COMPILER_CLOCK = event.TimingListener()
event.register("numba:compiler_lock", _COMPILER_CLOCK)


def working_seconds() -> float:
    """A clock that stands still while kernels are compiled or loaded."""
    return time.perf_counter() - float(_COMPILER_CLOCK.duration if _COMPILER_CLOCK.done else 0)


def kernel(function: F) -> F:
    """Compile a function on first use, and keep the machine code on disk.

    A kernel allocates nothing: its caller passes in the arrays for results and scratch work.
    That lets Numba drop reference counting, which would otherwise dominate the small loops.
    """
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    compiled._cache = cache_of(function)
    return cast(F, compiled)


def inlined(function: F) -> F:
    """A small function for kernels to call, whose body is copied into them."""
    return cast(F, register_jitable(forceinline=True, **_OPTIONS)(function))


def subroutine(function: F) -> F:
    """A larger function for kernels to call. With no entry from Python, it compiles sooner."""
    return cast(F, register_jitable(**_OPTIONS)(function))


def compiled_methods(protocol: F) -> F:
    """Let kernels call a protocol's methods on any NamedTuple that has them. They are inlined.

    They hide any NamedTuple's field of the same name, so name them as verbs.
    """
    options = {"strict": False, "jit_options": _OPTIONS | {"forceinline": True}}
    for name in (name for name in vars(protocol) if not name.startswith("_")):
        find: Any = lambda self, *_, name=name: getattr(self.instance_class, name, None)  # noqa: E731
        find.__signature__ = inspect.signature(getattr(protocol, name))
        overload_method(numba.types.BaseNamedTuple, name, **options)(find)
    return protocol
