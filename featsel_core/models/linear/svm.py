"""Linear support vector machines with squared losses, which Newton's method can minimise."""

from dataclasses import dataclass

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.models.linear.importance import chance_variance
from featsel_core.models.linear.logistic import Logistic, probabilities
from featsel_core.models.linear.losses import SQUARED_HINGE, SQUARED_TUBE
from featsel_core.models.linear.newton import Newton
from featsel_core.models.linear.rows import LinearFit
from featsel_core.models.linear.spectrum import spectrum


@dataclass(frozen=True, eq=False, kw_only=True)
class MarginFit(LinearFit):
    scaling: LinearFit  # from the margins, less their intercepts, to log odds


class SupportVectorClassifier(Newton):
    """Each class against the rest, as LinearSVC; a logistic fit turns margins to probabilities."""

    loss = SQUARED_HINGE

    def intercepts(self) -> Floats:
        return self._sides(self.training(self.y)).mean(axis=0)

    def fit(self, columns: Ints, near: LinearFit | None = None) -> MarginFit:
        fit, last = (
            super().fit(columns, near),
            near.scaling if isinstance(near, MarginFit) else None,
        )
        margins, slopes = fit.scores(self.terms) - fit.weights[0], fit.weights[1:]
        logistic = Logistic(margins, self.y, self.classes, left_out=self.left_out)
        if self.outputs <= len(columns):
            scaling = logistic.fit(np.arange(self.outputs), last)
        else:
            axes = spectrum(slopes.T @ slopes)[1]
            scaling = logistic.fit_along(axes, margins, last.weights if last else None)
        return MarginFit(**vars(fit), scaling=scaling)

    def predict(self, fit: LinearFit, terms: Floats) -> Floats:
        assert isinstance(fit, MarginFit)
        return probabilities(fit.scaling.scores(fit.scores(terms) - fit.weights[0]))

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
    """`y` is the target less `mean`, over `scale`. Errors within `losses.TUBE` cost nothing."""

    mean: float
    scale: float
    loss = SQUARED_TUBE

    def intercepts(self) -> Floats:
        return np.zeros(1)

    def predict(self, fit: LinearFit, terms: Floats) -> Floats:
        return self.mean + self.scale * fit.scores(terms)[:, 0]

    def noise(self, fit: LinearFit) -> float:
        scores = self.training(fit.scores(self.terms)[:, 0])
        return chance_variance(self.training(self.y), scores, self.penalty / 2)
