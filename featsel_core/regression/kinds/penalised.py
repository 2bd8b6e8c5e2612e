"""What ridge and the lasso share: standardised terms, a path of penalties, and one of them used."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from featsel_core.arrays import Floats
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import Design, design_of
from featsel_core.models.linear.moments import Expand
from featsel_core.models.linear.path import Path
from featsel_core.options import option
from featsel_core.regression.bases import Basis, expanded, products
from featsel_core.regression.kinds.least_squares import (
    degree_option,
    interactions_option,
    polynomial_terms,
)
from featsel_core.regression.linear import Linear
from featsel_core.regression.model import Model
from featsel_core.regression.regressor import Regressor, solving_seconds
from featsel_core.regression.trace import Trace


def penalty_option(least: float) -> Any:
    about = "How hard the coefficients are pulled towards zero."
    return option(None, "Penalty λ", about, span=(1e-4, 1e6), limits=(least, 1e100), log=True)


@dataclass(frozen=True, kw_only=True)
class Penalised(Regressor):
    dial = "penalty"
    dial_restrains = True

    penalty: float | None = penalty_option(0.0)
    degree: int = degree_option(1)
    interactions: bool = interactions_option()

    @abstractmethod
    def path(self, data: Dataset, expand: Expand) -> Path:
        """Over a range of penalties that includes `self.penalty`, if that is set."""

    def learn(self, data: Dataset) -> Model:
        design = design_of(data)
        bases = products(design, data.x, self.degree, self.interactions)
        mean, scale = _spread(design, bases, data.x)

        def standardised(x: Floats) -> Floats:
            terms, added = expanded(design, bases, x), slice(len(design.owner), None)
            terms[:, added] -= mean[added]
            terms[:, added] /= scale[added]
            return terms

        path = self.path(data, standardised)
        at = path.curve.best
        if self.penalty is not None:
            at = int(np.argmin(np.abs(path.penalties - self.penalty)))
        slopes = path.coefficients[at, :, 0] / scale
        rule = Linear(design, np.append(data.y.mean() - slopes @ mean, slopes), bases)
        trace = Trace(rule.names[1:], path.penalties, path.coefficients[:, :, 0])
        chosen = {"penalty": path.penalties[at]}
        return self.model(data, rule, chosen=chosen, curve=path.curve, details=trace)

    def seconds(self, data: Dataset) -> float:
        terms = polynomial_terms(data, self.degree, self.interactions)
        return 0.01 + solving_seconds(len(data.y), terms) + 1e-9 * min(terms, len(data.y)) ** 3


def _spread(design: Design, bases: tuple[Basis, ...], x: Floats) -> tuple[Floats, Floats]:
    """Each term's mean and standard deviation, which are 0 and 1 for the design's own."""
    plain = len(design.owner)
    mean, scale = np.zeros(plain + len(bases)), np.ones(plain + len(bases))
    if bases:
        z = design.matrix(x)
        for term, basis in enumerate(bases, plain):
            values = basis.values(z)
            mean[term], scale[term] = values.mean(), values.std()
    return mean, np.where(scale < 1e-10, 1.0, scale)
