"""Least squares by QR, which keeps the digits that a Gram matrix would lose."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import solve_triangular

from featsel_core.arrays import Floats, Ints
from featsel_core.data.folds import FoldPlan
from featsel_core.models.linear.moments import Expand, as_they_are
from featsel_core.work import parallel, report, stage

TOLERANCE = 1e-7  # a term depends on earlier ones if they leave less than this share of its length
_LANES = 4  # fixed, so that the rounding does not depend on the number of cores
_CELLS_AT_ONCE = 100_000  # few enough to stay in the cache


@dataclass(frozen=True, eq=False)
class Solution:
    """A least-squares fit. Position 0 is the intercept, and the terms follow.

    A term that depends on earlier ones is aliased: it has weight 0, and they do its work. With
    more terms than rows none is kept, and the weights are the shortest that fit best.
    """

    weights: Floats
    kept: Ints
    aliased: Ints
    recipes: Floats  # kept by aliased: each aliased term as a sum of kept ones
    factor: Floats  # R of the kept terms
    residual_squares: float

    @cached_property
    def root(self) -> Floats:
        """The inverse of R: root @ root.T is (XᵀX)⁻¹ over the kept terms."""
        return solve_triangular(self.factor, np.eye(len(self.kept)))

    @cached_property
    def partners(self) -> dict[int, list[int]]:
        """For each aliased term, the kept terms that it is made of; none if it is constant."""
        parts = np.abs(self.recipes[1:]) * np.linalg.norm(self.factor, axis=0)[1:, None]
        real = parts > TOLERANCE * np.maximum(parts.max(axis=0, initial=0.0), 1.0)
        return {
            int(term): self.kept[1:][real[:, a]].tolist() for a, term in enumerate(self.aliased)
        }


def triangle(x: Floats, y: Floats, expand: Expand) -> Floats:
    """R of [1, expand(x), y], which has all their cross-products in at most as many rows.

    It is built from blocks of rows, so the terms are never held all at once.
    """
    width = expand(x[:1]).shape[1] + 2
    block = max(_CELLS_AT_ONCE // width, 3 * width)

    def of_lane(starts: Ints) -> Floats:
        factor: Floats = np.empty((0, width))
        for done, start in enumerate(starts):
            report(done / len(starts))
            rows, above = slice(start, start + block), len(factor)
            stack = np.empty((above + len(y[rows]), width), order="F")
            stack[:above], stack[above:, 0], stack[above:, -1] = factor, 1.0, y[rows]
            stack[above:, 1:-1] = expand(x[rows])
            factor = _upper(stack)
        return factor

    starts = np.arange(0, len(y), block)
    if len(starts) < 2 * _LANES:
        return of_lane(starts)
    return _upper(np.vstack(parallel(of_lane, np.array_split(starts, _LANES))))


def solve(x: Floats, y: Floats, expand: Expand = as_they_are) -> Solution:
    """Minimise ‖y − b₀ − expand(x) b‖². The terms should be centred."""
    return _solved(triangle(x, y - y.mean(), expand), len(y), y.mean())


def nested_errors(
    x: Floats, y: Floats, expand: Expand, counts: Sequence[int], plan: FoldPlan, folds: list[int]
) -> Floats:
    """Counts by folds by (training, held out): mean squared errors with the first so many terms.

    Each row is factorised once, with its block of the plan, and the folds share those triangles.
    """
    centred = y - y.mean()

    def of_block(block: int) -> Floats:
        rows = np.flatnonzero(plan.block == block)
        return triangle(x.T.take(rows, axis=1).T, centred[rows], expand)

    def of_fold(fold: int) -> list[tuple[float, float]]:
        train, test = plan.splits[fold]
        seen = _upper(np.vstack([blocks[block] for block in np.unique(plan.block[train])]))
        unseen, errors = blocks[plan.block[test[0]]], []
        for count in counts:
            fit = _solved(seen[:, [*range(count + 1), -1]], len(train), 0.0)
            misses = unseen[:, : count + 1] @ fit.weights - unseen[:, -1]
            errors.append((fit.residual_squares / len(train), misses @ misses / len(test)))
        return errors

    with stage(0.0, 0.8):
        blocks = parallel(of_block, range(plan.block.max() + 1))
    with stage(0.8, 1.0):
        return np.array(parallel(of_fold, folds)).swapaxes(0, 1)


def _upper(matrix: Floats) -> Floats:
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def _solved(factor: Floats, rows: int, centre: float) -> Solution:
    columns, response = factor[:, :-1], factor[:, -1]
    if np.count_nonzero(columns.any(axis=0)) > rows:
        return _shortest(columns, response, centre)
    kept = _independent(columns)
    aliased, rank = np.setdiff1d(np.arange(columns.shape[1]), kept), len(kept)
    if len(aliased):
        factor = _upper(factor[:, [*kept, *aliased, -1]])
    solved = solve_triangular(factor[:rank, :rank], factor[:rank, rank:])
    weights = np.zeros(columns.shape[1])
    weights[kept] = solved[:, -1]
    weights[0] += centre
    left = factor[rank:, -1]
    return Solution(
        weights, kept, aliased, solved[:, :-1], factor[:rank, :rank], float(left @ left)
    )


def _shortest(columns: Floats, response: Floats, centre: float) -> Solution:
    slopes = np.linalg.lstsq(columns[1:, 1:], response[1:], rcond=TOLERANCE)[0]
    left = response - columns[:, 1:] @ slopes
    weights = np.append(centre + left[0] / columns[0, 0], slopes)
    none, empty = np.arange(0), np.empty((0, 0))
    return Solution(weights, none, none, empty, empty, float(left[1:] @ left[1:]))


def _independent(columns: Floats) -> Ints:
    """The columns of a triangle that do not depend on those before them."""
    least = TOLERANCE * np.linalg.norm(columns, axis=0)
    if len(columns) >= len(least) and np.all(np.abs(columns.diagonal()) > least):
        return np.arange(len(least))
    # After one dependent column the diagonal means nothing, and pivoting would lose the order.
    basis, kept = np.zeros((len(columns), len(columns))), list[int]()
    for j, column in enumerate(columns.T):
        report(j / len(least))
        known, left = basis[: len(kept), : j + 1], column[: j + 1]
        for _ in range(2):  # the second pass removes the first one's rounding
            left = left - (known @ left) @ known
        if (length := np.linalg.norm(left)) > least[j]:
            basis[len(kept), : j + 1] = left / length
            kept.append(j)
    return np.array(kept, dtype=np.int64)
