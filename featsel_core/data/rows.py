"""Which rows are used: those in the chosen segment that have a target."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from featsel_core.arrays import Floats, Ints, Mask
from featsel_core.data.columns import Columns
from featsel_core.data.features import MISSING, Feature
from featsel_core.data.findings import Finding, Remedy
from featsel_core.data.series import dates_of, days, label, numbers_of, understood
from featsel_core.messages import DataError, counted, listed

FEWEST_ROWS = 4


def rows_in_use(
    frame: pd.DataFrame, target: Columns, segment: Mapping[str, Any]
) -> tuple[Ints, list[Finding]]:
    name, findings = target.names[0], []
    inside = in_segment(frame, segment)
    if segment:
        where = " and ".join(_described(column, kept) for column, kept in segment.items())
        message = f"Only rows where {where} are used: {inside.sum():,} of {len(frame):,}."
        undo = Remedy("Use all rows", {"segment": None})
        findings.append(Finding("segment", tuple(segment), message, (undo,)))
    rows = np.flatnonzero(inside & ~np.isnan(target.values[:, 0]))
    if blank := int(np.count_nonzero(inside)) - len(rows):
        message = f"Dropped {counted(blank, 'row')} with no value for the target, {name}."
        findings.append(Finding("blank_target", (name,), message))
    if len(rows) < FEWEST_ROWS:
        remedy = "Widen the segment" if segment else "Add rows, or choose another target"
        raise DataError(
            f"{name} has a value in {counted(len(rows), 'row')}, and at least {FEWEST_ROWS} are "
            f"needed. {remedy}."
        )
    return rows, findings


def in_segment(frame: pd.DataFrame, segment: Mapping[str, Any]) -> Mask:
    """Whether each row has, in every named column, a listed value or one from "min" to "max".

    A range with neither end keeps the rows in which the column is filled in.
    """
    inside = np.ones(len(frame), dtype=bool)
    for name, kept in segment.items():
        if isinstance(kept, Mapping):
            inside &= _in_range(frame[name], kept)
        else:
            levels = tuple(MISSING if value is None else label(value) for value in kept)
            inside &= bool(levels) and ~np.isnan(Feature(name, levels).encode(frame))
    return inside


def _in_range(given: pd.Series, bounds: Mapping[str, Any]) -> Mask:
    column = understood(given)[0]
    if not bounds:
        return column.notna().to_numpy()

    def scale(cells: pd.Series) -> Floats:
        return days(dates_of(cells)) if column.dtype.kind == "M" else numbers_of(cells)

    ends = {end: scale(pd.Series([bound]))[0] for end, bound in bounds.items()}
    if not ends.keys() <= {"min", "max"} or np.isnan(list(ends.values())).any():
        raise DataError(
            f"The segment of {given.name} cannot be {bounds!r}. Give a list of values, or a "
            "'min' and a 'max' of the column's own kind."
        )
    values = scale(column)
    if column.dtype.kind == "M" and ends.get("max", 0.5) % 1 == 0:  # a day runs to its end
        ends["max"] = np.nextafter(ends["max"] + 1, -np.inf)
    return (values >= ends.get("min", -np.inf)) & (values <= ends.get("max", np.inf))


def _described(name: str, kept: Any) -> str:
    if not isinstance(kept, Mapping):
        return f"{name} is {'one of ' if len(kept) > 1 else ''}{listed(list(map(label, kept)))}"
    words = {"min": "at least", "max": "at most"}
    limits = " and ".join(f"{words[end]} {label(bound)}" for end, bound in kept.items())
    return f"{name} is {limits or 'filled in'}"
