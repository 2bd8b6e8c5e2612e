"""The compiled inner loop of the linear models that have no closed form."""

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.kernel import kernel
from featsel_core.models.linear.losses import LOG_LOSS, evaluate

INTERCEPT_PENALTY = 1e-6  # keeps the intercept of a class with no rows finite


@kernel
def objective(
    weights: Floats,
    penalty: float,
    terms: Floats,
    columns: Ints,
    stretches: Ints,
    y: Floats,
    loss: int,
) -> tuple[float, Floats]:
    """The loss plus penalty / 2 · ‖weights‖², and its gradient. Both arrays are flat."""
    size, gradient = len(columns) + 1, np.empty(len(weights))
    shaped = weights.reshape(-1, size), gradient.reshape(-1, size)
    value = evaluate(shaped[0], shaped[1], terms, columns, stretches, y, loss)
    for at in range(len(weights)):
        pull = (penalty if at % size else INTERCEPT_PENALTY) * weights[at]
        gradient[at] += pull
        value += pull * weights[at] / 2
    return value, gradient


@kernel
def descend(
    weights: Floats,
    inverse: Floats,
    steps: int,
    penalty: float,
    terms: Floats,
    columns: Ints,
    stretches: Ints,
    y: Floats,
    loss: int,
) -> tuple[float, int]:
    """Improve the flat `weights` in place by limited-memory BFGS, from an `inverse` Hessian.

    Returns the objective and the steps taken: fewer than `steps` only if it is at its minimum.
    """
    size, rows = len(weights), 0
    # Moving every class's weights alike changes no probability, so they are kept centred.
    classes = size // (len(columns) + 1) if loss == LOG_LOSS else 1
    _centre(weights, classes)
    for stretch in range(len(stretches)):
        rows += stretches[stretch, 1] - stretches[stretch, 0]
    moves, turns, trial = np.empty((steps, size)), np.empty((steps, size)), np.empty(size)
    value, gradient = objective(weights, penalty, terms, columns, stretches, y, loss)
    for step in range(steps):
        direction = _direction(gradient, inverse, moves[:step], turns[:step], classes)
        promised, length = _dot(gradient, direction), 1.0
        if not promised >= 0:  # rounding has spoilt the inverse
            break
        if promised < 1e-9 * rows:
            _add(weights, -1.0, direction)
            return value - promised / 2, step
        while True:
            for at in range(size):
                trial[at] = weights[at] - length * direction[at]
            lower, turned = objective(trial, penalty, terms, columns, stretches, y, loss)
            if lower <= value - 1e-4 * length * promised:
                break
            length /= 3
            if length < 1e-12:
                return value, steps
        for at in range(size):
            moves[step, at], turns[step, at] = trial[at] - weights[at], turned[at] - gradient[at]
            weights[at] = trial[at]
        value, gradient = lower, turned
    return value, steps


@kernel
def _direction(
    gradient: Floats, inverse: Floats, moves: Floats, turns: Floats, classes: int
) -> Floats:
    """The gradient times the inverse Hessian, corrected by how the gradient turned in each move."""
    rest, direction, size = gradient.copy(), np.empty(len(gradient)), inverse.shape[1]
    shares, bends = np.empty(len(moves)), np.empty(len(moves))
    for step in range(len(moves) - 1, -1, -1):
        bends[step] = _dot(moves[step], turns[step])
        shares[step] = _dot(moves[step], rest) / bends[step]
        _add(rest, -shares[step], turns[step])
    for output in range(len(rest) // size):
        own, block = rest[output * size : (output + 1) * size], inverse[output % len(inverse)]
        for j in range(size):
            direction[output * size + j] = _dot(block[j], own)
    _centre(direction, classes)
    for step in range(len(moves)):
        _add(direction, shares[step] - _dot(turns[step], direction) / bends[step], moves[step])
    return direction


@kernel
def _centre(weights: Floats, classes: int) -> None:
    size = len(weights) // classes
    for j in range(size if classes > 1 else 0):
        mean = 0.0
        for k in range(classes):
            mean += weights[k * size + j] / classes
        for k in range(classes):
            weights[k * size + j] -= mean


@kernel
def _dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for at in range(len(a)):
        total += a[at] * b[at]
    return total


@kernel
def _add(total: Floats, factor: float, vector: Floats) -> None:
    for at in range(len(total)):
        total[at] += factor * vector[at]
