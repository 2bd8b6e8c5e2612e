"""Least squares on basis functions, with how many of them chosen by cross-validation."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import Design, design_matrix
from featsel_core.data.sampling import sampled
from featsel_core.messages import DataError, Notice
from featsel_core.models.curve import Curve
from featsel_core.models.least_squares import solve_nested
from featsel_core.models.path import SQUARED_ERROR
from featsel_core.options import option
from featsel_core.regression import bases
from featsel_core.regression.bases import Basis
from featsel_core.regression.least_squares import (
    Fit,
    degree_option,
    findings,
    fit_linear,
    interactions_option,
    product_count,
)
from featsel_core.regression.linear import Linear
from featsel_core.regression.model import Model
from featsel_core.regression.regressor import (
    Regressor,
    number_count,
    solving_seconds,
    term_count,
    without_inference,
)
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

    all_rows: bool = option(False, "Use all rows", "Otherwise a long table is tuned on a sample.")

    @abstractmethod
    def bases(self, design: Design, z: Floats, size: int) -> tuple[Basis, ...]: ...

    @abstractmethod
    def added(self, data: Dataset, size: int) -> int:
        """The most terms that it can add, whatever the limit."""

    def learn(self, data: Dataset) -> Model:
        design, z = design_matrix(data)
        if (size := getattr(self, self.dial)) is not None:
            rule, solution = fit_linear(design, z, data.y, self.bases(design, z, size))
            return self.model(data, rule, **findings(data, rule, solution))
        sizes, limited = self._sizes(design, z)
        few, label = sampled(data, self._rows_tried(data))[0], self.options()[self.dial].label
        if few is not data:
            message = f"The {label.lower()} was chosen on a sample of {MOST_ROWS_TRIED:,} rows."
            limited.append(Notice("sampled", (), f"{message} The fit itself uses all of them."))
        with stage(0.0, 0.9):
            errors = np.array(parallel(lambda s: self._errors(few, s, sizes), few.plan.splits))
        curve = Curve(label, np.array(sizes, dtype=float), SQUARED_ERROR, errors[:, :, 1].T)
        size = sizes[curve.within_one_error]
        with stage(0.9, 1.0):
            rule, solution = fit_linear(design, z, data.y, self.bases(design, z, size))
        found = findings(data, rule, solution)
        found["notices"] += limited
        training = TrainingError(errors[:, :, 0].mean(axis=0))
        model = self.model(
            data, rule, chosen={self.dial: size}, curve=curve, details=training, **found
        )
        reason = f"P-values are withheld, as these same rows chose the {label.lower()}."
        return without_inference(model, reason) if model.inference and len(sizes) > 1 else model

    def _rows_tried(self, data: Dataset) -> int:
        return len(data.y) if self.all_rows else min(len(data.y), MOST_ROWS_TRIED)

    def _sizes(self, design: Design, z: Floats) -> tuple[list[int], list[Notice]]:
        """The candidates that add terms, up to those that the rows and the limits allow."""
        sizes, added = [self.candidates[0]], 0
        for size in self.candidates[1:]:
            try:
                count = len(self.bases(design, z, size))
            except DataError as limit:
                alone = Notice("too_many_terms", (), f"Only a straight fit was tried. {limit}")
                return sizes, [] if added else [alone]
            if added and count > min(MOST_TERMS_TRIED, 0.7 * len(z) - z.shape[1]):
                break
            if count > added:
                sizes, added = [*sizes, size], count
        return sizes, []

    def _errors(
        self, data: Dataset, split: tuple[Ints, Ints], sizes: list[int]
    ) -> list[tuple[float, float]]:
        """For each size, the error on a fold's training rows and on its held-out rows."""
        train, x, y = data.take(split[0]), data.x[split[1]], data.y[split[1]]
        design, z = design_matrix(train)
        return [
            (solution.residual_squares / len(z), np.mean((y - rule.predict(x)) ** 2))
            for rule, solution in self.fits(design, z, train.y, sizes)
        ]

    def fits(self, design: Design, z: Floats, y: Floats, sizes: list[int]) -> list[Fit]:
        return each(lambda size: fit_linear(design, z, y, self.bases(design, z, size)), sizes)

    def seconds(self, data: Dataset) -> float:
        def once(rows: int, added: int) -> float:
            allowed = added if added <= bases.MOST_ADDED_TERMS else 0
            return 0.002 + solving_seconds(rows, term_count(data) + allowed)

        if (size := getattr(self, self.dial)) is not None:
            return once(len(data.y), self.added(data, size))
        counts = [self.added(data, size) for size in self.candidates]
        tried = counts[:2] + [count for count in counts[2:] if count <= MOST_TERMS_TRIED]
        search = sum(once(self._rows_tried(data), count) for count in tried)
        return 4 * search + once(len(data.y), counts[1])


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

    degree: int | None = degree_option(None)
    interactions: bool = interactions_option()

    def bases(self, design: Design, z: Floats, size: int) -> tuple[Basis, ...]:
        return bases.products(design, z, size, self.interactions)

    def fits(self, design: Design, z: Floats, y: Floats, sizes: list[int]) -> list[Fit]:
        """Each degree's terms begin with those of the degree below."""
        made = [self.bases(design, z, size) for size in sizes]
        counts = [z.shape[1] + len(products) for products in made]
        solutions = solve_nested(z, y, lambda rows: bases.expanded(rows, made[-1]), counts)
        return [(Linear(design, s.weights, m), s) for s, m in zip(solutions, made, strict=True)]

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

    def bases(self, design: Design, z: Floats, size: int) -> tuple[Basis, ...]:
        return bases.bumps(design, z, size, self.width)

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

    def bases(self, design: Design, z: Floats, size: int) -> tuple[Basis, ...]:
        return bases.bends(design, z, size)

    def added(self, data: Dataset, size: int) -> int:
        return number_count(data) * (size - 2)
