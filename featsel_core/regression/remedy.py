"""What to do about high bias or high variance, and what happens when it is done."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from featsel_core.data.dataset import Dataset
from featsel_core.data.design import term_count
from featsel_core.messages import DataError, number
from featsel_core.notebook import Parts, Shown
from featsel_core.regression.judging import judge
from featsel_core.regression.kinds.curved import Polynomial, Splines
from featsel_core.regression.kinds.gradient_descent import GradientDescent
from featsel_core.regression.kinds.lasso import Lasso
from featsel_core.regression.kinds.least_squares import LeastSquares
from featsel_core.regression.kinds.ridge import Ridge
from featsel_core.regression.learning import Verdict
from featsel_core.regression.model import Model
from featsel_core.regression.regressor import Regressor
from featsel_core.selection import Selection
from featsel_core.work import Progress, each, running

AS_IT_IS = "As it is"
_MOST_TERMS_MULTIPLIED = 40  # any more, and their products would pass the limit on terms


@dataclass(frozen=True)
class Remedy:
    advice: str
    regressor: Regressor | None = None  # None if it needs something that is not in the table
    keeps_selection: bool = True


@dataclass(frozen=True, eq=False, repr=False)
class Trials(Shown):
    table: pd.DataFrame  # the model as it is, and then a row for each remedy tried

    @property
    def sentence(self) -> str:
        errors = self.table["held-out RMSE"]
        before, best = errors[AS_IT_IS], errors.idxmin()
        if errors[best] > 0.99 * before:
            return "None of these lowers the miss on unseen rows by more than 1%."
        return (
            f"“{best}” helps most: the typical miss on unseen rows falls from {number(before)} to "
            f"{number(errors[best])}."
        )

    def shown(self) -> Parts:
        return [self.sentence, self.table]


def remedies(
    regressor: Regressor,
    model: Model,
    verdict: Verdict,
    data: Dataset,
    *,
    after: Selection | None = None,
) -> list[Remedy]:
    """Those that fit the verdict on `model`, which `regressor` gave."""
    if verdict == "balanced":
        return []
    narrow = data.only(model.columns)
    if verdict == "high variance":
        return list(_for_variance(regressor, model, narrow))
    return list(_for_bias(regressor, model, narrow, after))


def _for_variance(regressor: Regressor, model: Model, data: Dataset) -> Iterator[Remedy]:
    yield Remedy("Collect more rows")
    yield from _turned(regressor, model, stiffer=True)
    terms = {
        name: model.settings[name] for name in ("degree", "interactions") if name in model.settings
    }
    if not isinstance(regressor, Lasso) and len(data.names) > 1:
        yield Remedy("Fewer columns, chosen by the lasso", Lasso(**terms))
    if not isinstance(regressor, Ridge):
        yield Remedy("Larger λ: add a ridge penalty", Ridge(**terms))


def _for_bias(
    regressor: Regressor, model: Model, data: Dataset, after: Selection | None
) -> Iterator[Remedy]:
    if after:
        yield Remedy("More columns: all, without the selection", regressor, keeps_selection=False)
    else:
        yield Remedy("Collect more columns that bear on the target")
    if isinstance(regressor, GradientDescent) and model.details.arrival is None:
        yield Remedy("Scale the columns and use a safe step", GradientDescent())
    if not isinstance(regressor, LeastSquares):
        yield from _turned(regressor, model, stiffer=False)
    if not isinstance(regressor, Polynomial):
        multiplied = term_count(data) <= _MOST_TERMS_MULTIPLIED
        yield Remedy("Add polynomial terms", Polynomial(interactions=multiplied))
    if not isinstance(regressor, Splines):
        yield Remedy("Let each column bend, with splines", Splines())


def _turned(regressor: Regressor, model: Model, stiffer: bool) -> Iterator[Remedy]:
    """A good turn of the model's own dial and, if it was set by hand, leaving it to the folds."""
    option, value = regressor.options()[regressor.dial], model.settings[regressor.dial]
    if value is None or not (limits := option.limits or option.span):
        return
    larger = stiffer == regressor.dial_restrains
    if option.log:
        new = value * 10 if larger else value / 10
    else:
        new = 2 * value + 1 if larger else value // 2
    new = type(value)(np.clip(new, *limits))
    name = option.label[0].lower() + option.label[1:]
    if new != value:
        advice = f"{'Larger' if larger else 'Smaller'} {name}: {new:.3g} in place of {value:.3g}"
        yield Remedy(advice, regressor.turned(new))
    if getattr(type(regressor), regressor.dial) is None and regressor.turned(None) != regressor:
        yield Remedy(f"Let cross-validation choose the {name}", regressor.turned(None))


def try_remedies(
    regressor: Regressor,
    remedies: Sequence[Remedy],
    data: Dataset,
    progress: Progress | None = None,
    *,
    after: Selection | None = None,
) -> Trials:
    """Judge the model as it is, and with each remedy that can be tried, on the same folds."""

    def row(remedy: Remedy) -> dict[str, object]:
        assert remedy.regressor
        try:
            found = judge(remedy.regressor, data, after=after if remedy.keeps_selection else None)
        except DataError as refusal:
            return {"note": str(refusal)}
        seen, unseen = found.training.scores, found.held_out.scores
        return {"held-out RMSE": unseen.rmse, "training RMSE": seen.rmse, "held-out R²": unseen.r2}

    tried = [Remedy(AS_IT_IS, regressor), *(remedy for remedy in remedies if remedy.regressor)]
    with running(progress):
        rows = each(row, tried)
    return Trials(pd.DataFrame(rows, pd.Index([remedy.advice for remedy in tried], name="remedy")))
