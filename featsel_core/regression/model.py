"""A fitted model: all that is needed to predict for new rows, and what was learnt on the way."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.data.features import MISSING, RARE, Feature, encode, with_columns
from featsel_core.messages import DataError, Notice, counted, listed
from featsel_core.models.curve import Curve
from featsel_core.notebook import Parts, Shown
from featsel_core.regression.inference import Inference
from featsel_core.regression.linear import Linear
from featsel_core.regression.saving.savable import Savable
from featsel_core.work import Progress, running


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Model(Savable, Shown):
    """Its own fields come only from fitting, so a loaded model is without them."""

    curve: Curve | None = None  # the cross-validation that a setting was or could be chosen by
    inference: Inference | None = None
    details: Any = None  # the typed path or history, for charts

    @property
    def target(self) -> str:
        return self.outcome.feature.name

    @property
    def columns(self) -> list[str]:
        return [feature.name for feature in self.schema]

    @property
    def sources(self) -> list[str]:
        """The columns that new rows must have; the parts of a date share one."""
        return list(dict.fromkeys(feature.source for feature in self.schema))

    @property
    def straight(self) -> bool:
        """Whether it is linear in the columns themselves, with no basis functions."""
        return isinstance(self.rule, Linear) and not self.rule.bases

    @property
    def intercept(self) -> float:
        return float(self._linear.coefficients[0])

    @property
    def coefficients(self) -> pd.Series:
        """In the data's own units. NaN marks a term that cannot be estimated; it counts as 0."""
        names = pd.Index(self._linear.names[1:], name="term")
        return pd.Series(self._linear.coefficients[1:], names, name="coefficient")

    @property
    def table(self) -> pd.DataFrame:
        """A row a term, the intercept first, with errors and p-values where they are valid."""
        rule = self._linear
        columns: dict[str, Any] = {"coefficient": rule.coefficients}
        if self.inference:
            columns |= self.inference.columns
        if self.straight:
            columns["standardised"] = rule.coefficients * np.append(np.nan, rule.design.scale)
        if notes := (self.inference.notes if self.inference else rule.notes):
            columns["note"] = [notes.get(term, "") for term in range(len(rule.names))]
        return pd.DataFrame(columns, pd.Index(rule.names, name="term"))

    @property
    def _linear(self) -> Linear:
        if not isinstance(self.rule, Linear):
            raise DataError(f"{self.title} has no coefficients. Fit a linear model to get some.")
        return self.rule

    def predict(self, frame: pd.DataFrame, progress: Progress | None = None) -> pd.Series:
        """A prediction for each row, in the target column's own units even if it was logged."""
        with running(progress), np.errstate(over="ignore", invalid="ignore"):
            values = self.outcome.restore(self.rule.predict(encode(frame, self.schema)))
        if len(wild := np.flatnonzero(~np.isfinite(values))):
            raise DataError(
                f"The prediction overflows in row {listed((wild + 1).tolist())}. Check that the "
                "values there are in the same units as those the model learnt from."
            )
        return pd.Series(values, frame.index, name=f"predicted {self.target}")

    def predict_within(self, data: Dataset, rows: Ints | slice = slice(None)) -> Floats:
        """For rows of a Dataset that has the model's features, on the scale of `data.y`."""
        x = data.x[rows]
        return self.rule.predict(x if self.schema == data.schema else x[:, self.positions(data)])

    def positions(self, data: Dataset) -> Ints:
        return data.positions(self.columns)

    def check(self, frame: pd.DataFrame) -> list[Notice]:
        """The gaps and unseen levels that `predict` has to deal with, counted by column."""
        frame = with_columns(frame, self.sources)
        return [notice for feature in self.schema for notice in _irregular(feature, frame)]

    def with_notices(self, *notices: Notice) -> Self:
        return replace(self, notices=(*self.notices, *notices))

    def without_inference(self, reason: str) -> Self:
        """With its standard errors and p-values withheld, if it has any."""
        if self.inference is None:
            return self
        return replace(self, inference=None).with_notices(Notice("withheld", (), reason))

    def shown(self) -> Parts:
        settings = ", ".join(
            f"{name}={value:.4g}" if isinstance(value, float) else f"{name}={value!r}"
            for name, value in self.settings.items()
        )
        columns = counted(len(self.schema), "column")
        lines = [f"{self.title} of {self.outcome.title} on {columns}, with {settings}."]
        lines += [notice.message for notice in self.notices]
        return [*lines, self.table] if isinstance(self.rule, Linear) else lines


load = Model.load


def _irregular(feature: Feature, frame: pd.DataFrame) -> Iterator[Notice]:
    cells = frame[feature.source]
    if feature.levels:
        named = [level for level in feature.levels if level not in (MISSING, RARE)]
        places = feature._replace(levels=(MISSING, *named)).encode(frame)
        gap = "treated like the gaps it learnt from" if MISSING in feature.levels else "filled in"
        other = "treated like its rare levels" if RARE in feature.levels else "treated as unknown"
        cases = [
            ("gap", places == 0, "a gap", gap),
            ("unseen_level", np.isnan(places), "a level that the model does not know", other),
        ]
    else:
        unknown, given = np.isnan(feature.encode(frame)), cells.notna().to_numpy()
        cases = [
            ("gap", unknown & ~given, "a gap", "filled in"),
            ("not_a_number", unknown & given, "no usable number", "treated as a gap"),
        ]
    for kind, rows, what, treatment in cases:
        if rows.any():
            values = "" if kind == "gap" else f" ({listed(cells[rows].unique().tolist())})"
            count = counted(int(rows.sum()), "row")
            message = f"{feature.name}: {count} with {what}{values}, {treatment}."
            yield Notice(kind, (feature.name,), message)
