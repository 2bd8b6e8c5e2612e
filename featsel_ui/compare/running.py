"""The controls of the Compare page, and the job that they start."""

from collections.abc import Hashable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from featsel_core.compare import MOST_ROWS, compare, cost
from featsel_core.compare.answer import Comparison
from featsel_core.compare.metrics import METRICS, choose_metric, metrics_for
from featsel_core.compare.narrowing import sample_size
from featsel_core.compare.panel import Wanted, default_methods, panel_of, reason_for_default
from featsel_core.compare.scorer import focus_position
from featsel_core.data.dataset import Dataset
from featsel_core.registry import METHODS
from featsel_core.selection import Selection
from featsel_ui import controls, jobs, last_selection, show
from featsel_ui.compare import detail
from featsel_ui.remembered import remembered

ASK_FIRST_SECONDS = 90


def comparison(data: Dataset, bar: DeltaGenerator) -> Comparison | None:
    """The answer for the settings on show, or None while it is on its way."""
    with bar:
        metric, focus = _reading(data)
        with st.popover("Methods", icon=":material/tune:"):
            methods, rows = _panel(data), _rows(data)
    if methods == []:
        show.problem("Choose at least one method under Methods.")
        return None
    key = (tuple(member.call for member in panel_of(data, methods).values()), methods is None, rows)
    seconds = remembered(("comparing", key), data, lambda: cost.seconds(data, methods, rows))
    if seconds > ASK_FIRST_SECONDS and not _agreed((key, data.digest), seconds):
        return None
    answer = jobs.result(
        "Comparing",
        key,
        lambda: compare(data, methods, rows=rows, partial=jobs.publish),
        data=data,
        seconds=seconds,
        partial=lambda table: detail.so_far(table, choose_metric(data)),
    )
    if answer is None:
        return None
    # As a job of its own, so that the scores in this metric are kept from one rerun to the next.
    return jobs.result(
        "Scoring", (key, metric, focus), lambda: answer.scored(metric, focus), data=data
    )


def _reading(data: Dataset) -> tuple[str, object]:
    """The metric and the class of interest, neither of which needs anything fitted again."""
    titles = {name: METRICS[name].heading for name in metrics_for(data)}
    why = "The default suits the target. Changing it does not change which columns are kept."
    metric = controls.choice("Score", "metric", titles, choose_metric(data), help=why, width=220)
    if not data.classes:
        return metric, None
    labels = [str(label) for label in data.classes]
    why = "The outcome whose rate the effects describe, and that AUC and F1 are about."
    usual = labels[focus_position(data)]
    label = controls.choice("Class of interest", "focus", labels, usual, help=why, width=220)
    return metric, data.classes[labels.index(label)]


def _panel(data: Dataset) -> list[Wanted] | None:
    """None for the default panel."""
    usual, titles = default_methods(data), {name: kind.title for name, kind in METHODS.items()}
    names = controls.several("Methods to compare", "methods", titles, list(usual))
    show.aside(f"Why these by default: {reason_for_default(data)}")
    panel: list[Wanted] = [usual.get(name) or METHODS[name]() for name in names]
    why = "Your own choice of columns, to be judged beside the methods."
    if own := controls.several(
        "A list of your own", "own", data.features, help=why, placeholder="None"
    ):
        panel.append(own)
    if earlier := last_selection.switch(_add, "add_last", data):
        panel.append(earlier)
    return None if panel == list(usual.values()) else panel


def _add(selection: Selection) -> str:
    return f"Add my last selection ({selection.method.title})"


def _rows(data: Dataset) -> int | None:
    rows, sample = len(data.y), sample_size(data, MOST_ROWS)
    label = f"Use all {rows:,} rows, and not a sample of {sample:,}"
    return None if sample < rows and controls.toggle(label, "all_rows") else MOST_ROWS


def _agreed(key: Hashable, seconds: float) -> bool:
    """Whether the visitor has accepted a long wait for this very comparison."""
    if st.session_state.get("long_comparison") == key:
        return True
    show.answer(
        f"This comparison will take about {seconds / 60:.0f} minutes.",
        "You can visit other pages meanwhile. Fewer methods make it quicker.",
    )
    st.button(
        "Start comparing",
        type="primary",
        on_click=lambda: st.session_state.update(long_comparison=key),
    )
    return False
