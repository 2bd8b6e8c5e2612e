"""A fitted linear model, and its coefficients in the data's own units."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

import numpy as np
from scipy import sparse

from featsel_core.arrays import Floats
from featsel_core.data.design import Design
from featsel_core.messages import listed
from featsel_core.regression.bases import Basis, Product, expanded

INTERCEPT = "(intercept)"
_CELLS_AT_ONCE = 500_000


@dataclass(frozen=True, eq=False)
class Linear:
    """Positions count the intercept, the standardised terms, and then the bases.

    `aliased` has each term that was left out of the fit, with the terms that determine it.
    """

    design: Design
    weights: Floats
    bases: tuple[Basis, ...] = ()
    aliased: Mapping[int, list[int]] = field(default_factory=dict)

    @cached_property
    def names(self) -> list[str]:
        return [INTERCEPT, *self.design.terms, *(basis.name(self.design) for basis in self.bases)]

    @cached_property
    def notes(self) -> dict[int, str]:
        """What to say beside each term that is caught in a dependency."""
        notes, covered = {}, dict[int, list[str]]()
        for term, partners in self.aliased.items():
            others = listed([self.names[partner] for partner in partners], most=3)
            cause = f"it follows from {others}" if partners else "it never varies"
            notes[term] = f"Cannot be estimated: {cause}."
            for partner in partners:
                covered.setdefault(partner, []).append(self.names[term])
        shared = {t: f"Includes the effect of {listed(n, most=3)}." for t, n in covered.items()}
        return notes | shared

    def columns_of(self, position: int) -> list[str]:
        """The user's columns that a term is made from."""
        owner = self.design.owner
        if position <= len(owner):
            return [self.design.schema[owner[position - 1]].name]
        basis = self.bases[position - 1 - len(owner)]
        terms = dict.fromkeys(basis.factors if isinstance(basis, Product) else [basis.term])
        return [self.design.schema[owner[term]].name for term in terms]

    def terms(self, x: Floats) -> Floats:
        return expanded(self.design, self.bases, x)

    def predict(self, x: Floats) -> Floats:
        blocks = np.array_split(x, len(x) * len(self.weights) // _CELLS_AT_ONCE + 1)
        return self.weights[0] + np.concatenate([self.terms(b) @ self.weights[1:] for b in blocks])

    @cached_property
    def coefficients(self) -> Floats:
        """In the data's own units; NaN for a term that was left out."""
        values = self.to_own_units @ self.weights
        values[[term for term in self.aliased if values[term] == 0]] = np.nan
        return values

    @cached_property
    def to_own_units(self) -> sparse.csr_array:
        """The matrix from weights to coefficients: each product of (x − mean) / scale, opened."""
        mean, scale = self.design.mean, self.design.scale
        plain = [(), *((term,) for term in range(len(mean)))]
        monomials = [*plain, *(b.factors if isinstance(b, Product) else None for b in self.bases)]
        position = {factors: place for place, factors in enumerate(monomials)}
        entries = []
        for column, factors in enumerate(monomials):
            if factors is None:
                entries.append((1.0, column, column))
                continue
            powers = Counter(factors)
            for taken in product(*(range(power + 1) for power in powers.values())):
                share, remaining = 1.0, list[int]()
                for (term, power), k in zip(powers.items(), taken, strict=True):
                    offset = (-mean[term] / scale[term]) ** (power - k)
                    share *= math.comb(power, k) * offset / scale[term] ** k
                    remaining += [term] * k
                entries.append((share, position[tuple(remaining)], column))
        shares, rows, columns = zip(*entries, strict=True)
        return sparse.csr_array((shares, (rows, columns)), shape=(len(monomials),) * 2)
