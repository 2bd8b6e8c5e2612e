"""Filter, wrapper or embedded."""

import math
import time
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from featsel_core.charts.lessons import picks_chart
from featsel_core.data.dataset import Dataset
from featsel_core.embedded.lasso import Lasso
from featsel_core.embedded.random_forest import RandomForest
from featsel_core.filters.correlation import Correlation
from featsel_core.lessons.lesson import Demonstration, Lesson, made_up
from featsel_core.messages import counted
from featsel_core.options import option
from featsel_core.wrappers.forest_elimination import ForestElimination

NEEDED = ["line", "curve", "pair A", "pair B"]
TREES = 50  # few, so that a slider answers at once
METHODS = {
    "Filter: correlation": Correlation(),
    "Embedded: lasso": Lasso(),
    "Embedded: forest": RandomForest(trees=TREES),
    "Wrapper: forest elimination": ForestElimination(trees=TREES, rule="one_se"),
}


@dataclass(frozen=True, kw_only=True)
class Families(Lesson):
    title = "Filter, wrapper or embedded?"
    question = "What does each family see, what does it cost, and which should I choose?"
    truth = (
        "The target is line + curve² + pair A × pair B, plus noise. “echo” is a blurred copy of "
        "“line” and adds nothing to it. The other columns are pure noise."
    )
    explanation = """
- A **filter** scores each column alone. It is the cheapest, so use it first on a very large or
  wide table; it keeps echoes and misses pairs.
- An **embedded** method fits one model and reads off what it uses. It sees what its model can see:
  lines for the lasso, curves and pairs for a forest. It is the usual choice for large tables.
- A **wrapper** fits a model to many subsets and keeps the best. It costs the most, and gives the
  smallest set. Choose it when columns are few or each is costly to collect.
"""

    rows: int = option(500, "Rows", span=(100, 1500), log=True)
    noise_columns: int = option(3, "Columns of noise", span=(1, 8))

    def dataset(self) -> Dataset:
        draws = np.random.default_rng(0).standard_normal((6 + self.noise_columns, self.rows))
        line, curve, a, b, blur, error, *noise = draws
        curve = np.resize([-1, 1], self.rows) * np.sort(np.abs(curve))  # no slope, even by luck
        columns = dict(zip(NEEDED, (line, curve, a, b), strict=True)) | {"echo": line + 0.6 * blur}
        columns |= {f"noise {number}": values for number, values in enumerate(noise, 1)}
        return made_up(columns | {"y": line + 0.7 * curve**2 + 1.5 * a * b + 0.5 * error})

    def run(self) -> Demonstration:
        _load_the_methods()
        data, picks, rows = self.dataset(), {}, []
        for name, method in METHODS.items():
            start = time.perf_counter()
            picks[name] = kept = method.run(data).selected
            right = len(set(kept) & set(NEEDED))
            rows.append((right, len(kept) - right, math.ceil(1000 * (time.perf_counter() - start))))
        found, extra, cost = "Needed columns found", "Others kept", "Milliseconds"
        table = pd.DataFrame(rows, pd.Index(METHODS, name="Method"), [found, extra, cost])
        quick, best = table.iloc[0], (table[found] - table[extra]).idxmax()
        return Demonstration(
            f"Correlation finds {quick[found]} of the {len(NEEDED)} needed columns. The best here, "
            f"“{best}”, finds {table[found][best]}.",
            {"What each method keeps": picks_chart(picks, data.features, NEEDED)},
            table,
            detail=f"Correlation also keeps {counted(quick[extra], 'needless column')} and takes "
            f"{quick[cost]:,} ms; the best keeps {table[extra][best]} and takes "
            f"{table[cost][best]:,} ms.",
        )


@cache
def _load_the_methods() -> None:
    """So that the time to import a library is not taken for a method's cost."""
    for method in METHODS.values():
        method.run(Families(rows=100, noise_columns=1).dataset())
