"""The top of the page: a table, a target, and on to the answer."""

import numpy as np
import streamlit as st

from featsel_core.data.dataset import Dataset
from featsel_core.data.samples import SAMPLES
from featsel_core.data.series import label
from featsel_core.messages import counted, listed
from featsel_ui import loaded, session, show
from featsel_ui.controls import bound
from featsel_ui.upload import folds, segment
from featsel_ui.upload.widgets import file_box

PASTED = "pasted cells.txt"
_TASKS = {"classification": "Classification", "regression": "Regression"}


def choose_table() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            "**1 · Bring a table** :gray[CSV, text, Excel, ODS, Parquet or ARFF]", width="stretch"
        )
        _paste()
    file_box("Your file", session.open_file, label_visibility="collapsed")
    st.pills(
        "Or try a sample",
        list(loaded.sample_titles()),
        wrap=True,
        size="small",
        format_func=lambda key: SAMPLES[key].title if key in SAMPLES else "This server's table",
        **bound("sample", session.sample_key(), lambda key: key and session.open_sample(key)),
    )


def _paste() -> None:
    def use() -> None:
        session.open_file(PASTED, st.session_state["pasted"].encode())
        st.session_state["paste"] = False

    box = st.popover(
        "Paste cells",
        icon=":material/content_paste:",
        type="tertiary",
        key="paste",
        on_change="rerun",
    )
    with box, st.form("paste_form", clear_on_submit=True, border=False, width=420):
        st.text_area("Cells copied from a spreadsheet, with their headings", key="pasted")
        st.form_submit_button("Use these cells", on_click=use, type="primary")


def choose_target(data: Dataset) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.markdown("**2 · Say what to predict**", width="stretch")
        with st.popover("Rows", icon=":material/filter_list:", type="tertiary"):
            segment.controls(data)
        with st.popover("Folds", icon=":material/view_week:", type="tertiary"):
            folds.controls(data)
    with st.container(horizontal=True):
        st.selectbox(
            "Target",
            list(session.in_use().columns),
            help="The column that you want to explain or predict.",
            **bound("target", data.target, session.choose_target),
        )
        st.segmented_control(
            "Task",
            list(_TASKS),
            format_func=_TASKS.__getitem__,
            required=True,
            help="Classification predicts a label, such as yes or no. "
            "Regression predicts an amount, such as a price.",
            **bound("task", data.task, lambda task: session.change(task=task, log_target=None)),
        )
    with st.container(horizontal=True, vertical_alignment="center", height="stretch"):
        show.aside(_spread(data))
        if not data.classes:
            st.toggle(
                "Use its log",
                help="For a target with a long tail, such as prices: errors then count in percent.",
                **bound(
                    "log", "log_target" in data.options, lambda on: session.change(log_target=on)
                ),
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
    return listed([f"{label(data.classes[k])[:24]} {shares[k]:.0%}" for k in common], 3)


def summary(data: Dataset) -> None:
    current = session.in_use()
    name = f"The sample “{current.source.name}”" if current.source.sample else current.source.name
    size = f"{counted(len(data.y), 'row')} and {counted(len(data.features), 'column')}"
    show.answer(f"{name} has {size} to predict {data.target} from.", current.about)
