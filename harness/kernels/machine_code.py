"""Single machine instructions and calls for kernels, which Numba has no name for."""

from typing import TYPE_CHECKING, Any

import numba
from llvmlite import binding, ir
from numba.core import cgutils, codegen
from numba.extending import intrinsic

_FEATURES = numba.config.CPU_FEATURES
_PROCESSOR = numba.config.CPU_NAME or binding.get_host_cpu_name()
# AMD's processors before Zen 3 have the instruction, but take up to 300 cycles over it.
CAN_DEPOSIT_BITS = _PROCESSOR not in ("bdver4", "znver1", "znver2") and "+bmi2" in (
    codegen.get_host_cpu_features() if _FEATURES is None else _FEATURES
)

if TYPE_CHECKING:

    def allow_interrupt() -> None: ...
    def as_int(number: Any) -> int: ...
    def count_bits(word: Any) -> int: ...
    def deposit_bits(bits: Any, places: Any) -> Any: ...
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

    def _of_a_word(instruction):
        def generate(context, builder, signature, arguments):
            return instruction(builder, arguments[0])

        return intrinsic(lambda typing_context, word: (numba.int64(numba.uint64), generate))

    # Inside a kernel: how many bits of a uint64 are set, and the index of the lowest, or 64.
    count_bits = _of_a_word(lambda builder, word: builder.ctpop(word))
    lowest_bit = _of_a_word(lambda builder, word: builder.cttz(word, cgutils.false_bit))

    @intrinsic
    def deposit_bits(typing_context, bits, places):
        """Inside a kernel, if CAN_DEPOSIT_BITS: spread the low bits over the places' set bits."""

        def generate(context, builder, signature, arguments):
            word = ir.IntType(64)
            instruction = cgutils.get_or_insert_function(
                builder.module, ir.FunctionType(word, [word, word]), "llvm.x86.bmi.pdep.64"
            )
            return builder.call(instruction, arguments)

        return numba.uint64(numba.uint64, numba.uint64), generate
