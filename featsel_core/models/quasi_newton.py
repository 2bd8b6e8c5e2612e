"""The compiled inner loop of the linear models that have no closed form."""

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.kernel import kernel

LOG_LOSS, SQUARED_HINGE, SQUARED_TUBE = 0, 1, 2
TUBE = 0.1  # the errors that cost an SVM nothing, in standard deviations of the target
INTERCEPT_PENALTY = 1e-6  # keeps the intercept of a class with no rows finite

BLOCK = 512  # rows at once: they stay in cache, and a product of that many (1 + e⁻ˣ) is finite


@kernel
def _to_slopes(loss: int, y: Floats, scores: Floats) -> float:
    """Replace the scores (outputs by rows) with the loss's derivatives, and return the loss."""
    outputs, value = len(scores), 0.0
    if loss == LOG_LOSS and outputs == 1:
        product = 1.0
        for i in range(len(y)):
            score = scores[0, i]
            odds = np.exp(-abs(score))
            product *= 1 + odds
            value += max(score, 0.0) - y[i] * score
            scores[0, i] = (1.0 if score > 0 else odds) / (1 + odds) - y[i]
        return value + np.log(product)
    for i in range(len(y)):
        if loss == LOG_LOSS:
            top, total = scores[0, i], 0.0
            for o in range(outputs):
                top = max(top, scores[o, i])
            value += top - scores[int(y[i]), i]
            for o in range(outputs):
                scores[o, i] = np.exp(scores[o, i] - top)
                total += scores[o, i]
            for o in range(outputs):
                scores[o, i] = scores[o, i] / total - (o == y[i])
            value += np.log(total)
            continue
        for o in range(outputs):
            if loss == SQUARED_HINGE:
                side = 1.0 if y[i] == o + (outputs == 1) else -1.0
                short = max(1 - side * scores[o, i], 0.0)
            else:
                side = 1.0 if y[i] > scores[o, i] else -1.0
                short = max(abs(y[i] - scores[o, i]) - TUBE, 0.0)
            value += short * short
            scores[o, i] = -2 * side * short
    return value


@kernel
def objective(
    weights: Floats,
    terms: Floats,
    columns: Ints,
    blocks: Ints,
    y: Floats,
    loss: int,
    penalty: float,
) -> tuple[float, Floats]:
    """The loss plus penalty / 2 · ‖weights‖², and its gradient.

    `terms` is terms by rows. `weights` is flat: the intercepts, then each column's weights.
    `blocks` gives the start and the end of each stretch of training rows.
    """
    outputs = len(weights) // (len(columns) + 1)
    scores, gradient, value = np.empty((outputs, BLOCK)), np.empty(len(weights)), 0.0
    for at in range(len(weights)):
        gradient[at] = (INTERCEPT_PENALTY if at < outputs else penalty) * weights[at]
        value += gradient[at] * weights[at] / 2
    for block in range(len(blocks)):
        start, rows = blocks[block, 0], blocks[block, 1] - blocks[block, 0]
        for o in range(outputs):
            for i in range(rows):
                scores[o, i] = weights[o]
        for c in range(len(columns)):
            term = terms[columns[c], start : start + rows]
            for o in range(outputs):
                weight, score = weights[(c + 1) * outputs + o], scores[o]
                for i in range(rows):
                    score[i] += weight * term[i]
        value += _to_slopes(loss, y[start : start + rows], scores)
        for o in range(outputs):
            total = 0.0
            for i in range(rows):
                total += scores[o, i]
            gradient[o] += total
        for c in range(len(columns)):
            term = terms[columns[c], start : start + rows]
            for o in range(outputs):
                total, slope = 0.0, scores[o]
                for i in range(rows):
                    total += slope[i] * term[i]
                gradient[(c + 1) * outputs + o] += total
    return value, gradient


@kernel
def descend(
    weights: Floats,
    inverse: Floats,
    steps: int,
    terms: Floats,
    columns: Ints,
    blocks: Ints,
    y: Floats,
    loss: int,
    penalty: float,
) -> tuple[float, bool]:
    """Take quasi-Newton (BFGS) steps, improving `weights` and the `inverse` Hessian in place.

    Returns the objective, and whether it is at its minimum.
    """
    size, rows = len(weights), np.sum(blocks[:, 1] - blocks[:, 0])
    trial, change = np.empty(size), np.empty(size)
    value, gradient = objective(weights, terms, columns, blocks, y, loss, penalty)
    for _ in range(steps):
        direction = np.dot(inverse, gradient)
        promised = np.dot(gradient, direction)
        if promised < 0:  # rounding has spoilt the inverse
            break
        if promised < 1e-9 * rows:
            for at in range(size):
                weights[at] -= direction[at]
            return value - promised / 2, True
        length = 1.0
        while True:
            for at in range(size):
                trial[at] = weights[at] - length * direction[at]
            lower, turned = objective(trial, terms, columns, blocks, y, loss, penalty)
            if lower <= value - 1e-4 * length * promised:
                break
            length /= 3
            if length < 1e-12:
                return value, False
        for at in range(size):
            direction[at] *= -length
            change[at], weights[at] = turned[at] - gradient[at], trial[at]
        value, gradient = lower, turned
        curvature, expected = np.dot(direction, change), np.dot(inverse, change)
        stretch = (1 + np.dot(change, expected) / curvature) / 2
        for at in range(size):
            expected[at] = (stretch * direction[at] - expected[at]) / curvature
        for a in range(size):
            row, moved, missed = inverse[a], direction[a], expected[a]
            for b in range(size):
                row[b] += moved * expected[b] + missed * direction[b]
    return value, False
