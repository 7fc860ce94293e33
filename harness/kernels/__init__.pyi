from .arrays import Array as Array
from .intrinsics import (
    allow_interrupt as allow_interrupt,
    as_int as as_int,
    count_bits as count_bits,
    lowest_bit as lowest_bit,
)
from .jit import inlined as inlined, kernel as kernel, subroutine as subroutine
