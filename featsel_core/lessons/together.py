"""Columns that matter only together, and columns that repeat each other."""

from dataclasses import dataclass

import numpy as np

from featsel_core.charts.lessons import classes_chart, picks_chart
from featsel_core.data.dataset import Dataset
from featsel_core.filters.correlation import Correlation
from featsel_core.filters.mutual_information import MutualInformation
from featsel_core.lessons.lesson import Demonstration, Lesson, made_up
from featsel_core.messages import listed
from featsel_core.options import option
from featsel_core.wrappers.forest_elimination import ForestElimination

ROWS = 800
NEEDED = ["pair A", "pair B", "solo"]
METHODS = {"Correlation": Correlation(), "Mutual information": MutualInformation()}


@dataclass(frozen=True, kw_only=True)
class Together(Lesson):
    title = "Pairs and repeats"
    question = "Are the three best columns the best three columns?"
    truth = (
        "The class depends on “solo”, and on whether “pair A” and “pair B” have the same sign. "
        "The echoes are blurred copies of “solo”. Each method keeps three columns."
    )
    explanation = """
A filter looks at one column at a time. Either half of the pair says nothing alone, so it ranks with
the noise; each echo says nearly as much as “solo”, so all are kept and the same fact is bought
three times. A wrapper judges *sets* of columns by a model's error, so it finds the pair and drops
the echoes, provided that its model can express an interaction. Among the filters, mRMR sees
repeats and ReliefF sees pairs.
"""

    strength: float = option(2.0, "Strength of the pair", span=(0.0, 3.0))
    blur: float = option(0.7, "Blur of the echoes", span=(0.1, 3.0))

    @property
    def method(self) -> ForestElimination:
        return ForestElimination(trees=50)

    def dataset(self) -> Dataset:
        rng = np.random.default_rng(0)
        a, b, solo, first, second, noise = rng.standard_normal((6, ROWS))
        yes = self.strength * np.sign(a * b) + 1.5 * solo + rng.logistic(size=ROWS) > 0
        columns = dict(zip(NEEDED, (a, b, solo), strict=True))
        columns |= {"echo 1": solo + self.blur * first, "echo 2": solo + self.blur * second}
        return made_up(columns | {"noise": noise, "class": np.where(yes, "yes", "no")})

    def run(self) -> Demonstration:
        data = self.dataset()
        picks = {
            name: method.run(data).keep(top=len(NEEDED)).selected
            for name, method in (METHODS | {"Wrapper": self.method}).items()
        }
        filtered, wrapped = picks["Correlation"], picks["Wrapper"]
        right = [len(set(kept) & set(NEEDED)) for kept in (filtered, wrapped)]
        return Demonstration(
            f"Correlation finds {right[0]} of the 3 columns that matter, and the wrapper "
            f"{right[1]} of 3.",
            {
                "The pair, by class": classes_chart(data.frame, "pair A", "pair B", data.target),
                "What each method keeps": picks_chart(picks, data.features, NEEDED),
            },
            detail=f"Correlation picks {listed(filtered)}. The wrapper picks {listed(wrapped)}.",
        )
