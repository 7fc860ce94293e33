"""The compiled forms of `intrinsics`, and the clocks' ties to Numba."""

import functools
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, event
from numba.extending import lower_builtin, type_callable

from harness.kernels import clock, intrinsics, meter


def _compile_as(function: Callable[..., Any], signature: Any, generate: Callable[..., Any]) -> None:
    """`generate` takes Numba's context, an LLVM builder and the arguments."""
    type_callable(function)(lambda context: functools.wraps(function)(lambda *_: signature))
    lower_builtin(function, *signature.args)(
        lambda context, builder, _, arguments: generate(context, builder, *arguments)
    )


def _check_signals(context: Any, builder: Any) -> Any:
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


def _read_thinking_seconds(context: Any, builder: Any) -> Any:
    """By a call of the Python function, which works on any system."""
    python = context.get_python_api(builder)
    lock = python.gil_ensure()
    function = python.unserialize(python.serialize_object(meter.thinking_seconds))

    def raise_if_null(result: Any) -> None:  # as after Ctrl-C
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, result)):
            python.gil_release(lock)
            context.call_conv.return_exc(builder)

    raise_if_null(function)
    answer = python.call_function_objargs(function, [])
    python.decref(function)
    raise_if_null(answer)
    seconds = python.float_as_double(answer)
    python.decref(answer)
    python.gil_release(lock)
    return seconds


class _PauseTheClock(event.Listener):  # type: ignore[misc]
    def on_start(self, event: object) -> None:
        clock.pause(True)

    def on_end(self, event: object) -> None:
        clock.pause(False)


event.register("numba:compiler_lock", _PauseTheClock())

_OF_A_WORD = numba.int64(numba.uint64)
_compile_as(intrinsics.allow_interrupt, numba.void(), _check_signals)
_compile_as(meter.thinking_seconds, numba.float64(), _read_thinking_seconds)
_compile_as(intrinsics.as_int, numba.int64(numba.int64), lambda _, builder, number: number)
_compile_as(intrinsics.count_bits, _OF_A_WORD, lambda _, builder, word: builder.ctpop(word))
_compile_as(
    intrinsics.lowest_bit, _OF_A_WORD, lambda _, builder, it: builder.cttz(it, cgutils.false_bit)
)
