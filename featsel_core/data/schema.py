"""From columns and their roles to features and their matrix."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
import pandas as pd

from featsel_core.arrays import Floats, Ints
from featsel_core.data.columns import Columns
from featsel_core.data.features import DATE_PARTS, MISSING, RARE, Feature
from featsel_core.data.roles import MANY_LEVELS, RARE_ROWS, Role
from featsel_core.data.series import label


def features_of(
    columns: Columns, roles: Sequence[Role], taken: Collection[str]
) -> tuple[tuple[Feature, ...], Floats, Ints]:
    """The features in name order, their values and their gaps. No date's part gets a `taken` name.

    The matrix may be `columns.values` itself, so a category's own cells are set aside first.
    """
    used = [j for j, role in enumerate(roles) if role.used and role.kind != "date"]
    x = columns.values if len(used) == len(roles) else columns.values.T[used].T
    schema, gaps = [Feature(columns.names[j]) for j in used], columns.gaps[used]
    for place, j in enumerate(used):
        if j in columns.codes:
            schema[place] = schema[place]._replace(codes=columns.codes[j])
        if roles[j].kind == "category":
            levels, x[:, place] = _levels(columns.set_aside(j), columns.labels.get(j))
            schema[place], gaps[place] = schema[place]._replace(levels=levels), 0
    dated = [j for j in columns.dates if roles[j].used and roles[j].kind == "date"]
    parts = [part for j in dated for part in _parts(columns.names[j], columns.dates[j], taken)]
    if not parts:
        return tuple(schema), x, gaps
    schema += [feature for feature, _ in parts]
    order = sorted(range(len(schema)), key=lambda j: schema[j].name)
    x = np.vstack([x.T, *(values for _, values in parts)])[order].T
    return tuple(schema[j] for j in order), x, np.isnan(x).sum(axis=0)


def _levels(values: Floats, labels: pd.Index | None) -> tuple[tuple[str, ...], Floats]:
    """A category's levels in order, and each row's place among them."""
    cells, distinct = pd.factorize(values)
    cells += 1  # gaps come first
    counts = np.bincount(cells)
    common = np.arange(len(distinct))
    rare = counts[1:] < RARE_ROWS
    if len(distinct) > MANY_LEVELS and rare.sum() > 1 and (counts[0] or not rare.all()):
        common = common[~rare]
    if labels is None:
        keys = distinct[common].tolist()
    else:
        written = labels.tolist()
        keys = [label(written[int(position)]) for position in distinct[common].tolist()]
    order = sorted(range(len(keys)), key=keys.__getitem__)
    levels = [label(keys[k]) for k in order] + [RARE] * (len(common) < len(distinct))
    place = np.full(len(counts), len(common), dtype=float)
    place[1 + common[order]] = np.arange(len(common))
    if counts[0]:
        place[0] = levels.index(MISSING) if MISSING in levels else len(levels)
        levels.append(MISSING)
    return tuple(dict.fromkeys(levels)), place[cells]


def _parts(name: str, dates: pd.Series, taken: Collection[str]) -> Iterator[tuple[Feature, Floats]]:
    """The parts of a date that vary."""
    for part, of in DATE_PARTS.items():
        column = of(dates.dt)
        if column.nunique() < 2:
            continue
        title = f"{name} ({part})"
        while title in taken:
            title += "'"
        feature = Feature(title, date=name, part=part)
        if column.dtype.kind in "if":
            yield feature, column.to_numpy(float)
        else:
            cells, labels = pd.factorize(column)
            levels, values = _levels(np.where(cells < 0, np.nan, cells), labels)
            yield feature._replace(levels=levels), values
