"""Learning curves, and the verdict that they lead to: high bias, high variance or balanced."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import term_count
from featsel_core.messages import number
from featsel_core.models.scoring import Predictor, fold_losses
from featsel_core.models.trees.boosting import fit_boosting
from featsel_core.notebook import Parts, Shown
from featsel_core.regression.judging import judging_seconds
from featsel_core.regression.kinds.curved import Splines
from featsel_core.regression.kinds.least_squares import LeastSquares
from featsel_core.regression.kinds.ridge import Ridge
from featsel_core.regression.regressor import Regressor, require_numbers
from featsel_core.selection import Selection
from featsel_core.work import Progress, each, parallel, running, stage

Verdict: TypeAlias = Literal["high bias", "high variance", "balanced"]

SHARES = (0.1, 0.2, 0.35, 0.5, 0.75, 1.0)  # of each fold's training rows
NOTABLE = 0.15  # the share of the held-out error that bias or variance must cause to be high
NOTHING_LEARNT = 0.1  # a training R² below this is high bias, whatever other models reach
_EXACT = 1e-9  # of the target's variance: a smaller error is rounding
_YARDSTICK_ROWS = 3000


@dataclass(frozen=True, eq=False, repr=False)
class LearningCurve(Shown):
    """Mean squared errors, averaged over the folds, as the training rows grow."""

    rows: Floats
    training: Floats
    held_out: Floats
    reachable: float  # the lowest held-out error among a few other models, stiff and flexible
    guessing: float  # the target's variance

    @property
    def variance(self) -> float:
        """What more rows would remove: the two curves meet about half way."""
        return max(self.held_out[-1] - self.training[-1], 0.0) / 2

    @property
    def bias(self) -> float:
        """How much worse it does on its own rows than another model does on unseen ones."""
        return max(self.training[-1] - self.reachable, 0.0)

    @property
    def verdict(self) -> Verdict:
        if max(self.bias, self.variance) > max(NOTABLE * self.held_out[-1], _EXACT * self.guessing):
            return "high bias" if self.bias > self.variance else "high variance"
        return (
            "high bias" if self.training[-1] > (1 - NOTHING_LEARNT) * self.guessing else "balanced"
        )

    @property
    def sentence(self) -> str:
        seen, unseen, other = (
            number(np.sqrt(error))
            for error in (self.training[-1], self.held_out[-1], self.reachable)
        )
        if self.verdict == "high variance":
            return (
                f"High variance: it misses its own rows by {seen} but unseen rows by {unseen}. "
                "It has learnt noise."
            )
        if self.verdict == "balanced":
            return (
                f"Balanced: it misses its own rows by {seen} and unseen rows by {unseen}, and the "
                f"best other model tried reaches {other}."
            )
        if self.bias > NOTABLE * self.held_out[-1]:
            return (
                f"High bias: it misses even its own rows by {seen}, where another model misses "
                f"unseen rows by only {other}. More rows will not help."
            )
        return (
            f"High bias: it misses even its own rows by {seen}, little better than guessing. No "
            "other model tried does much better, so the columns may say little about the target."
        )

    def shown(self) -> Parts:
        errors = {"training RMSE": self.training**0.5, "held-out RMSE": self.held_out**0.5}
        return [self.sentence, pd.DataFrame(errors, pd.Index(self.rows.astype(int), name="rows"))]


def learning_curve(
    regressor: Regressor,
    data: Dataset,
    progress: Progress | None = None,
    *,
    after: Selection | None = None,
) -> LearningCurve:
    """Refit, tuning and `after` included, on growing parts of each fold's training rows."""
    require_numbers(data)
    fewest = min(len(train) for train, _ in data.plan.splits)
    shares = [share for share in SHARES if share * fewest >= min(12, max(fewest / 2, 4))] or [1.0]

    def errors(task: tuple[float, tuple[Ints, Ints]]) -> tuple[int, float, float]:
        share, (rows, test) = task
        train = _part(data.take(rows), round(share * len(rows)))
        model = regressor.train(train.only(after.again(train).selected) if after else train)
        seen = np.mean((train.y - model.predict_within(train)) ** 2)
        return len(train.y), seen, np.mean((data.y[test] - model.predict_within(data, test)) ** 2)

    with running(progress):
        with stage(0.0, 0.7):
            found = parallel(errors, [(s, split) for s in shares for split in data.plan.splits])
        with stage(0.7, 1.0):
            reachable = min(each(lambda fit: _held_out_error(fit, data), _yardsticks(data)))
    rows, training, held_out = np.reshape(found, (len(shares), -1, 3)).mean(axis=1).T
    return LearningCurve(rows, training, held_out, reachable, float(data.y.var()))


def learning_seconds(regressor: Regressor, data: Dataset, after: Selection | None = None) -> float:
    yardsticks = 0.3 + 2e-6 * term_count(data) * min(len(data.y), _YARDSTICK_ROWS)
    return sum(SHARES) * judging_seconds([regressor], data, after) + yardsticks


def _yardsticks(data: Dataset) -> list[Callable[[Dataset], Predictor]]:
    """Between them they catch straight lines, curves and interactions."""
    terms, models = term_count(data), list[Regressor]([Ridge()])
    if terms <= 100:
        models += [Splines(knots=4), Splines(knots=8)]
    if terms <= 25:
        models.append(LeastSquares(degree=2))

    def fitter(regressor: Regressor) -> Callable[[Dataset], Predictor]:
        return lambda train: regressor.train(train).rule

    return [*map(fitter, models), lambda train: fit_boosting(train, max_depth=4, max_bin=63)]


def _held_out_error(fit: Callable[[Dataset], Predictor], data: Dataset) -> float:
    return float(fold_losses(lambda train: fit(_part(train, _YARDSTICK_ROWS)), data).mean())


def _part(data: Dataset, rows: int) -> Dataset:
    """That many rows: the latest under a time plan, whole groups under a group plan, else any."""
    if rows >= len(data.y):
        return data
    unit, rng = data.plan.unit, data.rng("learning curve")
    if data.plan.kind == "time":
        order = -unit
    elif data.plan.kind == "groups":
        order = rng.permutation(unit.max() + 1)[unit]
    else:
        order = rng.permutation(len(unit))
    return data.take(np.sort(np.argsort(order, kind="stable")[:rows]))
