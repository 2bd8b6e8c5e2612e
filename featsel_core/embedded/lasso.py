"""The lasso: least squares or logistic regression under a penalty that drops columns."""

from dataclasses import dataclass

from featsel_core.embedded.sparse import Sparse


@dataclass(frozen=True, kw_only=True)
class Lasso(Sparse):
    title = "Lasso"
    summary = "Does the column keep a place in a linear model that is charged for each one?"
    explanation = r"""
The lasso fits a linear model (a logistic one for classes) on standardised columns, and minimises

$$\text{mean loss} + \lambda \sum_j \sqrt{d_j}\, \lVert b_j \rVert$$

The loss is half the squared error, or the log loss. $b_j$ holds column $j$'s coefficients: one for
a number, $d_j$ for a category or a number with gaps, which is thus kept or dropped whole and pays
for its levels. The **penalty** $\lambda$ sets the price. A strong one leaves every coefficient at
zero; as it weakens, columns enter one by one.

- The **score** is the standard deviation of what the column adds to the prediction. Columns at
  zero rank by how early they enter (**Enters at**).
- By default $\lambda$ is the strongest whose cross-validated error is within one standard error of
  the lowest. If no model clearly beats a plain guess, nothing is kept.
- Among columns that say much the same, it keeps one or a few, and which can change with the
  sample. A dropped column may be redundant, not useless. The elastic net keeps them together.
- The **coefficient** is the change for one standard deviation of the column. For a category with
  two levels it is that of the rarer level, which the paths' legend names.
- With three classes or more that rule would keep nearly every column, so $\lambda$ is also held
  at or above the level at which columns of pure noise begin to enter.
- It sees straight-line effects only. For curves and interactions, use a forest or XGBoost.
"""
