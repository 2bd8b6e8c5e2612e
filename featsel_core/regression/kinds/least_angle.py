"""Least angle regression (Efron, Hastie, Johnstone and Tibshirani, 2004)."""

from dataclasses import dataclass

import numpy as np

from featsel_core.data.dataset import Dataset
from featsel_core.data.design import design_of, term_count
from featsel_core.models.linear.qr import TOLERANCE
from featsel_core.options import option
from featsel_core.regression.kinds.walks import Covariances, Steps, Walks
from featsel_core.regression.model import Model
from featsel_core.regression.regressor import Regressor
from featsel_core.regression.trace import Trace, centred_fit
from featsel_core.work import report, stage

MOST_STEPS = 500


@dataclass(frozen=True, kw_only=True)
class LeastAngle(Regressor):
    title = "Least angle"
    summary = "Brings in one column at a time, each just when it becomes as useful as the rest."
    explanation = r"""
It starts with every coefficient at 0 and raises that of the term most correlated with what is
still unexplained. When another term is just as correlated, that one joins, and they move together
in the direction that keeps them level: the one at the *least angle* to all of them. Each step adds
a term, and the last reaches least squares.

Its path is the lasso's, except that the lasso drops a term whose coefficient crosses 0. Left to
itself it stops at the step with the lowest held-out error. It takes at most 500 steps.
"""
    dial = "steps"

    steps: int | None = option(
        None, "Steps", "Each brings in one more term.", span=(0, 50), limits=(0, MOST_STEPS)
    )

    def learn(self, data: Dataset) -> Model:
        design = design_of(data)
        with stage(0.0, 0.3):
            walks = Walks(data, design)
            path = least_angle(walks.whole)
        with stage(0.3, 1.0):
            curve = walks.curve(np.arange(len(path.weights)), least_angle)
        weights = path.among(walks.width)
        steps = curve.best if self.steps is None else min(self.steps, len(weights) - 1)
        rule = centred_fit(design, data, weights[steps])
        trace = Trace(design.terms, curve.settings, weights)
        return self.model(data, rule, chosen={"steps": steps}, curve=curve, details=trace)

    def seconds(self, data: Dataset) -> float:
        terms = term_count(data)
        steps = min(terms, len(data.y), MOST_STEPS)
        return super().seconds(data) + 6 * steps * (5e-5 + 3e-10 * terms * steps)


def least_angle(covariances: Covariances) -> Steps:
    """The coefficients before the first step and after each."""
    pull = covariances.with_target.copy()
    most = min(len(pull), covariances.rows - 1, MOST_STEPS)
    path, gram = np.zeros((most + 1, most)), np.empty((most, len(pull)))
    root = np.zeros((most, most))  # the inverse of the active terms' Cholesky factor
    weights, waiting, active = np.zeros(most), np.ones(len(pull), dtype=bool), list[int]()
    term = int(np.argmax(np.abs(pull)))
    level = abs(pull[term])  # the covariance that every active term has with the residual
    floor = 1e-12 * level
    while level > floor:
        size, column = len(active), covariances.with_term(term)
        waiting[term] = False
        shared = root[:size, :size] @ column[active]
        own = column[term] - shared @ shared
        if own > TOLERANCE * column[term]:  # or else the active terms already span it
            if size == most:
                break
            report(size / most)
            root[size, : size + 1] = np.append(-shared @ root[:size, :size], 1.0) / np.sqrt(own)
            gram[size], size = column, size + 1
            active.append(term)
        direction = root[:size, :size] @ np.sign(pull[active]) @ root[:size, :size]
        drift = direction @ gram[:size]
        meetings = np.full((2, len(pull)), np.inf)
        for meeting, sign in zip(meetings, (1, -1), strict=True):
            closing = 1 - sign * drift
            gap = np.maximum(level - sign * pull, 0.0)
            np.divide(gap, closing, out=meeting, where=waiting & (closing > 1e-10))
        term = int(np.argmin(meetings.min(axis=0)))
        distance = min(meetings[:, term].min(), level)
        weights[:size] += distance * direction
        pull -= distance * drift
        level -= distance
        path[size] = weights
    return Steps(np.array(active, dtype=np.int64), path[: len(active) + 1, : len(active)])
