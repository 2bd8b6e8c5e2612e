"""The scores that a comparison can be read in.

Each takes several weightings of the rows at once and gives a score for each, which is how
`Scorer` finds a margin of error for any of them.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from featsel_core.arrays import Floats
from featsel_core.compare.held_out import HeldOut
from featsel_core.data.dataset import Dataset
from featsel_core.messages import DataError, listed
from featsel_core.models.scoring import row_losses

Formula: TypeAlias = Callable[[HeldOut, Floats, int, Floats], Floats]
BALANCED = 2 / 3  # accuracy misleads once a class has less than this much of an even share


@dataclass(frozen=True)
class Metric:
    title: str
    meaning: str  # for someone who has never met it; {focus} is the class of interest
    formula: Formula
    for_classes: bool = True
    higher_is_better: bool = True
    is_share: bool = True  # from 0 to 1
    percent: bool = False

    @property
    def heading(self) -> str:
        return self.title[0].upper() + self.title[1:]

    def written(self, value: float, margin: float = 0.0) -> str:
        """To the precision that `margin` supports."""
        if np.isnan(value):
            return "unknown"
        if self.percent:
            return f"{value:.{int(0 < margin < 0.01)}%}"
        if self.higher_is_better:
            digits = 3 if 0 < margin < 0.01 else 2
        else:
            digits = int(np.clip(1 - np.floor(np.log10(margin or abs(value) / 100 or 1)), 0, 12))
        return f"{round(value, digits) + 0.0:,.{digits}f}".replace("-", "−")


def _mean(values: Floats, weights: Floats) -> Floats:
    return weights @ values / weights.sum(axis=1)


def _r2(held: HeldOut, predicted: Floats, focus: int, weights: Floats) -> Floats:
    centred = held.y - held.y.mean()
    variance = _mean(centred**2, weights) - _mean(centred, weights) ** 2
    return 1 - _mean((held.y - predicted) ** 2, weights) / variance


def _rmse(held: HeldOut, predicted: Floats, focus: int, weights: Floats) -> Floats:
    return np.sqrt(_mean((held.y - predicted) ** 2, weights))


def _mae(held: HeldOut, predicted: Floats, focus: int, weights: Floats) -> Floats:
    return _mean(np.abs(held.y - predicted), weights)


def _log_loss(held: HeldOut, predicted: Floats, focus: int, weights: Floats) -> Floats:
    return _mean(row_losses(held.y, predicted), weights)


def _accuracy(held: HeldOut, predicted: Floats, focus: int, weights: Floats) -> Floats:
    return _mean(predicted.argmax(axis=1) == held.y, weights)


def _balanced_accuracy(held: HeldOut, predicted: Floats, focus: int, weights: Floats) -> Floats:
    """Each row goes to the class that is likeliest for its size, as this score rewards."""
    lift = np.divide(predicted, held.guessed, np.zeros_like(predicted), where=held.guessed > 0)
    member = held.y[:, None] == np.arange(predicted.shape[1])
    sizes = weights @ member
    recall = (weights * (lift.argmax(axis=1) == held.y)) @ member / sizes
    return np.nansum(recall, axis=1) / np.count_nonzero(sizes, axis=1)


def _f1(held: HeldOut, predicted: Floats, focus: int, weights: Floats) -> Floats:
    named, real = predicted.argmax(axis=1) == focus, held.y == focus
    return 2 * (weights @ (named & real)) / (weights @ named + weights @ real)


def _ranked(
    held: HeldOut, predicted: Floats, focus: int, weights: Floats
) -> Iterator[tuple[Floats, Floats]]:
    """The weight of the class, and of the others, at each predicted chance, highest first.

    It goes fold by fold, since the chances from different models are not in one order.
    """
    for fold in np.unique(held.fold):
        rows = np.flatnonzero(held.fold == fold)
        rows = rows[np.argsort(-predicted[rows, focus], kind="stable")]
        starts = np.flatnonzero(np.diff(predicted[rows, focus], prepend=np.inf))
        everyone = weights[:, rows]
        members = np.add.reduceat(everyone * (held.y[rows] == focus), starts, axis=1)
        yield members, np.add.reduceat(everyone, starts, axis=1) - members


def _auc(held: HeldOut, predicted: Floats, focus: int, weights: Floats) -> Floats:
    right, pairs = np.zeros((2, len(weights)))
    for members, others in _ranked(held, predicted, focus, weights):
        right += (others * (members.cumsum(axis=1) - members / 2)).sum(axis=1)
        pairs += members.sum(axis=1) * others.sum(axis=1)
    return right / pairs


def _average_precision(held: HeldOut, predicted: Floats, focus: int, weights: Floats) -> Floats:
    total = np.zeros(len(weights))
    for members, others in _ranked(held, predicted, focus, weights):
        precision = members.cumsum(axis=1) / (members + others).cumsum(axis=1)
        total += np.nansum(members * precision, axis=1)
    return total / (weights @ (held.y == focus))


METRICS = {
    "r2": Metric(
        "R²",
        "the share of the target's variation that is explained: 1 is perfect, and 0 is no better "
        "than always giving the average",
        _r2,
        for_classes=False,
        is_share=False,
    ),
    "rmse": Metric(
        "typical error (RMSE)",
        "the root of the mean squared miss, in the target's own units: lower is better, and large "
        "misses count most",
        _rmse,
        for_classes=False,
        higher_is_better=False,
        is_share=False,
    ),
    "mae": Metric(
        "average error (MAE)",
        "how far off a prediction is on average, in the target's own units: lower is better",
        _mae,
        for_classes=False,
        higher_is_better=False,
        is_share=False,
    ),
    "accuracy": Metric(
        "accuracy", "the share of rows that are put in the right class", _accuracy, percent=True
    ),
    "balanced_accuracy": Metric(
        "balanced accuracy",
        "the share of each class that is recognised, averaged so that a rare class counts as much "
        "as a common one",
        _balanced_accuracy,
        percent=True,
    ),
    "auc": Metric(
        "AUC",
        "how often a row with {focus} is given a higher chance of it than a row without: 1 is "
        "always, and 0.5 is a coin toss",
        _auc,
    ),
    "average_precision": Metric(
        "average precision",
        "the share of flagged rows that really have {focus}, averaged from the shortest list of "
        "flagged rows to the longest: 1 is perfect",
        _average_precision,
    ),
    "f1": Metric(
        "F1",
        "a balance between finding every row with {focus} and raising no false alarm: 1 is perfect",
        _f1,
    ),
    "log_loss": Metric(
        "log loss",
        "how little chance was given to what really happened: lower is better, and 0 is perfect",
        _log_loss,
        higher_is_better=False,
        is_share=False,
    ),
}


def metrics_for(data: Dataset) -> list[str]:
    return [name for name, metric in METRICS.items() if metric.for_classes == bool(data.classes)]


def choose_metric(data: Dataset, name: str | None = None) -> str:
    """`name` if it fits the task, or with none given the metric that suits the class balance."""
    if name is not None:
        if name not in (allowed := metrics_for(data)):
            choices = listed([repr(choice) for choice in allowed], most=10)
            raise DataError(
                f"For {data.task} the metric cannot be {name!r}. Choose from {choices}."
            )
        return name
    if not data.classes:
        return "r2"
    counts = np.bincount(data.y, minlength=len(data.classes))
    if counts.min() >= BALANCED * counts.mean():
        return "accuracy"
    return "auc" if len(counts) == 2 and counts.min() > 1 else "balanced_accuracy"
