"""Information criteria: a fit's deviance, plus a price for the columns that it uses."""

from dataclasses import dataclass

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.messages import DataError, Notice
from featsel_core.models.learners import MODELS, SQUARES, fit_linear
from featsel_core.models.scoring import held_out_predictions
from featsel_core.models.trials import Trials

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
        data, rows = trials.data, len(trials.terms)
        if name != "cv":
            _check(name, trials, np.concatenate([pinned, free]))
        per_term = {"cv": 0.0, "aic": 2.0}.get(name, np.log(rows))
        per_term *= max(len(np.unique(data.y)) - 1, 1) if data.classes else 1
        inflation = np.ones(len(data.names)) if data.plan.independent else _inflation(trials)
        costs = per_term * trials.widths * inflation
        by_size = np.full(len(pinned) + len(free) + 1, per_term)
        if name in ("cv", "ebic") and len(free):
            # 2·log C(p, k), held at its peak so that no column is ever paid for entering.
            before = np.arange(len(free))
            choices = np.log(np.maximum((len(free) - before) / (before + 1), 1)).cumsum()
            by_size[len(pinned) + 1 :] += 2 * (
                choices + (name == "cv") * np.log(_ODDS_AGAINST_CHANCE)
            )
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


def _check(name: str, trials: Trials, searched: Ints) -> None:
    if trials.model not in (*SQUARES, "logistic"):
        raise DataError(
            f"{CRITERIA[name]} needs a likelihood and a count of coefficients, which "
            f'{MODELS[trials.model]} does not have. Use cross-validation (criterion="cv").'
        )
    terms, rows = trials.widths[searched].sum(), len(trials.terms)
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
    if plan.kind == "time":
        shared = np.average(_persistence(errors, plan.unit[tested]), weights=_shares(errors))
        shared = np.clip(shared * _persistence(trials.terms, plan.unit), 0, 0.999)
        inflation = (1 + shared) / (1 - shared)
    else:
        shared = np.average(_clustering(errors, plan.unit[tested]), weights=_shares(errors))
        others = np.mean(np.bincount(plan.unit)[plan.unit]) - 1
        correlation = np.clip(shared / others, 0, 1) if others else 0.0
        inflation = 1 + correlation * np.maximum(_clustering(trials.terms, plan.unit), 0)
    return np.bincount(trials.design.owner, inflation) / trials.widths


def _shares(columns: Floats) -> Floats:
    return np.maximum(np.einsum("ij,ij->j", columns, columns), 1e-300)


def _persistence(columns: Floats, moment: Ints) -> Floats:
    """Each centred column's correlation with itself one row earlier in time."""
    order = np.argsort(moment, kind="stable")
    return np.array([c[order[1:]] @ c[order[:-1]] for c in columns.T]) / _shares(columns)


def _clustering(columns: Floats, group: Ints) -> Floats:
    """Each centred column's correlation within groups, times the other rows in a row's group."""
    return np.array([np.sum(np.bincount(group, c) ** 2) for c in columns.T]) / _shares(columns) - 1
