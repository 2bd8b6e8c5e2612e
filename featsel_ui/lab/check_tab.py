"""Whether the fit can be trusted: five checks, one at a time."""

from collections.abc import Callable
from typing import TypeVar

from featsel_core.charts import style
from featsel_core.charts.regression import checks
from featsel_core.data.dataset import Dataset
from featsel_core.headings import FIT
from featsel_core.regression import Model, diagnostics
from featsel_core.regression.judging import Predictions, score_table
from featsel_ui import controls, show
from featsel_ui.lab.fitted import Fitted

T = TypeVar("T")

CHECKS = {
    "Predicted and actual": "A perfect model puts every row on the dashed line.",
    "Residuals": "A residual is a row's miss. A good model leaves a level, even band of them.",
    "Q-Q": "Intervals and p-values assume bell-shaped misses, which matters most with few rows.",
    "Leverage": "A row pulls least squares most if its columns are unusual and its miss large.",
    "Variance inflation": "Overlapping columns blur the coefficients, not the predictions.",
}
EXPLANATION = r"""
A **held-out** prediction comes from a model that was fitted, and tuned, without that row's fold.
**RMSE** is the root of the mean squared miss, called the typical miss here, and **MAE** is the mean
miss. **R²** is the share of the target's variation that is explained.

The **Q-Q** chart sorts the misses and sets each against where a bell curve would put it.
**Leverage** $h$ is the weight of a row's own target in its prediction. **Cook's distance** is how
far the fit would move without the row; above 0.5 it deserves a look. A term's **variance inflation
factor** is $1/(1 - R^2)$, with $R^2$ from predicting it by the other terms. These last three are
those of least squares on the model's terms, whichever model is chosen.
"""


def draw(fitted: Fitted) -> None:
    with (bar := show.control_bar()):
        check = controls.buttons("Check", "lab.check", list(CHECKS), label_visibility="collapsed")
    bench, model, about = fitted.bench, fitted.model, CHECKS[check]

    def found_by(test: Callable[[Model, Dataset], T]) -> T | None:
        seconds = fitted.regressor.seconds(bench.narrowed)
        return bench.job(check, fitted.regressor, lambda: test(model, bench.data), seconds)

    if check == "Leverage":
        if pull := found_by(diagnostics.influence):
            show.answer(pull.sentence, about)
            show.chart(checks.leverage_chart(pull), check)
            show.table(pull.table.nlargest(10, "cook"), FIT, alt="The rows that pull most")
    elif check == "Variance inflation":
        if overlap := found_by(diagnostics.inflation):
            show.answer(overlap.sentence, about)
            show.chart(checks.inflation_chart(overlap), check)
    elif judgement := fitted.judgement():
        with bar:
            side = controls.buttons(
                "Rows shown", "lab.rows", ["Held-out", "Training"], label_visibility="collapsed"
            )
        found = judgement.held_out if side == "Held-out" else judgement.training
        _misses(check, found, judgement.sentence, model.outcome.title)
        show.table(score_table(judgement), FIT, alt="The scores")


def _misses(check: str, found: Predictions, score: str, target: str) -> None:
    if check == "Q-Q":
        quantiles = diagnostics.Quantiles.of(found)
        sentence, figure = quantiles.sentence, checks.quantile_chart(quantiles)
    elif check == "Residuals":
        sentence, figure = diagnostics.residual_pattern(found), checks.residual_chart(found, target)
    else:
        sentence, figure = score, checks.predicted_chart(found, target)
    show.answer(sentence, CHECKS[check])
    show.chart(figure, check)
    if len(found.rows) > style.MOST_POINTS:
        show.aside(f"{style.MOST_POINTS:,} of the {len(found.rows):,} rows are drawn.")
