"""What the lasso, ridge and the elastic net show, and their slider for the penalty."""

import math

import streamlit as st

from featsel_core.charts.curve import curve_chart
from featsel_core.charts.path import penalty_curve_chart, shrinkage_chart
from featsel_core.data.dataset import Dataset
from featsel_core.embedded.penalised import Penalised, at_penalty, written
from featsel_core.embedded.ridge import Ridge
from featsel_core.selection import Selection
from featsel_ui import controls, settings, show
from featsel_ui.remembered import remembered
from featsel_ui.views import control, view

PENALTY_HELP = (
    "How strongly the model is held back. Move it to the right, and the coefficients shrink "
    "towards zero. It starts where cross-validation puts it. Type an exact value under Settings."
)
GUIDED = "This curve guided the choice, so its lowest point flatters: Compare gives a fair score."


@control(of=Penalised)
def penalty(result: Selection, data: Dataset) -> Selection:
    """The slider goes to a λ typed under Settings, and empties that box when it is moved."""
    assert isinstance(result.method, Penalised)
    name, typed = type(result.method).__name__, result.method.penalty is not None
    cut, box, key = f"cut.{name}", f"{name}.penalty", f"cut.{name}.penalty"
    if typed:
        if not settings.holds(box):
            st.rerun()  # the box and the fit come before this part of the page
        settings.forget(key)
    start, stops = _in_use(result), result.details.penalties[::-1].tolist()
    value = settings.get(key, start, lambda got: type(got) is float and 0 < got < math.inf)
    value = stops[-1 - result.details.nearest(value)]

    def move(to: float) -> None:
        settings.forget(cut, box)  # an earlier cut by hand would hide what the penalty does
        settings.put(key, to, start)

    bound = controls.bound(key, value, move)
    st.select_slider("Penalty λ", stops, value, written, help=PENALTY_HELP, **bound)
    if typed or value != start:
        controls.back_button("Back to the chosen λ", lambda: move(start))
    return result if value == start else at_penalty(result, data, value)


@view("Coefficient paths", of=Penalised, place=-1)
def paths(result: Selection, data: Dataset) -> None:
    chart = remembered("paths", result, lambda: shrinkage_chart(result, _in_use(result)))
    show.chart(chart, alt="Each column's effect at each penalty")
    words = ["Each line is a column: the further from zero, the more the model relies on it."]
    directions = result.details.directions
    if len(data.classes) == 2 and directions.any():
        words.append(f"Above zero, higher values favour “{data.classes[1]}”.")
    words.append("The upright line is the penalty in use, and grey columns are dropped.")
    if not directions.all():
        words.append(
            "A size sums up several coefficients (for levels, gaps or classes), so it has no "
            "direction."
        )
    show.aside(" ".join(words))


@view("Choosing λ", of=Penalised)
def choosing(result: Selection, data: Dataset) -> None:
    path = result.details
    show.chart(penalty_curve_chart(path, _in_use(result)), alt="Held-out error at each penalty")
    show.aside(
        f"The error on held-out rows is lowest at λ = {written(path.best_penalty)}. Up to "
        f"λ = {written(path.one_error_penalty)} it is within one standard error of that: too "
        f"close to tell apart, from a simpler model. {GUIDED}"
    )


@view("How many to keep", of=Ridge)
def how_many(result: Selection, data: Dataset) -> None:
    chart = curve_chart(result.details.by_size, len(result.selected))
    show.chart(chart, alt="Held-out error for each number of top columns")
    show.aside(f"Each fold ranks the columns afresh, and fits the top ones alone. {GUIDED}")


def _in_use(result: Selection) -> float:
    assert isinstance(result.method, Penalised)
    return float(result.details.penalties[result.method.place(result.details)])
