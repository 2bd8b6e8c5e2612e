"""Checks of what least squares assumes: about its misses, its rows and its columns."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

from featsel_core.arrays import Floats
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import design_matrix
from featsel_core.messages import DataError, counted, listed
from featsel_core.models.linear.qr import Solution, solve
from featsel_core.notebook import Parts, Shown
from featsel_core.regression.judging import Predictions
from featsel_core.regression.linear import Linear
from featsel_core.regression.model import Model
from featsel_core.work import running

HIGH_INFLATION = 5.0
HIGH_COOK = 0.5
_CLEAR = 3.0  # standard errors, for a pattern in the residuals to be more than chance
_NO_MISSES = "It fits these rows exactly, so there are no misses to look at."


def residual_pattern(predictions: Predictions) -> str:
    """Whether the residuals bend, or fan out, along the predictions."""
    residuals, predicted = predictions.residuals, predictions.predicted
    if _exact(predictions):
        return _NO_MISSES
    bands = np.array_split(residuals[np.argsort(predicted)], min(8, max(len(residuals) // 6, 1)))
    between = sum(len(band) * (band.mean() - residuals.mean()) ** 2 for band in bands)
    chance = len(bands) - 1 + _CLEAR * np.sqrt(2 * len(bands))
    if between / residuals.var() > max(chance, 0.02 * len(residuals)):
        return (
            "The misses follow a pattern: too high in some ranges and too low in others. "
            "The model does not have the data's shape."
        )
    low, high = (np.abs(half).mean() for half in np.array_split(np.concatenate(bands), 2))
    noticeable = max(1.4, np.exp(_CLEAR * 1.5 / np.sqrt(len(residuals))))
    if max(low, high) > noticeable * min(low, high):
        side, remedy = (
            ("high", " The target's logarithm may fit better.") if high > low else ("low", "")
        )
        return f"The misses fan out: they are larger where the prediction is {side}.{remedy}"
    return "The misses scatter evenly about zero with no clear pattern, as they should."


@dataclass(frozen=True, eq=False)
class Quantiles:
    """The residuals in order, beside where a normal distribution would put them."""

    normal: Floats
    observed: Floats  # in standard deviations

    @classmethod
    def of(cls, predictions: Predictions) -> "Quantiles":
        residuals = np.sort(predictions.residuals) * (not _exact(predictions))
        normal = ndtri((np.arange(len(residuals)) + 0.5) / len(residuals))
        return cls(normal, (residuals - residuals.mean()) / (residuals.std() or 1.0))

    @property
    def sentence(self) -> str:
        if not self.observed.any():
            return _NO_MISSES
        skew, tails = np.mean(self.observed**3), np.mean(self.observed**4) - 3
        error = np.sqrt(6 / len(self.observed))  # of a normal sample's skew; twice it for the tails
        if abs(skew) > max(0.5, _CLEAR * error):
            side = "above" if skew > 0 else "below"
            return f"The misses are lopsided: the largest are rows far {side} their prediction."
        if tails > max(1.0, 2 * _CLEAR * error):
            return "Large misses are more common than a bell curve allows: the ends leave the line."
        return "The misses follow a bell curve well enough: the points keep near the line."


@dataclass(frozen=True, eq=False, repr=False)
class Influence(Shown):
    table: pd.DataFrame  # indexed by row number in the user's table, from 1
    average_leverage: float

    @property
    def sentence(self) -> str:
        cook, leverage = self.table["cook"], self.table["leverage"]
        strong = cook[cook > HIGH_COOK].sort_values(ascending=False).index.tolist()
        alone = int(np.sum(leverage > 1 - 1e-8))
        exact = (
            f" {counted(alone, 'row')} alone set a term, such as a rare level's." if alone else ""
        )
        if strong:
            rows = f"Row {strong[0]} pulls" if len(strong) == 1 else f"Rows {listed(strong)} pull"
            return f"{rows} the fit a long way. Check for a mistake there.{exact}"
        return f"No row pulls the fit far; row {cook.idxmax()} pulls hardest.{exact}"

    def shown(self) -> Parts:
        return [self.sentence, self.table.sort_values("cook", ascending=False)]


def influence(model: Model, data: Dataset) -> Influence:
    """Leverage, standardised residual and Cook's distance, by least squares on its terms."""
    with running():
        terms, _, solution = _least_squares(model, data, "Leverage")
        kept = np.column_stack([np.ones(len(terms)), terms])[:, solution.kept]
        leverage = np.minimum(np.sum((kept @ solution.root) ** 2, axis=1), 1.0)
        residuals = data.y - kept @ solution.weights[solution.kept]
    rank = len(solution.kept)
    variance = solution.residual_squares / (len(terms) - rank)
    free = np.where((leverage < 1 - 1e-8) & (variance > 1e-24 * data.y.var()), 1 - leverage, np.inf)
    standardised = residuals / np.sqrt((variance or 1.0) * free)
    cook = standardised**2 * leverage / (rank * free)
    columns = {"leverage": leverage, "residual": standardised, "cook": cook}
    return Influence(pd.DataFrame(columns, pd.Index(data.rows + 1, name="row")), rank / len(terms))


@dataclass(frozen=True, eq=False, repr=False)
class Inflation(Shown):
    factors: pd.Series  # by term; infinite for one that the others determine

    @property
    def sentence(self) -> str:
        worst = self.factors.sort_values(ascending=False, kind="stable")
        if exact := worst.index[np.isinf(worst)].tolist():
            return f"{listed(exact, most=3)} can each be worked out exactly from other terms."
        if worst.iloc[0] < HIGH_INFLATION:
            return "No term overlaps much with the others, so each coefficient stands on its own."
        return (
            f"{worst.index[0]} overlaps most with the other terms, which makes its coefficient "
            f"{np.sqrt(worst.iloc[0]):,.1f} times as uncertain as it would otherwise be."
        )

    def shown(self) -> Parts:
        return [self.sentence, self.factors.sort_values(ascending=False).to_frame()]


def inflation(model: Model, data: Dataset) -> Inflation:
    """Each term's variance inflation factor, 1 / (1 − R²) of it on the model's other terms."""
    with running():
        terms, names, solution = _least_squares(model, data, "Variance inflation")
    squares = terms.var(axis=0) * len(terms)
    factors = np.full(len(names), np.inf)
    factors[solution.kept[1:] - 1] = np.sum(solution.root[1:] ** 2, axis=1)
    factors[[term - 1 for partners in solution.partners.values() for term in partners]] = np.inf
    varying = squares > 0
    index = pd.Index(names, name="term")[varying]
    return Inflation(pd.Series(factors[varying] * squares[varying], index, name="inflation"))


def _least_squares(model: Model, data: Dataset, check: str) -> tuple[Floats, list[str], Solution]:
    """On a linear model's terms, or for another model on its columns."""
    data = data.only(model.columns)
    if not data.varies.any():
        raise DataError(f"{check} needs a column, and this model uses none.")
    if isinstance(model.rule, Linear):
        terms, names = model.rule.terms(data.x), model.rule.names[1:]
    else:
        design, terms = design_matrix(data)
        names = design.terms
    solution = solve(terms, data.y)
    if not 0 < len(solution.kept) < len(terms):
        raise DataError(
            f"{check} needs more rows than terms, and here {counted(len(terms), 'row')} meet "
            f"{counted(len(names), 'term')}. Start from a selection of fewer columns."
        )
    return terms, names, solution


def _exact(predictions: Predictions) -> bool:
    return bool(predictions.residuals.std() <= 1e-10 * predictions.actual.std())
