"""A projection's scree plot, loadings and scores."""

import numpy as np
import plotly.graph_objects as go

from featsel_core.charts import style
from featsel_core.data.dataset import Dataset
from featsel_core.models.projections.projection import Projection

MOST_AXES = 50
MOST_TERMS = 20
BINS = 50
SYMBOLS = ("circle", "diamond", "square", "triangle-up", "x")


def scree_chart(projection: Projection, kept: int, *, of: str = "the variation") -> go.Figure:
    """Each axis's share of `of`, and the running total. The first `kept` are in the kept colour."""
    shares, total = projection.shares[:MOST_AXES], projection.cumulative[:MOST_AXES]
    places, hover = np.arange(1, len(shares) + 1), "%{x}: %{y:.1%}<extra></extra>"
    traces: list[go.Bar | go.Scatter] = [
        go.Bar(name=name, x=places[part], y=shares[part], marker_color=colour, hovertemplate=hover)
        for name, colour, part in (
            ("In the download", style.KEPT, places <= kept),
            ("Left out", style.DROPPED, places > kept),
        )
    ]
    line = {"mode": "lines+markers", "line": {"color": style.ACCENT}, "hovertemplate": hover}
    traces.append(go.Scatter(name="Running total", x=places, y=total, **line))
    cut = len(shares) < len(projection.shares)
    return style.figure(
        traces,
        x=f"New axis (first {len(shares)} of {len(projection.shares):,})" if cut else "New axis",
        y=f"Share of {of}",
        xaxis={"dtick": 1 if len(shares) <= 20 else 5},
        yaxis={"tickformat": ".0%", "range": [0, 1.04]},
        barmode="overlay",
    )


def loadings_chart(projection: Projection, axes: int = 6) -> go.Figure:
    """The terms that go most with the first axes, grouped under the one that they go with most."""
    loadings = projection.loadings.iloc[:, :axes]
    strength = np.abs(loadings.to_numpy())
    # Taking each axis's best in turn leaves none of them without its own terms.
    places = np.argsort(np.argsort(-strength, axis=0, kind="stable"), axis=0)
    top = np.argsort(places.min(axis=1), kind="stable")[:MOST_TERMS]
    shown = loadings.iloc[top[np.lexsort((-strength[top].max(1), strength[top].argmax(1)))]]
    heatmap = go.Heatmap(
        z=shown.to_numpy(),
        zmin=-1,
        zmax=1,
        colorscale=style.DIVERGING,
        showscale=False,
        hovertext=[[f"{style.text(name)} with {axis}" for axis in shown] for name in shown.index],
        hovertemplate="%{hovertext}: %{z:.3f}<extra></extra>",
        xgap=2,
        ygap=2,
    )
    return style.figure(
        [heatmap, style.cell_texts(shown.map(style.fraction))],
        x="Loading on each new axis",
        y=style.top_of(len(shown), len(loadings)),
        xaxis=style.cell_axis(shown.columns, side="top"),
        yaxis=style.cell_axis(shown.index, down=True),
        height=style.bars_height(len(shown)),
    )


def scores_chart(projection: Projection, data: Dataset, across: str, up: str | None) -> go.Figure:
    """The rows on two axes, coloured by the target; on one axis, against the target."""
    rows = style.thinned(len(data.y))
    scores, target = projection.scores.iloc[rows], data.y[rows]
    x, y = scores[across].to_numpy(), scores[up].to_numpy() if up else target
    dots = {"size": 7 if len(rows) < 500 else 4.5, "opacity": 0.75}
    legend = {"text": style.label(data.target)}
    if not data.classes:
        scale = {"color": target, "colorscale": "Viridis", "colorbar": {"title": legend}}
        traces = [go.Scatter(x=x, y=y, mode="markers", marker=dots | scale, name="")]
    else:
        width = np.ptp(x) / BINS
        traces, bins = [], {"start": x.min() - width / 2, "end": x.max() + width, "size": width}
        for k in np.unique(target):
            own, name = target == k, style.label(data.classes[k])
            colour = style.SERIES[k % len(style.SERIES)]
            marker = dots | {"color": colour, "symbol": SYMBOLS[k % len(SYMBOLS)]}
            traces.append(
                go.Scatter(name=name, x=x[own], y=y[own], mode="markers", marker=marker)
                if up
                else go.Histogram(name=name, x=x[own], marker_color=colour, opacity=0.6, xbins=bins)
            )

    def title(axis: str) -> str:
        return f"{axis} ({projection.shares[axis]:.1%})"

    thinned = f", {len(rows):,} of {len(data.y):,} rows" if len(rows) < len(data.y) else ""
    return style.figure(
        traces,
        x=title(across) + thinned,
        y=title(up) if up else "Rows" if data.classes else data.target,
        barmode="overlay",
        showlegend=bool(data.classes),
        legend={"title": legend},
    )
