"""Selecting before cross-validating finds signal in noise."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from featsel_core.charts.lessons import accuracy_chart
from featsel_core.data.dataset import Dataset
from featsel_core.filters.correlation import Correlation
from featsel_core.lessons.lesson import Demonstration, Lesson, made_up
from featsel_core.models.learners import fit_model
from featsel_core.options import option

ROWS = 100
SIZES = (1, 2, 5, 10, 20, 50)
PEEKING, HONEST = "Select, then cross-validate", "Select inside each fold"


@dataclass(frozen=True, kw_only=True)
class Peeking(Lesson):
    title = "Signal found in pure noise"
    question = "I picked the best columns and then cross-validated. Can I trust the score?"
    truth = (
        f"{ROWS} rows of pure noise, and a class that has nothing to do with them. "
        "No model can be right more than half the time on new rows."
    )
    explanation = """
Among thousands of columns of noise, some match the class by luck. If they are picked on *all* the
rows, the held-out rows have helped to pick them and are held out no longer. Cross-validation is
honest only if the selection is done again inside every fold, from that fold's training rows alone.
That is what the Compare page does.
"""

    columns: int = option(2000, "Columns of noise", span=(50, 5000), log=True)
    kept: int = option(20, "Columns kept", span=(1, 50), log=True)

    def dataset(self) -> Dataset:
        noise = np.random.default_rng(0).standard_normal((self.columns, ROWS))
        columns = {f"noise {number}": values for number, values in enumerate(noise, 1)}
        labels = np.random.default_rng(1).permutation(np.resize(["yes", "no"], ROWS))
        return made_up(columns | {"class": labels})

    def run(self) -> Demonstration:
        data, sizes = self.dataset(), sorted({*SIZES, self.kept})
        right = pd.DataFrame(0.0, sizes, [PEEKING, HONEST])
        on_all_rows = Correlation().run(data).keep(top=max(sizes)).selected
        for train, test in data.plan.splits:
            in_fold = Correlation().run(data.take(train)).keep(top=max(sizes)).selected
            for way, best in ((PEEKING, on_all_rows), (HONEST, in_fold)):
                for size in sizes:
                    cut = data.only(best[:size])
                    guessed = fit_model("logistic", cut.take(train)).predict(cut.x[test])
                    right.loc[size, way] += np.sum(guessed.argmax(axis=1) == data.y[test])
        accuracy = right / ROWS
        return Demonstration(
            f"Picking {self.kept} of {self.columns:,} columns and then cross-validating reports "
            f"{accuracy[PEEKING][self.kept]:.0%} accuracy. Picking inside each fold reports "
            f"{accuracy[HONEST][self.kept]:.0%}. The truth is 50%.",
            {"Cross-validated accuracy": accuracy_chart(accuracy, self.kept)},
        )
