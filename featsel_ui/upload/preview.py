"""The first rows, and how the file was read."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import streamlit as st

from featsel_core.data.reading import DECIMALS, ENCODINGS, SEPARATORS, Assumed, Table
from featsel_ui import session, show
from featsel_ui.controls import bound
from featsel_ui.loaded import File, Loaded

MOST_ROWS = MOST_COLUMNS = 100

_WIDTH = 170
_HEADER = {True: "Column names", False: "Data"}
_DAY_FIRST = {True: "Day first (31/12)", False: "Month first (12/31)"}


def section(current: Loaded) -> None:
    if not current.file:
        _first_rows(current.table)
        return
    left, right = st.columns([2, 1], gap="medium")
    with left:
        _first_rows(current.table)
    with right:
        _assumptions(current.file, current.table)


def _first_rows(table: Table) -> None:
    st.subheader("Preview", anchor=False)
    corner = table.frame.iloc[:MOST_ROWS, :MOST_COLUMNS]
    dates = corner.select_dtypes("datetime")
    days = [name for name in dates if dates[name].equals(dates[name].dt.normalize())]
    st.dataframe(
        corner,
        column_config=dict.fromkeys(days, st.column_config.DateColumn()),
        hide_index=True,
        placeholder="",
        height=min(388, 38 + 35 * len(corner)),
        alt="The first rows",
    )
    if corner.shape != table.frame.shape:
        rows, columns = table.frame.shape
        across = f" and {MOST_COLUMNS} of {columns:,} columns" if columns > MOST_COLUMNS else ""
        show.aside(f"The first {len(corner)} of {rows:,} rows{across}.")


def _assumptions(file: File, table: Table) -> None:
    """Each thing that the reader assumed, open to change."""
    st.subheader("How the file was read", anchor=False)
    _controls(file, table.assumed, table.sheets, every=False)
    if file.reading:
        lifted = dict.fromkeys(file.reading)
        st.button(
            "Undo my changes", on_click=lambda: session.read_again(file, **lifted), size="small"
        )


def second_try(file: File) -> None:
    """For a file that was refused."""
    with st.expander("Try reading that file another way", icon=":material/tune:"):
        show.aside(file.name)
        _controls(file, Assumed(**file.reading), (), every=True)
        st.button("Give up on it", on_click=session.forget_unread_file, size="small")


def _controls(file: File, assumed: Assumed, sheets: tuple[str, ...], every: bool) -> None:
    """Those that apply to this kind of file or, where that is not known, `every` one."""
    ways = asdict(assumed)

    def binding(name: str) -> dict[str, Any]:
        def change(way: Any) -> None:
            # What was said about one sheet does not hold for another.
            lifted = dict.fromkeys(file.reading) if name == "sheet" else {}
            session.read_again(file, **lifted | {name: way})

        return bound(f"read.{every}.{name}", ways[name], change)

    def choice(title: str, name: str, options: Mapping[Any, str]) -> None:
        if (way := ways[name]) is not None or every:
            titles = options if way is None else {**options, way: options.get(way, str(way))}
            st.selectbox(
                title,
                list(titles),
                None if way is None else list(titles).index(way),
                titles.__getitem__,
                placeholder="Automatic",
                width=_WIDTH,
                **binding(name),
            )

    with st.container(horizontal=True, gap="xsmall"):
        if len(sheets) > 1:
            choice("Sheet", "sheet", {sheet: sheet for sheet in sheets})
        elif every:
            st.text_input(
                "Sheet, in a workbook",
                assumed.sheet,
                placeholder="Automatic",
                width=_WIDTH,
                **binding("sheet"),
            )
        choice("Encoding", "encoding", ENCODINGS)
        choice("Separator", "separator", SEPARATORS)
        if assumed.first_row is not None or every:
            st.number_input(
                "The table starts on row",
                1,
                value=assumed.first_row,
                placeholder="Automatic",
                width=_WIDTH,
                **binding("first_row"),
            )
        choice("That row holds", "header", _HEADER)
        choice("Decimal mark", "decimal", DECIMALS)
        choice("Dates are written", "day_first", _DAY_FIRST)
