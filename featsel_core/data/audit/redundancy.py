"""Features that others determine exactly."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from featsel_core.arrays import Floats, Ints, sample
from featsel_core.data.audit.encoded import Encoded
from featsel_core.data.findings import Finding, Remedy
from featsel_core.messages import counted, listed

_MOST_COLUMNS = 500  # for collinearity, whose cost grows with the cube
_EXACT = 1e-10  # the share of a column's variance left unexplained


def redundancy(table: Encoded) -> list[Finding]:
    twins = _twins(table)
    later = [j for same in twins for j in same[1:]]
    numbers = np.setdiff1d(np.flatnonzero(table.level_counts == 0), later)
    relations = list(_relations(table, numbers))
    findings = []
    if twins:
        examples = [" = ".join(table.names[j] for j in same[:4]) for same in twins]
        findings.append(
            Finding(
                "duplicate_columns",
                tuple(table.names[j] for same in twins for j in same),
                f"{counted(len(later), 'column repeats', 'columns repeat')} another: "
                f"{listed(examples, 3)}. Repeats share the credit, so each looks weaker.",
                (Remedy("Keep one of each", {"exclude": [table.names[j] for j in later]}),),
            )
        )
    if relations:
        named = [[table.names[j] for j in relation] for relation in relations]
        examples = [f"{one[-1]} from {listed(one[:-1])}" for one in named]
        findings.append(
            Finding(
                "collinear",
                tuple(dict.fromkeys(name for one in named for name in one)),
                f"{counted(len(named), 'column')} can be worked out exactly from others: "
                f"{'; '.join(examples[:3])}. A linear model cannot tell their effects apart.",
                (Remedy("Leave out what follows", {"exclude": [one[-1] for one in named]}),),
            )
        )
    return findings


def _twins(table: Encoded) -> list[list[int]]:
    """Sets of equal numbers, and of categories that differ only in their labels."""

    def content(j: int, values: Floats) -> bytes:
        return (pd.factorize(values)[0] if table.level_counts[j] else values + 0.0).tobytes()

    alike = defaultdict(list)
    for j, values in enumerate(table.x.T.take(sample(len(table.y), 256), axis=1)):
        alike[table.level_counts[j], content(j, values)].append(j)
    twins = defaultdict(list)
    for candidates in alike.values():
        for j in candidates if len(candidates) > 1 else ():
            twins[candidates[0], hash(content(j, table.x[:, j]))].append(j)
    return [same for same in twins.values() if len(same) > 1]


def _relations(table: Encoded, numbers: Ints) -> Iterator[list[int]]:
    """Sets of numbers of which the last is a linear function of the others."""
    if not 1 < len(numbers) <= _MOST_COLUMNS:
        return
    cells = table.cells(sample(len(table.y), 2000), numbers)
    filled = np.isnan(cells).mean(axis=1) < 0.1
    numbers, cells = numbers[filled], _standardised(cells[filled])
    if cells.shape[1] < len(numbers) + 5:
        return
    left = cells @ cells.T  # swept, so that it holds coefficients on the columns taken so far
    taken: list[int] = []
    for j in range(len(numbers)):
        if left[j, j] > _EXACT:
            pivot = left[j] / left[j, j]
            left -= np.outer(left[:, j], pivot)
            left[j] = pivot
            taken.append(j)
        elif others := [k for k in taken if abs(left[k, j]) > 1e-6]:
            relation = numbers[[*others, j]]
            if _holds(_standardised(table.x.T[relation])):
                yield relation.tolist()


def _standardised(cells: Floats) -> Floats:
    """The complete rows of columns by rows, with each column centred and of length 1 or 0."""
    cells = cells[:, ~np.isnan(cells).any(axis=0)]
    if not cells.size:
        return cells
    cells = cells - cells[:, :1]
    cells -= cells.mean(axis=1, keepdims=True)
    return cells / np.maximum(np.linalg.norm(cells, axis=1, keepdims=True), 1e-300)


def _holds(cells: Floats) -> bool:
    return bool(np.linalg.eigvalsh(cells @ cells.T)[0] < _EXACT)
