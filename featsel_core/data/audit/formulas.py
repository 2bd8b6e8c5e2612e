"""The search for columns that add up, or multiply, to the target."""

from collections.abc import Callable

import numpy as np

from featsel_core.arrays import Floats, Ints, sample
from featsel_core.data.audit.encoded import Encoded

_MOST_COLUMNS = 200  # among more numbers than this, only a sum of two is looked for
_MOST_TERMS_WITH_GAPS = 6
_ROUNDING = 1e-3  # of the target's standard deviation
_FEWEST_ROWS = 10


def exact_sum(table: Encoded, target: Floats) -> tuple[list[str], list[str]]:
    """The columns to add and those to subtract to get the target; none if there are no such."""
    return _terms(table, np.flatnonzero(table.level_counts == 0), target, np.asarray)


def exact_product(table: Encoded, target: Floats) -> tuple[list[str], list[str]]:
    """The columns to multiply and those to divide by: a sum of logarithms."""
    if table.classes or len(table.names) > _MOST_COLUMNS or np.mean(target[:1000] > 0) < 0.9:
        return [], []
    positive = (table.level_counts == 0) & ~(table.x[:50] < 0).any(axis=0)
    return _terms(table, np.flatnonzero(positive), np.nan_to_num(_log(target)), _log)


def _log(values: Floats) -> Floats:
    return np.log(np.where(values > 0, values, np.nan))


def _terms(
    table: Encoded, numbers: Ints, target: Floats, scale: Callable[[Floats], Floats]
) -> tuple[list[str], list[str]]:
    if table.classes or len(target) < _FEWEST_ROWS or len(numbers) < 2:
        return [], []
    rows = sample(len(target), 2 * min(len(numbers), _MOST_COLUMNS) + 60)
    cells, sampled = scale(table.cells(rows, numbers)), target[rows]
    searches = [_by_lookup]
    if len(numbers) <= min(_MOST_COLUMNS, len(rows) - 5):
        searches.append(_by_least_squares)
    for search in searches:
        signs = search(cells, sampled)
        terms = np.flatnonzero(signs)
        if (
            len(terms) > 1
            and _adds_up(cells[terms], signs[terms], sampled)
            and _adds_up(scale(table.x.T[numbers[terms]]), signs[terms], target)
        ):
            added, taken = ([table.names[j] for j in numbers[signs == sign]] for sign in (1, -1))
            return added, taken
    return [], []


def _adds_up(cells: Floats, signs: Floats, target: Floats) -> bool:
    """In nearly every row where the terms are filled in, and with none of them always zero."""
    filled = np.nan_to_num(cells)
    exact = np.abs(signs @ filled - target) <= _ROUNDING * target.std()
    judged = exact | ~np.isnan(cells).any(axis=0)
    return bool(exact.sum() >= max(_FEWEST_ROWS, 0.9 * judged.sum()) and filled.any(axis=1).all())


def _by_lookup(cells: Floats, target: Floats) -> Floats:
    """If a ± b is the target then so are their weighted totals, and totals can be looked up."""
    weights = np.random.default_rng(0).standard_normal(len(target))
    totals = cells @ weights
    totals[np.isnan(totals)] = np.nan_to_num(cells[np.isnan(totals)]) @ weights
    signed = np.concatenate([totals, -totals])
    order, wanted = np.argsort(signed), target @ weights - totals
    after = np.searchsorted(signed[order], wanted).clip(1, len(order) - 1)
    around = order[np.stack([after - 1, after])]
    misses = np.abs(signed[around] - wanted)
    side, first = np.unravel_index(misses.argmin(), misses.shape)
    subtracted, second = divmod(around[side, first], len(cells))
    signs = np.zeros(len(cells))
    signs[first], signs[second] = 1, -1 if subtracted else 1
    return signs


def _by_least_squares(cells: Floats, target: Floats) -> Floats:
    """Gaps blur the fit, so the weightiest columns are then fitted again where they have none."""
    weights, spread = _fit(cells, target)
    if np.isnan(cells).any():
        weighty = np.argsort(-np.abs(weights * spread))[:_MOST_TERMS_WITH_GAPS]
        complete = ~np.isnan(cells[weighty]).any(axis=0)
        if complete.sum() >= _FEWEST_ROWS:
            weights = np.zeros(len(cells))
            weights[weighty] = _fit(cells[weighty][:, complete], target[complete])[0]
    return np.where(np.abs(np.abs(weights) - 1) < 0.1, np.sign(weights), 0)


def _fit(cells: Floats, target: Floats) -> tuple[Floats, Floats]:
    """Each column's coefficient and spread, with gaps at the mean."""
    means = np.nansum(cells, axis=1) / np.count_nonzero(~np.isnan(cells), axis=1)
    centred = np.nan_to_num(cells - means[:, None])
    spread = np.maximum(np.linalg.norm(centred, axis=1), 1e-150)
    centred /= spread[:, None]
    gram = centred @ centred.T + 1e-11 * np.eye(len(cells))
    return np.linalg.solve(gram, centred @ (target - target.mean())) / spread, spread
