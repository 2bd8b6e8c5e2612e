"""Keeping only some of the rows."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from featsel_core.data.cells import dates_of, label, numbers_of
from featsel_core.data.dataset import Dataset
from featsel_core.data.features import MISSING
from featsel_ui import session
from featsel_ui.upload.widgets import bound, remembered

MOST_VALUES = 500


def controls(data: Dataset) -> None:
    segment = data.options.get("segment", {})
    st.caption(
        "Study one segment, such as a region or a year. Your file is not changed.", width=380
    )
    columns = list(session.in_use().columns)
    first = columns.index(next(iter(segment))) if segment else None
    name = st.selectbox("Keep rows by", columns, first, placeholder="Choose a column")
    if name is None:
        return

    def keep(kept: Any) -> None:
        others = {column: rule for column, rule in segment.items() if column != name}
        session.change(segment=others | ({name: kept} if kept else {}))

    kind = data.roles[name].kind if name in data.roles else "category" if data.classes else "number"
    kept = segment.get(name)
    if isinstance(kept, list) or kind not in ("number", "date"):
        chosen = [MISSING if value is None else label(value) for value in kept or ()]
        values = remembered(f"values.{name}", data, lambda: _commonest(data.frame[name]))
        binding = bound("segment.values", chosen, keep)
        st.multiselect(
            "Values to keep", list(dict.fromkeys([*values, *chosen])), placeholder="All", **binding
        )
        return
    with st.container(horizontal=True):
        for end, title in (("min", "From"), ("max", "To")):
            _limit(title, end, kind, kept or {}, keep, data, name)


def _limit(
    title: str, end: str, kind: str, bounds: dict[str, Any], keep: Any, data: Dataset, name: str
) -> None:
    def change(value: Any) -> None:
        others = {other: bound for other, bound in bounds.items() if other != end}
        keep(others if value is None else others | {end: value})

    given = pd.Series([bounds.get(end)])
    if kind == "date":
        dates = remembered(
            f"dates.{name}", data, lambda: dates_of(data.frame[name]).agg(["min", "max"])
        )
        shown = dates_of(given)[0].date() if end in bounds else None
        first, last = (
            min(dates["min"].date(), shown or dates["min"].date()),
            max(dates["max"].date(), shown or dates["max"].date()),
        )
        st.date_input(title, None, first, last, **bound(f"segment.date.{end}", shown, change))
    else:
        number = float(numbers_of(given)[0])
        binding = bound(f"segment.{end}", None if np.isnan(number) else number, change)
        st.number_input(title, value=None, format="%g", placeholder="No limit", **binding)


def _commonest(column: pd.Series) -> list[str]:
    values = column.value_counts(dropna=False).index[:MOST_VALUES].tolist()
    return [MISSING if pd.isna(value) else label(value) for value in values]
