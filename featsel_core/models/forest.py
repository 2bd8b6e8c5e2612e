"""A random forest, with each tree judged on rows that it never saw."""

import math
from dataclasses import dataclass, replace

import numpy as np

from featsel_core import work
from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.models.bins import Codes
from featsel_core.models.growing import Coded, Criterion, grow
from featsel_core.models.nodes import Nodes
from featsel_core.models.permutation import ERROR, SQUARED, Importance, Shuffles, importance_of
from featsel_core.models.scoring import guess


@dataclass(frozen=True, eq=False)
class Member:
    """A tree, and rows that it never saw in random order."""

    tree: Nodes
    unseen: Ints


@dataclass(frozen=True, eq=False)
class Forest:
    """With `by_fold`, each tree grows on one fold's training rows and is judged on the rest."""

    data: Dataset
    trees: int
    criterion: Criterion
    max_depth: int | None
    min_leaf: int
    tried: int
    by_fold: bool
    coded: Coded
    members: tuple[Member, ...] = ()

    def predict(self, x: Floats) -> Floats:
        """For rows encoded like `Dataset.x`: values, or rows by classes of probabilities."""
        return self._mean(self.coded.bins.codes(x), [np.arange(len(x))] * self.trees)

    @property
    def importance(self) -> Floats:
        return self.permutation().mean

    def permutation(self) -> Importance:
        """The rise in each tree's error on its unseen rows when a feature is shuffled."""
        if needs_folds(self.data) and not self.by_fold:
            return replace(self, by_fold=True).grown().permutation()

        def shuffled(first: int) -> Shuffles:
            shuffles = Shuffles(self.data, self.coded, ERROR if self.data.classes else SQUARED)
            work.each(
                lambda member: shuffles.add(member.tree, member.unseen), members[first::parts]
            )
            return shuffles

        members, parts = self.members, work.threads()
        return importance_of(work.parallel(shuffled, range(parts)))

    def unseen_predictions(self) -> Floats:
        """For each row, the prediction of the trees that never saw it."""
        return self._mean(self.coded.codes, [member.unseen for member in self.members])

    def splits(self) -> Floats:
        return np.sum([m.tree.by_feature(len(self.data.names)) for m in self.members], axis=0)

    def gains(self) -> Floats:
        features = len(self.data.names)
        return np.sum([m.tree.by_feature(features, m.tree.gain) for m in self.members], axis=0)

    def grown(self) -> "Forest":
        unit = np.unique(self.data.plan.unit, return_inverse=True)[1]
        seeds = self.data.rng("forest").integers(1, 2**31 - 1, self.trees).tolist()

        def member(index: int) -> Member:
            rng = np.random.default_rng(seeds[index])
            if self.by_fold:
                train, unseen = self.data.plan.splits[index % len(self.data.plan.splits)]
                rows = rng.choice(train, len(train))
            else:
                rows, unseen = _bag(np.arange(len(unit)) if needs_folds(self.data) else unit, rng)
            tree = grow(
                self.coded,
                rows,
                criterion=self.criterion,
                max_depth=self.max_depth,
                min_leaf=self.min_leaf,
                tried=self.tried,
                seed=int(rng.integers(1, 2**31 - 1)),
            )
            return Member(tree, rng.permutation(unseen))

        def several(indices: range) -> list[Member]:
            return work.each(member, indices)

        batches = [range(i, min(i + 10, self.trees)) for i in range(0, self.trees, 10)]
        return replace(
            self, members=tuple(m for some in work.parallel(several, batches) for m in some)
        )

    def _mean(self, codes: Codes, rows_by_tree: list[Ints]) -> Floats:
        """The plain guess has one vote too, so that no probability is 0 and no row has none."""
        rows = codes.shape[1]
        total = guess(self.data, rows) if self.data.classes else np.zeros((rows, 1))
        votes = np.full(rows, 1.0 if self.data.classes else 1e-12)
        for member, asked in zip(self.members, rows_by_tree, strict=True):
            member.tree.add_values(codes, asked, total)
            votes[asked] += 1
        return self.coded.in_own_units(total / votes[:, None])


def fit_forest(
    data: Dataset,
    *,
    trees: int = 100,
    criterion: Criterion = "gini",
    max_depth: int | None = None,
    min_leaf: int | None = None,
    tried: int | None = None,
    by_fold: bool = False,
) -> Forest:
    """By default a split tries √p of the p features, and a leaf has 1 row, or 3 in regression."""
    min_leaf = min_leaf or (1 if data.classes else 3)
    tried = tried or math.ceil(math.sqrt(len(data.names)))
    return Forest(
        data, trees, criterion, max_depth, min_leaf, tried, by_fold, Coded.of(data)
    ).grown()


def needs_folds(data: Dataset) -> bool:
    """Whether only the plan's own folds say which rows are unrelated to a tree's."""
    return data.plan.kind != "shuffled"


def _bag(unit: Ints, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """A bootstrap sample of whole units, and the rows that it leaves out."""
    units = unit.max() + 1
    draws = np.bincount(rng.integers(units, size=units), minlength=units)[unit]
    return np.repeat(np.arange(len(unit)), draws), np.flatnonzero(draws == 0)
