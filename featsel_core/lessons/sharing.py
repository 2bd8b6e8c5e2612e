"""How the lasso and ridge share the credit between correlated columns."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from featsel_core import regression
from featsel_core.arrays import Floats
from featsel_core.charts.lessons import shares_chart
from featsel_core.charts.rfe_stability import rank_spread_chart
from featsel_core.data.dataset import Dataset
from featsel_core.embedded.lasso import Lasso
from featsel_core.lessons.lesson import Demonstration, Lesson, made_up
from featsel_core.models.sparse.lasso import lasso_path
from featsel_core.options import option
from featsel_core.wrappers.rfe_stability import order_stability

ROWS, SAMPLES = 60, 25
TWINS = ["X1", "X2"]
PENALTY = 0.1  # for each row


@dataclass(frozen=True, kw_only=True)
class Sharing(Lesson):
    title = "The lasso swings, ridge shares"
    question = "When two columns are alike, which of them gets the credit?"
    truth = (
        f"Y = X1 + X2 plus noise, so both true coefficients are 1. X3 to X6 are noise. Each dot is "
        f"a fit to a fresh sample of {ROWS} rows."
    )
    explanation = r"""
When X1 and X2 are nearly the same, the data fix the *sum* of their coefficients but hardly the
split. The lasso's penalty, $|b_1| + |b_2|$, is the same for every split, so chance decides, and one
of the two often gets nothing. Ridge's, $b_1^2 + b_2^2$, is least for an even split.

Recursive feature elimination drops the column with the smallest coefficient, so it inherits the
same habit: unsteady on least squares, steady on ridge. A column that the lasso drops is therefore
not shown to be irrelevant.
"""

    correlation: float = option(0.99, "Correlation of X1 and X2", span=(0.0, 0.99))
    noise: float = option(1.5, "Noise", span=(0.2, 3.0))

    @property
    def method(self) -> Lasso:
        return Lasso()

    def dataset(self) -> Dataset:
        return self._drawn(ROWS)

    def _drawn(self, rows: int) -> Dataset:
        *x, error = np.random.default_rng(0).standard_normal((rows, 7)).T
        x[1] = self.correlation * x[0] + np.sqrt(1 - self.correlation**2) * x[1]
        columns = {f"X{number}": values for number, values in enumerate(x, 1)}
        return made_up(columns | {"Y": x[0] + x[1] + self.noise * error})

    def run(self) -> Demonstration:
        every = self._drawn(ROWS * SAMPLES)
        samples = [every.take(rows) for rows in np.arange(ROWS * SAMPLES).reshape(SAMPLES, ROWS)]
        fits = {
            name: pd.DataFrame([fit(sample) for sample in samples], columns=TWINS)
            for name, fit in (("Lasso", _lasso), ("Ridge", _ridge))
        }
        lasso, ridge = (fit["X1"] for fit in fits.values())
        stability = order_stability(samples[0])
        plain, steady = (
            (orders.ranks[TWINS] <= 2).all(axis=1).mean()
            for orders in (stability.plain, stability.ridge)
        )
        return Demonstration(
            f"From sample to sample X1's coefficient runs from {lasso.min():.1f} to "
            f"{lasso.max():.1f} under the lasso, and from {ridge.min():.1f} to {ridge.max():.1f} "
            "under ridge.",
            {
                "The two coefficients in each sample": shares_chart(fits),
                "Ranks from elimination, over resamples": rank_spread_chart(stability),
            },
            detail=f"Elimination ends on X1 and X2 in {plain:.0%} of resamples with least squares, "
            f"and in {steady:.0%} with ridge.",
        )


def _lasso(sample: Dataset) -> Floats:
    """The twins' coefficients at one penalty. The lab's model would fit a whole path."""
    spread = sample.x.std(axis=0)
    standardised = (sample.x - sample.x.mean(axis=0)) / spread
    path = lasso_path(standardised, sample.y, sample.plan, np.array([PENALTY]))
    return (path.coefficients[0, :, 0] / spread)[sample.positions(TWINS)]


def _ridge(sample: Dataset) -> Floats:
    return regression.Ridge(penalty=PENALTY * ROWS).fit(sample).coefficients[TWINS].to_numpy()
