"""The lasso."""

from dataclasses import dataclass
from functools import partial

from featsel_core.data.dataset import Dataset
from featsel_core.models.linear.moments import Expand
from featsel_core.models.linear.path import Path, reaching
from featsel_core.models.sparse.lasso import lasso_path
from featsel_core.regression.kinds.penalised import Penalised, penalty_option


@dataclass(frozen=True, kw_only=True)
class Lasso(Penalised):
    title = "Lasso"
    summary = "Least squares with a penalty that sets the weakest coefficients to exactly zero."
    explanation = r"""
It minimises $\frac{1}{2n}\sum_i (y_i - \hat y_i)^2 + \lambda \sum_j |b_j|$, on standardised terms
and with the intercept unpenalised. Unlike ridge's, this penalty pulls as hard on a small
coefficient as on a large one, so small ones reach exactly zero and the model selects its own terms.

Among columns that say much the same it tends to keep one, and which one can change with the
sample. Left to itself it takes the $\lambda$ with the lowest held-out error. Each level of a
category is a term of its own here; the Embedded page keeps or drops a category whole.
"""

    penalty: float | None = penalty_option(1e-100)

    def path(self, data: Dataset, expand: Expand) -> Path:
        follow = partial(lasso_path, data.x, data.y, data.plan, expand=expand)
        path = follow()
        return path if self.penalty is None else follow(reaching(path.penalties, self.penalty))

    def seconds(self, data: Dataset) -> float:
        return 2 * super().seconds(data)
