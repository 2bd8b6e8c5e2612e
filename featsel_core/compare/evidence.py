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
from scipy.special import ndtri, stdtrit

from featsel_core.arrays import Floats
from featsel_core.compare.bench import Bench
from featsel_core.compare.judges import LINEAR, Judge

FALSE_DISCOVERIES = 0.01
LOOSEST_LEVEL = 0.05
HIGHEST_Z = 3.3  # for the ratio when rows are independent, where the gain is the real test
FEWEST_DEGREES = 10  # of freedom: with fewer, nothing could ever pass
EXACT = 1e-9  # of the target's variance: a smaller error is rounding


@dataclass(frozen=True)
class Evidence:
    bench: Bench
    judge: Judge
    candidates: int  # how many columns there were to choose from

    def favours(self, larger: list[str], smaller: list[str]) -> bool:
        """Whether `larger` predicts enough better than `smaller` to pay for its extra columns."""
        k = np.arange(len(smaller), len(larger)) + 1
        level = FALSE_DISCOVERIES * k / (self.candidates + 1 - k * (1 - FALSE_DISCOVERIES))
        tails = np.minimum(level, LOOSEST_LEVEL) / 2
        price, z = np.sum(ndtri(tails) ** 2 / 2 - 1), self._critical(tails)

        def passes(judge: Judge) -> bool:
            before, after = (self.bench.losses(judge, columns) for columns in (smaller, larger))
            # Trees differ from fit to fit by luck alone, so they are not forgiven the 1.
            ratio = np.linalg.norm(z / 2 - (judge == LINEAR) / z)
            return self.is_better(after, before, price, float(ratio), len(larger))

        # That luck can hide a faint, steady effect, for which a linear model may vouch.
        before, after = (self.bench.losses(self.judge, columns) for columns in (smaller, larger))
        return bool(after.sum() < before.sum()) and (passes(self.judge) or passes(LINEAR))

    def is_better(
        self, after: Floats, before: Floats, gain: float, errors: float, size: int = 0
    ) -> bool:
        """Whether the rows' losses fall by `gain` in log likelihood, and by that many errors.

        `size` is the number of columns that were searched for to get `after`.
        """
        data, saved = self.bench.data, before - after
        gained = saved.sum()
        if not data.classes:  # the likelihood of normal errors
            floor = EXACT * data.y.var() or 1.0
            shrinkage = (before.mean() + floor) / (after.mean() + floor)
            gained = max(len(after) - size, 1) / 2 * np.log(shrinkage)
        return bool(gained > gain and saved.sum() > errors * self.bench.held.error_of_sum(saved))

    def _critical(self, tails: Floats) -> Floats:
        if self.bench.data.plan.independent:
            return np.minimum(-ndtri(tails), HIGHEST_Z)
        return -stdtrit(max(self.bench.held.clusters - 1, FEWEST_DEGREES), tails)
