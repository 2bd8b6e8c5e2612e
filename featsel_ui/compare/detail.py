"""How the methods fared, for those who want to know."""

import pandas as pd

from featsel_core.charts import captions
from featsel_core.charts.comparison import grid_chart, size_chart
from featsel_core.compare.answer import Comparison
from featsel_core.compare.metrics import METRICS
from featsel_core.export.kept import filled
from featsel_core.headings import METHODS
from featsel_ui import controls, show

HOW_IT_WORKS = r"""
**The methods nominate.** Each selects on its own, and their picks are pooled. The model that
predicts the pool best becomes the judge: a linear model, the same corrected by boosted trees, or
a random forest.

**Held-out rows decide.** The rows are split into parts, called *folds*, and each is predicted by
a model fitted to the others. A column is kept only if those predictions are clearly worse without
it, by more than the luckiest of that many useless columns would manage. If all the columns
together then still do better, more are added until the gap closes.

**The score is honest.** All of the above is redone once for each fold, without that fold's rows,
and only then scored on them. These are the *reruns*. Choosing on all rows and validating
afterwards gives the *flattering* score, which can find strong signal in pure noise.

**Stability** (Nogueira, Sechidis and Brown, 2018) is 1 if a method picks the same columns in every
rerun, and 0 if its picks agree no more than chance. With $s_j^2$ the variance of whether column
$j$ is picked, and $\bar k$ the average number picked out of $p$:

$$1 - \frac{\frac1p \sum_j s_j^2}{\frac{\bar k}{p}\left(1 - \frac{\bar k}{p}\right)}$$

**Pitfalls**
- The score holds for new rows like these. If rows come in groups or in order of time, say so on
  the Upload page.
- It errs a little low, since each rerun has fewer rows to learn from.
- Of two columns that say the same, one is kept and the other is called redundant. Either would do.
- A column that predicts the target need not cause it.
"""


def draw(answer: Comparison) -> None:
    if (fold := show.fold("How the methods compare", "balance")).open:
        with fold:
            tabs = {"Scores": _scores, "Score against size": _sizes, "Ranks and picks": _grid}
            title, container = controls.tab("view.Compare", list(tabs))
            with container:
                tabs[title](answer)


def so_far(methods: pd.DataFrame, metric: str) -> None:
    show.aside(
        f"Methods finished so far, with their {METRICS[metric].title} on rows that they never saw. "
        "The recommendation follows."
    )
    _table(methods)


def _scores(answer: Comparison) -> None:
    _table(answer.methods)
    show.aside(f"{captions.scores(answer)} Point at a heading for its meaning.")
    show.aside("\n".join(captions.methods(answer)))


def _sizes(answer: Comparison) -> None:
    show.chart(size_chart(answer), "The honest and the flattering score by number of columns")
    show.aside(captions.SIZES)


def _grid(answer: Comparison) -> None:
    show.chart(grid_chart(answer), "Each method's rank for each column, and whether it kept it")
    show.aside(captions.RANKS)


def _table(methods: pd.DataFrame) -> None:
    show.table(filled(methods), METHODS, digits=3, hide_index=True, alt="The methods' scores")
