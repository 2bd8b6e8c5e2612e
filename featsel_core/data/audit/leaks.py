"""Columns that give the target away, alone or through an exact formula."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from featsel_core import work
from featsel_core.arrays import Floats, Ints, average_ranks, sample
from featsel_core.data import names
from featsel_core.data.audit.encoded import Encoded
from featsel_core.data.audit.formulas import exact_product, exact_sum
from featsel_core.data.audit.resemblance import resemblance
from featsel_core.messages import listed

# The share of the target that one column must explain. An honest predictor seldom comes near.
_OF_A_NUMBER = 0.98
_OF_A_CLASS = 0.95
_WITH_A_HINT = 0.8  # for a column named after the target, or one that tells by its gaps alone

_SCREENS = ((96, 0.4), (4000, 0.05))  # rows, and how far short a column may fall on so few
_FEWEST_ROWS = 20
_CELLS_AT_ONCE = 200_000


@dataclass(frozen=True)
class Leak:
    columns: tuple[str, ...]
    evidence: str


def leaks(table: Encoded, raw_target: Floats) -> list[Leak]:
    """Columns are screened on a few rows, and those that pass are judged on all."""
    if len(table.names) < 2:
        return []
    found = _formula(*exact_sum(table, raw_target), "+−", table.target)
    found = found or _formula(*exact_product(table, raw_target), "×÷", table.target)
    if len(table.y) >= _FEWEST_ROWS:
        for leak in (*_marks_of_classes(table), *_bands(table), *_single_columns(table)):
            if not any(leak.columns[0] in other.columns for other in found):
                found.append(leak)
    return found


def _formula(added: list[str], taken: list[str], signs: str, target: str) -> list[Leak]:
    columns = (*added, *taken)
    formula = f" {signs[1]} ".join([f" {signs[0]} ".join(added), *taken]).strip()
    written = formula if len(columns) <= 6 else f"A formula in {listed(columns)}"
    return [Leak(columns, f"{written} equals {target}.")] if columns else []


def _marks_of_classes(table: Encoded) -> Iterator[Leak]:
    """Yes-or-no columns that between them spell out the target, a class each."""
    if len(table.classes) < 3 or _separable_by_chance(table):
        return
    one_of_each = np.empty(len(table.classes), dtype=np.int64)
    one_of_each[table.y] = np.arange(len(table.y))
    examples = table.x[one_of_each]
    unlike = examples != np.median(examples, axis=0)
    marks = {
        j: unlike[:, j].argmax()
        for j in np.flatnonzero(unlike.sum(axis=0) == 1).tolist()
        if np.array_equal(table.x[:, j], examples[table.y, j])
    }
    if len(set(marks.values())) >= len(table.classes) - 1:
        columns = tuple(table.names[j] for j in marks)
        yield Leak(columns, f"{listed(columns)} each mark one class of {table.target} exactly.")


def _single_columns(table: Encoded) -> Iterator[Leak]:
    named = _named_after_target(table)
    needed = np.full(len(table.names), _OF_A_CLASS if table.classes else _OF_A_NUMBER)
    needed[named] = _WITH_A_HINT
    suspects = np.arange(len(table.names))
    for size, slack in _SCREENS:
        rows = _screening_rows(table, size)
        blocks = np.array_split(suspects, len(suspects) * len(rows) // _CELLS_AT_ONCE + 1)
        margins = work.parallel(partial(_margin, table, rows, needed), blocks)
        suspects = suspects[np.concatenate(margins) >= -slack]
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


def _margin(table: Encoded, rows: Ints, needed: Floats, columns: Ints) -> Floats:
    """How much more than a leak must each column explains of some rows. Gaps count as a hint."""
    cells = table.cells(rows, columns)
    explained = resemblance(_comparable(table, rows), np.argsort(cells, axis=1))
    return explained - np.where(np.isnan(cells).any(axis=1), _WITH_A_HINT, needed[columns])


def _comparable(table: Encoded, rows: Ints) -> NDArray[Any]:
    """The target such that a few extreme rows cannot decide."""
    return table.y[rows] if table.classes else average_ranks(table.y[rows])


def _screening_rows(table: Encoded, size: int) -> Ints:
    """For classes, equal shares of the commonest, so that a rare class cannot hide a leak."""
    if not table.classes:
        return sample(len(table.y), size)
    common = np.argsort(-np.bincount(table.y), kind="stable")[:4]
    members = [np.flatnonzero(table.y == k) for k in common]
    rows = np.concatenate([m[sample(len(m), size // len(common))] for m in members])
    return rows[sample(len(rows), len(rows))]


def _separable_by_chance(table: Encoded) -> bool:
    """Whether the classes are so small that one of so many columns might sort them by luck."""
    counts = np.bincount(table.y)
    return bool(-counts @ np.log(counts / len(table.y)) < np.log(1e4 * len(table.names)))


def _named_after_target(table: Encoded) -> list[int]:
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


def _bands(table: Encoded) -> Iterator[Leak]:
    """Columns made by cutting a numeric target into ranges, such as a price band."""
    if table.classes:
        return
    rows = sample(len(table.y), 96)
    rows, most = rows[np.argsort(table.y[rows], kind="stable")], len(rows) // 8
    suspects = np.arange(len(table.names))
    for some in (rows[: most + 2], rows):  # the first few rule out every column without ties
        cells = table.cells(some, suspects)
        changes = (cells[:, 1:] != cells[:, :-1]).sum(axis=1)
        suspects = suspects[changes <= most]
    for j in suspects[changes[changes <= most] > 0].tolist():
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
