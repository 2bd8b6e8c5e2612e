"""Logistic regression with a ridge penalty, binary and multinomial, in scikit-learn's scaling."""

import numpy as np
from scipy.special import expit, softmax

from featsel_core.arrays import Floats
from featsel_core.models.linear.importance import chance_variance
from featsel_core.models.linear.losses import LOG_LOSS
from featsel_core.models.linear.newton import Newton
from featsel_core.models.linear.rows import LinearFit


class Logistic(Newton):
    """Two classes have one output, the log odds of the second; more have one output each."""

    loss = LOG_LOSS

    def intercepts(self) -> Floats:
        counts = np.bincount(self.training(self.y).astype(np.int64), minlength=self.classes)
        logs = np.log(counts + 1e-4)
        return logs - logs.mean() if self.classes > 2 else np.diff(logs)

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
