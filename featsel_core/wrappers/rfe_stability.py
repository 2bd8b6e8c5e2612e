"""How much the order of recursive feature elimination changes from one sample to the next."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from featsel_core.arrays import Ints
from featsel_core.data.dataset import Dataset
from featsel_core.messages import DataError
from featsel_core.models.subsets.criteria import LIKELIHOOD_PENALTY
from featsel_core.models.subsets.trials import Trials
from featsel_core.notebook import Parts, Shown
from featsel_core.work import Progress, parallel, running
from featsel_core.wrappers.rfe import RFE, elimination

RESAMPLES = 30


@dataclass(frozen=True, eq=False)
class Orders:
    """The ranks that one model gave, 1 for the last column left."""

    model: str  # a title
    ranks: pd.DataFrame  # a row a resample, a column a feature that varies

    def overlap(self, size: int) -> float:
        """The share of the last `size` columns that two resamples have in common, on average."""
        counts, resamples = (self.ranks <= size).sum(), len(self.ranks)
        return float((counts * (counts - 1)).sum() / (counts.sum() * (resamples - 1)))

    def spread(self) -> pd.DataFrame:
        """Each column's median rank, and the ranks that hold eight resamples in ten."""
        quantiles = np.quantile(self.ranks.to_numpy(), [0.1, 0.5, 0.9], axis=0)
        return pd.DataFrame(quantiles.T, self.ranks.columns, ["low", "median", "high"])


@dataclass(frozen=True, eq=False, repr=False)
class OrderStability(Shown):
    plain: Orders
    ridge: Orders
    penalty: float

    def shown(self) -> Parts:
        spreads = {orders.model: orders.spread() for orders in (self.plain, self.ridge)}
        sentence = (
            f"Each column's rank in {len(self.plain.ranks)} resamples. "
            "Eight in ten lie from low to high."
        )
        return [sentence, pd.concat(spreads, axis=1).sort_values((self.ridge.model, "median"))]


def order_stability(
    data: Dataset,
    method: RFE | None = None,
    *,
    penalty: float | None = None,
    resamples: int = RESAMPLES,
    progress: Progress | None = None,
) -> OrderStability:
    """Eliminate on the same bootstrap samples by least squares and by ridge.

    For classes the two are logistic regression without and with a ridge penalty. `method` gives
    the pinned columns and the step. `penalty` is ridge's λ on standardised columns.
    """
    if resamples < 2:
        raise DataError(f"resamples must be 2 or more, not {resamples!r}.")
    penalty = usual_penalty(data) if penalty is None else penalty
    method = replace(method or RFE(), penalty=penalty)
    models = {"Least squares": ("ols", 0.0), "Ridge": ("ridge", method.penalty)}
    if data.classes:
        models = {
            "Plain logistic": ("logistic", LIKELIHOOD_PENALTY),
            "Ridge logistic": ("logistic", method.penalty),
        }
    pinned, free = method.searched(data)
    searched = np.union1d(pinned, free)
    sizes = method.sizes("ols", len(searched), len(pinned))

    def ranks(resample: int) -> list[Ints]:
        sample = data.take(_bootstrap(data, data.rng("order stability", resample)))
        trials = (Trials(sample, *model).trial(None) for model in models.values())
        return [1 + np.argsort(elimination(trial, pinned, free, sizes)[0]) for trial in trials]

    with running(progress):
        found = np.array(parallel(ranks, range(resamples)))
    names = [data.names[j] for j in searched]
    plain, ridge = (
        Orders(title, pd.DataFrame(found[:, at], columns=names)) for at, title in enumerate(models)
    )
    return OrderStability(plain, ridge, penalty)


def usual_penalty(data: Dataset) -> float:
    """It halves the fit along any direction that has a tenth of one column's variance."""
    weight = 0.25 if data.classes else 1.0  # a row's largest weight in a logistic fit
    return 0.1 * weight * len(data.y)


def _bootstrap(data: Dataset, rng: np.random.Generator) -> Ints:
    """Rows drawn with replacement; copies, groups and stretches of time are drawn whole."""
    cluster = data.plan.cluster
    count = cluster.max() + 1
    draws = np.bincount(rng.integers(count, size=count), minlength=count)
    return np.arange(len(cluster)).repeat(draws[cluster])
