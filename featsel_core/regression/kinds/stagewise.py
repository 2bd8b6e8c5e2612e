"""Forward stagewise regression: many tiny steps, which trace out nearly the lasso's path."""

from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import design_of, term_count
from featsel_core.messages import Notice
from featsel_core.options import option
from featsel_core.regression.kinds.walks import Covariances, Steps, Walks
from featsel_core.regression.model import Model
from featsel_core.regression.regressor import Regressor
from featsel_core.regression.trace import Trace, centred_fit
from featsel_core.work import report, stage

MOST_STEPS = 20_000
_STOPS = 300  # the most places along the way at which the coefficients are kept


@dataclass(frozen=True, kw_only=True)
class Stagewise(Regressor):
    title = "Forward stagewise"
    summary = "Again and again, nudges the one coefficient that would help most by a tiny step."
    explanation = r"""
It starts with every coefficient at 0. At each step it finds the standardised term most correlated
with what is still unexplained, and moves its coefficient by $\pm\varepsilon$. It ends when no such
move lowers the error, or after 20,000 steps.

As $\varepsilon$ shrinks, its path becomes the lasso's for as long as no lasso coefficient turns
back, and stays near it after that. So stopping early works like a penalty; boosting is the same
idea with trees. Left to itself it stops at the step with the lowest held-out error.
"""
    dial = "steps"

    steps: int | None = option(None, "Steps", span=(0, 5000), limits=(0, MOST_STEPS))
    step: float = option(
        0.01,
        "Step size ε",
        "In standard deviations of the target.",
        span=(0.001, 0.3),
        limits=(1e-6, 10.0),
        log=True,
    )

    def learn(self, data: Dataset) -> Model:
        design, size = design_of(data), self.step * float(data.y.std())
        with stage(0.0, 0.2):
            walks = Walks(data, design)
            terms, signs = _moves(walks.whole, size, MOST_STEPS)
        asked = min(self.steps or 0, len(terms))
        stops = np.union1d(np.linspace(0, len(terms), _STOPS).round().astype(np.int64), [asked])
        with stage(0.2, 1.0):
            curve = walks.curve(stops, partial(_walk, size=size, stops=stops))
        at = curve.best if self.steps is None else int(np.searchsorted(stops, asked))
        del walks  # a wide table's terms, to make room for the trace
        weights = _totals(terms, signs, size, stops).among(len(design.owner))
        message = f"It stopped at the limit of {MOST_STEPS:,} steps. Use a larger step size."
        return self.model(
            data,
            centred_fit(design, data, weights[at]),
            chosen={"steps": stops[at]},
            notices=[Notice("unfinished", (), message)] if stops[at] == MOST_STEPS else [],
            curve=curve,
            details=Trace(design.terms, curve.settings, weights),
        )

    def seconds(self, data: Dataset) -> float:
        steps = min(4 / self.step, MOST_STEPS)
        return super().seconds(data) + 6 * steps * (4e-6 + 3e-9 * term_count(data))


def _walk(covariances: Covariances, size: float, stops: Ints) -> Steps:
    return _totals(*_moves(covariances, size, stops[-1]), size, stops)


def _moves(covariances: Covariances, size: float, most: int) -> tuple[Ints, Floats]:
    """The term that each step moves, and which way."""
    pull, terms, signs = covariances.with_target / size, list[int](), list[float]()
    with_term = cache(covariances.with_term)
    while len(terms) < most:
        if len(terms) % 500 == 0:
            report(len(terms) / most)
        term = int(np.abs(pull).argmax())
        column = with_term(term)
        if abs(pull[term]) <= max(column[term], 1e-9) / 2:  # the step would overshoot
            break
        terms.append(term)
        signs.append(1.0 if pull[term] > 0 else -1.0)
        pull -= signs[-1] * column
    return np.array(terms, dtype=np.int64), np.array(signs)


def _totals(terms: Ints, signs: Floats, size: float, stops: Ints) -> Steps:
    """At each stop, the sum of each term's moves so far."""
    used, places = np.unique(terms, return_inverse=True)
    between = np.zeros((len(stops), len(used)))
    np.add.at(between, (np.searchsorted(stops, np.arange(1, len(terms) + 1)), places), signs)
    return Steps(used, size * np.cumsum(between, axis=0))
