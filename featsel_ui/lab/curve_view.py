"""The model's curve through the rows, along one column."""

from functools import partial

import numpy as np
from streamlit.delta_generator import DeltaGenerator

from featsel_core.charts import style
from featsel_core.charts.regression.fit import profile_chart
from featsel_core.regression.neighbourhood import Neighbourhood
from featsel_core.regression.profile import Profile, local_line, numeric_columns, profile
from featsel_ui import controls, show
from featsel_ui.lab.fitted import Fitted
from featsel_ui.remembered import remembered


def curve_view(fitted: Fitted, bar: DeltaGenerator) -> None:
    """`bar` is the row above the chart, for this view's own controls."""
    bench, model, data = fitted.bench, fitted.model, fitted.bench.data
    rows = style.thinned(len(data.y))
    if (seen := _profile(fitted, bar)) is None:
        return
    local, sentence = None, seen.sentence
    if isinstance(model.rule, Neighbourhood):
        with bar:
            at = controls.slider("Point to explain", "lab.point", 0, 100, 35, format="%d%% across")
        local = local_line(model, data, seen.column, rows, np.quantile(seen.grid, at / 100))
        sentence = local.sentence
    elif seen.alone and model.straight:
        sentence = fitted.strongest_effect
    fitted.answer(sentence)
    truth = bench.curve.truth if bench.curve else None
    draw = partial(profile_chart, model, seen, truth, local)
    show.chart(draw() if local else remembered("curve", seen, draw), "The fit through the rows")
    if not seen.alone:
        show.aside("Each row is drawn at the curve plus its own miss, which removes other columns.")
    if len(rows) < len(data.y):
        show.aside(f"{len(rows):,} of the {len(data.y):,} rows are drawn.")


def _profile(fitted: Fitted, bar: DeltaGenerator) -> Profile | None:
    bench, model, data = fitted.bench, fitted.model, fitted.bench.data
    columns = bench.job("Sorting", tuple(model.columns), lambda: numeric_columns(model, data))
    if columns == []:
        fitted.answer("None of the model's columns is a number that varies, so it has no curve.")
    if not columns:
        return None
    column = columns[0]
    if len(columns) > 1:
        with bar:
            along = {name: f"Along {name}" for name in columns}
            column = controls.choice("Column", "lab.along", along, label_visibility="collapsed")
    rows = style.thinned(len(data.y))
    return bench.job(
        "Drawing", (fitted.regressor, column), lambda: profile(model, data, column, rows)
    )
