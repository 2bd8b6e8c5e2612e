"""The pictures that only the lessons draw."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from featsel_core.arrays import Floats
from featsel_core.charts import style
from featsel_core.filters.measures.grids import Grid

_LOOKS = ({"color": style.ACCENT, "symbol": "circle"}, {"color": style.KEPT, "symbol": "diamond"})


def picks_chart(
    picks: Mapping[str, Collection[str]], columns: Sequence[str], needed: Collection[str]
) -> go.Figure:
    """Which columns each method keeps, beside the truth."""
    sets = {"The truth": needed, **picks}
    kept = np.array([[name in chosen for chosen in sets.values()] for name in columns])
    cells = go.Heatmap(
        z=kept.astype(int),
        text=np.where(kept, "✓", ""),
        texttemplate="%{text}",
        textfont={"color": "white"},
        zmin=0,
        zmax=1,
        colorscale=[[0, style.EMPTY], [1, style.KEPT]],
        showscale=False,
        xgap=4,
        ygap=3,
        hoverinfo="skip",
    )
    titles = [name.replace(" ", "<br>", 1) for name in sets]
    return style.figure(
        [cells],
        x="Kept by",
        y="Column",
        xaxis=style.name_axis(sets, side="top", ticktext=titles),
        yaxis=style.name_axis(columns, autorange="reversed"),
        height=style.bars_height(len(columns)) + 30,
    )


def grid_chart(x: Floats, y: Floats, grid: Grid, name: str) -> go.Figure:
    """Points under the grid that gives them their MIC."""
    across = [(x.min(), x.max(), None, cut, cut, None) for cut in grid.y_cuts]
    upright = [(cut, cut, None, y.min(), y.max(), None) for cut in grid.x_cuts]
    lines = np.array(across + upright, dtype=float).reshape(-1, 6)
    traces = [
        go.Scatter(x=x, y=y, mode="markers", marker={"color": style.KEPT, "size": 4}),
        go.Scatter(
            x=lines[:, :3].ravel(),
            y=lines[:, 3:].ravel(),
            mode="lines",
            line={"color": style.ACCENT, "width": 0.7},
        ),
    ]
    tight = {"l": 42, "t": 10, "b": 36}
    plain = {"showgrid": False, "showticklabels": False}
    layout = {"showlegend": False, "hovermode": False, "height": 180, "margin": tight}
    return style.figure(traces, x="x", y=name, xaxis=plain, yaxis=plain, **layout)


def classes_chart(frame: pd.DataFrame, x: str, y: str, target: str) -> go.Figure:
    traces = [
        go.Scatter(name=str(label), x=rows[x], y=rows[y], mode="markers", marker=look | {"size": 5})
        for (label, rows), look in zip(frame.groupby(target), _LOOKS, strict=True)
    ]
    return style.figure(traces, x=x, y=y, hovermode=False, shapes=[style.upright(0), _level(0)])


def shares_chart(fits: Mapping[str, pd.DataFrame]) -> go.Figure:
    """Each model's two coefficients, a dot a sample, and their true values."""
    traces = [
        go.Scatter(name=name, x=fit["X1"], y=fit["X2"], mode="markers", marker=look | {"size": 8})
        for (name, fit), look in zip(fits.items(), _LOOKS, strict=True)
    ]
    truth = {"color": style.GUIDE, "symbol": "x", "size": 13}
    traces.append(go.Scatter(name="The truth", x=[1], y=[1], mode="markers", marker=truth))
    span = {"range": [-0.3, 2.7]}
    x, y = "Coefficient of X1", "Coefficient of X2"
    return style.figure(traces, x=x, y=y, xaxis=span, yaxis=span, height=300)


def bars_chart(
    values: pd.Series, measure: str, marked: Collection[str], height: int = 260
) -> go.Figure:
    bars = go.Bar(
        x=values.to_numpy(),
        orientation="h",
        marker={"color": np.where(values.index.isin(marked), style.KEPT, style.DROPPED)},
        hovertemplate="%{x:.4g}<extra></extra>",
    )
    names = style.name_axis(values.index, autorange="reversed")
    return style.figure([bars], x=measure, y="Column", yaxis=names, height=height, margin={"t": 10})


def accuracy_chart(accuracy: pd.DataFrame, kept: int) -> go.Figure:
    """A line for each way of validating, by the number of columns kept."""
    sizes = np.where(accuracy.index == kept, 15, 7)
    traces = [
        go.Scatter(name=way, x=accuracy.index, y=accuracy[way], marker=look | {"size": sizes})
        for way, look in zip(accuracy, _LOOKS, strict=True)
    ]
    return style.figure(
        traces,
        x="Columns kept",
        y="Accuracy",
        xaxis={"type": "log", "tickvals": accuracy.index},
        yaxis={"range": [0.25, 1.03], "tickformat": ".0%"},
        shapes=[_level(0.5, "The truth")],
    )


def _level(y: float, name: str | None = None) -> dict[str, Any]:
    return style.upright(0, name=name, x1=1, xref="x domain", yref="y", y0=y, y1=y)
