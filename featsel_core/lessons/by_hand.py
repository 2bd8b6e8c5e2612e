"""Forward stepwise, one step at a time."""

from dataclasses import dataclass

from featsel_core.charts.stepwise import candidates_chart
from featsel_core.data.dataset import Dataset
from featsel_core.data.samples import SAMPLES
from featsel_core.lessons.lesson import Demonstration, Lesson
from featsel_core.messages import listed
from featsel_core.options import option
from featsel_core.wrappers.stepwise import Stepwise


@dataclass(frozen=True, kw_only=True)
class ByHand(Lesson):
    title = "Forward stepwise by hand"
    question = "Which column should be added next, and when should we stop?"
    truth = SAMPLES["boston"].about
    explanation = """
At each step, every column that is still out is tried beside those already in. Least squares is
fitted to four folds, the squared errors on the fifth are added up, and that is done for each fold
in turn. The column with the lowest mean of the five sums is added.

The error falls quickly, flattens and then rises. Its lowest point flatters, because the same folds
chose the columns; the last lesson shows how badly that can go.
"""

    step: int = option(1, "Step", span=(1, 13))

    @property
    def method(self) -> Stepwise:
        return Stepwise()

    def dataset(self) -> Dataset:
        return SAMPLES["boston"].dataset()

    def run(self) -> Demonstration:
        path, at = self.method.run(self.dataset()).details, self.step - 1
        table = path.candidates(at, summed=True)
        held = [path.names[step.moved] for step in path.steps[:at]]
        before, after = (path.steps[at].error_before * path.fold_rows).mean(), table["mean"].iloc[0]
        change = "falls" if after < before else "rises, so it was better to stop,"
        return Demonstration(
            f"Starting from {listed(held, most=12) or 'no column'}, the best to add is "
            f"{table.index[0]}: the error {change} from {before:,.1f} to {after:,.1f}.",
            {"Every candidate at this step": candidates_chart(path, at, summed=True)},
            table,
        )
