"""Locally weighted regression with a Gaussian kernel."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.distance import cdist

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import design_matrix, term_count
from featsel_core.data.sampling import sampled
from featsel_core.messages import DataError, Notice
from featsel_core.models.curve import Curve
from featsel_core.models.linear.path import SQUARED_ERROR
from featsel_core.options import option
from featsel_core.regression.model import Model
from featsel_core.regression.neighbourhood import Neighbourhood
from featsel_core.regression.regressor import Regressor
from featsel_core.work import each

MOST_ROWS = 5000
MOST_TERMS = 40
MOST_BANDWIDTHS = 20
_TUNING_WORK = 1.5e9  # held-out rows × rows × pairs of terms, past which fewer rows are held out


@dataclass(frozen=True, kw_only=True)
class LocallyWeighted(Regressor):
    title = "Locally weighted"
    summary = "Fits a fresh line for every prediction, listening most to the rows nearby."
    explanation = r"""
To predict at a point it fits weighted least squares, giving a row at distance $d$ the weight
$\exp(-d^2 / 2k^2)$. A large $k$ weighs all rows alike and gives the ordinary line. A small $k$
hears only the nearest rows and follows their noise. Left to itself it takes the $k$ with the
lowest held-out error.

There are no coefficients: the rows *are* the model, and a saved file holds them. Where the rows
that have weight cannot fix a line, a prediction is held within ten local standard deviations of the
local mean. With many columns no row is near any other, so it takes at most 40 terms. Past 5,000
rows it uses a sample unless told otherwise.
"""
    dial = "k"
    dial_restrains = True

    k: float | None = option(
        None,
        "Bandwidth k",
        "How far away a row still counts; in standard deviations, if the columns are scaled.",
        span=(0.01, 30.0),
        limits=(1e-12, 1e12),
        log=True,
    )
    scaling: bool = option(
        True,
        "Scale the columns",
        "Without it, the column with the largest units decides what is near.",
    )
    all_rows: bool = option(False, "Use all rows", f"Otherwise a sample of {MOST_ROWS:,} at most.")

    def learn(self, data: Dataset) -> Model:
        data, notices = sampled(data, len(data.y) if self.all_rows else MOST_ROWS)
        design, z = design_matrix(data)
        if z.shape[1] > MOST_TERMS:
            raise DataError(
                f"Locally weighted regression takes at most {MOST_TERMS} terms, and this table has "
                f"{z.shape[1]:,}. Start from a selection of fewer columns, or use ridge."
            )
        if not self.scaling:
            design, z = replace(design, scale=np.ones_like(design.scale)), z * design.scale
        rule = Neighbourhood(design, np.asfortranarray(z), data.y, self.k or 1.0)
        if self.k is not None:
            return self.model(data, rule, notices=notices)
        share = self._share_held_out(*z.shape)
        if share < 1:
            message = f"k was chosen on {share:.0%} of each fold's rows. “Use all rows” is slower."
            notices.append(Notice("sampled", (), message))
        curve = self._curve(rule, data, share)
        k = float(curve.settings[curve.best])
        return self.model(data, replace(rule, k=k), chosen={"k": k}, curve=curve, notices=notices)

    def _curve(self, rule: Neighbourhood, data: Dataset, share: float) -> Curve:
        bandwidths = bandwidths_for(rule.z)

        def errors(split: tuple[Ints, Ints]) -> Floats:
            train, test = split
            test = data.rng("local").permutation(test)[: int(np.ceil(share * len(test)))]
            fold = replace(rule, z=rule.z[train], y=rule.y[train], k=bandwidths[0])
            return np.mean((fold.sweep(rule.z[test], len(bandwidths)) - rule.y[test]) ** 2, axis=1)

        by_fold = np.column_stack(each(errors, data.plan.splits))
        return Curve("Bandwidth k", bandwidths, SQUARED_ERROR, by_fold)

    def _share_held_out(self, rows: int, terms: int) -> float:
        return 1.0 if self.all_rows else min(1.0, _TUNING_WORK / (rows**2 * _pairs(terms)))

    def seconds(self, data: Dataset) -> float:
        """It includes predicting every row once, which is where this model does its work."""
        rows, terms = len(data.y), term_count(data)
        if terms > MOST_TERMS:
            return super().seconds(data)
        kept = rows if self.all_rows else min(rows, MOST_ROWS)
        points = rows + (0 if self.k else 10 * kept * self._share_held_out(kept, terms))
        return 0.01 + points * (kept * (6e-10 + 1.5e-11 * _pairs(terms)) + 1e-8 * terms**2)


def _pairs(terms: int) -> int:
    return (terms + 2) * (terms + 3) // 2


def bandwidths_for(z: Floats) -> Floats:
    """Falling by √2, from one that spans the table to one that barely reaches the next row."""
    spread = np.sqrt(np.sum(z.var(axis=0))) or 1.0
    distances = cdist(z[:: len(z) // 100 + 1], z)
    nearest = np.median(np.min(distances, axis=1, where=distances > 0, initial=spread))
    count = min(int(2 * np.log2(8 * spread / nearest)) + 1, MOST_BANDWIDTHS)
    return 4 * spread * 0.5 ** (np.arange(count) / 2)
