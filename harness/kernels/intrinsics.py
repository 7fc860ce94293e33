"""What kernels can do in one instruction or call. `machine_code` gives each its compiled form."""

from typing import Any


def allow_interrupt() -> None:
    """Raise KeyboardInterrupt if Ctrl-C was pressed. Takes about 100 ns."""


def as_int(number: Any) -> int:
    """A plain int64. In a kernel, `int` would keep a narrow or unsigned type, or a literal."""
    return int(number)


def count_bits(word: Any) -> int:
    return int(word).bit_count()


def lowest_bit(word: Any) -> int:
    """The index of the lowest set bit of a uint64, or 64."""
    bits = int(word) | 1 << 64
    return (bits & -bits).bit_length() - 1
