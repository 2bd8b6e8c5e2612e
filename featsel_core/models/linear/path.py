"""A linear model fitted at each of many penalties."""

from dataclasses import dataclass

import numpy as np

from featsel_core.arrays import Floats
from featsel_core.models.curve import Curve
from featsel_core.models.linear.moments import Moments

PENALTY = "Penalty λ"
SQUARED_ERROR = "Mean squared error"


@dataclass(frozen=True, eq=False)
class Path:
    """The fits on all rows, the strongest penalty first, and their error on held-out folds."""

    coefficients: Floats  # penalties by terms by outputs
    intercepts: Floats  # penalties by outputs
    curve: Curve

    @property
    def penalties(self) -> Floats:
        return self.curve.settings


def reaching(penalties: Floats, own: float | None) -> Floats:
    """Falling `penalties` with `own` among them, and with steps down to it if it is below them."""
    if own is None:
        return penalties
    steps = np.geomspace(penalties[-1], own, 11 if own < penalties[-1] else 2)[1:-1]
    return np.unique(np.concatenate([penalties, steps, [own]]))[::-1]


def held_out_error(train: Moments, test: Moments, coefficients: Floats) -> Floats:
    """The mean squared error on `test`, summed over outputs, of each fit made on `train`."""
    fits, terms, outputs = coefficients.shape
    products = test.seen_from(train)
    stacked = coefficients.transpose(0, 2, 1)
    pulled = (stacked.reshape(fits * outputs, terms) @ products[:terms, :terms]).reshape(
        stacked.shape
    )
    change = np.sum(stacked * (pulled - 2 * products[terms:, :terms]), axis=(1, 2))
    return np.maximum(np.trace(products[terms:, terms:]) + change, 0.0)
