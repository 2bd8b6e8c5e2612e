"""The fold plan: which rows are held out together."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from featsel_core.arrays import Ints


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
    def block(self) -> Ints:
        """Each row's block, from 0. In a time plan block 0 is the past that is never held out."""
        _, first, unit, sizes = np.unique(
            self.unit, return_index=True, return_inverse=True, return_counts=True
        )
        if self.kind == "column":
            return unit
        if self.kind == "time":
            rows_before = np.cumsum(sizes) - sizes
            block = np.unique(rows_before * (self.wanted + 1) // len(unit), return_inverse=True)[1]
            return block[unit]
        shuffled = np.random.default_rng(self.seed).permutation(len(sizes))
        strata = np.zeros_like(sizes) if self.strata is None else self.strata[first]
        dealt = np.empty_like(sizes)
        dealt[np.lexsort((shuffled, -sizes, strata))] = np.arange(len(sizes)) % self.wanted
        return dealt[unit]

    @cached_property
    def splits(self) -> list[tuple[Ints, Ints]]:
        """(training rows, held-out rows) for each fold."""
        block, past_only = self.block, self.kind == "time"
        return [
            (np.flatnonzero(block < b if past_only else block != b), np.flatnonzero(block == b))
            for b in range(past_only, block.max() + 1)
        ]

    def take(self, rows: Ints) -> "FoldPlan":
        """The same kind of plan within `rows`, for an inner search."""
        strata = None if self.strata is None else self.strata[rows]
        inner = replace(self, unit=self.unit[rows], strata=strata)
        if np.ptp(inner.unit) == 0:  # one unit cannot be split, so its rows are
            kind = self.kind if self.kind == "time" else "shuffled"
            return replace(inner, kind=kind, unit=np.arange(len(rows)))
        return inner
