"""What correlation misses."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from featsel_core.charts.lessons import grid_chart
from featsel_core.data.dataset import Dataset
from featsel_core.filters.mic import MIC
from featsel_core.filters.pair import pair_scores
from featsel_core.lessons.lesson import Demonstration, Lesson, made_up
from featsel_core.messages import listed
from featsel_core.options import option


@dataclass(frozen=True, kw_only=True)
class Shapes(Lesson):
    title = "What correlation misses"
    question = "If Pearson's correlation is zero, are two columns unrelated?"
    truth = (
        "Each shape is an exact function of x, or a circle, plus noise. "
        "The lines are the grid that gives MIC its value."
    )
    explanation = r"""
**Pearson's r** measures how close the points are to one straight line, so a shape that rises as
much as it falls scores zero. **Mutual information** measures how much knowing one value narrows
down the other, whatever the shape. **MIC** tries many grids over the plot, takes the one whose
cells hold the most information, and scales that to run from 0 to 1.

Neither gives a direction, both need more rows than r does, and MIC of pure noise is not zero.
"""

    noise: float = option(0.1, "Noise", span=(0.05, 1.5))
    rows: int = option(400, "Rows", span=(50, 2000), log=True)

    @property
    def method(self) -> MIC:
        return MIC()

    def dataset(self) -> Dataset:
        rng = np.random.default_rng(0)
        x, side = rng.uniform(-1, 1, self.rows), rng.choice([-1, 1], self.rows)
        shapes = {
            "line": x,
            "parabola": 2 * x**2 - 1,
            "sine": np.cos(3 * np.pi * x),
            "circle": side * np.sqrt(1 - x**2),
            "unrelated": rng.uniform(-1, 1, self.rows),
        }
        blurred = {name: y + self.noise * rng.normal(size=self.rows) for name, y in shapes.items()}
        return made_up(blurred | {"x": x})

    def run(self) -> Demonstration:
        data = self.dataset()
        scores = {name: pair_scores(data.y, data.frame[name]) for name in data.features}
        table = pd.DataFrame(
            [(pair.pearson, pair.information, pair.mic) for pair in scores.values()],
            pd.Index(scores, name="Shape"),
            ["Pearson's r", "Mutual information", "MIC"],
        )
        curved = ["parabola", "sine", "circle"]
        r, mic = table["Pearson's r"], table["MIC"]
        charts = {
            name.title(): grid_chart(data.y, data.frame[name].to_numpy(), scores[name].grid, name)
            for name in ["line", *curved]
        }
        return Demonstration(
            f"Pearson's r is {r['line']:.2f} for the line, and within {r[curved].abs().max():.2f} "
            "of zero for the other shapes.",
            charts,
            table.round(2),
            detail=f"MIC gives those {listed([f'{value:.2f}' for value in mic[curved]])}, "
            f"against {mic['unrelated']:.2f} for unrelated numbers.",
        )
