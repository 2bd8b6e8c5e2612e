"""The rows that predictions are judged on, and which of them count as independent."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.models.scoring import guess


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Each fold's held-out rows, one fold after another, as all predictions are kept."""

    y: NDArray[Any]
    guessed: Floats  # the prediction from no column
    fold: Ints
    cluster: Ints  # from 0; rows in different clusters are taken to be independent

    @classmethod
    def of(cls, data: Dataset) -> "HeldOut":
        plan, target = data.plan, data.only([])
        rows = np.concatenate([test for _, test in plan.splits])
        # A fold's own mean leans away from the rows left out of it, and would do worse than chance.
        guessed = [
            guess(target.take(train) if plan.kind == "time" else target, len(test))
            for train, test in plan.splits
        ]
        fold = np.repeat(np.arange(len(guessed)), [len(part) for part in guessed])
        cluster = np.unique(plan.cluster[rows], return_inverse=True)[1]
        return cls(data.y[rows], np.concatenate(guessed), fold, cluster)

    @property
    def clusters(self) -> int:
        return int(self.cluster.max()) + 1

    def error_of_sum(self, values: Floats) -> float:
        """The standard error of the sum of one value a row."""
        totals = np.bincount(self.cluster, values - values.mean())
        return float(np.sqrt(totals @ totals * self.clusters / max(self.clusters - 1, 1)))
