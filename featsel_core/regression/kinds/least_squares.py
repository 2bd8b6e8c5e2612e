"""Ordinary least squares, on the columns themselves or with their powers and products."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

from featsel_core.data.dataset import Dataset
from featsel_core.data.design import Design, design_of, term_count
from featsel_core.messages import Notice, counted, listed
from featsel_core.models.linear.qr import solve
from featsel_core.options import option
from featsel_core.regression.bases import MOST_ADDED_TERMS, Basis, expanded, products
from featsel_core.regression.inference import Inference, clustered
from featsel_core.regression.linear import Linear
from featsel_core.regression.model import Model
from featsel_core.regression.regressor import Regressor, number_count, solving_seconds


def degree_option(default: int | None) -> Any:
    about = "1 is a straight line; 2 adds squares, 3 cubes, and so on."
    return option(default, "Degree", about, span=(1, 15), limits=(1, 30))


def interactions_option() -> Any:
    about = (
        "From degree 2, also multiply different columns, so that one can alter another's effect."
    )
    return option(True, "Interactions", about)


@dataclass(frozen=True, kw_only=True)
class LeastSquares(Regressor):
    title = "Least squares"
    summary = "Finds the line that makes the sum of the squared misses as small as it can be."
    explanation = r"""
The prediction is $\hat y = b_0 + b_1 x_1 + \dots + b_p x_p$, with the $b$ that minimise
$\sum_i (y_i - \hat y_i)^2$. They solve the *normal equation* $X^\top X\,b = X^\top y$, here by QR.

- A **coefficient** is the change in the prediction for one more unit of its column, *with the
  other columns held still*. For a category it is the difference from the commonest level.
- Its **standard error** is how much it would vary from sample to sample, and its **95% interval**
  is about two of them either way. The **p-value** is the chance of a coefficient this far from 0
  if the true one were 0. They assume independent rows with a similar scatter everywhere.
- A gap in a number is filled with the column's mean, and a further term marks the filled rows.
- If a column can be worked out from others, $X^\top X$ is *singular* and their effects cannot be
  told apart. The last by name is left out, which does not change the fit. Ridge shares it out.

A coefficient describes an association. It does not say what would happen if you changed the column.
"""
    dial = "degree"

    degree: int = degree_option(1)
    interactions: bool = interactions_option()

    def learn(self, data: Dataset) -> Model:
        design = design_of(data)
        bases = products(design, data.x, self.degree, self.interactions)
        return least_squares(self, data, design, bases)

    def seconds(self, data: Dataset) -> float:
        terms = polynomial_terms(data, self.degree, self.interactions)
        return 0.003 + solving_seconds(len(data.y), terms)


def product_count(data: Dataset, degree: int, interactions: bool) -> int:
    """The most terms that a polynomial can add."""
    if not interactions:
        return number_count(data) * (degree - 1)
    return math.comb(term_count(data) + degree, degree) - 1 - term_count(data)


def polynomial_terms(data: Dataset, degree: int, interactions: bool) -> int:
    return term_count(data) + min(product_count(data, degree, interactions), MOST_ADDED_TERMS)


def least_squares(
    regressor: Regressor, data: Dataset, design: Design, bases: tuple[Basis, ...]
) -> Model:
    """The fit on the design's terms and `bases`, with its inference where that is valid."""
    solution = solve(data.x, data.y, partial(expanded, design, bases))
    rule = Linear(design, solution.weights, bases, solution.partners)
    notices, inference = [_singular(rule)] if rule.aliased else [], None
    if not 0 < len(solution.kept) < len(data.y):
        message = (
            f"With {counted(len(rule.weights), 'term')} and {counted(len(data.y), 'row')}, least "
            "squares fits any target exactly, and no single coefficient can be estimated or "
            "tested. These are the smallest that fit. Use ridge or the lasso."
        )
        notices.append(Notice("singular", (), message))
    elif data.plan.kind == "time":
        message = (
            "Standard errors and p-values are withheld. Rows near each other in time resemble "
            "each other, which would make every term look more certain than it is."
        )
        notices.append(Notice("withheld", (), message))
    else:
        inference = Inference(data, rule, solution)
        if clustered(data):
            alike = "copied rows" if data.plan.independent else "the likeness of a group's rows"
            notices.append(Notice("robust", (), f"Standard errors and p-values allow for {alike}."))
    return regressor.model(data, rule, notices=notices, inference=inference)


def _singular(rule: Linear) -> Notice:
    tied = [term for alias, partners in rule.aliased.items() for term in (alias, *partners)]
    columns = dict.fromkeys(name for term in tied for name in rule.columns_of(term))
    message = (
        f"{counted(len(rule.aliased), 'term')} cannot be estimated, being fixed by the others: "
        f"{listed([rule.names[term] for term in rule.aliased], most=3)}. The table says by which. "
        "Predictions are not harmed, and ridge gives every term a coefficient."
    )
    return Notice("singular", tuple(columns), message)
