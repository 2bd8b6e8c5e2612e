"""Sums of squares by fold: all that a linear search needs from the rows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate
from typing import TypeAlias

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.data.folds import FoldPlan
from featsel_core.work import parallel, report

_ROWS_AT_ONCE = 4096

Expand: TypeAlias = Callable[[Floats], Floats]  # some rows' terms, as a new column-major array


def as_they_are(x: Floats) -> Floats:
    return np.array(x, dtype=float, order="F")


@dataclass(frozen=True, eq=False)
class Moments:
    """The mean of some rows of [terms, responses], and their cross-products about it."""

    count: int
    mean: Floats
    scatter: Floats

    def seen_from(self, train: "Moments") -> Floats:
        """The mean cross-products about `train`'s mean: its fits' error is a form in these."""
        shift = self.mean - train.mean
        return self.scatter / self.count + np.outer(shift, shift)

    def __add__(self, other: "Moments") -> "Moments":
        count = self.count + other.count
        shift = other.mean - self.mean
        between = np.outer(shift, shift * (self.count * other.count / count))
        mean = self.mean + shift * (other.count / count)
        return Moments(count, mean, self.scatter + other.scatter + between)


@dataclass(frozen=True, eq=False)
class FoldMoments:
    total: Moments
    folds: list[tuple[Moments, Moments]]  # (training, held out), as in FoldPlan.splits


def fold_moments(
    terms: Floats, responses: Floats, plan: FoldPlan, expand: Expand = as_they_are
) -> FoldMoments:
    """One pass over the rows of [expand(terms), responses], which are never held all at once.

    `responses` is a vector or rows by responses.
    """
    responses = responses.reshape(len(terms), -1)

    def of_rows(rows: Ints) -> Moments:
        report(0.0)
        left, right = expand(terms.T.take(rows, axis=1).T), responses[rows].astype(float)
        means = left.mean(axis=0), right.mean(axis=0)
        left -= means[0]
        right -= means[1]
        cross = left.T @ right
        scatter = np.block([[left.T @ left, cross], [cross.T, right.T @ right]])
        return Moments(len(rows), np.concatenate(means), scatter)

    def of_block(block: int) -> Moments:
        rows = np.flatnonzero(plan.block == block)
        pieces = np.array_split(rows, len(rows) // _ROWS_AT_ONCE + 1)
        return reduce(Moments.__add__, map(of_rows, pieces))

    blocks = parallel(of_block, range(plan.block.max() + 1))
    running = list(accumulate(blocks))
    if plan.kind == "time":
        return FoldMoments(running[-1], list(zip(running, blocks[1:], strict=False)))
    # Adding the other blocks, unlike subtracting this one, leaves no rounding in a constant term.
    others = [reduce(Moments.__add__, blocks[:b] + blocks[b + 1 :]) for b in range(len(blocks))]
    return FoldMoments(running[-1], list(zip(others, blocks, strict=True)))
