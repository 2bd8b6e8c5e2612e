"""Predictions for a file of new rows, ready to show and to take away."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from featsel_core.data.features import new_rows
from featsel_core.data.reading import Table
from featsel_core.messages import Notice, counted, number
from featsel_core.regression.judging import Scores
from featsel_core.regression.model import Model


@dataclass(frozen=True, eq=False)
class Forecast:
    table: pd.DataFrame  # the prediction, and then the rows as they were written
    notices: list[Notice]
    scores: Scores | None  # in the target's own units, over the rows that have it

    @property
    def sentence(self) -> str:
        predicted = self.table.iloc[:, 0]
        span = f"from {number(predicted.min())} to {number(predicted.max())}"
        sentence = f"Predicted {counted(len(predicted), 'row')}, {span}."
        if self.scores is None:
            return sentence
        miss = number(self.scores.rmse)
        return f"{sentence} Against the file's own values the typical miss is {miss}."


def forecast(model: Model, new: Table) -> Forecast:
    rows = new_rows(new, model.schema)
    predicted, scores = model.predict(rows), None
    if model.target in new.frame:
        actual = model.outcome.feature.encode(new.frame)
        if (known := ~np.isnan(actual)).any():
            scores = Scores.of(actual[known], predicted.to_numpy()[known])
    while predicted.name in new.originals:
        predicted.name = f"{predicted.name} (new)"
    table = pd.concat([predicted, new.originals], axis=1)
    return Forecast(table, [*new.notices, *model.check(rows)], scores)
