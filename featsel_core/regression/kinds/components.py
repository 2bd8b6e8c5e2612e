"""Principal component regression."""

from dataclasses import dataclass

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import design_of, term_count
from featsel_core.models.curve import Curve
from featsel_core.models.linear.path import SQUARED_ERROR, held_out_error
from featsel_core.models.linear.ridge import RidgeFolds, RidgeSolver
from featsel_core.options import option
from featsel_core.regression.model import Model
from featsel_core.regression.regressor import Regressor
from featsel_core.regression.trace import Trace, centred_fit

MOST_TRIED = 300  # numbers of components; past it they are tried at even intervals


@dataclass(frozen=True, kw_only=True)
class PrincipalComponents(Regressor):
    title = "Principal components"
    summary = "Boils the columns down to a few blends that vary most, and fits a line to those."
    explanation = """
The standardised columns are turned into *principal components*: uncorrelated blends, in order of
how much they vary. Least squares is fitted on the first few, and turned back into a coefficient
for every column. With all components it is least squares.

It helps when many columns measure much the same thing. The components are chosen without looking
at the target, so a quiet one that matters can be lost; and no column is dropped. Left to itself it
takes the number with the lowest held-out error.
"""
    dial = "components"

    components: int | None = option(None, "Components", span=(0, 50), limits=(0, 100_000))

    def learn(self, data: Dataset) -> Model:
        design = design_of(data)
        axes = RidgeFolds.of(data.x, data.y, data.plan, design.matrix)
        most = len(axes.total.squares)
        asked = min(self.components or 0, most)
        counts = np.union1d(np.linspace(0, most, MOST_TRIED).round().astype(np.int64), [asked])
        errors = [
            held_out_error(train, test, _weights(solver, counts)[:, :, None])
            for solver, (train, test) in zip(axes.folds, axes.moments.folds, strict=True)
        ]
        curve = Curve("Components", counts.astype(float), SQUARED_ERROR, np.column_stack(errors))
        at = curve.best if self.components is None else int(np.searchsorted(counts, asked))
        weights = axes.on_terms(_weights(axes.total, counts)[:, :, None])[:, :, 0]
        rule = centred_fit(design, data, weights[at])
        trace = Trace(design.terms, curve.settings, weights)
        return self.model(data, rule, chosen={"components": counts[at]}, curve=curve, details=trace)

    def seconds(self, data: Dataset) -> float:
        return super().seconds(data) + 1e-9 * min(term_count(data), len(data.y)) ** 3


def _weights(solver: RidgeSolver, counts: Ints) -> Floats:
    """Counts by terms. The components are uncorrelated, so each adds its own part."""
    parts = (solver.axes * (solver.pull[:, 0] / solver.squares)).T
    sums = np.cumsum(np.vstack([np.zeros(len(solver.axes)), parts]), axis=0)
    return sums[np.minimum(counts, len(parts))]
