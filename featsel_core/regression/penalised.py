"""What ridge and the lasso share: standardised terms, a path of penalties, and one of them used."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from featsel_core.arrays import Floats
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import design_of
from featsel_core.data.folds import FoldPlan
from featsel_core.models.path import Path
from featsel_core.options import option
from featsel_core.regression.bases import expanded, products
from featsel_core.regression.least_squares import (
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
    def path(self, terms: Floats, y: Floats, plan: FoldPlan) -> Path:
        """Over a range of penalties that includes `self.penalty`, if that is set."""

    def learn(self, data: Dataset) -> Model:
        design = design_of(data)
        bases, plain = products(design, data.x, self.degree, self.interactions), len(design.owner)
        terms = expanded(design, bases, data.x)
        added = terms[:, plain:]
        mean = np.append(np.zeros(plain), added.mean(axis=0))
        scale = np.append(np.ones(plain), added.std(axis=0))
        scale[scale < 1e-10] = 1.0
        added -= mean[plain:]
        added /= scale[plain:]

        path = self.path(terms, data.y, data.plan)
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
