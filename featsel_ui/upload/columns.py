"""The table of columns: role, distribution and gaps, with the role open to change."""

from typing import Any

import pandas as pd
import streamlit as st
from streamlit import column_config as config

from featsel_core.data.dataset import Dataset
from featsel_core.data.profile import profiles
from featsel_core.data.roles import KINDS
from featsel_ui import session, show
from featsel_ui.remembered import remembered

MOST_SHOWN = 200
_BARS = "#7fb0e8"
_ROW_PIXELS, _ROWS_IN_VIEW = 35, 12
_OPTION_OF_KIND = {"number": "numeric", "category": "categorical", "date": "date_parts"}


def editor(data: Dataset) -> None:
    how = "Untick a column to leave it out. Double-click its role to change that."
    st.subheader("Columns", anchor=False, help=how)
    names = _found(data)
    if not names:
        return
    shown = hash(tuple(names))
    frame = remembered(f"columns.{shown}", data, lambda: _described(data, names))
    key = f"columns.{shown}.{st.session_state.setdefault('columns_redrawn', 0)}"
    if _unapplied(key, frame):  # refused, or overtaken by another change
        st.session_state["columns_redrawn"] += 1
        key = f"columns.{shown}.{st.session_state['columns_redrawn']}"
    st.data_editor(
        frame,
        key=key,
        on_change=lambda: session.choose(edited(data.options, _unapplied(key, frame))),
        hide_index=True,
        height=_ROW_PIXELS * (min(len(frame), _ROWS_IN_VIEW) + 1) + 3,
        disabled=["Column", "Distribution", "Gaps", "Values", "Why"],
        placeholder="",
        alt="The columns and their roles",
        column_config={
            "Use": config.CheckboxColumn(width=62, help="Whether it may help to predict."),
            "Role": config.SelectboxColumn(
                options=KINDS, required=True, width=85, help="Double-click one to change it."
            ),
            "Distribution": config.BarChartColumn(y_min=0, width=100, color=_BARS),
            "Gaps": config.NumberColumn(format="%.3g%%", width=55, help="The share of blanks."),
            "Values": config.TextColumn(width=160, help="Double-click a cell to read all of it."),
            "Why": config.TextColumn("Why this role"),
        },
    )


def _found(data: Dataset) -> list[str]:
    """All the columns; or, of very many, those that a search finds, the left-out ones first."""
    if len(data.roles) <= MOST_SHOWN:
        return list(data.roles)
    wanted = st.text_input("Find a column", placeholder="Part of its name").casefold()
    names = [name for name in data.roles if wanted in name.casefold()]
    yours = set(data.options.get("exclude", ()))
    names.sort(key=lambda name: data.roles[name].used or name in yours)
    show.aside(f"Showing {min(len(names), MOST_SHOWN):,} of {len(data.roles):,} columns.")
    return names[:MOST_SHOWN]


def _described(data: Dataset, names: list[str]) -> pd.DataFrame:
    roles, glances = [data.roles[name] for name in names], profiles(data, names)
    return pd.DataFrame(
        {
            "Use": [role.used for role in roles],
            "Column": names,
            "Role": [role.kind for role in roles],
            "Distribution": [glance.bars for glance in glances],
            "Gaps": [round(100 * glance.gaps, 2) if glance.gaps else None for glance in glances],
            "Values": [glance.values for glance in glances],
            "Why": [role.reason for role in roles],
        }
    ).astype({"Gaps": float})


def _unapplied(key: str, frame: pd.DataFrame) -> list[tuple[str, Any]]:
    """The editor's cells that differ from `frame`: a column's name, and a role or whether used."""
    edits = st.session_state.get(key, {}).get("edited_rows", {})
    return [
        (frame.at[int(row), "Column"], value)
        for row, cells in edits.items()
        for heading, value in cells.items()
        if frame.at[int(row), heading] != value
    ]


def edited(options: dict[str, Any], edits: list[tuple[str, Any]]) -> dict[str, Any]:
    """`options` after giving some columns a role, or True or False for whether they are used."""
    options = dict(options)
    for name, value in edits:
        lifted = [
            "include",
            "exclude",
            *(_OPTION_OF_KIND.values() if isinstance(value, str) else ()),
        ]
        options |= {
            one: [other for other in options.get(one, ()) if other != name] for one in lifted
        }
        option = "include" if value is True else _OPTION_OF_KIND.get(value, "exclude")
        options[option] = [*options[option], name]
    return options
