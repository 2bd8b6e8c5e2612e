"""Weight, gain and cover disagree."""

from dataclasses import dataclass

import pandas as pd

from featsel_core.charts.lessons import bars_chart
from featsel_core.charts.tree import tree_svg
from featsel_core.data.dataset import Dataset
from featsel_core.data.samples import SAMPLES
from featsel_core.embedded.xgboost import XGBoost
from featsel_core.lessons.lesson import Demonstration, Lesson
from featsel_core.options import option

CAPTIONS = {
    "weight": "**Weight**: how many splits",
    "gain": "**Gain**: how much one helps",
    "cover": "**Cover**: how much one sorts",
}
MEASURES = list(CAPTIONS)
REFERENCE_ROUNDS = 10
# What the XGBoost library reports for this table after that many rounds.
REFERENCE = pd.DataFrame(
    {
        "weight": [1, 3, 5, 2],
        "gain": [0.44055, 1.84958, 1.95553, 1.49295],
        "cover": [2.89962, 3.34311, 3.23910, 2.75730],
    },
    ["A1", "A2", "A3", "A4"],
)


@dataclass(frozen=True, kw_only=True)
class Measures(Lesson):
    title = "Weight, gain and cover disagree"
    question = "XGBoost offers three measures of importance. Do they tell the same story?"
    truth = (
        "Fifteen rows, few enough to check by hand. The trees have depth 10 at most, a learning "
        "rate of 0.3 and a starting guess of 0.5."
    )
    explanation = """
**Weight** counts the splits on a column. **Gain** is how much one such split lowers the loss, on
average. **Cover** is how much of the data one such split sorts, each row counting for less as its
class becomes sure. Step through the trees and you can count the weights yourself.

They answer different questions, and all three describe what the model did, not whether it helped.
That is why the Embedded page ranks by shuffling each column on unseen rows.
"""

    rounds: int = option(REFERENCE_ROUNDS, "Trees", span=(1, 20))
    tree: int = option(1, "Tree to draw", span=(1, 20))

    @property
    def method(self) -> XGBoost:
        return XGBoost(max_depth=10, rounds=self.rounds, learning_rate=0.3, base_score=0.5)

    def dataset(self) -> Dataset:
        return SAMPLES["fifteen_rows"].dataset()

    def run(self) -> Demonstration:
        data = self.dataset()
        result = self.method.run(data)
        table = result.table[MEASURES]
        orders = {name: list(table[name][table[name] > 0].nlargest(4).index) for name in MEASURES}
        told = "; ".join(f"by {name} {' > '.join(order)}" for name, order in orders.items())
        agree = len({tuple(order) for order in orders.values()}) == 1
        charts = {
            CAPTIONS[name]: bars_chart(table[name], name.title(), orders[name][:1], height=140)
            for name in MEASURES
        }
        if self.rounds == REFERENCE_ROUNDS:
            table = table.join(REFERENCE.add_suffix(", reference")).sort_index(axis=1)
        drawn = min(self.tree, self.rounds)
        return Demonstration(
            f"The measures {'agree' if agree else 'disagree'} on the order of the columns.",
            charts,
            table,
            tree_svg(result.details.boosting.tree(drawn - 1), data, 10, boosted=True),
            f"The order is {told}. Tree {drawn} of {self.rounds} is drawn below.",
        )
