"""A linear model's loss, gradient and curvature, from the rows."""

import math
from collections.abc import Iterator

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.kernel import kernel
from featsel_core.models.scoring import LEAST_PROBABILITY
from featsel_core.work import report

_ROWS_AT_ONCE = 512  # few enough that they are still in the cache for the gradient
_WORST_LOG_LOSS = -math.log(LEAST_PROBABILITY)


@kernel
def evaluate(
    columns: Floats,
    used: Ints,
    beta: Floats,
    responses: Floats,
    logistic: bool,
    training: Floats,
    held_out: Floats,
    gradient: Floats,
    residuals: Floats,
    curvature: Floats,
) -> tuple[float, float]:
    """The training loss (half the squared error, or the log loss) and the held-out error.

    `columns` is terms by rows and `responses` outputs by rows, for classes as marks of 0 and 1.
    `beta` is outputs by the `used` terms and then the intercept. `training` and `held_out` weigh
    the rows. It fills `gradient`, and the weighted `residuals` and `curvature` of each row.
    """
    outputs, rows = responses.shape
    fitted, lost = np.empty((outputs, _ROWS_AT_ONCE)), np.empty(_ROWS_AT_ONCE)
    loss = error = 0.0
    gradient.fill(0.0)
    for start in range(0, rows, _ROWS_AT_ONCE):
        end = min(start + _ROWS_AT_ONCE, rows)
        count, weight, held = end - start, training[start:end], held_out[start:end]
        for k in range(outputs):
            fitted[k].fill(beta[k, -1])
        for j in range(len(used)):
            column = columns[used[j], start:end]
            for k in range(outputs):
                coefficient = beta[k, j]
                if coefficient != 0:
                    for i in range(count):
                        fitted[k, i] += coefficient * column[i]

        if not logistic:
            _squared(fitted[0], responses[0, start:end], lost)
        elif outputs == 1:
            _sigmoid(fitted[0], responses[0, start:end], lost)
        else:
            _softmax(fitted, responses[:, start:end], lost)
        bend = curvature[start:end]
        for i in range(count):
            loss += weight[i] * lost[i]
            error += held[i] * (min(lost[i], _WORST_LOG_LOSS) if logistic else 2 * lost[i])
            bend[i] = 0.0 if logistic else weight[i]

        for k in range(outputs):
            truth, residual, total = responses[k, start:end], residuals[k, start:end], 0.0
            for i in range(count):
                if logistic:
                    bend[i] += weight[i] * fitted[k, i] * (1 - fitted[k, i])
                residual[i] = weight[i] * (fitted[k, i] - truth[i])
                total += residual[i]
            gradient[k, -1] += total
        for j in range(len(used)):
            column = columns[used[j], start:end]
            for k in range(outputs):
                residual, total = residuals[k, start:end], 0.0
                for i in range(count):
                    total += column[i] * residual[i]
                gradient[k, j] += total
    return loss, error


@kernel
def _squared(fitted: Floats, truth: Floats, lost: Floats) -> None:
    for i in range(len(truth)):
        lost[i] = (fitted[i] - truth[i]) ** 2 / 2


@kernel
def _sigmoid(fitted: Floats, truth: Floats, lost: Floats) -> None:
    """Turn log odds into probabilities. The library calls have loops of their own, to overlap."""
    odds = np.empty(len(truth))
    for i in range(len(truth)):
        odds[i] = math.exp(-abs(fitted[i]))
    for i in range(len(truth)):
        lost[i] = math.log(1 + odds[i])
    for i in range(len(truth)):
        lost[i] += max(fitted[i], 0.0) - truth[i] * fitted[i]
        fitted[i] = (1.0 if fitted[i] > 0 else odds[i]) / (1 + odds[i])


@kernel
def _softmax(fitted: Floats, truth: Floats, lost: Floats) -> None:
    classes, rows = truth.shape
    top, total = fitted[0].copy(), np.zeros(rows)
    lost.fill(0.0)
    for k in range(classes):
        for i in range(rows):
            top[i] = max(top[i], fitted[k, i])
    for k in range(classes):
        for i in range(rows):
            lost[i] += truth[k, i] * (top[i] - fitted[k, i])
            fitted[k, i] = math.exp(fitted[k, i] - top[i])
            total[i] += fitted[k, i]
    for i in range(rows):
        lost[i] += math.log(total[i])
    for k in range(classes):
        for i in range(rows):
            fitted[k, i] /= total[i]


def weighted_gram(columns: Floats, used: Ints, weights: Floats) -> Floats:
    """The weighted cross-products of the `used` terms and the intercept."""
    gram = np.zeros((len(used) + 1,) * 2)
    for rows, block in _blocks(columns, used, weights):
        block *= np.sqrt(weights[rows])
        gram += block @ block.T
    return gram


def softmax_gram(columns: Floats, used: Ints, shares: Floats) -> Floats:
    """The log loss's curvature over each term's classes in turn.

    `shares` is classes by rows: the probabilities, times the weight of the row.
    """
    classes, size, weights = len(shares), len(used) + 1, shares.sum(axis=0)
    gram = np.zeros((size * classes,) * 2)
    for rows, block in _blocks(columns, used, weights):
        root = np.sqrt(weights[rows])
        spread = (block[:, None, :] * (shares[:, rows] / root)).reshape(len(gram), -1)
        gram -= spread @ spread.T
        own = (spread @ (block * root).T).reshape(size, classes, size)
        for k in range(classes):
            gram[k::classes, k::classes] += own[:, k]
    return gram


def _blocks(columns: Floats, used: Ints, weights: Floats) -> Iterator[tuple[Ints, Floats]]:
    """The rows that have weight, a few at a time, with their terms and a last term of ones."""
    weighed = np.flatnonzero(weights > 0)
    for start in range(0, len(weighed), _ROWS_AT_ONCE):
        report(0.0)  # so that a cancel lands
        rows = weighed[start : start + _ROWS_AT_ONCE]
        block = np.ones((len(used) + 1, len(rows)))
        block[:-1] = columns[used, rows[0] : rows[-1] + 1].take(rows - rows[0], axis=1)
        yield rows, block
