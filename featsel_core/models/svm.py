"""Linear support vector machines with squared losses, which Newton's method can minimise."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from featsel_core.arrays import Floats
from featsel_core.models.importance import chance_variance
from featsel_core.models.logistic import Logistic
from featsel_core.models.newton import LinearFit, Newton
from featsel_core.models.quasi_newton import SQUARED_HINGE, SQUARED_TUBE, TUBE


class SupportVectorClassifier(Newton):
    """Each class against the rest, as LinearSVC; a logistic fit turns margins to probabilities."""

    loss = SQUARED_HINGE

    def intercepts(self) -> Floats:
        return self._sides(self.training(self.y)).mean(axis=0)

    def curvatures(self, y: Floats, scores: Floats) -> Iterator[tuple[int, int, Floats]]:
        for output, margin in enumerate((self._sides(y) * scores).T):
            yield output, output, 2.0 * (margin <= 1)

    def predict(self, fit: LinearFit, terms: Floats) -> Floats:
        margins = np.asfortranarray(fit.scores(self.terms))
        scaling = Logistic(margins, self.y, self.classes, left_out=self.left_out)
        return scaling.predict(scaling.fit(np.arange(self.outputs)), fit.scores(terms))

    def noise(self, fit: LinearFit) -> float:
        sides, scores = self._sides(self.training(self.y)), self.training(fit.scores(self.terms))
        return sum(
            chance_variance(side[side * score < 1], score[side * score < 1], self.penalty / 2)
            for side, score in zip(sides.T, scores.T, strict=True)
        )

    def _sides(self, y: Floats) -> Floats:
        return np.where(y[:, None] == np.arange(self.classes)[-self.outputs :], 1.0, -1.0)


@dataclass(frozen=True, eq=False, kw_only=True)
class SupportVectorRegressor(Newton):
    """`y` is the target less `mean`, over `scale`. Errors within TUBE of it cost nothing."""

    mean: float
    scale: float
    loss = SQUARED_TUBE

    def intercepts(self) -> Floats:
        return np.zeros(1)

    def curvatures(self, y: Floats, scores: Floats) -> Iterator[tuple[int, int, Floats]]:
        yield 0, 0, np.where(np.abs(y - scores[:, 0]) >= TUBE, 2.0, 0.0)

    def predict(self, fit: LinearFit, terms: Floats) -> Floats:
        return self.mean + self.scale * fit.scores(terms)[:, 0]

    def noise(self, fit: LinearFit) -> float:
        scores = self.training(fit.scores(self.terms)[:, 0])
        return chance_variance(self.training(self.y), scores, self.penalty / 2)
