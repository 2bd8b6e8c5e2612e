"""Several models judged on the same folds, and ranked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from featsel_core.arrays import Floats
from featsel_core.data.dataset import Dataset
from featsel_core.messages import DataError, listed, number
from featsel_core.notebook import Parts, Shown
from featsel_core.regression.judging import Folds, Judgement, judging_seconds, score_table
from featsel_core.regression.kinds.least_squares import LeastSquares
from featsel_core.regression.model import Model
from featsel_core.regression.registry import MODELS
from featsel_core.regression.regressor import Regressor
from featsel_core.selection import Selection
from featsel_core.work import Progress, running, stage

MEAN_ONLY = "Guessing the mean"


@dataclass(frozen=True, eq=False, repr=False)
class Leaderboard(Shown):
    table: pd.DataFrame  # a row a model, the lowest held-out RMSE first
    tied: list[str]  # within one standard error of the first, fold against fold
    baseline: float  # the held-out RMSE of guessing the mean

    @property
    def sentence(self) -> str:
        best, error = self.table.index[0], self.table["held-out RMSE"].iloc[0]
        if MEAN_ONLY in self.tied or error > 0.99 * self.baseline:
            return "No model predicts unseen rows clearly better than guessing the mean."
        ties = f" Too close to tell from it: {listed(self.tied, most=3)}." if self.tied else ""
        return (
            f"{best} misses unseen rows least: by {number(error)}, against "
            f"{number(self.baseline)} for guessing the mean.{ties}"
        )

    def shown(self) -> Parts:
        return [self.sentence, self.table]


def leaderboard(
    data: Dataset,
    regressors: Sequence[Regressor] | None = None,
    progress: Progress | None = None,
    *,
    after: Selection | None = None,
    so_far: Callable[[Leaderboard], object] = lambda _: None,
) -> Leaderboard:
    """Every model, or `regressors`, on the same folds. `so_far` is called as each one finishes."""
    entrants = [kind() for kind in MODELS.values()] if regressors is None else regressors
    titles = [entrant.title for entrant in entrants]
    rows, errors = dict[str, dict[str, object]](), dict[str, Floats]()

    def enter(name: str, judgement: Judgement, note: str) -> None:
        scores = score_table(judgement).unstack().items()
        rows[name] = {f"{side} {measure}": score for (measure, side), score in scores}
        rows[name]["note"], errors[name] = note, judgement.by_fold

    with running(progress):
        with stage(0.0, 0.2 if after else 0.0):
            folds = Folds.of(data, after)
        enter(MEAN_ONLY, Folds.of(data.only([])).judge(LeastSquares()), "")
        costs = np.cumsum([0.0, *(judging_seconds([entrant], data, after) for entrant in entrants)])
        marks = np.interp(costs, [0.0, costs[-1]], [0.2 if after else 0.0, 1.0])
        for entrant, start, end in zip(entrants, marks, marks[1:], strict=False):
            name = entrant.title if titles.count(entrant.title) == 1 else _with_settings(entrant)
            try:
                with stage(start, end):
                    judgement = folds.judge(entrant)
                enter(name, judgement, _note(entrant, judgement.model))
            except DataError as refusal:
                rows[name] = {"note": str(refusal)}
            so_far(_ranked(rows, errors))
    return _ranked(rows, errors)


def _with_settings(regressor: Regressor) -> str:
    """Its title and whatever is not left as it comes, such as "Ridge, penalty λ 150"."""
    words = [regressor.title]
    for name, option in regressor.options().items():
        if (value := getattr(regressor, name)) != getattr(type(regressor), name):
            if isinstance(value, bool):
                value = "on" if value else "off"
            written = f"{value:,.6g}" if isinstance(value, float) else value
            words.append(f"{option.label[0].lower()}{option.label[1:]} {written}")
    return ", ".join(words)


def _note(regressor: Regressor, model: Model) -> str:
    value, label = model.settings[regressor.dial], regressor.options()[regressor.dial].label
    cautions = ("sampled", "diverged", "unfinished", "too_many_terms")
    setting = [] if value is None else [f"{label}: {value:.4g}."]
    return " ".join(setting + [n.message for n in model.notices if n.kind in cautions])


def _ranked(rows: dict[str, dict[str, object]], errors: dict[str, Floats]) -> Leaderboard:
    table = pd.DataFrame.from_dict(rows, orient="index").loc[list(rows)].rename_axis("model")
    table = table.sort_values("held-out RMSE", kind="stable")
    best, *others = [name for name in table.index if name in errors]
    gaps = {name: errors[name] - errors[best] for name in others}
    tied = [
        name for name, gap in gaps.items() if gap.mean() <= gap.std() / max(len(gap) - 1, 1) ** 0.5
    ]
    return Leaderboard(table, tied, float(table.loc[MEAN_ONLY, "held-out RMSE"]))
