"""A cross-validated curve, and the rules that pick a point on it."""

from dataclasses import dataclass

import numpy as np

from featsel_core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Curve:
    """A measure by fold at each setting, the simplest setting first.

    It guides a choice, so its best value flatters and is not an estimate of performance.
    """

    setting: str  # the axis title, such as "Columns kept"
    settings: Floats
    measure: str  # the axis title, such as "Mean squared error"
    by_fold: Floats  # settings by folds; one column where there are no folds, as for AIC
    higher_is_better: bool = False
    rows: str = "held-out folds"  # what it was measured on

    @property
    def mean(self) -> Floats:
        return self.by_fold.mean(axis=1)

    @property
    def standard_error(self) -> Floats:
        folds = self.by_fold.shape[1]
        return self.by_fold.std(axis=1, ddof=min(1, folds - 1)) / np.sqrt(folds)

    @property
    def best(self) -> int:
        """The position of the best mean; the simplest, if several differ only by rounding."""
        return self._simplest_within(0.0)

    @property
    def within_one_error(self) -> int:
        """The position of the simplest setting within one standard error of the best."""
        return self._simplest_within(self.standard_error[self.best])

    def _simplest_within(self, margin: float) -> int:
        loss = -self.mean if self.higher_is_better else self.mean
        rounding = 1e-10 * abs(loss[np.isfinite(loss)][0])
        return int(np.argmax(loss <= np.nanmin(loss) + margin + rounding))
