"""A linear model's loss, gradient and curvature, from the rows."""

import math
from collections.abc import Iterator

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.kernel import kernel
from featsel_core.models.scoring import LEAST_PROBABILITY
from featsel_core.work import report

_ROWS_AT_ONCE = 512  # few enough that they are still in the cache for the gradient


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
    fitted = np.empty((outputs, _ROWS_AT_ONCE))
    loss = error = 0.0
    gradient.fill(0.0)
    for start in range(0, rows, _ROWS_AT_ONCE):
        count = min(_ROWS_AT_ONCE, rows - start)
        for k in range(outputs):
            fitted[k].fill(beta[k, -1])
        for j in range(len(used)):
            column = columns[used[j], start : start + count]
            for k in range(outputs):
                coefficient = beta[k, j]
                if coefficient != 0:
                    for i in range(count):
                        fitted[k, i] += coefficient * column[i]

        for i in range(count):
            row, lost, bend = start + i, 0.0, 0.0
            if not logistic:
                missed, bend = (fitted[0, i] - responses[0, row]) ** 2, 1.0
                lost = missed / 2
            else:
                if outputs == 1:
                    logit = fitted[0, i]
                    odds = math.exp(-abs(logit))
                    lost = math.log(1 + odds) + max(logit, 0.0) - responses[0, row] * logit
                    fitted[0, i] = (1.0 if logit > 0 else odds) / (1 + odds)
                else:
                    top, total = fitted[0, i], 0.0
                    for k in range(outputs):
                        top = max(top, fitted[k, i])
                    for k in range(outputs):
                        lost += responses[k, row] * (top - fitted[k, i])
                        fitted[k, i] = math.exp(fitted[k, i] - top)
                        total += fitted[k, i]
                    lost += math.log(total)
                    for k in range(outputs):
                        fitted[k, i] /= total
                for k in range(outputs):
                    bend += fitted[k, i] * (1 - fitted[k, i])
                missed = min(lost, -math.log(LEAST_PROBABILITY))
            loss += training[row] * lost
            error += held_out[row] * missed
            curvature[row] = training[row] * bend
            for k in range(outputs):
                fitted[k, i] = training[row] * (fitted[k, i] - responses[k, row])
                residuals[k, row] = fitted[k, i]
                gradient[k, -1] += fitted[k, i]

        for j in range(len(used)):
            column = columns[used[j], start : start + count]
            for k in range(outputs):
                total = 0.0
                for i in range(count):
                    total += column[i] * fitted[k, i]
                gradient[k, j] += total
    return loss, error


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
