"""Logistic regression with a ridge penalty, binary and multinomial, in scikit-learn's scaling."""

from collections.abc import Iterator
from itertools import combinations_with_replacement

import numpy as np
from scipy.special import expit, softmax

from featsel_core.arrays import Floats
from featsel_core.models.importance import chance_variance
from featsel_core.models.newton import LinearFit, Newton
from featsel_core.models.quasi_newton import LOG_LOSS


class Logistic(Newton):
    """Two classes have one output, the log odds of the second; more have one output each."""

    loss = LOG_LOSS

    def intercepts(self) -> Floats:
        counts = np.bincount(self.training(self.y).astype(np.int64), minlength=self.classes)
        logs = np.log(counts + 1e-4)
        return logs - logs.mean() if self.classes > 2 else np.diff(logs)

    def curvatures(self, y: Floats, scores: Floats) -> Iterator[tuple[int, int, Floats]]:
        shares = probabilities(scores).T
        for a, b in combinations_with_replacement(range(self.outputs), 2):
            yield a, b, shares[a] * ((a == b) - shares[b])

    def predict(self, fit: LinearFit, terms: Floats) -> Floats:
        return probabilities(fit.scores(terms))

    def noise(self, fit: LinearFit) -> float:
        predicted = self.training(self.predict(fit, self.terms))
        return chance_variance(self.training(self.y), predicted, self.penalty)


def probabilities(scores: Floats) -> Floats:
    """Rows by classes, from rows by outputs."""
    if scores.shape[1] > 1:
        return softmax(scores, axis=1)
    second = expit(scores[:, 0])
    return np.array([1 - second, second]).T
