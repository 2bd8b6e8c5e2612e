"""What a fitted model offers, and the loss by which every search judges it."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.work import parallel

LEAST_PROBABILITY = 1e-6  # so that one row of a class unseen in training cannot swamp a fold


class Predictor(Protocol):
    def predict(self, x: Floats) -> Floats:
        """For rows encoded like `Dataset.x`: values, or rows by classes of probabilities."""
        ...


def loss_name(data: Dataset) -> str:
    return "Log loss" if data.classes else "Mean squared error"


def row_losses(y: NDArray[Any], predicted: Floats) -> Floats:
    """Each row's squared error or, given probabilities, its log loss."""
    if predicted.ndim == 1:
        return (y - predicted) ** 2
    return -np.log(np.maximum(predicted[np.arange(len(y)), y], LEAST_PROBABILITY))


def guess(train: Dataset, rows: int) -> Floats:
    """The prediction from no column at all: the mean, or the classes' shares."""
    if not train.classes:
        return np.full(rows, train.y.mean())
    return np.tile(np.bincount(train.y, minlength=len(train.classes)) / len(train.y), (rows, 1))


def held_out_predictions(fit: Callable[[Dataset], Predictor], data: Dataset) -> list[Floats]:
    """For each fold of the plan, what a model fitted without its rows predicts for them."""

    def predict(split: tuple[Ints, Ints]) -> Floats:
        train, test = data.take(split[0]), split[1]
        return fit(train).predict(data.x[test]) if data.names else guess(train, len(test))

    return parallel(predict, data.plan.splits)


def fold_losses(fit: Callable[[Dataset], Predictor], data: Dataset) -> Floats:
    """The mean held-out loss in each fold."""
    folds = zip(data.plan.splits, held_out_predictions(fit, data), strict=True)
    return np.array([row_losses(data.y[test], guessed).mean() for (_, test), guessed in folds])


def output_count(data: Dataset) -> int:
    """How many scores a model gives a row: one, or one for each of several classes."""
    return len(data.classes) if len(data.classes) > 2 else 1
