"""Rows that occur more than once, and whether they are copies or repeat by chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from featsel_core.arrays import Floats, Ints, Mask
from featsel_core.data.audit.neighbours import sample

Keys: TypeAlias = NDArray[np.uint64]

_CELLS_AT_ONCE = 2_000_000
_MOST_CELLS_JUDGED = 4_000_000


@dataclass(frozen=True, eq=False)
class Repeats:
    original: Ints  # for each row, the first that equals it
    count: int  # the rows that equal an earlier one
    copied: bool  # too many, or too detailed, to be chance


def repeats(x: Floats, y: NDArray[Any], identifiers: Sequence[Floats] = ()) -> Repeats:
    """Rows repeat when their features and target agree. An identifier that agrees too is proof."""
    original = first_alike(x, y)
    count = int(np.count_nonzero(original != np.arange(len(y))))
    if not count:
        return Repeats(original, 0, False)
    if _beyond_chance(x, y, original):
        return Repeats(original, count, True)
    for identifier in identifiers:
        same = first_alike(identifier[:, None], original)
        copies = int(np.count_nonzero(same != np.arange(len(y))))
        if (
            copies
            and len(pd.unique(identifier)) == len(y) - copies
            and not np.isnan(identifier).any()
        ):
            return Repeats(same, copies, True)
    return Repeats(original, count, False)


def first_alike(x: Floats, y: NDArray[Any]) -> Ints:
    """For each row, the first with the same x and y.

    A row is dropped from the search as soon as the columns seen so far set it apart.
    """
    original = np.arange(len(y))
    rows, keys, done = original.copy(), _hashes(y[None].astype(float), -1)[0], 0
    while done < x.shape[1] and len(rows):
        width = min(done + 1, max(1, _CELLS_AT_ONCE // len(rows)))
        keys += _hashes(x.T[done : done + width].take(rows, axis=1), done).sum(axis=0)
        again = _occurs_again(keys)
        rows, keys, done = rows[again], keys[again], done + width
    _, first, same = np.unique(keys, return_index=True, return_inverse=True)
    original[rows] = rows[first[same]]
    return original


def _hashes(cells: Floats, first_column: int) -> Keys:
    """For columns by rows: 64 bits a cell, unrelated between columns, so that sums are keys."""
    bits = np.where(np.isnan(cells), np.inf, cells + 0.0).view(np.uint64)  # -0.0 becomes 0.0
    salts = pd.util.hash_array(np.arange(first_column, first_column + len(cells)))
    return pd.util.hash_array((bits ^ salts[:, None]).ravel()).reshape(cells.shape)


def _occurs_again(keys: Keys) -> Mask:
    rising = np.sort(keys)
    if (rising[1:] != rising[:-1]).all():
        return np.zeros(len(keys), dtype=bool)
    return pd.Index(keys).duplicated(keep=False)


def _beyond_chance(x: Floats, y: NDArray[Any], original: Ints) -> bool:
    """Chance repeats fall where rows are crowded; copies are as common among lone rows.

    A row is crowded if another differs from it in one column only.
    """
    distinct = np.flatnonzero(original == np.arange(len(y)))
    repeated = np.bincount(original)[distinct] > 1
    columns = sample(x.shape[1], max(30, _MOST_CELLS_JUDGED // len(distinct)))
    cells = np.vstack([x.T[np.ix_(columns, distinct)], y[distinct]])
    variety = np.array([len(pd.unique(column)) for column in cells])
    if len(distinct) < 10 or np.log(variety).sum() < np.log(10 * len(y)):
        return False
    if variety.max() >= 0.99 * len(distinct) and variety.max() > len(y) / 20:
        return True
    hashes = _hashes(cells, 0)
    keys, crowded = hashes.sum(axis=0), np.zeros(len(distinct), dtype=bool)
    for column in hashes:
        crowded |= _occurs_again(keys - column)
    return not crowded.all() and bool(repeated[~crowded].mean() >= 0.5 * repeated.mean())
