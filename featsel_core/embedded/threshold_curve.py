"""The learning curve of cross-validated error against a threshold on importance."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from featsel_core.arrays import Floats, Ints, rounded
from featsel_core.data.dataset import Dataset
from featsel_core.data.sampling import sampled
from featsel_core.embedded.penalised import Penalised
from featsel_core.embedded.xgboost import XGBoost
from featsel_core.messages import Notice, counted
from featsel_core.models.cost import fit_seconds
from featsel_core.models.curve import Curve
from featsel_core.models.learners import MODELS, fit_linear, fit_model, model_for
from featsel_core.models.scoring import Predictor, guess, loss_name, row_losses
from featsel_core.notebook import Parts, Shown
from featsel_core.selection import Method, Selection
from featsel_core.work import Progress, each, parallel, running, stage

MOST_THRESHOLDS = 12
MOST_ROWS = 20_000


@dataclass(frozen=True, eq=False, repr=False)
class ThresholdCurve(Shown):
    """Its settings are falling thresholds, of which the first keeps nothing."""

    curve: Curve
    sizes: Ints  # how many columns of the selection itself score above each threshold
    model: str  # the title of what was fitted to the columns kept
    notices: list[Notice]

    @property
    def best_threshold(self) -> float:
        """What to pass to `keep(threshold=)`."""
        return float(self.curve.settings[self.curve.best])

    def shown(self) -> Parts:
        curve, kept = self.curve, counted(self.sizes[self.curve.best], "column")
        sentence = f"{self.model} does best with a threshold of {self.best_threshold:.3g}: {kept}."
        columns = {"columns": self.sizes, curve.measure: curve.mean, "±": curve.standard_error}
        return [sentence, pd.DataFrame(columns, pd.Index(curve.settings, name="threshold"))]


def threshold_curve(
    result: Selection,
    data: Dataset,
    *,
    model: str | None = None,
    all_rows: bool = False,
    progress: Progress | None = None,
) -> ThresholdCurve:
    """Score the columns afresh in each fold, and fit a model to those above each threshold.

    A fold's scores are scaled to the same total as those of `result`, since counts and gains grow
    with the rows, and coefficients shrink with the fold's own penalty. `model` is one of the
    wrappers' models; by default it is of the method's own kind.
    """
    model = model_for(model, data) if model else _own_kind(result.method)
    fit: Callable[[Dataset], Predictor] = partial(fit_model, model) if model else fit_linear
    scores = _positive_scores(result)
    thresholds = _thresholds(scores)
    data, notices = sampled(data, len(data.y) if all_rows else MOST_ROWS)

    def losses(split: tuple[Ints, Ints]) -> Floats:
        train, test = data.take(split[0]), data.take(split[1])
        with stage(0.0, 0.4):
            own = _positive_scores(result.method.run(train))
        own *= scores.sum() / (own.sum() or 1.0)
        best_first = [data.names[j] for j in np.argsort(-own, kind="stable")]
        counts = np.append(0, np.sum(own > thresholds[1:, None], axis=1))
        sizes, size_at = np.unique(counts, return_inverse=True)

        def loss(size: int) -> float:
            if not size:
                return row_losses(test.y, guess(train, len(test.y))).mean()
            kept = best_first[:size]
            return row_losses(test.y, fit(train.only(kept)).predict(test.only(kept).x)).mean()

        with stage(0.4, 1.0):
            return np.array(each(loss, sizes.tolist()))[size_at]

    with running(progress):
        by_fold = np.column_stack(parallel(losses, data.plan.splits))
    curve = Curve("Importance threshold", thresholds, loss_name(data), by_fold)
    title = MODELS[model or ("logistic" if data.classes else "ridge")]
    return ThresholdCurve(curve, np.sum(scores > thresholds[:, None], axis=1), title, notices)


def threshold_seconds(result: Selection, data: Dataset, all_rows: bool = False) -> float:
    """Roughly what `threshold_curve` takes on two cores with its default model."""
    data = sampled(data, len(data.y) if all_rows else MOST_ROWS)[0]
    scores, model = _positive_scores(result), _own_kind(result.method) or "logistic"
    sizes = np.sum(scores > _thresholds(scores)[1:, None], axis=1)
    fits = sum(fit_seconds(model, data, size) for size in sizes)
    return len(data.plan.splits) * (result.method.seconds(data) + fits / 2)


def _own_kind(method: Method) -> str | None:
    if isinstance(method, Penalised):
        return None
    return "xgboost" if isinstance(method, XGBoost) else "forest"


def _positive_scores(result: Selection) -> Floats:
    return np.fmax(result.table["score"].loc[result.names].to_numpy(float), 0.0)


def _thresholds(scores: Floats) -> Floats:
    """The top score, then one between each pair of neighbours, thinning out down the ranking."""
    levels = np.unique(rounded(np.append(scores, 0.0)))[::-1]
    places = np.arange(1, len(levels))
    if len(places) >= MOST_THRESHOLDS:
        spread = np.geomspace(1, len(places) - MOST_THRESHOLDS + 2, MOST_THRESHOLDS - 1)
        places = spread.round().astype(np.int64) + np.arange(MOST_THRESHOLDS - 1)
    between = [_short(levels[at], levels[at - 1]) for at in places]
    return np.array([scores.max(initial=0.0), *between])


def _short(low: float, high: float) -> float:
    """A number with few digits near the middle of the two."""
    middle = (low + high) / 2
    candidates = (float(f"{middle:.{digits}g}") for digits in range(2, 18))
    return next(value for value in candidates if abs(value - middle) < (high - low) / 4)
