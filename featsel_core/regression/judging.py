"""How well a model predicts rows that no step of its fitting saw."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.messages import number
from featsel_core.notebook import Parts, Shown
from featsel_core.regression.model import Model
from featsel_core.regression.regressor import Regressor, require_numbers
from featsel_core.selection import Selection
from featsel_core.work import Progress, each, parallel, running, stage

MEASURES = {"rmse": "RMSE", "mae": "MAE", "r2": "R²", "correlation": "correlation"}


@dataclass(frozen=True)
class Scores:
    rmse: float
    mae: float
    r2: float
    correlation: float  # of predicted with actual; 0 if either is constant

    @classmethod
    def of(cls, actual: Floats, predicted: Floats) -> "Scores":
        misses = actual - predicted
        error, variance = float(np.mean(misses**2)), float(actual.var())
        both_vary = np.ptp(actual) > 0 and np.ptp(predicted) > 0
        return cls(
            rmse=error**0.5,
            mae=float(np.mean(np.abs(misses))),
            r2=1 - error / variance if variance else 0.0,
            correlation=float(np.corrcoef(actual, predicted)[0, 1]) if both_vary else 0.0,
        )


@dataclass(frozen=True, eq=False)
class Predictions:
    """For some of a Dataset's rows, on the scale of its `y`."""

    rows: Ints
    actual: Floats
    predicted: Floats

    @property
    def residuals(self) -> Floats:
        return self.actual - self.predicted

    @property
    def scores(self) -> Scores:
        return Scores.of(self.actual, self.predicted)


@dataclass(frozen=True, eq=False, repr=False)
class Judgement(Shown):
    model: Model  # fitted on all rows
    training: Predictions  # by that model
    held_out: Predictions  # each by a model fitted, and tuned, without its fold
    by_fold: Floats  # the held-out mean squared error

    @property
    def sentence(self) -> str:
        seen, unseen = self.training.scores, self.held_out.scores
        share = f"explains {unseen.r2:.1%} of the variation"
        worth = share if unseen.r2 > 0 else "does no better than guessing"
        return (
            f"Typical miss: {number(seen.rmse)} on its own rows and {number(unseen.rmse)} on "
            f"unseen ones, where it {worth}."
        )

    def shown(self) -> Parts:
        return [self.sentence, score_table(self)]


@dataclass(frozen=True, eq=False)
class Folds:
    """A Dataset's folds, each with the columns that its own training rows selected."""

    data: Dataset
    after: Selection | None
    columns: list[list[str]]

    @classmethod
    def of(cls, data: Dataset, after: Selection | None = None) -> "Folds":
        require_numbers(data)
        if after is None:
            return cls(data, after, [])
        again = each(lambda split: after.again(data.take(split[0])).selected, data.plan.splits)
        return cls(data, after, again)

    def judge(self, regressor: Regressor) -> Judgement:
        data, splits = self.data, self.data.plan.splits

        def predict(fold: int) -> Floats:
            train = data.take(splits[fold][0])
            model = regressor.train(train.only(self.columns[fold]) if self.after else train)
            return model.predict_within(data, splits[fold][1])

        with stage(0.0, 0.2):
            model = regressor.fit(data, after=self.after)
            training = Predictions(np.arange(len(data.y)), data.y, model.predict_within(data))
        with stage(0.2, 1.0):
            predicted = parallel(predict, range(len(splits)))
        tests = [test for _, test in splits]
        errors = [
            np.mean((data.y[test] - p) ** 2) for test, p in zip(tests, predicted, strict=True)
        ]
        rows = np.concatenate(tests)
        held_out = Predictions(rows, data.y[rows], np.concatenate(predicted))
        return Judgement(model, training, held_out, np.array(errors))


def score_table(judgement: Judgement) -> pd.DataFrame:
    """A row for the held-out rows and one for the training rows, and a column for each measure."""
    sides = {"held-out": judgement.held_out, "training": judgement.training}
    scores = [asdict(side.scores) for side in sides.values()]
    return pd.DataFrame(scores, pd.Index(sides, name="rows")).rename(columns=MEASURES)


def judge(
    regressor: Regressor,
    data: Dataset,
    progress: Progress | None = None,
    *,
    after: Selection | None = None,
) -> Judgement:
    """Cross-validate on the Dataset's folds, repeating the tuning and `after` inside each."""
    with running(progress):
        with stage(0.0, split := 0.5 if after else 0.0):
            folds = Folds.of(data, after)
        with stage(split, 1.0):
            return folds.judge(regressor)


def judging_seconds(
    regressors: Sequence[Regressor], data: Dataset, after: Selection | None = None
) -> float:
    narrow = data.only(after.selected) if after else data
    once = sum(r.seconds(narrow) for r in regressors) + (after.method.seconds(data) if after else 0)
    return once * len(data.plan.splits)
