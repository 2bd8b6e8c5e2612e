"""Ridge regression."""

from dataclasses import dataclass

import numpy as np

from featsel_core.data.dataset import Dataset
from featsel_core.models.linear.moments import Expand
from featsel_core.models.linear.path import Path
from featsel_core.models.linear.ridge import RidgeFolds
from featsel_core.regression.kinds.penalised import Penalised


@dataclass(frozen=True, kw_only=True)
class Ridge(Penalised):
    title = "Ridge"
    summary = "Least squares with every coefficient pulled towards zero, which steadies the fit."
    explanation = r"""
It minimises $\sum_i (y_i - \hat y_i)^2 + \lambda \sum_j b_j^2$, so
$b = (X^\top X + \lambda I)^{-1} X^\top y$. The columns are standardised first, so that the penalty
treats them alike, and the intercept is not penalised.

Adding $\lambda I$ makes the matrix invertible even when columns repeat each other or outnumber
the rows. At $\lambda = 0$ it is least squares; as $\lambda$ grows the coefficients shrink, trading
a little bias for less variance, but none reaches zero. Left to itself it takes the $\lambda$ with
the lowest held-out error. Shrunken coefficients have no honest p-values.
"""

    def path(self, data: Dataset, expand: Expand) -> Path:
        ridge = RidgeFolds.of(data.x, data.y, data.plan, expand)
        own = [] if self.penalty is None else [self.penalty]
        return ridge.path(np.union1d(ridge.penalties(), own)[::-1])
