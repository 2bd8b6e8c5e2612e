"""How well models predict rows that no step of their fitting saw."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.messages import DataError, listed
from featsel_core.regression.model import Model
from featsel_core.regression.registry import MODELS
from featsel_core.regression.regressor import Regressor, require_numbers
from featsel_core.regression.wording import number
from featsel_core.selection import Selection
from featsel_core.work import Progress, each, parallel, running, stage

MEASURES = {"rmse": "RMSE", "mae": "MAE", "r2": "R²", "correlation": "correlation"}
MEAN_ONLY = "Guessing the mean"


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


@dataclass(frozen=True, eq=False)
class Judgement:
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


@dataclass(frozen=True, eq=False, repr=False)
class Leaderboard:
    table: pd.DataFrame  # a row a model, the lowest held-out RMSE first
    tied: list[str]  # within one standard error of the first, fold against fold
    baseline: float  # the held-out RMSE of guessing the mean

    @property
    def sentence(self) -> str:
        best, error = self.table.index[0], self.table["held-out RMSE"].iloc[0]
        if MEAN_ONLY in self.tied or error > 0.99 * self.baseline:
            return "No model predicts unseen rows clearly better than guessing the mean."
        ties = f" Too close to tell from it: {listed(self.tied, most=3)}." if self.tied else ""
        return (
            f"{best} misses unseen rows least: by {number(error)}, against "
            f"{number(self.baseline)} for guessing the mean.{ties}"
        )

    def __repr__(self) -> str:
        return f"{self.sentence}\n{self.table}"


def leaderboard(
    data: Dataset,
    regressors: Sequence[Regressor] | None = None,
    progress: Progress | None = None,
    *,
    after: Selection | None = None,
    so_far: Callable[[Leaderboard], object] = lambda _: None,
) -> Leaderboard:
    """Every model, or `regressors`, on the same folds. `so_far` is called as each one finishes."""
    entrants = [kind() for kind in MODELS.values()] if regressors is None else regressors
    titles = [entrant.title for entrant in entrants]
    rows, errors = dict[str, dict[str, object]](), dict[str, Floats]()

    def enter(name: str, judgement: Judgement, note: str) -> None:
        scores = score_table(judgement).unstack().items()
        rows[name] = {f"{side} {measure}": score for (measure, side), score in scores}
        rows[name]["note"], errors[name] = note, judgement.by_fold

    with running(progress):
        with stage(0.0, 0.2 if after else 0.0):
            folds = Folds.of(data, after)
        enter(MEAN_ONLY, Folds.of(data.only([])).judge(MODELS["LeastSquares"]()), "")
        costs = np.cumsum([0.0, *(judging_seconds([entrant], data, after) for entrant in entrants)])
        marks = np.interp(costs, [0.0, costs[-1]], [0.2 if after else 0.0, 1.0])
        for entrant, start, end in zip(entrants, marks, marks[1:], strict=False):
            name = entrant.title if titles.count(entrant.title) == 1 else repr(entrant)
            try:
                with stage(start, end):
                    judgement = folds.judge(entrant)
                enter(name, judgement, _note(entrant, judgement.model))
            except DataError as refusal:
                rows[name] = {"note": str(refusal)}
            so_far(_ranked(rows, errors))
    return _ranked(rows, errors)


def _note(regressor: Regressor, model: Model) -> str:
    value, label = model.settings[regressor.dial], regressor.options()[regressor.dial].label
    cautions = ("sampled", "diverged", "unfinished", "too_many_terms")
    setting = [] if value is None else [f"{label}: {value:.4g}."]
    return " ".join(setting + [n.message for n in model.notices if n.kind in cautions])


def _ranked(rows: dict[str, dict[str, object]], errors: dict[str, Floats]) -> Leaderboard:
    table = pd.DataFrame.from_dict(rows, orient="index").loc[list(rows)].rename_axis("model")
    table = table.sort_values("held-out RMSE", kind="stable")
    best, *others = [name for name in table.index if name in errors]
    gaps = {name: errors[name] - errors[best] for name in others}
    tied = [
        name for name, gap in gaps.items() if gap.mean() <= gap.std() / max(len(gap) - 1, 1) ** 0.5
    ]
    return Leaderboard(table, tied, float(table.loc[MEAN_ONLY, "held-out RMSE"]))
