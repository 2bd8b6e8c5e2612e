"""Impurity importance favours noise with many values."""

from dataclasses import dataclass

import numpy as np

from featsel_core.charts.lessons import bars_chart
from featsel_core.data.dataset import Dataset
from featsel_core.embedded.random_forest import RandomForest
from featsel_core.lessons.lesson import Demonstration, Lesson, made_up
from featsel_core.options import option

ROWS = 600
REAL = "real, 2 values"


@dataclass(frozen=True, kw_only=True)
class Impurity(Lesson):
    title = "Impurity loves many values"
    question = "Can a random forest call a column of pure noise the most important?"
    truth = "Only the real column, a coin toss, bears on the class. The others are pure noise."
    explanation = """
A column with many values offers many places to split, and one of them always happens to separate
the rows at hand. **Impurity importance** adds up those gains on the rows that the trees were grown
on, so it rewards the luck. **Permutation importance** shuffles the column among rows that a tree
never saw. Luck does not carry over to those, so noise scores about zero.
"""

    values: int = option(100, "Values in the last column of noise", span=(3, 500), log=True)
    strength: float = option(1.2, "Strength of the real column", span=(0.0, 4.0))

    @property
    def method(self) -> RandomForest:
        return RandomForest()

    def dataset(self) -> Dataset:
        rng = np.random.default_rng(0)
        real, few, some, many = rng.random((4, ROWS))
        yes = self.strength * (real.round() - 0.5) + rng.logistic(size=ROWS) > 0
        columns = {REAL: real.round(), "noise, 2 values": few.round()}
        columns |= {"noise, 6 values": np.floor(6 * some)}
        columns |= {f"more noise, {self.values} values": np.floor(self.values * many)}
        return made_up(columns | {"class": np.where(yes, "yes", "no")})

    def run(self) -> Demonstration:
        result = self.method.run(self.dataset())
        impurity, shuffled = result.table["impurity"], result.table["permutation"]
        return Demonstration(
            f"Impurity puts “{impurity.idxmax()}” first. "
            f"Permutation puts “{shuffled.idxmax()}” first.",
            {
                "Impurity": bars_chart(impurity, "Share of the impurity removed", [REAL]),
                "Permutation": bars_chart(shuffled, result.ranking.measure, [REAL]),
            },
            detail=f"Impurity gives {1 - impurity[REAL]:.0%} of the credit to pure noise. "
            "The real column is in blue.",
        )
