"""The compiled forms of `intrinsics`."""

import functools
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import binding, ir
from numba.core import cgutils, codegen
from numba.extending import lower_builtin, type_callable

from harness.kernels import intrinsics

_FEATURES = numba.config.CPU_FEATURES
_PROCESSOR = numba.config.CPU_NAME or binding.get_host_cpu_name()
# AMD's processors before Zen 3 have the instruction, but take up to 300 cycles over it.
_CAN_DEPOSIT_BITS = _PROCESSOR not in ("bdver4", "znver1", "znver2") and "+bmi2" in (
    codegen.get_host_cpu_features() if _FEATURES is None else _FEATURES
)
_WORD = ir.IntType(64)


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


def _deposit(context: Any, builder: Any, bits: Any, places: Any) -> Any:
    if not _CAN_DEPOSIT_BITS:
        return bits  # in code that is never reached
    kind = ir.FunctionType(_WORD, [_WORD, _WORD])
    instruction = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.bmi.pdep.64")
    return builder.call(instruction, [bits, places])


_OF_A_WORD = numba.int64(numba.uint64)
_compile_as(intrinsics.allow_interrupt, numba.void(), _check_signals)
_compile_as(intrinsics.as_int, numba.int64(numba.int64), lambda _, builder, number: number)
_compile_as(intrinsics.count_bits, _OF_A_WORD, lambda _, builder, word: builder.ctpop(word))
_compile_as(
    intrinsics.lowest_bit, _OF_A_WORD, lambda _, builder, it: builder.cttz(it, cgutils.false_bit)
)
_compile_as(intrinsics.deposit_bits, numba.uint64(numba.uint64, numba.uint64), _deposit)
_compile_as(
    intrinsics.can_deposit_bits, numba.boolean(), lambda *_: ir.IntType(1)(_CAN_DEPOSIT_BITS)
)
