"""Keeping only some of the rows."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from featsel_core.data.dataset import Dataset
from featsel_core.data.features import MISSING
from featsel_core.data.series import NUMBER_KINDS, dates_of, label, numbers_of
from featsel_ui import session
from featsel_ui.controls import bound
from featsel_ui.remembered import remembered

MOST_VALUES = 500
_ENDS = {"min": "From", "max": "To"}


def controls(data: Dataset) -> None:
    st.caption(
        "Study one segment, such as a region or a year. Your file is not changed.", width=380
    )
    segment, columns = data.options.get("segment", {}), list(session.in_use().columns)
    first = columns.index(next(iter(segment))) if segment else None
    name = st.selectbox(
        "Keep rows by", columns, first, placeholder="Choose a column", key="segment_by"
    )
    if name is None:
        return

    def keep(kept: Any) -> None:
        others = {column: rule for column, rule in segment.items() if column != name}
        session.change(segment=others | ({name: kept} if kept else {}))

    def limit(end: str, value: Any) -> None:
        bounds = {**segment.get(name, {}), end: value}
        keep({end: value for end, value in bounds.items() if value is not None})

    column, kept = data.frame[name], segment.get(name)
    labels = data.roles[name].kind == "category" if name in data.roles else bool(data.classes)
    ordered = column.dtype.kind in NUMBER_KINDS + "M"
    if isinstance(kept, list) or not ordered or (labels and kept is None):
        _values(data, column, kept if isinstance(kept, list) else [], keep)
        return
    with st.container(horizontal=True):
        for end in _ENDS:
            control = _date_limit if column.dtype.kind == "M" else _number_limit
            control(end, pd.Series([(kept or {}).get(end)]), partial(limit, end))


def _values(data: Dataset, column: pd.Series, kept: list[Any], keep: Callable[[Any], None]) -> None:
    def written(values: list[Any]) -> list[str]:
        return [MISSING if pd.isna(value) else label(value) for value in values]

    def commonest() -> list[str]:
        return written(column.value_counts(dropna=False).index[:MOST_VALUES].tolist())

    offered = dict.fromkeys([*remembered(f"values.{column.name}", data, commonest), *written(kept)])
    binding = bound("segment.values", written(kept), keep)
    st.multiselect("Values to keep", list(offered), placeholder="All", **binding)


def _number_limit(end: str, given: pd.Series, change: Callable[[Any], None]) -> None:
    (number,) = numbers_of(given).tolist()
    binding = bound(f"segment.number.{end}", None if pd.isna(number) else number, change)
    st.number_input(_ENDS[end], value=None, format="%g", placeholder="No limit", **binding)


def _date_limit(end: str, given: pd.Series, change: Callable[[Any], None]) -> None:
    (moment,) = dates_of(given)
    binding = bound(f"segment.date.{end}", None if pd.isna(moment) else moment.date(), change)
    st.date_input(_ENDS[end], None, pd.Timestamp.min.date(), pd.Timestamp.max.date(), **binding)
