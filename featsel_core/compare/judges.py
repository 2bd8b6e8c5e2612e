"""The models that judge a set of columns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from featsel_core.arrays import Floats
from featsel_core.compare.corrections import Corrected, fit_corrections
from featsel_core.data.dataset import Dataset
from featsel_core.models.learners import fit_linear
from featsel_core.models.scoring import Predictor, guess
from featsel_core.models.trees.forest import fit_forest

Kind: TypeAlias = Literal["linear", "boosted", "forest"]
TITLES: dict[Kind, str] = {
    "linear": "a linear model",
    "boosted": "a linear model corrected by boosted trees",
    "forest": "a random forest",
}
MOST_CLASSES = 10


@dataclass(frozen=True)
class Judge:
    """Boosted trees start from the linear model, so they spend themselves on what it misses."""

    kind: Kind
    depth: int = 0
    rounds: int = 0

    @property
    def title(self) -> str:
        return TITLES[self.kind]

    def fit(self, data: Dataset) -> Predictor:
        if self.kind == "forest":
            tried = math.ceil(min(len(data.names) / 3, 3 * math.sqrt(len(data.names))))
            return fit_forest(data, trees=50, min_leaf=2 if data.classes else 3, tried=tried)
        return self._boost(data) if self.kind == "boosted" else fit_linear(data)

    def predict(self, train: Dataset, x: Floats) -> Floats:
        """What the model fitted to `train` predicts for `x`; with no column, a plain guess."""
        if not train.names:
            return guess(train, len(x))
        return _bounded(self.fit(train).predict(_reined_in(x, train)), train)

    def stages(self, train: Dataset, x: Floats, rounds: Sequence[int]) -> list[Floats]:
        """What boosted trees predict after each of these numbers of rounds, from one fit."""
        stages = self._boost(train).stages(_reined_in(x, train), rounds)
        return [_bounded(predicted, train) for predicted in stages]

    def _boost(self, data: Dataset) -> Corrected:
        return fit_corrections(data, fit_linear(data), self.depth, self.rounds)


LINEAR, FOREST = Judge("linear"), Judge("forest")


def suits_boosting(data: Dataset) -> bool:
    """It grows a tree for each class in every round, which is too slow for very many."""
    return len(data.classes) <= MOST_CLASSES


def _reined_in(x: Floats, train: Dataset) -> Floats:
    """No line was learnt for a number far beyond those seen; but over time, trends go on."""
    if train.plan.kind == "time":
        return x
    low, high = np.fmin.reduce(train.x, axis=0), np.fmax.reduce(train.x, axis=0)
    reach = np.where(train.level_counts, np.inf, (high - low) / 10)
    return np.clip(x, low - reach, high + reach)


def _bounded(predicted: Floats, train: Dataset) -> Floats:
    """A line may run on beyond the targets seen, but one wild value must not sink a whole fold."""
    if train.classes:
        return predicted
    reach = np.ptp(train.y) / 2
    return np.clip(predicted, train.y.min() - reach, train.y.max() + reach)
