"""Small boosted trees that correct another model's predictions.

The trees are XGBoost's: Newton steps with a penalty of 1 on each leaf. A comparison fits hundreds
of these models to a few columns, where setting up XGBoost would take longer than the fit.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from featsel_core import work
from featsel_core.arrays import Floats, Ints, Mask
from featsel_core.data.dataset import Dataset
from featsel_core.kernel import inlined, kernel
from featsel_core.models.scoring import LEAST_PROBABILITY, Predictor, output_count
from featsel_core.models.trees.bins import GAP
from featsel_core.models.trees.coded import Coded
from featsel_core.models.trees.nodes import Unsigned
from featsel_core.models.trees.splitting import TIE

Cells: TypeAlias = NDArray[np.uint8]  # codes, rows by features
Sums: TypeAlias = NDArray[np.complex128]  # of residuals, with curvatures as the imaginary part

BINS = 32  # so that a set of codes fits in one integer; a category's rarer levels share the last
LEARNING_RATE = 0.2
CELLS_AT_ONCE = 50_000_000  # read between two reports of progress


class Trees(NamedTuple):
    """Full binary trees, by round and output. Node n, from 1, has the children 2n and 2n + 1."""

    feature: Ints
    right: Ints  # a bit for each code that goes right; none where a node is not split
    value: Floats  # of each leaf

    def part(self, start: int, end: int) -> "Trees":
        return Trees(self.feature[start:end], self.right[start:end], self.value[start:end])


@dataclass(frozen=True, eq=False)
class Corrected:
    start: Predictor
    coded: Coded
    trees: Trees

    def predict(self, x: Floats) -> Floats:
        return self.stages(x, [len(self.trees.value)])[0]

    def stages(self, x: Floats, rounds: Sequence[int]) -> list[Floats]:
        """What it predicts after each of these rising numbers of rounds."""
        cells, margins = _cells(self.coded.bins.codes(x)), _margins(self.start, self.coded, x)
        predicted = []
        for start, end in pairwise([0, *rounds]):
            _add_values(self.trees.part(start, end), cells, margins)
            own = softmax(margins, axis=0) if self.coded.classes else margins
            predicted.append(self.coded.in_own_units(own.T))
        return predicted


def fit_corrections(data: Dataset, start: Predictor, depth: int, rounds: int) -> Corrected:
    coded = Coded.of(data, BINS)
    cells, margins = _cells(coded.codes), _margins(start, coded, data.x)
    shape = (rounds, output_count(data), 2**depth)
    trees = Trees(np.zeros(shape, np.int64), np.zeros(shape, np.int64), np.zeros(shape))
    step = 1 + CELLS_AT_ONCE // (cells.size * depth * len(margins))
    for done in range(0, rounds, step):
        work.report(done / rounds)
        _boost(trees.part(done, done + step), cells, data.level_counts > 0, coded.y, margins)
    return Corrected(start, coded, trees)


def _cells(codes: NDArray[np.uint16]) -> Cells:
    return np.minimum(codes, BINS).T.astype(np.uint8, order="C")


def _margins(start: Predictor, coded: Coded, x: Floats) -> Floats:
    """What the trees add to: a line for each class, or one for the standardised target."""
    if coded.classes:
        return np.log(np.maximum(start.predict(x).T, LEAST_PROBABILITY), order="C")
    return (start.predict(x)[None] - coded.centre) / coded.scale


@kernel
def _boost(trees: Trees, cells: Cells, categorical: Mask, y: Floats, margins: Floats) -> None:
    """Fill in `trees`, adding each to `margins`. Of two classes, only the second has trees."""
    rounds, outputs, leaves = trees.value.shape
    pulls = np.empty((outputs, len(y)), dtype=np.complex128)
    sums = np.empty((leaves, cells.shape[1], BINS + 1), dtype=np.complex128)
    rows, spare = np.empty(len(y), dtype=np.uint32), np.empty(len(y), dtype=np.uint32)
    starts, ends = np.empty(2 * leaves, dtype=np.int64), np.empty(2 * leaves, dtype=np.int64)
    starts[1], ends[1] = 0, len(y)  # of each node's stretch of `rows`
    for turn in range(rounds):
        _fill_pulls(y, margins, pulls)
        for k in range(outputs):
            pull, margin = pulls[k], margins[k - outputs]
            for i in range(len(y)):
                rows[i] = i
            _tally(cells, rows, pull, sums[1])
            for node in range(1, leaves):
                j, right = _best_split(sums[node], categorical)
                trees.feature[turn, k, node], trees.right[turn, k, node] = j, right
                own = rows[starts[node] : ends[node]]
                going = _partition(own, cells, j, right, spare)
                starts[2 * node], ends[2 * node + 1] = starts[node], ends[node]
                ends[2 * node] = starts[2 * node + 1] = starts[node] + going
                if 2 * node < leaves:  # the larger child's sums are what the smaller leaves over
                    small = 2 * node + (2 * going > len(own))
                    _tally(cells, rows[starts[small] : ends[small]], pull, sums[small])
                    np.subtract(sums[node], sums[small], sums[small ^ 1])
            for leaf in range(leaves):
                own, total = rows[starts[leaves + leaf] : ends[leaves + leaf]], 0j
                for row in own:
                    total += pull[row]
                value = trees.value[turn, k, leaf] = LEARNING_RATE * total.real / (total.imag + 1)
                for row in own:
                    margin[row] += value


@inlined
def _fill_pulls(y: Floats, margins: Floats, pulls: Sums) -> None:
    """Each row's residual and curvature, for each output."""
    for i in range(len(y)):
        if len(margins) == 1:
            pulls[0, i] = complex(y[i] - margins[0, i], 1.0)
        elif len(margins) == 2:
            share = 1 / (1 + np.exp(margins[0, i] - margins[1, i]))
            pulls[0, i] = complex(y[i] - share, share * (1 - share))
        else:
            total = 0.0
            for k in range(len(margins)):
                pulls[k, i] = odds = np.exp(margins[k, i])
                total += odds
            for k in range(len(margins)):
                share = pulls[k, i].real / total
                pulls[k, i] = complex((y[i] == k) - share, 2 * share * (1 - share))


@inlined
def _tally(cells: Cells, rows: Unsigned, pull: Sums, sums: Sums) -> None:
    sums[:] = 0
    for row in rows:
        amount = pull[row]
        for j in range(np.uint64(cells.shape[1])):
            sums[j, cells[row, j]] += amount


@inlined
def _best_split(sums: Sums, categorical: Mask) -> tuple[int, int]:
    """A feature and the codes to send right: one level, or the numbers up to some code.

    A number's gaps are tried on both sides.
    """
    total = 0j
    for code in range(BINS + 1):
        total += sums[0, code]
    best, feature, right = total.real**2 / (total.imag + 1) + 1e-6, 0, 0
    for j in range(len(sums)):
        has_gaps = not categorical[j] and sums[j, GAP].imag > TIE
        for first in range(1 + has_gaps):
            some = 0j
            for code in range(first, BINS + 1):
                some = sums[j, code] if categorical[j] else some + sums[j, code]
                rest = total - some
                merit = some.real**2 * (rest.imag + 1) + rest.real**2 * (some.imag + 1)
                divisor = (some.imag + 1) * (rest.imag + 1)
                if merit > best * divisor and min(some.imag, rest.imag) >= 1:
                    best, feature = merit / divisor * (1 + TIE), j
                    right = 1 << code if categorical[j] else (2 << code) - 1 - first
    return feature, right


@inlined
def _partition(rows: Unsigned, cells: Cells, j: int, right: int, spare: Unsigned) -> int:
    """Put first the rows that go left, and count them."""
    going = waiting = np.uint64(0)
    for row in rows:
        rows[going] = spare[waiting] = row
        waits = np.uint64((right >> cells[row, j]) & 1)
        going, waiting = going + (waits ^ np.uint64(1)), waiting + waits
    for i in range(waiting):
        rows[going + i] = spare[i]
    return len(rows) - int(waiting)


@kernel
def _add_values(trees: Trees, cells: Cells, margins: Floats) -> None:
    rounds, outputs, leaves = trees.value.shape
    for turn in range(rounds):
        for k in range(outputs):
            feature, right, value = (
                trees.feature[turn, k],
                trees.right[turn, k],
                trees.value[turn, k],
            )
            for i in range(len(cells)):
                node = 1
                while node < leaves:
                    node = 2 * node + ((right[node] >> cells[i, feature[node]]) & 1)
                margins[k - outputs, i] += value[node - leaves]
