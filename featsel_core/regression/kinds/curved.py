"""Least squares on basis functions, with how many of them chosen by cross-validation."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import partial
from statistics import geometric_mean
from typing import ClassVar

import numpy as np

from featsel_core.arrays import Floats
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import Design, design_of, term_count
from featsel_core.data.sampling import sampled
from featsel_core.messages import DataError, Notice
from featsel_core.models.curve import Curve
from featsel_core.models.linear.path import SQUARED_ERROR
from featsel_core.models.linear.qr import nested_errors
from featsel_core.options import option
from featsel_core.regression import bases
from featsel_core.regression.bases import Basis
from featsel_core.regression.kinds.least_squares import (
    degree_option,
    interactions_option,
    least_squares,
    product_count,
)
from featsel_core.regression.model import Model
from featsel_core.regression.regressor import Regressor, number_count, solving_seconds
from featsel_core.work import each, parallel, stage

MOST_ROWS_TRIED = 20_000
MOST_TERMS_TRIED = 300  # added ones; the search goes past this only for its first curved candidate


@dataclass(frozen=True, eq=False)
class TrainingError:
    """The mean squared error on the rows fitted, at each setting of `Model.curve`."""

    mean: Floats


@dataclass(frozen=True, kw_only=True)
class Curved(Regressor):
    candidates: ClassVar[tuple[int, ...]]  # for the dial; the first is a straight line
    nested: ClassVar[bool] = False  # whether each size's terms begin with those of the size below

    all_rows: bool = option(False, "Use all rows", "Otherwise a long table is tuned on a sample.")

    @abstractmethod
    def bases(self, design: Design, x: Floats, size: int) -> tuple[Basis, ...]: ...

    @abstractmethod
    def added(self, data: Dataset, size: int) -> int:
        """The most terms that it can add, whatever the limit."""

    def learn(self, data: Dataset) -> Model:
        design = design_of(data)
        if (size := getattr(self, self.dial)) is not None:
            return least_squares(self, data, design, self.bases(design, data.x, size))
        few, label = sampled(data, self._rows_tried(data))[0], self.options()[self.dial].label
        sizes, notices = self._sizes(design, few.x)
        if len(sizes) == 1:
            return least_squares(self.turned(sizes[0]), data, design, ()).with_notices(*notices)
        if few is not data:
            message = f"The {label.lower()} was chosen on a sample of {MOST_ROWS_TRIED:,} rows."
            notices.append(Notice("sampled", (), f"{message} The fit itself uses all of them."))
        with stage(0.0, 0.9):
            errors = self._errors(design, few, sizes)
        curve = Curve(label, np.array(sizes, dtype=float), SQUARED_ERROR, errors[:, :, 1])
        with stage(0.9, 1.0):
            model = self.turned(sizes[curve.within_one_error]).learn(data)
        model = replace(model, curve=curve, details=TrainingError(errors[:, :, 0].mean(axis=1)))
        reason = f"P-values are withheld, as these same rows chose the {label.lower()}."
        return model.with_notices(*notices).without_inference(reason)

    def _rows_tried(self, data: Dataset) -> int:
        return len(data.y) if self.all_rows else min(len(data.y), MOST_ROWS_TRIED)

    def _sizes(self, design: Design, x: Floats) -> tuple[list[int], list[Notice]]:
        """The candidates that add terms, up to those that the rows and the limits allow."""
        sizes, added = [self.candidates[0]], 0
        for size in self.candidates[1:]:
            try:
                count = len(self.bases(design, x, size))
            except DataError as limit:
                alone = Notice("too_many_terms", (), f"Only a straight fit was tried. {limit}")
                return sizes, [] if added else [alone]
            if added and count > min(MOST_TERMS_TRIED, 0.7 * len(x) - len(design.owner)):
                break
            if count > added:
                sizes, added = [*sizes, size], count
        return sizes, []

    def _errors(self, design: Design, data: Dataset, sizes: list[int]) -> Floats:
        """Sizes by folds by (training, held out).

        Shuffled folds are alike enough to share their knots and centres. A fold of other groups or
        later times is not: one placed among its rows would have no training rows to hold it down.
        """

        def errors(placed_by: Floats, folds: list[int], chain: list[int]) -> Floats:
            made = [self.bases(design, placed_by, size) for size in chain]
            counts = [len(design.owner) + len(added) for added in made]
            expand = partial(bases.expanded, design, made[-1])
            return nested_errors(data.x, data.y, expand, counts, data.plan, folds)

        def of_folds(placed_by: Floats, folds: list[int]) -> Floats:
            chains = [sizes] if self.nested else [[size] for size in sizes]
            largest_first = parallel(partial(errors, placed_by, folds), chains[::-1])
            return np.concatenate(largest_first[::-1])

        splits = data.plan.splits
        if data.plan.independent or self.nested:
            return of_folds(data.x, list(range(len(splits))))
        return np.hstack(each(lambda f: of_folds(data.x[splits[f][0]], [f]), range(len(splits))))

    def seconds(self, data: Dataset) -> float:
        def once(rows: int, added: int) -> float:
            allowed = added if added <= bases.MOST_ADDED_TERMS else 0
            return 0.002 + solving_seconds(rows, term_count(data) + allowed)

        if (size := getattr(self, self.dial)) is not None:
            return once(len(data.y), self.added(data, size))
        counts = [self.added(data, size) for size in self.candidates]
        if counts[1] > bases.MOST_ADDED_TERMS:
            return once(len(data.y), 0)
        tried = counts[:2] + [count for count in counts[2:] if count <= MOST_TERMS_TRIED]
        rows, folds = self._rows_tried(data), len(data.plan.splits)
        # Each fold also joins the blocks' triangles, which on a short table is most of the work.
        passes = [once(rows + folds * min(rows // 2, 3 * (term_count(data) + c)), c) for c in tried]
        placings = 1 if data.plan.independent else folds / 2
        search = 1.3 * (passes[-1] if self.nested else placings * sum(passes))
        # Whether the last fit is straight or curved is not known yet, so go between the two.
        return geometric_mean(search + once(len(data.y), count) for count in counts[:2])


_CHOICE = """
More terms always lower the error on the rows fitted; held-out error falls and then rises. Left to
itself it takes the simplest setting whose held-out error is within one standard error of the best.
The choice is made on at most 20,000 rows unless told otherwise. At most 1,000 terms are added.
"""


@dataclass(frozen=True, kw_only=True)
class Polynomial(Curved):
    title = "Polynomial"
    summary = "Adds squares, cubes and products of the columns, so that the line can curve."
    explanation = rf"""
Least squares on $x, x^2, \dots, x^d$ and, with interactions, on products such as $x_1 x_2$. It is
still *linear* regression, because the prediction is a weighted sum of terms. A high degree swings
wildly near the edges of the data and beyond them; splines do not.
{_CHOICE}"""
    dial = "degree"
    candidates = tuple(range(1, 13))
    nested = True

    degree: int | None = degree_option(None)
    interactions: bool = interactions_option()

    def bases(self, design: Design, x: Floats, size: int) -> tuple[Basis, ...]:
        return bases.products(design, x, size, self.interactions)

    def added(self, data: Dataset, size: int) -> int:
        return product_count(data, size, self.interactions)


@dataclass(frozen=True, kw_only=True)
class GaussianBumps(Curved):
    title = "Gaussian bumps"
    summary = "Adds bell-shaped bumps along each column and fits the height of each."
    explanation = rf"""
Least squares on each column and on bumps $\exp(-(x - c)^2 / 2s^2)$ along it. The centres $c$ are
at the column's quantiles, and $s$ is the width times the distance between neighbouring centres.
A bump acts only nearby, so a wrinkle in one place does not disturb the fit in another.
{_CHOICE}"""
    dial = "bumps"
    candidates = (0, 1, 2, 3, 4, 6, 8, 12, 16, 24)

    bumps: int | None = option(
        None, "Number of bumps", "For each numeric column.", span=(0, 30), limits=(0, 200)
    )
    width: float = option(
        1.0, "Width", "As a multiple of the distance between bumps.", span=(0.2, 3.0)
    )

    def bases(self, design: Design, x: Floats, size: int) -> tuple[Basis, ...]:
        return bases.bumps(design, x, size, self.width)

    def added(self, data: Dataset, size: int) -> int:
        return number_count(data) * size


@dataclass(frozen=True, kw_only=True)
class Splines(Curved):
    title = "Splines"
    summary = "Joins cubic pieces smoothly along each column, like a bent strip of wood."
    explanation = rf"""
Least squares on a *natural cubic spline* of each numeric column: a cubic between each pair of
*knots*, joined so that neither slope nor curvature jumps, and straight beyond the outer knots. The
knots are at the column's quantiles. Two knots make a straight line, and each further one a bend.
{_CHOICE}"""
    dial = "knots"
    candidates = (2, 3, 4, 5, 6, 8, 10, 14, 20)

    knots: int | None = option(
        None, "Number of knots", "Where the pieces join.", span=(2, 30), limits=(2, 200)
    )

    def bases(self, design: Design, x: Floats, size: int) -> tuple[Basis, ...]:
        return bases.bends(design, x, size)

    def added(self, data: Dataset, size: int) -> int:
        return number_count(data) * (size - 2)
