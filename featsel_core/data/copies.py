"""Rows that occur more than once, and whether they are copies or repeat by chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from featsel_core.arrays import Floats, Ints, sample

Keys: TypeAlias = NDArray[np.uint64]

_CELLS_AT_ONCE = 200_000
_COLUMNS_TRIED = 2
_ROWS_JUDGED = 2000
_MOST_CELLS_JUDGED = 4_000_000


@dataclass(frozen=True, eq=False)
class Repeats:
    original: Ints  # for each row, the first that equals it
    count: int  # the rows that equal an earlier one
    copied: bool  # too many, or too detailed, to be chance


def repeats(x: Floats, y: NDArray[Any], identifiers: Sequence[Floats] = ()) -> Repeats:
    """Rows repeat when their features and target agree. An identifier that agrees too is proof."""
    if any(_all_differ(column) for column in (y, *x.T[:_COLUMNS_TRIED])):
        return Repeats(np.arange(len(y)), 0, False)
    original = _first_alike(x, y)
    count = int(np.count_nonzero(original != np.arange(len(y))))
    if not count:
        return Repeats(original, 0, False)
    if _beyond_chance(x, y, original):
        return Repeats(original, count, True)
    for identifier in identifiers:
        same = _first_alike(identifier[:, None], original)
        copies = int(np.count_nonzero(same != np.arange(len(y))))
        one_each = len(np.unique(identifier)) == len(y) - copies and not np.isnan(identifier).any()
        if copies and one_each:
            return Repeats(same, copies, True)
    return Repeats(original, count, False)


def _all_differ(column: NDArray[Any]) -> bool:
    """One such column proves that no row repeats. Most others fail on their first rows."""
    for values in (column[:20], column[:2000], column):
        rising = np.sort(values)
        if not (rising[1:] > rising[:-1]).all():
            return False
    return True


def _first_alike(x: Floats, y: NDArray[Any]) -> Ints:
    """For each row, the first with the same x and y.

    Columns are added to the rows' keys in ever larger batches, and in most tables the first
    batch sets every row apart.
    """
    original = np.arange(len(y))
    rows, keys, done = original.copy(), _hashes(y[None].astype(float), -1)[0], 0
    while done < x.shape[1] and len(rows):
        end, step = min(3 * done + 1, x.shape[1]), max(1, _CELLS_AT_ONCE // len(rows))
        for start in range(done, end, step):
            cells = x.T[start : min(start + step, end)]
            keys += _hashes(cells if len(rows) == len(y) else cells[:, rows], start).sum(axis=0)
        rising, done = np.sort(keys), end
        if len(twice := rising[1:][rising[1:] == rising[:-1]]) < len(rows) / 4:
            again = pd.Index(keys).isin(twice)
            rows, keys = rows[again], keys[again]
    same = pd.factorize(keys)[0]  # numbered in order of first appearance
    first = np.flatnonzero(np.diff(np.maximum.accumulate(same), prepend=-1))
    original[rows] = rows[first[same]]
    return original


def _hashes(cells: Floats, first_column: int) -> Keys:
    """For columns by rows: 64 bits a cell, unrelated between columns, so that sums are keys."""
    bits = np.add(cells, 0.0, order="C").view(np.uint64)  # -0.0 becomes 0.0
    bits[np.isnan(cells)] = 1
    bits ^= pd.util.hash_array(np.arange(first_column, first_column + len(cells)))[:, None]
    return pd.util.hash_array(bits.ravel()).reshape(cells.shape)


def _beyond_chance(x: Floats, y: NDArray[Any], original: Ints) -> bool:
    """Chance repeats fall where rows are crowded; copies are as common among lone rows.

    A row is lone if every other differs from it in two columns or more.
    """
    distinct = np.flatnonzero(original == np.arange(len(y)))
    features = sample(x.shape[1], max(30, _MOST_CELLS_JUDGED // len(distinct)))
    columns = [*(x[:, j] for j in features), y.astype(float)]
    variety = np.array([len(np.unique(column)) for column in columns])
    if len(distinct) < 10 or np.log(variety).sum() < np.log(10 * len(y)):
        return False
    if variety.max() >= 0.99 * len(distinct) and variety.max() > len(y) / 20:
        return True
    repeated = np.flatnonzero(np.bincount(original)[distinct] > 1)
    some_repeated = repeated[sample(len(repeated), _ROWS_JUDGED)]
    judged = np.concatenate([some_repeated, sample(len(distinct), _ROWS_JUDGED)])
    hashes = [_hashes(column[None, distinct], j)[0] for j, column in enumerate(columns)]
    keys, lone = sum(hashes), np.ones(len(judged), dtype=bool)
    for column in hashes:
        without = keys - column
        rising, sought = np.sort(without), without[judged]
        lone &= np.searchsorted(rising, sought, "right") - np.searchsorted(rising, sought) == 1
    among_repeated, among_all = np.split(lone, [len(some_repeated)])
    return bool(among_repeated.any() and among_repeated.mean() >= 0.5 * among_all.mean())
