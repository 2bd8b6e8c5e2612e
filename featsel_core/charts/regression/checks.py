"""The diagnostic charts."""

import numpy as np
import plotly.graph_objects as go

from featsel_core.arrays import Floats
from featsel_core.charts import style
from featsel_core.charts.marks import MODEL, guide, named, points
from featsel_core.regression.diagnostics import (
    HIGH_COOK,
    HIGH_INFLATION,
    Inflation,
    Influence,
    Quantiles,
)
from featsel_core.regression.judging import Predictions

_MISS = "The miss, in standard deviations"
_STRONGEST = 50  # rows that stay in a thinned leverage chart


def predicted_chart(found: Predictions, target: str) -> go.Figure:
    ends = [found.actual.min(), found.actual.max()]
    perfect = guide("A perfect prediction", ends, ends)
    return _by_prediction(found, found.actual, perfect, target, f"Actual {target}")


def residual_chart(found: Predictions, target: str) -> go.Figure:
    no_miss = guide("No miss", [found.predicted.min(), found.predicted.max()], [0, 0])
    return _by_prediction(found, found.residuals, no_miss, target, "Actual − predicted")


def _by_prediction(
    found: Predictions, values: Floats, ideal: go.Scatter, target: str, title: str
) -> go.Figure:
    rows = style.thinned(len(values))
    traces = [points("Rows", found.predicted[rows], values[rows]), ideal]
    return style.figure(traces, x=f"Predicted {target}", y=title)


def quantile_chart(quantiles: Quantiles) -> go.Figure:
    x, y = quantiles.normal, quantiles.observed
    rows = np.union1d(style.thinned(len(x)), [0, len(x) - 1])
    traces = [points("Rows", x[rows], y[rows]), guide("A bell curve", x[[0, -1]], x[[0, -1]])]
    return style.figure(traces, x="Where a bell curve would put the miss", y=_MISS)


def leverage_chart(influence: Influence) -> go.Figure:
    table = influence.table
    strongest = np.argsort(-table["cook"].to_numpy())[:_STRONGEST]
    table = table.iloc[np.union1d(style.thinned(len(table)), strongest)]
    strong, traces = table["cook"] > HIGH_COOK, []
    for name, colour, rows in (
        ("Rows, by their pull (Cook's distance)", style.KEPT, table[~strong]),
        ("Pulls the fit a long way", MODEL, table[strong]),
    ):
        size = 5 + 17 * np.sqrt(rows["cook"].to_numpy() / (table["cook"].max() or 1.0))
        x, y = rows["leverage"].to_numpy(), rows["residual"].to_numpy()
        trace = points(name, x, y, color=colour, size=size, opacity=0.6)
        traces.append(trace.update(text=rows.index, hovertemplate="Row %{text}<extra></extra>"))
    ends = [table["residual"].min(), table["residual"].max()]
    traces.append(guide("Twice the average leverage", [2 * influence.average_leverage] * 2, ends))
    return style.figure(traces, x="Leverage: how unusual the row's columns are", y=_MISS)


def inflation_chart(inflation: Inflation) -> go.Figure:
    factors = inflation.factors
    top = factors.sort_values(ascending=False, kind="stable").head(style.MOST_BARS)
    longest = 1.2 * max(top[np.isfinite(top)].max(), 2 * HIGH_INFLATION, key=np.nan_to_num)
    bars = go.Bar(
        x=np.minimum(top.to_numpy(), longest),
        y=np.arange(len(top)),
        orientation="h",
        marker={"color": np.where(top > HIGH_INFLATION, MODEL, style.KEPT)},
        text=["infinite" if np.isinf(value) else f"{value:,.1f}" for value in top],
        **named(top.index, "%{text}"),
        showlegend=False,
    )
    return style.figure(
        [bars, guide("Above this is high", [HIGH_INFLATION] * 2, [-0.6, len(top) - 0.4])],
        x="Variance inflation factor (1 is no overlap)",
        **style.named_rows(top.index, len(factors), "term"),
        showlegend=True,
    )
