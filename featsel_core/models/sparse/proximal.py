"""Proximal Newton steps: a loss on the rows plus the group elastic net's penalty."""

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.models.linear.losses import HALF_SQUARE, curvature, evaluate, over
from featsel_core.models.linear.rows import Rows
from featsel_core.models.sparse.descent import assess, descend, stiffness
from featsel_core.work import report

_MOST_STEPS = 200
_MOST_COUPLED = 200  # coefficients; with more, the curvature between classes is left out


class ProximalNewton:
    """The fit to some of the terms, moved from one penalty to the next.

    Each step goes to the minimum of a quadratic that stands in for the loss. Its curvature is
    formed again only when the steps lost to its age have cost as much; until then it is rescaled
    to what the last step met. `beta` and the groups in `starts` begin with the intercept.
    """

    drift: Floats  # the turn of the gradient that the quadratic missed at the last penalty
    spare_steps: float  # how many more may be lost before the curvature is formed again

    def __init__(
        self, rows: Rows, columns: Ints, loss: int, beta: Floats, starts: Ints, weights: Floats
    ) -> None:
        self.rows, self.columns, self.loss, self.beta = rows, columns, loss, beta
        self.starts, self.weights, self.problem = starts, weights, over(rows, columns, loss)
        self.value, self.gradient = self._evaluate(beta)
        self._form_curvature()

    def solve(self, l1: float, l2: float, tolerance: float) -> float:
        """For the mean loss. Returns how far from optimal it stopped, in the units of l1."""
        count = self.rows.count
        penalty, tolerance = (self.starts, self.weights, count * l1, count * l2), count * tolerance
        cost, miss = assess(self.beta, self.gradient, *penalty)
        recent, before, foreseen = [self.value + cost], self.gradient, np.zeros(self.beta.shape)
        for step in range(_MOST_STEPS):
            if miss <= tolerance:
                break
            report(0.0)
            if self.spare_steps < 0:
                self._form_curvature()
            start = self.gradient if step else self.gradient + self.drift
            beta, turn = self.beta.copy(), start.copy()
            inner = max(tolerance / 2, 0.0 if self.loss == HALF_SQUARE else miss / 50)
            descend(self.gram, self.scale, self.stiff, beta, turn, *penalty, inner)
            value, gradient = self._evaluate(beta)
            cost, new_miss = assess(beta, gradient, *penalty)
            if value + cost > max(recent[-5:]) * (1 + 1e-12):
                self.scale *= 3  # the step overshot
                continue
            turn -= start
            foreseen += turn / self.scale
            if step:
                self._rescale(beta - self.beta, gradient - self.gradient, turn)
            self.beta, self.gradient, self.value, miss = beta, gradient, value, new_miss
            self.spare_steps -= miss > tolerance
            recent.append(value + cost)
        if len(recent) > 1:
            # The next penalty's move will be like this one, so its first step allows for this.
            self.drift = self.gradient - before - self.scale * foreseen
        return miss / count

    def _evaluate(self, beta: Floats) -> tuple[float, Floats]:
        gradient = np.empty(beta.shape)
        return evaluate(beta, gradient, *self.problem), gradient

    def _rescale(self, move: Floats, turn: Floats, foreseen: Floats) -> None:
        met, expected = float(np.vdot(move, turn)), float(np.vdot(move, foreseen))
        if met > 0 and expected > 0:
            self.scale *= max(met / expected, 0.1)

    def _form_curvature(self) -> None:
        several, size = len(self.beta) > 1, self.beta.size
        coupled = several and size <= min(_MOST_COUPLED, self.rows.count)
        self.gram = curvature(self.rows, self.columns, self.loss, self.beta, coupled)
        self.stiff, self.scale = stiffness(self.gram, self.starts), 1.0
        self.drift = np.zeros(self.beta.shape)
        # It takes about as long as this many passes. Uncoupled classes lose steps at any age.
        self.spare_steps = (8 + self.gram.size / (8 * size)) * (4 if several and not coupled else 1)
