"""The learning curve over the threshold, which every embedded method offers."""

import streamlit as st

from featsel_core.charts.threshold_curve import threshold_chart
from featsel_core.data.dataset import Dataset
from featsel_core.embedded.threshold_curve import MOST_ROWS, threshold_curve, threshold_seconds
from featsel_core.messages import counted
from featsel_core.selection import Selection
from featsel_ui import controls, jobs, settings, show
from featsel_ui.views import view


@view("Best threshold", of="embedded", place=2)
def best_threshold(result: Selection, data: Dataset) -> None:
    all_rows = len(data.y) > MOST_ROWS and controls.toggle("Use all rows", "threshold.all_rows")
    found = jobs.result(
        "Trying thresholds",
        (result.method, all_rows),
        lambda: threshold_curve(result, data, all_rows=all_rows),
        data=data,
        seconds=threshold_seconds(result, data, all_rows),
    )
    if not found:
        return
    best, size = found.best_threshold, int(found.sizes[found.curve.best])
    left, right = show.chart_columns()
    with left:
        kept = counted(size, "column") if size else "no column"
        st.text(f"The error is lowest at a threshold of {best:.3g}, which keeps {kept}.")
        st.button("Cut there", on_click=_cut_at, args=(result, best), icon=":material/content_cut:")
    with right:
        show.chart(threshold_chart(found), alt="Held-out error at each threshold on importance")
    show.aside(
        f"Each fold scores the columns afresh, keeps those above the threshold and fits a model "
        f"to them ({found.model}). Lower is better. Picking the lowest point flatters it a little: "
        "Compare gives a fair score."
    )
    show.notices(found.notices)


def _cut_at(result: Selection, threshold: float) -> None:
    key = f"cut.{type(result.method).__name__}"
    settings.put(key, "threshold")
    settings.put(f"{key}.threshold", threshold)
