"""The design matrix with each fold's rows together, so that no fold needs a copy of it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import Design
from featsel_core.models.importance import covariance_within


@dataclass(frozen=True, eq=False)
class RowsByBlock:
    order: Ints  # the Dataset's row at each place
    terms: Floats
    y: Floats
    owner: Ints  # as in the Design
    ends: list[int]  # block b of the plan lies from ends[b] up to ends[b + 1]
    past_only: bool

    @classmethod
    def of(cls, data: Dataset, design: Design) -> "RowsByBlock":
        block, terms = data.plan.block, design.matrix(data.x)
        order, ends = np.argsort(block, kind="stable"), [0, *np.bincount(block).cumsum().tolist()]
        for some in np.array_split(terms.T, 16):
            some[:] = some.take(order, axis=1)
        return cls(order, terms, data.y[order], design.owner, ends, data.plan.kind == "time")

    def split(self, fold: int | None) -> tuple[slice | None, range]:
        """The rows that a fold holds out, and all those that it does not train on."""
        if fold is None:
            return None, range(0)
        start, end = self.ends[fold + self.past_only :][:2]
        return slice(start, end), range(start, len(self.y) if self.past_only else end)

    @cached_property
    def covariance(self) -> sparse.csr_array:
        return covariance_within(self.terms, self.owner)
