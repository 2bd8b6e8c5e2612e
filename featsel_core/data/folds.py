"""The fold plan: which rows are held out together."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from featsel_core.arrays import Ints

PERIODS = 24  # a time plan's rows lean on their neighbours, so only long stretches are independent


@dataclass(frozen=True, eq=False)
class FoldPlan:
    """Rows with the same `unit` always share a fold.

    A unit is a row and its copies, a group, a moment (in order of time) or a given fold.
    """

    kind: Literal["shuffled", "groups", "time", "column"]
    unit: Ints
    strata: Ints | None = None
    wanted: int = 5
    seed: int = 0

    @property
    def independent(self) -> bool:
        """Whether out-of-bag scores and plain p-values hold."""
        return self.kind not in ("groups", "time")

    @cached_property
    def copies(self) -> float:
        """How many times the average row occurs, going by the copies that share a fold."""
        sizes = np.bincount(self.unit)
        return float(sizes @ sizes / len(self.unit)) if self.kind == "shuffled" else 1.0

    @cached_property
    def block(self) -> Ints:
        """Each row's block, from 0. In a time plan block 0 is the past that is never held out."""
        _, first, unit, sizes = np.unique(
            self.unit, return_index=True, return_inverse=True, return_counts=True
        )
        if self.kind == "column":
            return unit
        if self.kind == "time":
            rows_before = np.cumsum(sizes) - sizes
            block = rows_before * (self.wanted + 1) // len(unit)
            block[-1] = max(block[-1], 1)  # even if the last moment has nearly all the rows
            return np.unique(block, return_inverse=True)[1][unit]
        # Units are dealt out class by class, the largest first, and otherwise at random.
        order = np.empty_like(sizes)
        order[np.random.default_rng(self.seed).permutation(len(sizes))] = np.arange(len(sizes))
        strata = 0 if self.strata is None else self.strata[first]
        turn = strata * sizes.max() + sizes.max() - sizes
        turn = turn.astype(np.min_scalar_type(turn.max()))  # small integers sort in linear time
        dealt = np.empty_like(sizes)
        dealt[order[np.argsort(turn[order], kind="stable")]] = np.arange(len(sizes)) % self.wanted
        return dealt[unit]

    @cached_property
    def splits(self) -> list[tuple[Ints, Ints]]:
        """(training rows, held-out rows) for each fold."""
        block, past_only = self.block, self.kind == "time"
        return [
            (np.flatnonzero(block < b if past_only else block != b), np.flatnonzero(block == b))
            for b in range(past_only, block.max() + 1)
        ]

    @cached_property
    def cluster(self) -> Ints:
        """Each row's number from 0, shared with its copies, its group or its stretch of time."""
        if self.kind == "column":
            return np.arange(len(self.unit))
        unit = np.unique(self.unit, return_inverse=True)[1]
        count = unit.max() + 1
        return unit * min(PERIODS, count) // count if self.kind == "time" else unit

    def take(self, rows: Ints) -> "FoldPlan":
        """The same kind of plan within `rows`, for an inner search."""
        strata = None if self.strata is None else self.strata[rows]
        kind, unit = self.kind, self.unit[rows]
        if unit[0] == unit[-1] and np.ptp(unit) == 0:  # one unit cannot be split, so its rows are
            kind, unit = "time" if kind == "time" else "shuffled", np.arange(len(rows))
        return FoldPlan(kind, unit, strata, self.wanted, self.seed)
