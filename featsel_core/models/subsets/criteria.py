"""Information criteria: a fit's deviance, plus a price for the columns that it uses."""

import math
from dataclasses import dataclass

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.messages import DataError, Notice
from featsel_core.models.learners import MODELS, SQUARES, fit_linear
from featsel_core.models.scoring import held_out_predictions
from featsel_core.models.subsets.trials import Trials

CRITERIA = {"cv": "Cross-validation", "aic": "AIC", "bic": "BIC", "ebic": "Extended BIC"}
LIKELIHOOD_PENALTY = 0.01  # next to none, yet it keeps a fit finite where classes separate
EXACT_FIT = 1e-9  # a smaller share of the variance left unexplained is rounding
_ODDS_AGAINST_CHANCE = 10


@dataclass(frozen=True, eq=False)
class Criterion:
    """AIC, BIC, extended BIC or, for "cv", what a search's own held-out loss owes to luck."""

    rows: int
    floor: float | None  # the least sum of squares that counts; None for classes
    costs: Floats  # the price of each feature
    by_size: Floats  # the price of the intercept, and of the choice among subsets of each size
    notices: tuple[Notice, ...]

    @classmethod
    def of(cls, name: str, trials: Trials, pinned: Ints, free: Ints) -> "Criterion":
        data, rows = trials.data, len(trials.data.y)
        if name != "cv":
            _check(name, trials, np.concatenate([pinned, free]))
        per_term = {"cv": 0.0, "aic": 2.0}.get(name, math.log(rows))
        per_term *= max(len(np.unique(data.y)) - 1, 1) if data.classes else 1
        inflation = np.ones(len(data.names)) if data.plan.independent else _inflation(trials)
        costs = per_term * trials.widths * inflation
        by_size = np.full(len(pinned) + len(free) + 1, per_term)
        if name in ("cv", "ebic") and len(free):
            steps = _price_of_choice(len(free), rows, per_term)
            steps[0] += 2 * np.log(_ODDS_AGAINST_CHANCE) if name == "cv" else 0.0
            by_size[len(pinned) + 1 :] += steps.cumsum()
            costs += 2 * np.log(len(free)) * (inflation - 1)
        floor = None if data.classes else EXACT_FIT * rows * (data.y.var() or 1.0)
        notices = []
        if name != "cv" and not data.plan.independent:
            message = (
                f"{CRITERIA[name]} assumes independent rows, and these go by {data.plan.kind}. "
                "Each column's price is raised by as much as its rows repeat each other, up to "
                f"{inflation.max():,.1f} times. Cross-validation needs no such estimate."
            )
            notices.append(Notice("dependent_rows", (), message))
        return cls(rows, floor, costs, by_size, tuple(notices))

    def deviance(self, loss: Floats | float) -> Floats:
        """From the squared error or the log loss, summed over the rows."""
        if self.floor is None:
            return 2 * np.asarray(loss)
        return self.rows * np.log(np.maximum(loss, self.floor) / self.rows)

    def value(self, loss: float, subset: Ints) -> float:
        return float(self.deviance(loss) + self.costs[subset].sum() + self.by_size[len(subset)])

    def after(self, losses: Floats, subset: Ints, moved: Ints, change: int) -> Floats:
        """The values when each of `moved` is added to `subset` (change 1) or dropped (−1)."""
        costs = self.costs[subset].sum() + change * self.costs[moved]
        return self.deviance(losses) + costs + self.by_size[len(subset) + change]


def is_wide(features: int, rows: int) -> bool:
    """Whether a search has so much choice that it could fit the rows by luck."""
    return 2 * features >= rows


def _price_of_choice(features: int, rows: int, already_paid: float) -> Floats:
    """What each further column adds to 2·log C(p, k), or 0 once that has peaked.

    In a wide table that falls below what the luckiest column of noise gains, and a search would
    run on until it fits every row. There a step costs at least that gain.
    """
    taken = np.arange(features)
    steps = 2 * np.log(np.maximum((features - taken) / (taken + 1), 1))
    if not is_wide(features, rows):
        return steps
    luckiest = 2 * np.log(features - taken) * rows / np.maximum(rows - taken - 1, 1)
    return np.maximum(steps, luckiest - already_paid)


def _check(name: str, trials: Trials, searched: Ints) -> None:
    if trials.model not in (*SQUARES, "logistic"):
        raise DataError(
            f"{CRITERIA[name]} needs a likelihood and a count of coefficients, which "
            f'{MODELS[trials.model]} does not have. Use cross-validation (criterion="cv").'
        )
    terms, rows = trials.widths[searched].sum(), len(trials.data.y)
    if name != "ebic" and terms >= rows - 1:
        raise DataError(
            f"With {terms:,} coefficients to choose among and {rows:,} rows, {CRITERIA[name]} "
            'would pick columns that fit by chance. Use extended BIC (criterion="ebic") or '
            'cross-validation (criterion="cv").'
        )


def _inflation(trials: Trials) -> Floats:
    """By what factor related rows overstate the evidence for each feature: its design effect.

    It grows with the likeness of related rows both in the feature and in a linear model's
    held-out errors: Moulton's factor for groups, and Bartlett's for time.
    """
    data, plan = trials.data, trials.data.plan
    tested = np.concatenate([test for _, test in plan.splits])
    predicted = np.concatenate(held_out_predictions(fit_linear, data))
    errors = trials.responses()[tested] - predicted.reshape(len(tested), -1)
    errors -= errors.mean(axis=0)
    if not errors.any():
        return np.ones(len(data.names))
    errors /= np.linalg.norm(errors)
    factors = (_bartlett if plan.kind == "time" else _moulton)(
        trials.design.matrix(data.x), errors, plan.unit, tested
    )
    return np.bincount(trials.design.owner, np.maximum(factors, 1)) / trials.widths


def _bartlett(terms: Floats, errors: Floats, moment: Ints, tested: Ints) -> Floats:
    """The sum over all lags of each term's autocorrelation times the errors', by their spectra."""
    order, length = np.argsort(moment, kind="stable"), 2 * len(terms)
    in_time = errors[np.argsort(moment[tested], kind="stable")]
    power = np.sum(np.abs(np.fft.fft(in_time, length, axis=0)) ** 2, axis=1)
    shared = [np.abs(np.fft.fft(term[order], length)) ** 2 @ power for term in terms.T]
    return np.array(shared) / (length * len(terms))


def _moulton(terms: Floats, errors: Floats, group: Ints, tested: Ints) -> Floats:
    """1 + (other rows in a group) · (each term's correlation within groups) · (the errors')."""

    def squared_totals(column: Floats, group: Ints) -> float:
        return float(np.sum(np.bincount(group, column) ** 2))

    others = np.mean(np.bincount(group)[group]) - 1
    alike = (sum(squared_totals(column, group[tested]) for column in errors.T) - 1) / (others or 1)
    shared = np.array([squared_totals(term, group) for term in terms.T]) / len(terms) - 1
    return 1 + np.clip(alike, 0, 1) * shared
