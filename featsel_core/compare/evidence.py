"""Whether more columns earn their place.

The k-th column to be kept must pass the k-th step of a test that holds the false discovery rate
(Benjamini and Gavrilov, 2009), so the bar is high for the first of many candidates and falls as
real ones turn up. A column with test statistic z adds about z²/2 - 1 to the held-out log
likelihood, with a standard error of about z. Both the gain and its ratio to its error must reach
what the critical z would give: the first guards against luck in the search, the second against
rows that lean on each other, outliers and the noise of refitting trees.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from featsel_core.arrays import Floats, Ints
from featsel_core.compare.judges import LINEAR, Bench, Judge

FALSE_DISCOVERIES = 0.01
LOOSEST_LEVEL = 0.05
FEWEST_DEGREES = 10  # of freedom: with fewer, nothing could ever pass
EXACT = 1e-9  # of the target's variance: a smaller error is rounding


@dataclass(frozen=True)
class Evidence:
    bench: Bench
    judge: Judge
    candidates: int  # how many columns there were to choose from

    def favours(self, larger: list[str], smaller: list[str]) -> bool:
        """Whether `larger` predicts enough better than `smaller` to pay for its extra columns."""
        before, after = (self.bench.losses(self.judge, columns) for columns in (smaller, larger))
        z = self._critical(np.arange(len(smaller), len(larger)) + 1)
        saved, error = (before - after).sum(), self.bench.held.error_of_sum(before - after)
        # Trees differ from fit to fit by luck alone, so they are not forgiven the 1.
        clear = saved > error * np.linalg.norm(z / 2 - (self.judge == LINEAR) / z)
        return bool(clear and self._gain(before, after, len(larger)) > np.sum(z**2 / 2 - 1))

    def _critical(self, k: Ints) -> Floats:
        level = FALSE_DISCOVERIES * k / (self.candidates + 1 - k * (1 - FALSE_DISCOVERIES))
        freedom = max(self.bench.held.clusters - 1, FEWEST_DEGREES)
        return -stdtrit(freedom, np.minimum(level, LOOSEST_LEVEL) / 2)

    def _gain(self, before: Floats, after: Floats, size: int) -> float:
        """In log likelihood; for a number, that of normal errors."""
        data = self.bench.data
        if data.classes:
            return float((before - after).sum())
        floor = EXACT * data.y.var()
        return (len(after) - size) / 2 * np.log((before.mean() + floor) / (after.mean() + floor))
