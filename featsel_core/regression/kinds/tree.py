"""A regression tree, with its depth chosen by cross-validation."""

import math
from dataclasses import dataclass

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.models.curve import Curve
from featsel_core.models.linear.path import SQUARED_ERROR
from featsel_core.models.trees.nodes import LEAF
from featsel_core.models.trees.tree import Tree, fit_tree
from featsel_core.options import option
from featsel_core.regression.model import Model
from featsel_core.regression.regressor import Regressor
from featsel_core.work import parallel, stage

DEEPEST_TRIED = 10


@dataclass(frozen=True, kw_only=True)
class RegressionTree(Regressor):
    title = "Regression tree"
    summary = "Splits the rows by yes-or-no questions and predicts the mean of each group."
    explanation = """
At each node it takes the column and the cut that most lower the sum of squared misses, and does
the same within each side. A leaf predicts the mean of its rows, so the fit is a staircase.

It finds thresholds and interactions unaided and ignores the columns' units, but it draws a straight
line badly, cannot go beyond the values it has seen, and changes a lot from sample to sample. Left
to itself it takes the depth, up to 10, with the lowest held-out error.
"""
    dial = "depth"

    depth: int | None = option(
        None, "Depth", "The most questions asked of a row.", span=(1, 15), limits=(1, 50)
    )
    min_leaf: int = option(
        3, "Fewest rows in a leaf", span=(1, 100), limits=(1, 1_000_000), log=True
    )

    def learn(self, data: Dataset) -> Model:
        if self.depth is not None:
            return self.model(data, self._grown(data, self.depth))

        def errors(split: tuple[Ints, Ints]) -> Floats:
            tree = self._grown(data, DEEPEST_TRIED, split[0])
            return _errors_by_depth(tree, data.x[split[1]], data.y[split[1]])

        with stage(0.0, 0.85):
            by_fold = np.column_stack(parallel(errors, data.plan.splits))
        curve = Curve("Depth", np.arange(1.0, DEEPEST_TRIED + 1), SQUARED_ERROR, by_fold)
        depth = curve.best + 1
        return self.model(data, self._grown(data, depth), chosen={"depth": depth}, curve=curve)

    def _grown(self, data: Dataset, depth: int, rows: Ints | slice = slice(None)) -> Tree:
        return fit_tree(data, rows, max_depth=depth, min_leaf=self.min_leaf)

    def seconds(self, data: Dataset) -> float:
        return (1 if self.depth else 3) * (0.005 + 3.3e-9 * data.x.size * math.log2(len(data.y)))


def _errors_by_depth(tree: Tree, x: Floats, y: Floats) -> Floats:
    """A shallower tree is the top of a deep one, so one walk scores every depth."""
    depth, errors = {0: 0}, np.zeros(DEEPEST_TRIED + 1)
    for node, rows in tree.reached(x).items():
        below = None if tree.feature[node] == LEAF else depth[node] + 1
        errors[depth[node] : below] += np.sum((y[rows] - tree.value[node]) ** 2)
        if below:
            depth[tree.left[node]] = depth[tree.left[node] + 1] = below
    return errors[1:] / len(y)
