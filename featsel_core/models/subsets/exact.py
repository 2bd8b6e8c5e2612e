"""A Dataset as the exact search takes it, and the forward steps that narrow a wide one."""

import numpy as np

from featsel_core.arrays import Floats, Ints, rounded
from featsel_core.models.linear.moments import fold_moments
from featsel_core.models.linear.spectrum import spectrum
from featsel_core.models.linear.squares import added_squares
from featsel_core.models.subsets.branch_and_bound import best_subsets
from featsel_core.models.subsets.criteria import EXACT_FIT
from featsel_core.models.subsets.trials import Trials
from featsel_core.work import report


class ExactProblem:
    """Least squares on the target or on the classes' indicators, with a price on each feature."""

    def __init__(self, trials: Trials, pinned: Ints, free: Ints, prices: Floats) -> None:
        self.trials, self.pinned, self.free = trials, pinned, free
        data, self.responses = trials.data, trials.responses()
        self.outputs, self.moments = self.responses.shape[1], trials.moments
        if data.classes and trials.compact:
            self.moments = fold_moments(data.x, self.responses, data.plan, trials.design.matrix)
        # A criterion is rows · log(squares) + prices, for each output that is free to vary.
        self.factors = np.exp(np.minimum(prices / len(data.y) / max(self.outputs - 1, 1), 10))

    def rows(self, fold: int | None) -> Floats:
        """A fold's centred [terms, responses], or fewer rows with the same cross-products."""
        if self.moments:
            scatter = (self.moments.total if fold is None else self.moments.folds[fold][0]).scatter
            scale = np.ones(len(scatter))
            scale[-self.outputs :] = self.responses.std() or 1.0
            squares, axes = spectrum(scatter / np.outer(scale, scale))
            return (axes * np.sqrt(squares)).T
        solver, order = self.trials.on_rows(fold).solver, self.trials.rows.order
        rows = np.empty((solver.count, solver.terms.shape[1] + self.outputs), order="F")
        solver.training(solver.terms, out=rows[:, : -self.outputs])
        solver.training(self.responses[order], out=rows[:, -self.outputs :])
        rows -= rows.mean(axis=0)
        return rows

    def forward(self, rows: Floats, steps: int) -> tuple[Ints, Ints]:
        """The features that forward steps take, in order, and the others by their promise."""
        terms, responses = rows[:, : -self.outputs], rows[:, -self.outputs :]
        taken, rest, floor = self.pinned, self.free, EXACT_FIT * np.sum(responses**2)
        for step in range(steps + 1):
            report(step / (steps + 1))
            inside = self.trials.columns(taken)
            gains, left = added_squares(terms, self.trials.design.starts, inside, responses)
            after = rounded(np.maximum(left - gains[rest], floor) * self.factors[rest])
            if step == steps:
                break
            taken, rest = np.append(taken, rest[after.argmin()]), np.delete(rest, after.argmin())
        return taken[len(self.pinned) :], rest[np.argsort(after, kind="stable")]

    def best(self, rows: Floats, pool: Ints, most_nodes: float) -> list[Ints]:
        """The best subset of each size, drawn from `pool` and with the pinned features."""
        columns = [*self.trials.columns(self.pinned), *self.trials.columns(pool)]
        rows = rows[:, [*columns, *range(-self.outputs, 0)]]
        widths, factors = self.trials.widths[pool], self.factors[pool]
        found = best_subsets(rows.T @ rows, self.outputs, widths, factors, most_nodes)
        return [np.sort(np.append(self.pinned, pool[subset])) for subset in found]

    def share_explained(self, rows: Floats, subset: Ints) -> float:
        terms, responses = rows[:, self.trials.columns(subset)], rows[:, -self.outputs :]
        fitted = terms @ np.linalg.lstsq(terms, responses, rcond=1e-6)[0]
        return float(np.sum(fitted**2) / (np.sum(responses**2) or 1.0))
