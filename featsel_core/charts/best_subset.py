"""The best subset beside forward stepwise, size for size."""

import plotly.graph_objects as go

from featsel_core.charts import style
from featsel_core.wrappers.best_subset import BestSubsetPath
from featsel_core.wrappers.search import SIZE


def beside_forward_chart(path: BestSubsetPath) -> go.Figure:
    table = path.beside_forward()
    differing = table[table["only in best"] != ""]
    hover = "%{x}: %{y:.4f}"
    traces = [
        go.Scatter(
            name="Best subset",
            x=table.index,
            y=table["best R²"],
            mode="lines+markers",
            line={"color": style.KEPT},
            hovertemplate=hover,
        ),
        go.Scatter(
            name="Forward stepwise",
            x=table.index,
            y=table["forward R²"],
            mode="lines",
            line={"color": style.ACCENT, "dash": "dash"},
            hovertemplate=hover,
        ),
        go.Scatter(
            name="Different columns",
            x=differing.index,
            y=differing["best R²"],
            mode="markers",
            marker={"color": style.ACCENT, "symbol": "circle-open", "size": 15},
            hoverinfo="skip",
        ),
    ]
    ticks = {"tick0": 0, "dtick": 1 + len(table) // 16}
    return style.figure(traces, x=SIZE, y="Share explained (R²), on all rows", xaxis=ticks)
