"""Linear discriminant analysis: the axes along which the classes lie furthest apart."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy.linalg import solve_triangular
from scipy.special import softmax

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import Design, design_matrix
from featsel_core.messages import DataError, counted
from featsel_core.models.linear.spectrum import principal_axes, spectrum
from featsel_core.models.projections.balance import Balance
from featsel_core.models.projections.pca import PCA
from featsel_core.models.projections.projection import Projection, described
from featsel_core.models.scoring import held_out_predictions
from featsel_core.options import Configured, option
from featsel_core.work import Progress, running, stage

ROWS_A_TERM = 5  # with fewer, the covariance within classes is too noisy to invert as it is
_LEAST_VARIANCE = 1e-9  # within classes, which a column that parts them perfectly would not have


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Discriminants(Projection):
    """Its accuracies are those of giving each row the likeliest class on these axes."""

    shrinkage: float
    training_accuracy: float  # on the rows that made the axes, which flatters
    held_out_accuracy: float
    baseline: float  # of guessing the commonest class, on the same held-out rows
    by_class: pd.DataFrame  # each class's held-out rows and the share of them placed right

    @property
    def sentence(self) -> str:
        axes = counted(len(self.shares), "axis", "axes")
        return (
            f"On {axes}, {self.held_out_accuracy:.0%} of unseen rows fall in their own class; "
            f"guessing the commonest gives {self.baseline:.0%}."
        )


@dataclass(frozen=True, eq=False)
class _Fit:
    design: Design
    weights: Floats  # terms by axes, on each of which the variance within classes is 1
    spread: Floats  # between the classes, on each axis
    centres: Floats  # classes by axes
    counts: Ints
    shrinkage: float

    def predict(self, x: Floats) -> Floats:
        return self.probabilities(self.design.matrix(x))

    def probabilities(self, terms: Floats) -> Floats:
        prior = np.log(self.counts, out=np.full(len(self.counts), -np.inf), where=self.counts > 0)
        nearness = terms @ self.weights @ self.centres.T - np.sum(self.centres**2, axis=1) / 2
        return softmax(nearness + prior, axis=1)


@dataclass(frozen=True, kw_only=True)
class LDA(Configured):
    title: ClassVar[str] = "Discriminant axes (LDA)"
    summary: ClassVar[str] = "Which few mixes of the columns pull the classes furthest apart?"
    explanation: ClassVar[str] = r"""
Linear discriminant analysis finds the weights $w$ that maximise

$$\frac{w^\top S_{\text{between}}\, w}{w^\top S_{\text{within}}\, w}$$

the spread between the classes' means over the spread within the classes. There is at most one
axis fewer than there are classes.

- A **score** is a row's value on an axis. A **loading** is the correlation between a column and
  an axis, from −1 to 1.
- With many columns and few rows, some mix parts the rows that made it perfectly, even if all is
  noise. So the accuracy stated comes from **unseen rows**: each fold finds its own axes.
- With under five rows a term, $S_{\text{within}}$ is **shrunk** towards equal, unrelated columns.
- It **mixes columns and drops none**: a new row needs all of them. To need fewer, select.
"""

    shrinkage: float | None = option(
        None,
        "Shrinkage",
        "From 0 to 1. More of it steadies the axes when there are few rows for the columns.",
        span=(0.0, 1.0),
    )

    def fit(self, data: Dataset, progress: Progress | None = None) -> Discriminants:
        if not data.classes:
            raise DataError(
                f"LDA pulls classes apart, but {data.target} is a number, so it has none. "
                "Use PCA, which needs no classes."
            )
        with running(progress):
            design, terms = design_matrix(data)
            fit = self._axes(data, design, terms)
            if not len(fit.spread):
                raise DataError("The classes have the same mean in every column. Use PCA.")
            fields = described("LD", data, design, terms, fit.weights, fit.spread)
            training = np.mean(fit.probabilities(terms).argmax(axis=1) == data.y)
            with stage(0.2, 1.0):
                folds = held_out_predictions(lambda d: self._axes(d, *design_matrix(d)), data)
        truth = np.concatenate([data.y[test] for _, test in data.plan.splits])
        right = np.concatenate(folds).argmax(axis=1) == truth
        by_class = pd.Series(right).groupby(truth).agg(rows="size", accuracy="mean")
        return Discriminants(
            **fields,
            shrinkage=fit.shrinkage,
            training_accuracy=float(training),
            held_out_accuracy=float(right.mean()),
            baseline=float(np.bincount(truth).max() / len(truth)),
            by_class=by_class.set_axis(pd.Index([data.classes[k] for k in by_class.index])),
        )

    def seconds(self, data: Dataset) -> float:
        return (1 + len(data.plan.splits) / 2) * PCA().seconds(data)

    def _axes(self, data: Dataset, design: Design, terms: Floats) -> _Fit:
        """Solved on the principal axes, which are never more than the rows."""
        balance = Balance.of(design, data)
        balanced = balance.applied(terms)
        squares, basis = principal_axes(balanced)
        counts = np.bincount(data.y, minlength=len(data.classes))
        sums = np.eye(len(counts))[:, data.y] @ balanced @ basis
        means = sums / np.maximum(counts, 1)[:, None]
        freedom = max(len(terms) - int(np.count_nonzero(counts)), 1)
        within = (np.diag(squares) - sums.T @ means) / freedom

        width, shrinkage = max(terms.shape[1], 1), self.shrinkage
        if shrinkage is None:
            shrinkage = 0.0 if len(terms) >= ROWS_A_TERM * width else _oas(within, freedom, width)
        sphere = shrinkage * np.trace(within) / width + _LEAST_VARIANCE
        factor = np.linalg.cholesky((1 - shrinkage) * within + sphere * np.eye(len(within)))
        between = solve_triangular(factor, means.T * np.sqrt(counts), lower=True)
        spread, mixes = spectrum(between.T @ between)
        real = spread > _LEAST_VARIANCE
        spread, mixes = spread[real], mixes[:, real]
        axes = solve_triangular(factor.T, between @ mixes / np.sqrt(spread))
        weights = balance.applied((basis @ axes).T).T
        return _Fit(design, weights, spread, means @ axes, counts, shrinkage)


def _oas(covariance: Floats, rows: int, width: int) -> float:
    """Oracle approximating shrinkage (Chen, Wiesel, Eldar and Hero, 2010)."""
    squares, trace = np.sum(covariance**2), np.trace(covariance)
    uneven = (rows + 1) * (squares - trace**2 / width)
    return float(min((squares + trace**2) / uneven, 1.0)) if uneven > 0 else 1.0
