"""Giving every feature the same say in a projection, however many terms it has."""

from dataclasses import dataclass

import numpy as np

from featsel_core.arrays import Floats
from featsel_core.data.blocks import summed_over_rows
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import GAP, VALUE, Design
from featsel_core.models.linear.spectrum import principal_axes, spectrum


@dataclass(frozen=True, eq=False)
class Balance:
    """A symmetric change of the standardised terms that gives each feature a variance of 1.

    A category becomes plain marks for all its levels, the reference too, so that no rare level is
    blown up. A number shares its variance with its gaps in proportion to their rows.
    """

    scale: Floats
    blocks: list[tuple[slice, Floats]]  # for the categories with several terms

    @classmethod
    def of(cls, design: Design, data: Dataset, standardise: bool = True) -> "Balance":
        gaps = data.gaps[design.owner] / len(data.y)
        scale = np.sqrt(np.where(design.holds == GAP, gaps, 1 - gaps))
        if not standardise:
            scale = np.where(design.holds == VALUE, design.scale, scale)
        blocks = []
        for j in np.flatnonzero((data.level_counts > 0) & (np.diff(design.starts) > 1)):
            own = slice(design.starts[j], design.starts[j + 1])
            deviation, share = design.scale[own], design.mean[own]
            total = deviation @ deviation + share.sum() * (1 - share.sum())
            # The reference level's mark is minus the sum of the others.
            values, vectors = np.linalg.eigh(np.diag(deviation**2) + np.outer(deviation, deviation))
            blocks.append((own, (vectors * np.sqrt(values / total)) @ vectors.T))
        return cls(scale, blocks)

    def applied(self, terms: Floats) -> Floats:
        balanced = terms * self.scale if np.any(self.scale != 1) or self.blocks else terms
        for own, mixing in self.blocks:
            balanced[:, own] = terms[:, own] @ mixing
        return balanced

    def principal_axes(self, terms: Floats) -> tuple[Floats, Floats]:
        """Of the balanced terms, of which a long table needs no copy."""
        if terms.shape[1] > len(terms):
            return principal_axes(self.applied(terms))
        gram = summed_over_rows(lambda rows: terms[rows].T @ terms[rows], terms)
        return spectrum(self.applied(self.applied(gram).T))
