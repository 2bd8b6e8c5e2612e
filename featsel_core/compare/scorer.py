"""A score with its margin of error."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import stdtrit

from featsel_core.arrays import Floats, Ints
from featsel_core.compare.held_out import HeldOut
from featsel_core.compare.metrics import Metric
from featsel_core.data.dataset import Dataset
from featsel_core.messages import DataError, listed

AFFIRMATIVE = ("1", "true", "yes", "y")
PARTS = 100  # the jackknife leaves out one of these at a time


@dataclass(frozen=True, eq=False)
class Scorer:
    held: HeldOut
    metric: Metric
    focus: int  # the position of the class of interest

    def score(self, predicted: Floats) -> float:
        return float(self._scores(predicted, np.ones((1, len(predicted))))[0])

    def margin(self, predicted: Floats) -> float:
        """Half the width of a 95% interval.

        The error is the larger of two jackknives: over clusters of rows, which sees the luck of
        the sample, and over folds, which also sees that the models differ.
        """
        error = max(self._jackknife(predicted, parts) for parts in (self._parts, self.held.fold))
        margin = float(stdtrit(max(self._parts.max(), 1), 0.975)) * error
        # No mistake in n tries still allows a rate of 3 / n.
        return max(margin, min(3 / len(predicted), 0.5)) if self.metric.is_share else margin

    @cached_property
    def _parts(self) -> Ints:
        return (np.random.default_rng(0).permutation(self.held.clusters) % PARTS)[self.held.cluster]

    def _jackknife(self, predicted: Floats, parts: Ints) -> float:
        scores = self._scores(predicted, (parts != np.unique(parts)[:, None]).astype(float))
        scores = scores[np.isfinite(scores)]
        return float(scores.std() * np.sqrt(len(scores) - 1)) if len(scores) else 0.0

    def _scores(self, predicted: Floats, weights: Floats) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):  # a part may hold a class's only row
            return self.metric.formula(self.held, predicted, self.focus, weights)


def focus_position(data: Dataset, label: object = None) -> int:
    """Where the class of interest is among the classes.

    By default it is the commonest of many or, of two, the one that says yes or is clearly rarer.
    """
    if label is not None:
        if not data.classes:
            raise DataError(f"{data.target} is a number, so it has no class of interest.")
        if label not in data.classes:
            raise DataError(f"{label!r} is not a class. Choose from {listed(data.classes)}.")
        return data.classes.index(label)
    if not data.classes:
        return 0
    counts = np.bincount(data.y, minlength=len(data.classes))
    if len(counts) > 2:
        return int(counts.argmax())
    return int(str(data.classes[1]).lower() in AFFIRMATIVE or counts[0] >= 0.8 * counts[1])
