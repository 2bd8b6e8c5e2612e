"""Standard errors, intervals and p-values for least-squares coefficients."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import stdtr, stdtrit

from featsel_core.arrays import Floats
from featsel_core.data.dataset import Dataset
from featsel_core.models.linear.qr import Solution
from featsel_core.regression.linear import Linear

CONFIDENCE = 0.95
FEWEST_GROUPS = 5  # that a coefficient must in effect rest on, for its robust error to be shown
MANY_COPIES = 1.5  # of the average row; plain errors are then a fifth too small


def clustered(data: Dataset) -> bool:
    """Whether rows come in groups, or in so many copies that plain errors would mislead."""
    return not data.plan.independent or data.plan.copies >= MANY_COPIES


@dataclass(frozen=True, eq=False)
class Inference:
    """Worked out when first asked for, since the fits inside folds never need it."""

    data: Dataset
    rule: Linear
    solution: Solution

    @cached_property
    def columns(self) -> dict[str, Floats]:
        """For `Model.table`."""
        (error, freedom), value = self._errors, self.rule.coefficients
        with np.errstate(divide="ignore", invalid="ignore"):  # an exact fit has errors of 0
            t = np.where((value == 0) & (error == 0), 0.0, value / error)
        margin = error * stdtrit(freedom, (1 + CONFIDENCE) / 2)
        return {
            "standard_error": error,
            "low": value - margin,
            "high": value + margin,
            "t": t,
            "p": 2 * stdtr(freedom, -np.abs(t)),
        }

    @cached_property
    def notes(self) -> dict[int, str]:
        lacking = np.flatnonzero(np.isnan(self._errors[0])).tolist()
        return self.rule.notes | {
            term: "No standard error: it rests on too few groups."
            for term in lacking
            if term not in self.rule.aliased
        }

    @cached_property
    def _errors(self) -> tuple[Floats, Floats]:
        """Each coefficient's standard error and degrees of freedom."""
        solution = self.solution
        root = self.rule.to_own_units[:, solution.kept] @ solution.root
        if not clustered(self.data):
            freedom = np.full(len(root), float(len(self.data.y) - len(solution.kept)))
            error = np.linalg.norm(root, axis=1) * np.sqrt(solution.residual_squares / freedom)
        else:
            error, freedom = self._by_group(root)
        error[solution.aliased] = np.nan
        return error, freedom

    def _by_group(self, root: Floats) -> tuple[Floats, Floats]:
        """The cluster-robust sandwich.

        A coefficient's degrees of freedom are the number of groups that it in effect rests on,
        since the usual count of all groups gives too small a p where a few of them decide it.
        """
        data, solution = self.data, self.solution
        rows, rank = len(data.y), len(solution.kept)
        terms = np.column_stack([np.ones(rows), self.rule.terms(data.x)])[:, solution.kept]
        residuals = data.y - terms @ solution.weights[solution.kept]
        pull = terms @ solution.root @ root.T  # of each row's target on each coefficient
        member = sparse.csr_array((np.ones(rows), (data.plan.cluster, np.arange(rows))))
        groups, weight = member.shape[0], member @ pull**2
        with np.errstate(invalid="ignore"):  # an aliased term has no weight at all
            effective = weight.sum(axis=0) ** 2 / np.sum(weight**2, axis=0)
        correction = groups / max(groups - 1, 1) * (rows - 1) / (rows - rank)
        error = np.linalg.norm(member @ (pull * residuals[:, None]), axis=0) * np.sqrt(correction)
        freedom = np.minimum(effective, groups - 1)
        return np.where(freedom >= FEWEST_GROUPS, error, np.nan), freedom
