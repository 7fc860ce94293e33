"""How kernels are compiled and cached."""

import hashlib
import os
import pickle
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, event
from numba.core.runtime import rtsys
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])

_PACKAGE = Path(__file__).resolve().parent.parent
_KERNEL_LAYERS = [_PACKAGE / "game", _PACKAGE / "players", _PACKAGE / "solver"]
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
    folder = _cache_folder(Path(function.__code__.co_filename).resolve().parent)
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    if folder is not None:
        compiled._cache = _KernelCache(function, folder)
    return cast(F, compiled)


def inlined(function: F) -> F:
    """A small function for kernels to call, whose body is copied into them."""
    return cast(F, register_jitable(forceinline=True, **_OPTIONS)(function))


def subroutine(function: F) -> F:
    """A larger function for kernels to call. With no entry from Python, it compiles sooner."""
    return cast(F, register_jitable(**_OPTIONS)(function))


class _KernelCache(caching.FunctionCache):  # type: ignore[misc]
    """Numba's cache, in a folder of our choice, and quicker to load from."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            super().__init__(function)
        finally:
            numba.config.CACHE_DIR = users_folder

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first import all that it can compile, and SciPy, for half a second.
        rtsys.initialize(context)
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            return self._load_overload(signature, context)
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(OSError):  # a full disk costs only the next process some time
            super().save_overload(signature, result)


@cache
def _cache_folder(source_folder: Path) -> Path | None:
    """A writable folder named after all the source that kernels in `source_folder` can use.

    Numba notices a change only in a kernel's own file, and would keep stale code after a
    change in another. With nowhere to write, each process compiles for itself.
    """
    digest = hashlib.sha256()
    for layer in [*_KERNEL_LAYERS, source_folder]:
        for source in sorted(layer.glob("*.py")):
            digest.update(source.read_bytes())
        if layer == source_folder:
            break
    user_cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111
    roots = [numba.config.CACHE_DIR, _PACKAGE / "__pycache__", user_cache / "mnk-harness"]
    for root in filter(None, roots):
        folder = Path(root) / f"kernels-{digest.hexdigest()[:16]}"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError:
            continue
        return folder
    return None
