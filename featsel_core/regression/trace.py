"""Models that come as a sequence of fits, from no coefficients at all up to least squares."""

from dataclasses import dataclass

import numpy as np

from featsel_core.arrays import Floats
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import Design
from featsel_core.regression.linear import Linear


@dataclass(frozen=True, eq=False)
class Trace:
    """The standardised coefficients at each setting, the simplest fit first."""

    names: list[str]
    settings: Floats
    weights: Floats  # settings by terms

    @property
    def lengths(self) -> Floats:
        """The sum of the absolute coefficients, by which different traces can be compared."""
        return np.abs(self.weights).sum(axis=1)

    @property
    def entered(self) -> list[str]:
        """The terms in the order in which they leave zero."""
        moved = self.weights != 0
        order = np.argsort(moved.argmax(axis=0), kind="stable")
        return [self.names[term] for term in order if moved[:, term].any()]


def centred_fit(design: Design, data: Dataset, weights: Floats) -> Linear:
    """On centred terms the unpenalised intercept is the target's mean."""
    return Linear(design, np.append(data.y.mean(), weights))
