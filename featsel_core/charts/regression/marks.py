"""The marks that the lab's charts share, so that one colour always means one thing."""

from typing import Any

import plotly.graph_objects as go
from numpy.typing import ArrayLike

from featsel_core.arrays import Floats
from featsel_core.charts import style

HELD_OUT, MODEL, TRAINING = style.SERIES[:3]
HOVER = "%{x:.4g}, %{y:.4g}<extra></extra>"


def points(name: str, x: Floats, y: Floats, **marker: Any) -> go.Scatter:
    """Rows; the more there are, the smaller and fainter."""
    size, opacity = (8, 0.75) if len(x) <= 150 else (6, 0.5) if len(x) <= 1000 else (4, 0.35)
    marker = {"color": style.KEPT, "size": size, "opacity": opacity} | marker
    return go.Scatter(name=name, x=x, y=y, mode="markers", marker=marker, hovertemplate=HOVER)


def line(name: str, x: ArrayLike, y: ArrayLike, colour: str, **look: Any) -> go.Scatter:
    look = {"color": colour, "width": 3} | look
    return go.Scatter(name=name, x=x, y=y, mode="lines", line=look, hovertemplate=HOVER)


def guide(name: str, x: ArrayLike, y: ArrayLike) -> go.Scatter:
    return line(name, x, y, style.GUIDE, width=2, dash="dash")


def padded(low: float, high: float, share: float = 0.08) -> list[float]:
    margin = share * (high - low) or 1.0
    return [low - margin, high + margin]
