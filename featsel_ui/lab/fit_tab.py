"""The fit itself, one picture at a time, and its coefficients."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from featsel_core.charts.regression.descent import bowl_chart, cost_chart
from featsel_core.charts.regression.fit import coefficient_chart, tuning_chart
from featsel_core.charts.regression.traces import beside_lasso_chart, trace_chart
from featsel_core.headings import COEFFICIENTS
from featsel_core.models.trees.tree import Tree
from featsel_core.regression import Lasso, LeastSquares, Model, Stagewise, wording
from featsel_core.regression.kinds.gradient_descent import Descent
from featsel_core.regression.linear import Linear
from featsel_core.regression.trace import Trace
from featsel_ui import controls, settings, show
from featsel_ui.lab.curve_view import curve_view
from featsel_ui.lab.fitted import Fitted
from featsel_ui.remembered import remembered
from featsel_ui.tree_drawing import show_tree

View: TypeAlias = Callable[[Fitted], None]

_SAID_BY_THE_CHART = ("diverged", "unfinished")


def draw(fitted: Fitted) -> None:
    model, key = fitted.model, f"lab.{type(fitted.regressor).__name__}.view"
    table = None
    if isinstance(model.rule, Linear):  # first, since the charts use the errors worked out for it
        table = fitted.bench.job("Making the table", fitted.regressor, lambda: _table(fitted))
        if table is None:
            return
    bar = show.control_bar()
    views = _views(fitted, bar)
    view = next(iter(views))
    if len(views) > 1:
        with bar:
            view = controls.buttons("View", key, list(views), label_visibility="collapsed")
    views[view](fitted)
    show.notices(n for n in model.notices if view != "Descent" or n.kind not in _SAID_BY_THE_CHART)
    if table is not None:
        _coefficients(model, table)


def _views(fitted: Fitted, bar: DeltaGenerator) -> dict[str, View]:
    """Those that suit the model, with its most telling one first."""
    model = fitted.model
    one_number = len(model.schema) == 1 and not model.schema[0].levels
    numbers = any(not feature.levels for feature in model.schema)
    views: dict[str, tuple[object, View]] = {
        "Descent": (isinstance(model.details, Descent), _descent),
        "Path": (isinstance(model.details, Trace), _path),
        "Effects": (model.straight and not one_number, _effects),
        "Curve": (numbers, partial(curve_view, bar=bar)),
        "Tree": (isinstance(model.rule, Tree), partial(_tree, bar=bar)),
        "Tuning": (fitted.tuned.curve and not isinstance(model.details, Trace), _tuning),
    }
    suited = {title: view for title, (suits, view) in views.items() if suits}
    return suited or {"Curve": views["Curve"][1]}


def _effects(fitted: Fitted) -> None:
    fitted.answer(fitted.strongest_effect)
    if fitted.model.schema:
        chart = remembered("effects", fitted.model, lambda: coefficient_chart(fitted.model))
        show.chart(chart, "The largest coefficients")


def _tuning(fitted: Fitted) -> None:
    assert fitted.tuned.curve
    fitted.answer(wording.chosen_setting(fitted.tuned.curve, fitted.setting))
    _tuning_chart(fitted)


def _tuning_chart(fitted: Fitted) -> None:
    log = fitted.regressor.options()[fitted.regressor.dial].log
    show.chart(tuning_chart(fitted.tuned, fitted.setting, log), "The error at each setting")
    show.aside(
        "This curve guides the choice, so its lowest point flatters. Check gives a fair score."
    )


def _path(fitted: Fitted) -> None:
    bench, model, trace = fitted.bench, fitted.model, fitted.model.details
    assert model.curve
    choice = wording.chosen_setting(model.curve, fitted.setting)
    show.answer(choice, wording.shrinkage(trace, fitted.setting))
    left, right = st.columns([5, 4])
    with left:
        if not isinstance(fitted.regressor, Stagewise):
            log = fitted.regressor.options()[fitted.regressor.dial].log
            show.chart(trace_chart(trace, model.curve.setting, fitted.setting, log), "The path")
        elif lasso := bench.job(
            "Fitting the lasso", Lasso(), lambda: Lasso().fit(bench.data, after=bench.after)
        ):
            show.chart(beside_lasso_chart(trace, lasso.details, fitted.setting), "Two paths")
            show.aside(
                "Solid lines are stagewise and dotted ones the lasso. Try a larger step size."
            )
    with right:
        _tuning_chart(fitted)


def _descent(fitted: Fitted) -> None:
    walk = fitted.model.details
    show.answer(walk.sentence)
    left, right = st.columns([5, 4])
    pair = walk.longest_pair
    with left:
        show.chart(bowl_chart(walk, pair), "The walk over the contours of the cost")
        others = " The other coefficients are held at their best." if len(walk.names) > 2 else ""
        show.aside(f"The bowl from above: each ring joins equal costs.{others}")
    with right:
        show.chart(cost_chart(walk), "The cost at each iteration")


def _tree(fitted: Fitted, bar: DeltaGenerator) -> None:
    model, tree = fitted.model, fitted.model.rule
    assert isinstance(tree, Tree)
    fitted.answer(wording.first_question(model))
    show_tree(tree, fitted.bench.narrowed, "lab.tree", bar)


def _table(fitted: Fitted) -> pd.DataFrame:
    table, bench = fitted.model.table, fitted.bench
    if isinstance(fitted.model.details, Descent):
        exact = LeastSquares().fit(bench.data, after=bench.after).table["coefficient"]
        table.insert(1, "normal equation", exact.to_numpy())
    return table


def _coefficients(model: Model, table: pd.DataFrame) -> None:
    if any(notice.kind == "singular" for notice in model.notices):
        st.button("Use ridge instead", on_click=settings.put, args=("lab.model", "Ridge"))
        if (lost := table["coefficient"].isna()).any():
            with st.expander("Which terms follow from which"):
                show.table(table.loc[lost, ["note"]], COEFFICIENTS, alt="The terms left out")
    show.table(table, COEFFICIENTS, digits=5, alt="The coefficients")
    show.downloads("Coefficients", table.reset_index, "coefficients")
