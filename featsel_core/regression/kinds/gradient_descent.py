"""Least squares found by walking downhill, with the walk kept for drawing."""

from dataclasses import dataclass

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import design_of, term_count
from featsel_core.messages import Notice, counted
from featsel_core.models.linear.qr import triangle
from featsel_core.options import option
from featsel_core.regression.linear import INTERCEPT, Linear
from featsel_core.regression.model import Model
from featsel_core.regression.regressor import Regressor
from featsel_core.work import report

_RUNAWAY = 1e6  # times the starting cost, at which a diverging walk is stopped
_CLOSE = 1e-3  # a cost within this share of the lowest has arrived


@dataclass(frozen=True, eq=False)
class Descent:
    """The walk, in the coefficients that were walked on: standardised ones if `scaled`."""

    names: list[str]
    scaled: bool
    step: float
    largest_step: float  # any larger one diverges
    costs: Floats  # before the first step, and after each
    visited: Ints  # the iterations at which `path` was kept
    path: Floats  # those iterations by coefficients
    best: Floats  # the normal equation's answer
    lowest_cost: float
    factor: Floats  # the cost is lowest_cost + ‖factor (b − best)‖² / 2

    @property
    def diverges(self) -> bool:
        return self.step > self.largest_step

    @property
    def arrival(self) -> int | None:
        """The first iteration at the bottom of the bowl."""
        close = self.lowest_cost * (1 + _CLOSE) + 1e-14 * self.costs[0]
        return (
            None if self.diverges or self.costs[-1] > close else int(np.argmax(self.costs <= close))
        )

    @property
    def longest_pair(self) -> tuple[int, int]:
        """The coefficients to draw: the two with farthest to go, or intercept and slope."""
        if len(self.best) == 2:
            return 0, 1
        first, second = 1 + np.argsort(-np.abs(self.best[1:]), kind="stable")[:2]
        return int(first), int(second)

    @property
    def sentence(self) -> str:
        if self.diverges:
            return (
                f"It diverges. A step of {self.step:.3g} jumps across the bowl and lands higher "
                f"than it began, so each jump is longer than the last. Any step below "
                f"{self.largest_step:.3g} is safe here."
            )
        if self.arrival is not None:
            return (
                f"It reaches the normal equation's answer in {counted(self.arrival, 'iteration')}. "
                f"A step above {self.largest_step:.3g} would diverge."
            )
        remedy = f"Take more iterations, or another step below {self.largest_step:.3g}."
        unscaled = "Unscaled columns make the bowl a narrow valley, along which it can only crawl."
        return (
            f"After {counted(len(self.costs) - 1, 'iteration')} it has not arrived: the cost is "
            f"{self.costs[-1]:.4g}, and the normal equation reaches {self.lowest_cost:.4g}. "
            + (remedy if self.scaled else unscaled)
        )

    def bowl(self, pair: tuple[int, int], first: Floats, second: Floats) -> Floats:
        """The cost over a grid of two coefficients, with the others at their best values."""
        (a, b), (_, c) = self.factor[:, pair].T @ self.factor[:, pair]
        u, v = first - self.best[pair[0]], (second - self.best[pair[1]])[:, None]
        return self.lowest_cost + np.maximum(a * u**2 + 2 * b * u * v + c * v**2, 0.0) / 2


@dataclass(frozen=True, kw_only=True)
class GradientDescent(Regressor):
    title = "Gradient descent"
    summary = "Looks for the least-squares line by starting at zero and stepping downhill."
    explanation = r"""
The cost $J(b) = \frac{1}{2n}\sum_i (\hat y_i - y_i)^2$ is a bowl over the coefficients. Each
iteration moves them against its slope: $b \leftarrow b - \alpha\,X^\top (Xb - y) / n$.

A small step $\alpha$ is slow. One above $2/L$, where $L$ is the bowl's sharpest curvature,
overshoots by more each time and *diverges*. Columns in different units stretch the bowl into a
valley: the step must be tiny to suit its steep sides, and then gets nowhere along its floor.
Scaling makes the bowl rounder. Left to itself it takes a step of $0.5/L$. Every coefficient starts
at 0, except that with several scaled columns the intercept starts at its known answer, the mean.

The normal equation jumps straight to the bottom. Descent matters for models that have no such
formula.
"""
    dial = "iterations"

    step: float | None = option(
        None,
        "Step size",
        "How far each iteration moves, as a multiple of the slope.",
        span=(1e-7, 3.0),
        limits=(1e-100, 1e6),
        log=True,
    )
    iterations: int = option(1000, "Iterations", span=(1, 5000), limits=(1, 1_000_000), log=True)
    scaling: bool = option(
        True, "Scale the columns", "Give each column mean 0 and standard deviation 1 first."
    )

    def learn(self, data: Dataset) -> Model:
        design = design_of(data)
        # The triangle has the same cost and gradient as the rows, in far fewer of them.
        compact = triangle(data.x, data.y, design.matrix) / np.sqrt(len(data.y))
        factor, response = compact[:, :-1], compact[:, -1]
        best = np.linalg.lstsq(factor, response, rcond=1e-10)[0]
        lowest = float(np.sum((factor @ best - response) ** 2) / 2)
        mean, scale = np.append(0.0, design.mean), np.append(1.0, design.scale)
        if not self.scaling:
            factor, best = factor * scale + factor[:, :1] * mean, best / scale
            best[0] -= best @ mean
        largest = 2 / float(np.linalg.norm(factor, 2)) ** 2
        step = self.step or largest / 4
        start = np.zeros(len(best))
        if self.scaling and len(best) > 2:  # or many similar columns would leave it far behind
            start[0] = data.y.mean()
        costs, visited, path = _walk(factor, response, start, step, self.iterations)
        names = [INTERCEPT, *design.terms]
        walk = Descent(
            names, self.scaling, step, largest, costs, visited, path, best, lowest, factor
        )
        weights = path[-1].copy()
        if not self.scaling:
            weights[0] += weights @ mean
            weights *= scale
        kind = "diverged" if walk.diverges else "unfinished"
        notices = [Notice(kind, (), walk.sentence)] if walk.arrival is None else []
        rule = Linear(design, weights)
        return self.model(data, rule, chosen={"step": step}, details=walk, notices=notices)

    def seconds(self, data: Dataset) -> float:
        cells = term_count(data) * min(term_count(data), len(data.y))
        return 3 * super().seconds(data) + self.iterations * (4e-6 + 4e-10 * cells)


def _walk(
    factor: Floats, response: Floats, weights: Floats, step: float, iterations: int
) -> tuple[Floats, Ints, Floats]:
    """Every cost, and the coefficients at first after each step and then ever more sparsely."""
    costs, path, due = list[float](), dict[int, Floats](), 0
    for iteration in range(iterations + 1):
        miss = factor @ weights - response
        costs.append(float(miss @ miss) / 2)
        last = iteration == iterations or costs[-1] > _RUNAWAY * costs[0]
        if last or iteration == due:
            report(iteration / iterations)
            path[iteration], due = weights, due + 1 + 2 * (iteration // 25)
        if last:
            break
        weights = weights - step * (miss @ factor)
    return np.array(costs), np.array(list(path)), np.array(list(path.values()))
