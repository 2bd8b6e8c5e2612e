"""The elastic net: the lasso's penalty mixed with ridge's."""

from dataclasses import dataclass

from featsel_core.embedded.sparse import Sparse
from featsel_core.options import option


@dataclass(frozen=True, kw_only=True)
class ElasticNet(Sparse):
    title = "Elastic net"
    summary = "Like the lasso, but columns that say much the same are kept together."
    explanation = r"""
The elastic net fits a linear model (a logistic one for classes) on standardised columns, and
minimises

$$
\text{mean loss} + \lambda \sum_j \left( r \sqrt{d_j}\, \lVert b_j \rVert
+ \frac{1 - r}{2s} \lVert b_j \rVert^2 \right)
$$

The first part is the lasso's, and sets weak columns to zero. The second is ridge's, and shares an
effect evenly among related columns. $r$ is the lasso's share. $b_j$ holds column $j$'s $d_j$
coefficients, and $s$ is a numeric target's standard deviation (1 for classes), so that the
target's unit changes nothing.

- The **score** is the standard deviation of what the column adds to the prediction. Columns at
  zero rank by how early they enter (**Enters at**).
- By default the **penalty** $\lambda$ is the strongest whose cross-validated error is within one
  standard error of the lowest. If no model clearly beats a plain guess, nothing is kept.
- It keeps more columns than the lasso, including some that only resemble a useful one.
- It sees straight-line effects only. For curves and interactions, use a forest or XGBoost.
"""

    l1_ratio: float = option(
        0.5,
        "The lasso's share",
        "At 1 this is the lasso. Nearer 0 it is more like ridge, and keeps more columns.",
        span=(0.05, 1.0),
        limits=(0.001, 1.0),
    )

    @property
    def lasso_share(self) -> float:
        return float(self.l1_ratio)
