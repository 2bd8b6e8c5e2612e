"""How closely features follow one another, from 0 to 1, for any mix of types.

With each feature as an orthonormal set of terms, the squared cross-products of two features,
over the smaller number of terms, are r² for two numbers, the squared correlation ratio for a
number and a category, and Cramér's V² for two categories. What further levels add by chance is
taken off. A number's gaps sit at its mean, so it follows another only where both are filled.
"""

from dataclasses import dataclass, replace

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import GAP, Design, design_of
from featsel_core.data.ranges import ranges_of


@dataclass(frozen=True, eq=False)
class Associations:
    terms: Floats  # terms by rows; those of one feature are adjacent and orthonormal
    widths: Ints  # each feature's number of terms

    @classmethod
    def of(cls, data: Dataset) -> "Associations":
        design = _without_gap_terms(design_of(data), data)
        terms, owner = design.matrix(data.x).T, design.owner
        terms /= np.sqrt(len(data.y))
        widths = np.bincount(owner)
        for end, width in zip(np.cumsum(widths)[widths > 1], widths[widths > 1], strict=True):
            block = terms[end - width : end]
            block[:] = np.linalg.inv(np.linalg.cholesky(block @ block.T)) @ block
        return cls(terms, widths)

    def matrix(self) -> Floats:
        """Features by features, in name order. A constant has 0 throughout."""
        return self._strength(self.terms, self.widths)

    def row(self, feature: int) -> Floats:
        """One row of `matrix`, for tables too wide for all of it."""
        start, width = self.widths[:feature].sum(), self.widths[[feature]]
        return self._strength(self.terms[start : start + width[0]], width)[0]

    def _strength(self, terms: Floats, widths: Ints) -> Floats:
        shared = np.square(terms @ self.terms.T)
        for axis, sizes in enumerate((widths, self.widths)):
            if (sizes > 1).any():
                shared = np.add.reduceat(shared, np.cumsum(sizes) - sizes, axis=axis)
        chance = (np.outer(widths, self.widths) - 1) / max(self.terms.shape[1] - 1, 1)
        room = np.minimum.outer(widths, self.widths) - chance
        return np.sqrt(np.clip((shared - chance) / np.maximum(room, 1e-9), 0, 1))


def _without_gap_terms(design: Design, data: Dataset) -> Design:
    """A number keeps one term: its values or, if those are all alike, its gaps."""
    gap_terms = np.flatnonzero(design.holds == GAP)
    if not len(gap_terms):
        return design
    low, high, _ = ranges_of(data.x)
    dropped = np.where((low < high)[design.owner[gap_terms]], gap_terms, gap_terms - 1)
    kept = np.delete(np.arange(len(design.owner)), dropped)
    owner, holds = design.owner[kept], design.holds[kept]
    return replace(
        design, owner=owner, holds=holds, mean=design.mean[kept], scale=design.scale[kept]
    )
