"""Coefficients as a model is given more freedom."""

import numpy as np
import plotly.graph_objects as go

from featsel_core.charts import style
from featsel_core.charts.marks import line
from featsel_core.charts.path import path_chart
from featsel_core.regression.trace import Trace

_COEFFICIENT = "Standardised coefficient"
_LEGEND = {"orientation": "v", "x": 1, "y": 1, "yanchor": "top"}


def trace_chart(trace: Trace, setting: str, in_use: float, log: bool) -> go.Figure:
    figure = path_chart(
        trace.settings, trace.weights, trace.names, in_use, x=setting, y=_COEFFICIENT, log=log
    )
    return figure.update_layout(legend=_LEGEND)


def beside_lasso_chart(stagewise: Trace, lasso: Trace, steps: float) -> go.Figure:
    """The largest terms of both paths, against the total size of the coefficients."""
    top = np.argsort(-np.abs(stagewise.weights).max(axis=0), kind="stable")[: len(style.SERIES)]
    figure = path_chart(
        stagewise.lengths,
        stagewise.weights,
        stagewise.names,
        stagewise.lengths[np.searchsorted(stagewise.settings, steps)],
        x="Sum of the absolute coefficients",
        y=_COEFFICIENT,
        log=False,
        order=top.tolist(),
    )
    for term, colour in zip(top, style.SERIES, strict=False):
        dotted = line("Lasso", lasso.lengths, lasso.weights[:, term], colour, width=2, dash="dot")
        figure.add_trace(dotted.update(showlegend=False))
    return figure.update_layout(legend=_LEGEND)
