"""Scrambling 64 bits, for random numbers and for hashes."""

import numpy as np

from harness.kernels.jit import inlined

GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@inlined
def mix(bits: np.uint64) -> np.uint64:
    """SplitMix64's finaliser. `mix(start + n * GOLDEN)` for n = 1, 2, ... is that generator."""
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)
