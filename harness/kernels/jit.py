"""How kernels are compiled.

Numba takes half a second and 70 MB, so it is loaded when the first kernel is called. A process
that only runs a user's function never needs it.
"""

import importlib
import inspect
import threading
from collections.abc import Callable
from functools import cached_property, update_wrapper
from typing import Any, TypeVar, cast

from harness.kernels import clock

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
_LOCK = threading.RLock()
_callees: list[object] = []  # Numba's own references to them are weak
_unregistered: list[Callable[[Any], object]] = []


def load_numba() -> Any:
    """Numba, once it has been told of all that kernels may call."""
    with _LOCK, clock.paused():
        numba = importlib.import_module("numba")
        while _unregistered:
            _unregistered.pop(0)(numba)
        return numba


def kernel(function: F) -> F:
    """Compile a function on first use, and keep the machine code on disk.

    A kernel allocates nothing: its caller passes in the arrays for results and scratch work.
    That lets Numba drop reference counting, which would otherwise dominate the small loops.
    """
    return cast(F, update_wrapper(_Kernel(function), function))


def inlined(function: F) -> F:
    """A small function for kernels to call, whose body is copied into them."""
    return _callable_by_kernels(function, forceinline=True)


def subroutine(function: F) -> F:
    """A larger function for kernels to call. With no entry from Python, it compiles sooner."""
    return _callable_by_kernels(function)


def compiled_methods(protocol: F) -> F:
    """Let kernels call a protocol's methods on any NamedTuple that has them. They are inlined.

    They hide any NamedTuple's field of the same name, so name them as verbs.
    """

    def register(numba: Any) -> None:
        options = {"strict": False, "jit_options": _OPTIONS | {"forceinline": True}}
        for name in (name for name in vars(protocol) if not name.startswith("_")):
            find: Any = lambda self, *_, name=name: getattr(self.instance_class, name, None)  # noqa: E731
            find.__signature__ = inspect.signature(getattr(protocol, name))
            numba.extending.overload_method(numba.types.BaseNamedTuple, name, **options)(find)

    _unregistered.append(register)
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
            compiled = load_numba().njit(nogil=True, **_OPTIONS)(self._function)
            compiled._cache = cache_of(self._function)
        return compiled


def _callable_by_kernels(function: F, **options: bool) -> F:
    """Compiled once for each signature. `register_jitable` would do so for each kind of caller."""

    def register(numba: Any) -> None:
        compiled = numba.njit(no_cpython_wrapper=True, **options, **_OPTIONS)(function)
        _callees.append(compiled)
        template_for = compiled.get_call_template
        # Otherwise each constant argument would get a copy of its own.
        compiled.get_call_template = lambda types, named: template_for(
            tuple(map(numba.types.unliteral, types)), named
        )
        numba.core.typing.templates.infer_global(function, numba.types.Dispatcher(compiled))

    _unregistered.append(register)
    return function


def _set_up(numba: Any) -> None:
    class PauseTheClock(numba.core.event.Listener):  # type: ignore[misc]
        def on_start(self, event: object) -> None:
            clock.pause(True)

        def on_end(self, event: object) -> None:
            clock.pause(False)

    numba.core.event.register("numba:compiler_lock", PauseTheClock())
    importlib.import_module("harness.kernels.machine_code")


_unregistered.append(_set_up)
