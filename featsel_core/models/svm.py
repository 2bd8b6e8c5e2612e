"""Linear support vector machines with squared losses, which Newton's method can minimise."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.models.descent import SQUARED_HINGE, SQUARED_TUBE, TUBE
from featsel_core.models.importance import chance_variance
from featsel_core.models.logistic import Logistic
from featsel_core.models.newton import LinearFit, Newton


class SupportVectorClassifier(Newton):
    """Each class against the rest, as LinearSVC; a logistic fit turns margins to probabilities."""

    loss = SQUARED_HINGE

    def intercepts(self) -> Floats:
        return self._sides(self.y).mean(axis=0)

    def curvatures(self, y: Floats, scores: Floats) -> Iterator[tuple[int, int, Floats]]:
        for output, margin in enumerate((self._sides(y) * scores).T):
            yield output, output, 2.0 * (margin <= 1)

    def predict(self, fit: LinearFit, terms: Floats) -> Floats:
        scaling = Logistic(np.asfortranarray(fit.scores(self.terms)), self.y, self.classes)
        return scaling.predict(scaling.fit(np.arange(self.outputs)), fit.scores(terms))

    def noise(self, fit: LinearFit) -> float:
        return sum(
            chance_variance(side[side * score < 1], score[side * score < 1], self.penalty / 2)
            for side, score in zip(self._sides(self.y).T, fit.scores(self.terms).T, strict=True)
        )

    def _sides(self, y: Floats) -> Floats:
        return np.where(y[:, None] == np.arange(self.classes)[-self.outputs :], 1.0, -1.0)


class SupportVectorRegressor(Newton):
    """Errors within TUBE standard deviations of the target cost nothing."""

    loss = SQUARED_TUBE

    def fit(self, columns: Ints, near: LinearFit | None = None) -> LinearFit:
        return Newton.fit(self._standardised, columns, near)

    def intercepts(self) -> Floats:
        return np.zeros(1)

    def curvatures(self, y: Floats, scores: Floats) -> Iterator[tuple[int, int, Floats]]:
        yield 0, 0, 2.0 * (np.abs(y - scores[:, 0]) >= TUBE)

    def predict(self, fit: LinearFit, terms: Floats) -> Floats:
        mean, scale = self._units
        return mean + scale * fit.scores(terms)[:, 0]

    def noise(self, fit: LinearFit) -> float:
        return chance_variance(self._standardised.y, fit.scores(self.terms)[:, 0], self.penalty / 2)

    @cached_property
    def _units(self) -> tuple[float, float]:
        return self.y.mean(), self.y.std() or 1.0

    @cached_property
    def _standardised(self) -> "SupportVectorRegressor":
        mean, scale = self._units
        return replace(self, y=(self.y - mean) / scale)
