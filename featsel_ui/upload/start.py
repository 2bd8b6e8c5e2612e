"""The top of the page: a table, a target, and on to the answer."""

from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from featsel_core.data.dataset import Dataset
from featsel_core.data.samples import SAMPLES
from featsel_core.data.series import label
from featsel_core.messages import counted, listed
from featsel_ui import loaded, session, show, table_settings
from featsel_ui.controls import bound
from featsel_ui.upload import folds, segment
from featsel_ui.widgets import file_box

PASTED = "pasted cells.txt"
_TASKS = {"classification": "Classification", "regression": "Regression"}


def choose_table() -> None:
    with _title_row("1 · Bring a table"):
        _paste()
    file_box("CSV, text, Excel, ODS, Parquet or ARFF", session.open_file)
    titles = {key: sample.title for key, sample in SAMPLES.items()}
    titles[loaded.HOST] = "This server's table"  # its own name would be read as Markdown
    offered, key = list(loaded.sample_titles()), table_settings.sample()
    in_use = key if key in offered and not session.in_use().file else None
    st.pills(
        "Or try a sample",
        offered,
        default=in_use,
        format_func=titles.__getitem__,
        wrap=True,
        size="small",
        **bound("sample", in_use, _open_sample),
    )


def _open_sample(key: str | None) -> None:
    if key:
        session.open_sample(key)


def _title_row(title: str) -> DeltaGenerator:
    row = st.container(horizontal=True, vertical_alignment="center", wrap=False)
    row.markdown(f"**{title}**", width="stretch")
    return row


def _menu(title: str, icon: str) -> Any:
    return st.popover(
        title, icon=f":material/{icon}:", type="tertiary", key=f"menu.{title}", on_change="rerun"
    )


def _paste() -> None:
    def use() -> None:
        session.open_file(PASTED, st.session_state["pasted"].encode())
        st.session_state["menu.Paste cells"] = False

    box = _menu("Paste cells", "content_paste")
    with box, st.form("paste_form", clear_on_submit=True, border=False, width=420):
        st.text_area("Cells copied from a spreadsheet, with their headings", key="pasted")
        st.form_submit_button("Use these cells", on_click=use, type="primary")


def choose_target(data: Dataset) -> None:
    with _title_row("2 · Say what to predict"):
        for title, icon, part in (("Rows", "filter_list", segment), ("Folds", "view_week", folds)):
            with (menu := _menu(title, icon)):
                if menu.open:
                    part.controls(data)
    columns, logged = list(session.in_use().columns), "log_target" in data.options
    with st.container(horizontal=True):
        st.selectbox(
            "Target",
            columns,
            columns.index(data.target),
            help="The column that you want to explain or predict.",
            **bound("target", data.target, session.choose_target),
        )
        st.segmented_control(
            "Task",
            list(_TASKS),
            format_func=_TASKS.__getitem__,
            default=data.task,
            required=True,
            help="Classification predicts a label, such as yes or no. "
            "Regression predicts an amount, such as a price.",
            **bound("task", data.task, lambda task: session.change(task=task, log_target=None)),
        )
    with st.container(horizontal=True, vertical_alignment="center", height="stretch"):
        show.aside(_spread(data))
        if logged or (not data.classes and data.y.min() >= 0):
            st.toggle(
                "Use its log",
                logged,
                help="For a target with a long tail, such as prices: errors then count in percent.",
                **bound("log", logged, lambda on: session.change(log_target=on)),
            )
    onward = "Compare: find the columns that matter"
    if st.button(
        onward,
        type="primary",
        width="stretch",
        icon=":material/arrow_forward:",
        icon_position="right",
    ):
        st.switch_page("pages/compare.py")


def _spread(data: Dataset) -> str:
    if not data.classes:
        values = data.outcome.restore(np.array([data.y.min(), data.y.max()]))
        return f"From {values[0]:,.6g} to {values[1]:,.6g}"
    shares = np.bincount(data.y) / len(data.y)
    common = np.argsort(-shares, kind="stable")
    return listed([f"{shares[k]:.0%} “{label(data.classes[k])[:24]}”" for k in common], 3)


def summary(data: Dataset) -> None:
    current = session.in_use()
    name = f"The sample “{current.source.name}”" if current.source.sample else current.source.name
    size = f"{counted(len(data.y), 'row')} and {counted(len(data.features), 'column')}"
    show.answer(f"{name} has {size} to predict {data.target} from.", current.about)
