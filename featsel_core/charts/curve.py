"""A cross-validated curve with its standard error, its best point and the chosen one."""

import numpy as np
import plotly.graph_objects as go

from featsel_core.charts import style
from featsel_core.charts.marks import dots, line, ring
from featsel_core.models.curve import Curve

MEAN = "Mean ± standard error"


def curve_chart(curve: Curve, chosen: float | None = None, *, log: bool = False) -> go.Figure:
    """`chosen` is the setting to mark as in use, and `log` makes the settings' axis logarithmic."""
    x, mean, error = curve.settings, curve.mean, curve.standard_error
    validated = curve.by_fold.shape[1] > 1
    name = MEAN if validated else style.text(curve.measure)
    traces = [
        style.error_band(x, mean, error),
        line(name, x, mean, style.KEPT, marked=len(x) <= 40, width=2),
        dots("Best", x[[curve.best]], mean[[curve.best]], style.ACCENT, 12, "diamond"),
    ]
    if chosen is not None:
        at = [np.argmin(np.abs(x - chosen))]
        traces.append(ring("In use", x[at], mean[at]))
    whole = len(x) <= 20 and not log and np.all(x == np.round(x))
    return style.figure(
        traces,
        x=curve.setting,
        y=f"{curve.measure}, {curve.rows}" if validated else curve.measure,
        xaxis={"type": "log" if log else "linear", "tickvals": x if whole else None},
    )
