"""Columns that give the target away, alone or as an exact sum."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from featsel_core.arrays import Floats, Ints
from featsel_core.data import names
from featsel_core.data.audit.neighbours import ranks, resemblance, sample
from featsel_core.data.audit.table import Table
from featsel_core.messages import listed

# The share of the target that one column must explain. An honest predictor seldom comes near.
_OF_A_NUMBER = 0.98
_OF_A_CLASS = 0.95
_WITH_A_HINT = 0.8  # for a column named after the target, or one that tells by its gaps alone

_SCREENS = ((96, 0.4), (4000, 0.05))  # rows, and how far short a column may fall on so few
_FEWEST_ROWS = 20
_MOST_TERMS = 200  # among more numbers than this, only a sum of two is looked for


@dataclass(frozen=True)
class Leak:
    columns: tuple[str, ...]
    evidence: str


def leaks(table: Table, raw_target: Floats) -> list[Leak]:
    """Columns are screened on a few rows, and those that pass are judged on all."""
    if len(table.names) < 2:
        return []
    found = list(_sums(table, raw_target))
    if len(table.y) >= _FEWEST_ROWS:
        for leak in (*_bands(table), *_single_columns(table)):
            if not any(leak.columns[0] in other.columns for other in found):
                found.append(leak)
    return found


def _single_columns(table: Table) -> Iterator[Leak]:
    strict = _OF_A_CLASS if table.classes else _OF_A_NUMBER
    named = _named_after_target(table)
    needed = np.full(len(table.names), strict)
    needed[named] = _WITH_A_HINT
    suspects = np.arange(len(table.names))
    for size, slack in _SCREENS:
        rows = _screening_rows(table, size)
        order = np.argsort(table.cells(rows, suspects), axis=1)
        explained = resemblance(_comparable(table, rows), order)
        lenient = np.isnan(table.cells(rows, suspects)).any(axis=1) | (needed[suspects] < strict)
        suspects = suspects[explained >= np.where(lenient, _WITH_A_HINT, strict) - slack]
        if not len(suspects):
            return
    if table.classes and _separable_by_chance(table):
        return
    rows = sample(len(table.y), len(table.y))
    y, unit = _comparable(table, rows), table.plan.unit[rows]

    def explained_by(values: NDArray[Any]) -> float:
        order = np.argsort(values, kind="stable")
        unrelated = np.diff(unit[order]) != 0 if table.plan.kind != "column" else None
        return float(resemblance(y, order, unrelated))

    for j in suspects.tolist():
        name, values = table.names[j], table.x[rows, j]
        if (gaps := table.is_gap(values, j)).any() and explained_by(gaps) >= _WITH_A_HINT:
            yield Leak((name,), f"Whether {name} is filled in nearly gives away {table.target}.")
        elif (share := explained_by(values)) >= needed[j]:
            amount = "all or nearly all" if share > 0.99 else f"about {share:.0%}"
            hint = ", and their names are alike" if j in named else ""
            yield Leak((name,), f"{name} alone explains {amount} of {table.target}{hint}.")


def _comparable(table: Table, rows: Ints) -> NDArray[Any]:
    """The target such that a few extreme rows cannot decide."""
    return table.y[rows] if table.classes else ranks(table.y[rows])


def _screening_rows(table: Table, size: int) -> Ints:
    """For classes, equal shares of the commonest, so that a rare class cannot hide a leak."""
    if not table.classes:
        return sample(len(table.y), size)
    common = np.argsort(-np.bincount(table.y), kind="stable")[:4]
    members = [np.flatnonzero(table.y == k) for k in common]
    rows = np.concatenate([m[sample(len(m), size // len(common))] for m in members])
    return rows[sample(len(rows), len(rows))]


def _separable_by_chance(table: Table) -> bool:
    """Whether the classes are so small that one of so many columns might sort them by luck."""
    counts = np.bincount(table.y)
    return bool(-counts @ np.log(counts / len(table.y)) < np.log(1e4 * len(table.names)))


def _named_after_target(table: Table) -> list[int]:
    """Columns that share with the target a word that few others have: "motor_UPDRS", "Y2"."""
    folded = [name.casefold() for name in table.names]
    most = max(1, (len(folded) - 1) // 6)
    named: list[int] = []
    for word in names.words(table.target):
        sharing = [j for j, name in enumerate(folded) if word in name]
        if len(sharing) <= 50:
            sharing = [j for j in sharing if word in names.words(table.names[j])]
            named += sharing if len(sharing) <= most and len(folded) > 4 else []
    return named


def _bands(table: Table) -> Iterator[Leak]:
    """Columns made by cutting a numeric target into ranges, such as a price band."""
    if table.classes:
        return
    rows = sample(len(table.y), 96)
    cells = table.cells(rows[np.argsort(table.y[rows], kind="stable")])
    changes = (cells[:, 1:] != cells[:, :-1]).sum(axis=1)
    for j in np.flatnonzero((changes > 0) & (changes <= len(rows) / 8)).tolist():
        _, level, counts = np.unique(table.x[:, j], return_inverse=True, return_counts=True)
        low, high = np.full(len(counts), np.inf), np.full(len(counts), -np.inf)
        np.minimum.at(low, level, table.y)
        np.maximum.at(high, level, table.y)
        between = np.sort(low)[1:] - np.sort(high)[:-1]
        if len(counts) < 2 or np.sort(counts)[-2] < 10 or between.min() <= 0:
            continue
        # A large honest effect parts the ranges too, but leaves a wide space between them.
        steps = np.diff(np.unique(table.y))
        if (
            len(steps) > len(between)
            and between.max() <= 5 * np.median(steps) + 0.02 * table.y.std()
        ):
            name = table.names[j]
            yield Leak((name,), f"{name} is {table.target} cut into ranges.")


def _sums(table: Table, target: Floats) -> Iterator[Leak]:
    """Columns whose sum, with some perhaps subtracted, is the target in every row."""
    if table.classes or len(target) < 10:
        return
    rows = sample(len(target), 2 * min(len(table.names), _MOST_TERMS) + 20)
    numbers = np.flatnonzero(table.level_counts == 0)
    cells = np.nan_to_num(table.cells(rows, numbers))
    if len(numbers) <= min(_MOST_TERMS, len(rows) - 5):
        signs = _signs_by_least_squares(cells, target[rows])
    else:
        signs = _signs_of_a_pair(cells, target[rows])
    terms = np.flatnonzero(signs)
    if len(terms) < 2:
        return
    total = np.nan_to_num(table.x[:, numbers[terms]]) @ signs[terms]
    if np.mean(np.abs(total - target) <= 1e-3 * target.std()) >= 0.95:
        added, taken = ([table.names[j] for j in numbers[signs == sign]] for sign in (1, -1))
        formula = " − ".join([" + ".join(added), *taken]).strip()
        formula = formula if len(terms) <= 6 else f"A sum of {listed([*added, *taken])}"
        yield Leak((*added, *taken), f"{formula} equals {table.target}.")


def _signs_by_least_squares(cells: Floats, target: Floats) -> Floats:
    centred = cells - cells.mean(axis=1, keepdims=True)
    scale = np.maximum(np.abs(centred).max(axis=1), 1e-150)
    centred /= scale[:, None]
    gram = centred @ centred.T + 1e-9 * np.eye(len(cells))
    weights = np.linalg.solve(gram, centred @ (target - target.mean())) / scale
    signs = np.where(np.abs(np.abs(weights) - 1) < 0.1, np.sign(weights), 0)
    exact = np.allclose(signs @ cells, target, rtol=0, atol=1e-3 * target.std())
    return signs if exact else _signs_of_a_pair(cells, target)


def _signs_of_a_pair(cells: Floats, target: Floats) -> Floats:
    """If a ± b is the target then so are their weighted totals, and totals can be looked up."""
    signs = np.zeros(len(cells))
    if len(cells) < 2:
        return signs
    weights = np.random.default_rng(0).standard_normal(len(target))
    totals = cells @ weights
    signed = np.concatenate([totals, -totals])
    order, wanted = np.argsort(signed), target @ weights - totals
    after = np.searchsorted(signed[order], wanted).clip(1, len(order) - 1)
    around = order[np.stack([after - 1, after])]
    misses = np.abs(signed[around] - wanted)
    side, first = np.unravel_index(misses.argmin(), misses.shape)
    subtracted, second = divmod(around[side, first], len(cells))
    signs[first], signs[second] = 1, -1 if subtracted else 1
    close = np.abs(signs @ cells - target) <= 1e-3 * target.std()
    return signs * (close.mean() >= 0.9 and cells[signs != 0].any(axis=1).all())
