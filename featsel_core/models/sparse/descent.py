"""Block coordinate descent on a quadratic with the group elastic net's penalty.

The penalty is the sum over groups of l1·weight·‖b‖ + l2·‖b‖²/2. Coefficients and gradients are
outputs by terms, and group g has the terms from starts[g] up to starts[g + 1]. A group of weight
0 is not penalised, and one of infinite weight stays at zero. The quadratic's curvature, `gram`, is
in blocks, as `losses.curvature` gives it.
"""

import math

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.kernel import kernel

_MOST_PRODUCTS = 2e9  # in one call, which keeps it under a second


def stiffness(gram: Floats, starts: Ints) -> Floats:
    """The largest curvature within each group, whose inverse is a safe step."""
    sizes, largest = np.diff(starts), np.empty(len(starts) - 1)
    offsets = np.arange(0, gram.shape[1], starts[-1] or 1)  # of the outputs that share a block
    for size in np.unique(sizes):
        own = starts[:-1][sizes == size, None] + (offsets[:, None] + np.arange(size)).ravel()
        blocks = gram[:, own[:, :, None], own[:, None, :]]
        largest[sizes == size] = np.linalg.eigvalsh(blocks)[..., -1].max(axis=0)
    return np.maximum(largest, 1e-10)


@kernel
def assess(
    beta: Floats, gradient: Floats, starts: Ints, weights: Floats, l1: float, l2: float
) -> tuple[float, float]:
    """The penalty at `beta`, and how far its worst group is from optimal, in the units of l1."""
    penalty = worst = 0.0
    for g in range(len(weights)):
        size = miss = 0.0
        for k in range(len(beta)):
            for j in range(starts[g], starts[g + 1]):
                size += beta[k, j] ** 2
        size, pull = math.sqrt(size), 0.0
        if size > 0 and weights[g] > 0:
            penalty += l1 * weights[g] * size + l2 * size**2 / 2
            pull = l1 * weights[g] / size + l2
        for k in range(len(beta)):
            for j in range(starts[g], starts[g + 1]):
                miss += (gradient[k, j] + pull * beta[k, j]) ** 2
        miss = math.sqrt(miss) / max(weights[g], 1.0)
        worst = max(worst, miss - l1 if size == 0 and weights[g] > 0 else miss)
    return penalty, worst


@kernel
def descend(
    gram: Floats,
    scale: float,
    stiff: Floats,
    beta: Floats,
    gradient: Floats,
    starts: Ints,
    weights: Floats,
    l1: float,
    l2: float,
    tolerance: float,
) -> float:
    """Move `beta` to the minimum, in place, and keep `gradient` that of the quadratic there.

    The quadratic's curvature is scale·gram. Sweeps carry Nesterov's momentum,
    dropped whenever the objective rises: correlated terms need a small part of the sweeps then.
    It returns how far from optimal it stopped, as `assess` measures that.
    """
    (outputs, terms), coupled = beta.shape, gram.shape[1] > beta.shape[1]
    flat = gradient.reshape(beta.size)
    last, last_gradient, target = beta.copy(), gradient.copy(), beta.copy()
    last_penalty, worst = assess(beta, gradient, starts, weights, l1, l2)
    run = products = 0
    while worst > tolerance and products < _MOST_PRODUCTS:
        for g in range(len(weights)):
            curvature, size = scale * stiff[g], 0.0
            for k in range(outputs):
                for j in range(starts[g], starts[g + 1]):
                    target[k, j] = curvature * beta[k, j] - gradient[k, j]
                    size += target[k, j] ** 2
            size, shrink = math.sqrt(size), 0.0
            if weights[g] == 0:
                shrink = 1 / curvature
            elif size > l1 * weights[g]:
                shrink = (1 - l1 * weights[g] / size) / (curvature + l2)
            for k in range(outputs):
                block, row = (0, k * terms) if coupled else (k % len(gram), 0)
                touched = flat if coupled else gradient[k]
                for j in range(starts[g], starts[g + 1]):
                    step = scale * (shrink * target[k, j] - beta[k, j])
                    if step != 0:
                        beta[k, j] = shrink * target[k, j]
                        for i in range(len(touched)):
                            touched[i] += step * gram[block, row + j, i]
                        products += len(touched)
        products += 100 * outputs * terms + 10_000  # about what the rest of a sweep costs

        last_worst = worst
        penalty, worst = assess(beta, gradient, starts, weights, l1, l2)
        rise = penalty - last_penalty
        for k in range(outputs):
            for j in range(terms):
                rise += (gradient[k, j] + last_gradient[k, j]) * (beta[k, j] - last[k, j]) / 2
        worse = rise > 0 if abs(rise) > 1e-14 * penalty else worst > last_worst  # lost in rounding
        run = 0 if worse else run + 1
        momentum, last_penalty = max(run - 1, 0) / (run + 2), penalty
        for k in range(outputs):
            for j in range(terms):
                moved, turned = beta[k, j] - last[k, j], gradient[k, j] - last_gradient[k, j]
                last[k, j], last_gradient[k, j] = beta[k, j], gradient[k, j]
                beta[k, j] += momentum * moved
                gradient[k, j] += momentum * turned
    for k in range(outputs):
        for j in range(terms):
            beta[k, j], gradient[k, j] = last[k, j], last_gradient[k, j]
    return worst
