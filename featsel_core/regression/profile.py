"""A model seen along one numeric column, with its other columns held at typical values."""

from dataclasses import dataclass

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.messages import number
from featsel_core.regression.model import Model
from featsel_core.regression.neighbourhood import Neighbourhood

_STEPS = 300


@dataclass(frozen=True, eq=False)
class Profile:
    column: str
    alone: bool  # whether the model has no other column, so that `y` is the target itself
    x: Floats
    fitted: Floats  # the curve's height at each row
    y: Floats  # that, plus the row's own residual
    grid: Floats
    curve: Floats

    @property
    def sentence(self) -> str:
        held = "" if self.alone else ", with the other columns held still"
        span = f"As {self.column} goes from {number(self.grid[0])} to {number(self.grid[-1])}{held}"
        first, last, low, high = self.curve[0], self.curve[-1], self.curve.min(), self.curve.max()
        if high - low <= 1e-9 * np.ptp(self.y):
            return f"{span}, the prediction stays at {number(first)}."
        if np.abs(np.diff(self.curve)).sum() > 1.2 * abs(last - first):
            return f"{span}, it predicts a curve between {number(low)} and {number(high)}."
        way = "rises" if last > first else "falls"
        return f"{span}, the prediction {way} from {number(first)} to {number(last)}."


@dataclass(frozen=True, eq=False)
class LocalLine:
    """How locally weighted regression reaches its prediction at one point of a Profile."""

    at: float
    height: float
    slope: float
    weights: Floats  # of the Profile's rows; the nearest has 1
    effective_rows: float

    @property
    def sentence(self) -> str:
        return (
            f"To predict {number(self.height)} at {number(self.at)} it fits a line to the nearest "
            f"rows, in effect {self.effective_rows:,.0f} of them."
        )


def numeric_columns(model: Model, data: Dataset) -> list[str]:
    """Those that a Profile can follow, the most correlated with the target first."""
    y, strength = data.y - data.y.mean(), {}
    for name, j in zip(model.columns, model.positions(data), strict=True):
        column = data.x[:, j]
        if not data.level_counts[j] and np.fmax.reduce(column) > np.fmin.reduce(column):
            centred = np.nan_to_num(column - np.nanmean(column))
            strength[name] = abs(centred @ y) / np.linalg.norm(centred)
    return sorted(strength, key=strength.__getitem__, reverse=True)


def profile(model: Model, data: Dataset, column: str, rows: Ints) -> Profile:
    """`rows` are those to draw; any with a gap in `column` are left out."""
    values = data.x[:, data.positions([column])[0]]
    rows = rows[~np.isnan(values[rows])]
    grid = np.linspace(np.nanmin(values), np.nanmax(values), _STEPS)
    along = model.rule.predict(_typical(model, data, column, np.append(grid, values[rows])))
    curve, fitted = np.split(along, [_STEPS])
    y = fitted + data.y[rows] - model.predict_within(data, rows)
    return Profile(column, len(model.schema) == 1, values[rows], fitted, y, grid, curve)


def local_line(model: Model, data: Dataset, column: str, rows: Ints, at: float) -> LocalLine:
    """For a locally weighted model, with the same `column` and `rows` as its Profile."""
    rule, j = model.rule, model.columns.index(column)
    assert isinstance(rule, Neighbourhood)
    x = _typical(model, data, column, np.array([at]))
    point, term = rule.design.matrix(x), rule.design.starts[j]
    drawn = data.x[rows][:, model.positions(data)]
    distances = np.sum((rule.design.matrix(drawn[~np.isnan(drawn[:, j])]) - point) ** 2, axis=1)
    weights = rule.weights(point)[0]
    return LocalLine(
        at,
        height=float(rule.predict(x)[0]),
        slope=float(rule.slopes(point)[0, term] / rule.design.scale[term]),
        weights=np.exp((distances.min(initial=np.inf) - distances) / (2 * rule.k**2)),
        effective_rows=float(weights.sum() ** 2 / np.sum(weights**2)),
    )


def _typical(model: Model, data: Dataset, column: str, values: Floats) -> Floats:
    """Rows with `values` in `column`, each other number's mean and category's commonest level."""
    row = np.full(len(model.schema), np.nan)
    for place, j in enumerate(model.positions(data)):
        if data.level_counts[j]:
            row[place] = np.bincount(data.x[:, j].astype(np.int64)).argmax()
        elif data.gaps[j] < len(data.y):
            row[place] = np.nanmean(data.x[:, j])
    x = np.tile(row, (len(values), 1))
    x[:, model.columns.index(column)] = values
    return x
