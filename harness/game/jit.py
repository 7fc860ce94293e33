"""How kernels are compiled, cached and interrupted."""

import hashlib
import os
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils, event
from numba.extending import intrinsic, register_jitable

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
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder or "")
    try:
        return cast(F, numba.njit(cache=folder is not None, nogil=True, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = users_folder


def inlined(function: F) -> F:
    """A small function for kernels to call, whose body is copied into them."""
    return cast(F, register_jitable(forceinline=True, **_OPTIONS)(function))


def subroutine(function: F) -> F:
    """A larger function for kernels to call. With no entry from Python, it compiles sooner."""
    return cast(F, register_jitable(**_OPTIONS)(function))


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


if TYPE_CHECKING:

    def allow_interrupt() -> None: ...
    def as_int(number: Any) -> int: ...
    def count_bits(word: Any) -> int: ...
    def lowest_bit(word: Any) -> int: ...

else:
    # Inside a kernel: a plain int64. For a literal, Numba would compile the callee once more.
    as_int = numba.int64

    @intrinsic
    def allow_interrupt(typing_context):
        """Inside a kernel: raise KeyboardInterrupt if Ctrl-C was pressed. Takes about 100 ns."""

        def generate(context, builder, signature, arguments):
            python = context.get_python_api(builder)
            check_signals = cgutils.get_or_insert_function(
                builder.module, ir.FunctionType(ir.IntType(32), []), "PyErr_CheckSignals"
            )
            lock = python.gil_ensure()
            status = builder.call(check_signals, [])
            python.gil_release(lock)
            with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, status)):
                context.call_conv.return_exc(builder)
            return context.get_dummy_value()

        return numba.void(), generate

    @intrinsic
    def count_bits(typing_context, word):
        """Inside a kernel: how many bits of a uint64 are set."""

        def generate(context, builder, signature, arguments):
            return builder.ctpop(arguments[0])

        return numba.int64(numba.uint64), generate

    @intrinsic
    def lowest_bit(typing_context, word):
        """Inside a kernel: the index of the lowest set bit of a uint64, or 64."""

        def generate(context, builder, signature, arguments):
            return builder.cttz(arguments[0], cgutils.false_bit)

        return numba.int64(numba.uint64), generate
