"""Block coordinate descent on a quadratic with the group elastic net's penalty.

The penalty is the sum over groups of l1·weight·‖b‖ + l2·‖b‖²/2. Coefficients and gradients are
outputs by terms, and group g has the terms from starts[g] up to starts[g + 1]. A group of weight
0 is not penalised, and one of infinite weight stays at zero.
"""

import math

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.kernel import kernel

_MOST_PRODUCTS = 2e9  # in one call, which keeps it under a second


class Bowl:
    """A quadratic that stands in for the loss near a point.

    `gram` is terms by terms, the same for every output, or else has each term's outputs in turn.
    """

    def __init__(self, gram: Floats, starts: Ints, weights: Floats, outputs: int) -> None:
        self.coupled = len(gram) // starts[-1]
        self.gram, self.starts, self.weights = gram, starts * self.coupled, weights
        self.stiff, self.scale = stiffness(gram, self.starts), 1.0
        # Forming it takes about as long as this many passes over the rows.
        self.cost = 5 + len(gram) ** 2 / (12 * outputs * (starts[-1] + 30))

    def minimum(
        self, beta: Floats, gradient: Floats, l1: float, l2: float, tolerance: float
    ) -> tuple[Floats, Floats]:
        """Where the bowl through `beta` and the penalty are lowest, and its gradient there."""
        shape = (len(beta) // self.coupled, len(self.gram))
        low, slope = (np.array(a.reshape(shape, order="F"), order="C") for a in (beta, gradient))
        penalty = (self.starts, self.weights, l1, l2)
        descend(self.gram, self.scale, self.stiff, low, slope, *penalty, tolerance)
        low, slope = (np.ascontiguousarray(a.reshape(beta.shape, order="F")) for a in (low, slope))
        return low, slope


def stiffness(gram: Floats, starts: Ints) -> Floats:
    """The largest curvature within each group, whose inverse is a safe step."""
    sizes, largest = np.diff(starts), gram.diagonal()[starts[:-1]]
    for size in np.unique(sizes[sizes > 1]):
        terms = starts[:-1][sizes == size, None] + np.arange(size)
        blocks = gram[terms[:, :, None], terms[:, None, :]]
        largest[sizes == size] = np.linalg.eigvalsh(blocks)[:, -1]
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

    The quadratic's curvature is scale·gram for each output. Sweeps carry Nesterov's momentum,
    dropped whenever the objective rises: correlated terms need a small part of the sweeps then.
    It returns how far from optimal it stopped, as `assess` measures that.
    """
    outputs, terms = beta.shape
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
            for j in range(starts[g], starts[g + 1]):
                for k in range(outputs):
                    step = scale * (shrink * target[k, j] - beta[k, j])
                    if step != 0:
                        beta[k, j] = shrink * target[k, j]
                        for i in range(terms):
                            gradient[k, i] += step * gram[j, i]
                        products += terms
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
