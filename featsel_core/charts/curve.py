"""A cross-validated curve with its standard error, its best point and the chosen one."""

import numpy as np
import plotly.graph_objects as go

from featsel_core.charts import style
from featsel_core.models.curve import Curve

MEAN = "Mean ± standard error"


def curve_chart(curve: Curve, chosen: float | None = None, *, log: bool = False) -> go.Figure:
    """`chosen` is the setting to mark as in use, and `log` makes the settings' axis logarithmic."""
    x, mean, error = curve.settings, curve.mean, curve.standard_error
    validated = curve.by_fold.shape[1] > 1
    hover = "%{x:.4g}: %{y:.4g}<extra></extra>"
    traces = [
        style.error_band(x, mean, error),
        go.Scatter(
            name=MEAN if validated else style.text(curve.measure),
            x=x,
            y=mean,
            mode="lines+markers" if len(x) <= 40 else "lines",
            line={"color": style.KEPT},
            hovertemplate=hover,
        ),
    ]
    marks = [("Best", curve.best, "diamond", 11)]
    if chosen is not None:
        marks.append(("In use", int(np.argmin(np.abs(x - chosen))), "circle-open", 20))
    traces += [
        go.Scatter(
            name=name,
            x=x[[at]],
            y=mean[[at]],
            mode="markers",
            marker={"color": style.ACCENT, "symbol": symbol, "size": size, "line": {"width": 2}},
            hovertemplate=hover,
        )
        for name, at, symbol, size in marks
    ]
    whole = len(x) <= 20 and not log and np.all(x == np.round(x))
    return style.figure(
        traces,
        x=curve.setting,
        y=f"{curve.measure}, {curve.rows}" if validated else curve.measure,
        xaxis={"type": "log" if log else "linear", "tickvals": x if whole else None},
    )
