"""Random numbers from counters, so that no result depends on batch size, workers or order.

A *stream* is a hash of the seed and whatever else tells one match from another. Each game of it
has a *key*, and each random number is a hash of that key, the ply and its purpose.
"""

import hashlib
import json
from typing import cast

import numpy as np

from harness.kernels import Array, as_int, inlined, kernel
from harness.kernels.hashing import GOLDEN, mix

# The purposes that a ply's random numbers serve.
FOR_CHOICE, FOR_EPSILON, FOR_RANDOM_MOVE, FOR_SCORER, FOR_SERIES = range(5)
_PURPOSES = 8


def stream(*parts: object) -> int:
    """A 64-bit hash of the parts' text, the same on every machine."""
    text = json.dumps([str(part) for part in parts])
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "little")


def game_keys(of_stream: int, numbers: Array) -> Array:
    """(games,) game numbers -> (games,) uint64 keys."""
    keys = np.empty(len(numbers), np.uint64)
    _fill_keys(np.uint64(of_stream), np.ascontiguousarray(numbers, np.int64), keys)
    return keys


def draws(keys: Array, ply: int, purpose: int) -> Array:
    """(games,) keys -> (games,) uint64 random bits."""
    # In NumPy, so that a process which only runs a user's function need not load Numba.
    with np.errstate(over="ignore"):
        return cast(Array, draw(cast(np.uint64, keys), ply, purpose))


def fractions(bits: Array) -> Array:
    """uint64 random bits -> floats from 0 up to 1."""
    return (bits >> np.uint64(11)) * 2.0**-53


@inlined
def draw(key: np.uint64, ply: int, purpose: int) -> np.uint64:
    return mix(key + np.uint64(ply * _PURPOSES + purpose + 1) * GOLDEN)


@inlined
def below(bits: np.uint64, limit: int) -> int:
    """A whole number from 0 up to `limit`, which is at most 2,048."""
    return as_int((bits >> np.uint64(11)) * np.uint64(limit) >> np.uint64(53))


@kernel
def _fill_keys(of_stream: np.uint64, numbers: Array, keys: Array) -> None:
    for row in range(len(numbers)):
        keys[row] = mix(of_stream + np.uint64(numbers[row]) * GOLDEN)
