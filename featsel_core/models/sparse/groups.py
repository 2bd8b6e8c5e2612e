"""Terms in groups, a group to a feature, as the penalised methods need them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from featsel_core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Groups:
    """Group g has the terms from starts[g] up to starts[g + 1]."""

    starts: Ints
    degrees: Ints  # how many of each group's terms vary; one that has none is never fitted

    @classmethod
    def lone(cls, terms: int) -> "Groups":
        return cls(np.arange(terms + 1), np.ones(terms, dtype=np.int64))

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(self.starts)

    @cached_property
    def owner(self) -> Ints:
        return np.repeat(np.arange(len(self.degrees)), self.sizes)

    @cached_property
    def weights(self) -> Floats:
        """The root of the degrees of freedom: what noise gives any group's gradient."""
        return np.where(self.degrees > 0, np.sqrt(self.degrees), np.inf)

    def terms(self, group: int) -> slice:
        return slice(self.starts[group], self.starts[group + 1])

    def norms(self, values: Floats) -> Floats:
        """The length of each group's part of `values`, whose last axes are terms and outputs."""
        squares = np.einsum("...k,...k->...", values, values)
        if len(self.degrees) < self.starts[-1]:
            squares = np.add.reduceat(squares, self.starts[:-1], axis=-1)
        return np.sqrt(squares)

    def originals(self, terms: Floats) -> Ints:
        """For each orthonormal group, the first that spans the same space: itself, unless a copy.

        Groups with the same span, and only those, take the same share of any random vector.
        `terms` is rows by terms, or their covariance.
        """
        probes = np.random.default_rng(0).standard_normal((3, len(terms))) / np.sqrt(len(terms))
        shares = self.norms((probes @ terms)[:, :, None]).round(8)
        order = np.lexsort(shares)
        new = np.any(np.diff(shares[:, order], prepend=-1.0), axis=0)
        first = np.empty_like(order)
        first[order] = order[new][np.cumsum(new) - 1]
        return np.where(self.degrees > 0, first, np.arange(len(first)))
