"""Random draws inside kernels. A tree has a seed of its own, so it is the same on any core."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from featsel_core.arrays import Ints, Mask
from featsel_core.kernel import inlined, kernel

Draws: TypeAlias = NDArray[np.int32]  # trees by rows: how often each tree drew each row

# Unsigned, since the compiler may assume that signed numbers never overflow.
_MULTIPLIER, _INCREMENT = np.uint64(6364136223846793005), np.uint64(1442695040888963407)


@inlined
def below(limit: int, seeds: Ints, tree: int) -> int:
    """A random whole number under `limit`, by Knuth's linear congruence. It moves the seed on."""
    state = np.uint64(seeds[tree]) * _MULTIPLIER + _INCREMENT
    seeds[tree] = state
    return np.int64(state >> np.uint64(33)) * limit >> 31  # type: ignore[return-value]


@kernel
def bootstrap(unit: Ints, seeds: Ints) -> Draws:
    """For each seed, a sample with replacement of the units, which the rows number from 0."""
    draws, units = np.empty((len(seeds), len(unit)), dtype=np.int32), unit.max() + 1
    for tree in range(len(seeds)):
        drawn = np.zeros(units, dtype=np.int32)
        for _ in range(units):
            drawn[below(units, seeds, tree)] += 1
        for row in range(len(unit)):
            draws[tree, row] = drawn[unit[row]]
    return draws


@kernel
def shuffled(chosen: Mask, seeds: Ints, tree: int) -> Ints:
    """The chosen rows in random order."""
    rows, count = np.empty(len(chosen), dtype=np.int64), 0
    for row in range(len(chosen)):
        rows[count], count = row, count + chosen[row]
    for i in range(1, count):
        other = below(i + 1, seeds, tree)
        rows[i], rows[other] = rows[other], rows[i]
    return rows[:count]
