"""Ridge: it shrinks coefficients without dropping any, so cross-validation cuts its ranking."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from featsel_core.arrays import Floats, Ints, rounded
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import term_count
from featsel_core.embedded.penalised import (
    MEASURE,
    NOTHING_HELPS,
    Penalised,
    Problem,
    Shrinkage,
    beats_a_guess,
)
from featsel_core.messages import Notice
from featsel_core.models.curve import Curve
from featsel_core.models.linear.importance import beyond_chance
from featsel_core.models.linear.path import SQUARED_ERROR, reaching
from featsel_core.models.linear.ridge import RidgeFolds
from featsel_core.models.sparse.groups import Groups
from featsel_core.selection import Ranking
from featsel_core.work import parallel, stage

MOST_TERMS = 500  # in the subsets that are tried, unless the rows are ten times as many
_FITS_AT_ONCE = 24  # penalties times outputs


@dataclass(frozen=True, eq=False, kw_only=True)
class RidgeShrinkage(Shrinkage):
    degrees: Ints  # of each feature
    noise: Floats  # at each penalty, the variance that a term of noise would contribute
    by_size: Curve  # the error of the top columns alone, ranked afresh in each fold
    top_helps: bool  # whether any such subset is clearly better than a guess


@dataclass(frozen=True, kw_only=True)
class Ridge(Penalised):
    title = "Ridge"
    summary = "How large is the column's effect in a linear model that shares credit evenly?"
    explanation = r"""
Ridge fits a linear model on standardised columns, and minimises

$$\sum_i (y_i - \hat y_i)^2 + \lambda \sum_j \lVert b_j \rVert^2$$

where $b_j$ holds column $j$'s coefficients. For classes, $y$ marks each class with 1 or 0. The
**penalty** $\lambda$ shrinks all coefficients, but none reaches zero. Columns that say much the
same share their effect evenly, so the ranking is steadier than the lasso's.

- The **score** is the standard deviation of what the column adds to the prediction, less what a
  category's levels would earn by chance.
- By default $\lambda$ is the strongest whose cross-validated error is within one standard error of
  the lowest.
- Ridge drops nothing, so **how many to keep** is cross-validated too: each fold ranks the columns
  and fits the top one, the top two and so on. The fewest within one standard error are kept.
- A strong penalty ranks columns nearly as their correlation with the target does.
- It sees straight-line effects only. For curves and interactions, use a forest or XGBoost.
"""

    def rank(self, data: Dataset) -> Ranking:
        problem = Problem.of(data)
        with stage(0.0, 0.6):
            ridge = RidgeFolds.of(data.x, problem.responses(data.y), data.plan, problem.terms)
        usual = ridge.curve(ridge.penalties())
        curve = (
            usual if self.penalty is None else ridge.curve(reaching(usual.settings, self.penalty))
        )

        with stage(0.6, 0.8):
            by_size = _by_size(ridge, problem.groups, usual.settings[[usual.best]])
        with stage(0.8, 1.0):
            effects, slopes = _lines(ridge, problem, curve.settings)
        path = RidgeShrinkage(
            curve=curve,
            effects=effects,
            signed=problem.signed,
            labels=problem.labels,
            gappy=problem.gappy,
            slopes=slopes,
            helps=beats_a_guess(usual, data, log_loss=False),
            degrees=problem.groups.degrees,
            noise=ridge.noise(ridge.total, ridge.moments.total, curve.settings),
            by_size=by_size,
            top_helps=beats_a_guess(by_size, data, log_loss=False),
        )
        return self.cut_at(path, ())

    def cut_at(self, path: Shrinkage, notices: Sequence[Notice]) -> Ranking:
        assert isinstance(path, RidgeShrinkage)
        at, size = self.place(path), self.chosen(path.by_size, path.top_helps)
        score = beyond_chance(path.effects[at] ** 2, path.degrees, path.noise[at])
        kept = np.zeros(len(score), dtype=bool)
        kept[_top(score, size)] = True
        return Ranking(
            measure=MEASURE,
            score=score,
            kept=kept,
            rule=f"as many as cross-validation finds useful, ranked at {self.why(path)}"
            if size
            else NOTHING_HELPS,
            columns=path.coefficients(at),
            details=path,
            notices=notices,
        )

    def seconds(self, data: Dataset) -> float:
        rows, terms = len(data.y), term_count(data)
        side = min(rows, terms)
        return 0.004 + (4e-9 + 2e-11 * side) * rows * terms + 2e-9 * side**3 + 3e-6 * terms


def _lines(ridge: RidgeFolds, problem: Problem, penalties: Floats) -> tuple[Floats, Floats]:
    """The `effects` and `slopes`, in parts: a wide table has no room for every class's at once."""
    groups, signed, values = problem.groups, problem.signed, problem.groups.starts[problem.gappy]
    effects, slopes = (np.empty((len(penalties), len(wanted))) for wanted in (signed, values))
    step = _FITS_AT_ONCE // problem.outputs + 1

    def fill(start: int) -> None:
        part = slice(start, start + step)
        fitted = ridge.coefficients(ridge.total, penalties[part])
        if signed.all():
            effects[part] = fitted[..., 0]
        else:
            effects[part] = np.where(signed, fitted[:, groups.starts[:-1], 0], groups.norms(fitted))
            slopes[part] = fitted[:, values, 0]

    parallel(fill, range(0, len(penalties), step))
    return effects, slopes


def _top(score: Floats, count: int) -> Ints:
    """The highest first, and ties by position. A stable sort of them all would be slow."""
    score = rounded(score)
    high = np.flatnonzero(score >= np.sort(score)[-count:].min(initial=np.inf))
    return high[np.argsort(-score[high], kind="stable")][:count]


def _by_size(ridge: RidgeFolds, groups: Groups, penalty: Floats) -> Curve:
    """Subsets are fitted under a light penalty: one that suits all the columns stifles a few."""
    most = max(MOST_TERMS, ridge.moments.total.count // 10)

    def errors(fold: int) -> Floats:
        solver, train = ridge.folds[fold], ridge.moments.folds[fold][0]
        lengths = groups.norms(ridge.coefficients(solver, penalty)[0])
        score = beyond_chance(lengths**2, groups.degrees, ridge.noise(solver, train, penalty))
        order = _top(score, most)
        sizes = groups.sizes[order]
        ends = np.cumsum(np.append(0, sizes))
        terms = (np.repeat(groups.starts[order] - ends[:-1], sizes) + np.arange(ends[-1]))[:most]
        return ridge.nested_errors(fold, terms, 1.0)[ends[ends <= most]]

    folds = parallel(errors, range(len(ridge.folds)))
    sizes = min(map(len, folds))
    by_fold = np.column_stack([fold[:sizes] for fold in folds])
    return Curve("Top columns kept", np.arange(float(sizes)), SQUARED_ERROR, by_fold)
