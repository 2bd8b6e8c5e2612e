"""The marks that charts share, so that one colour always means one thing."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from featsel_core.arrays import Floats
from featsel_core.charts import style

HELD_OUT, MODEL, TRAINING = style.SERIES[:3]
HOVER = "%{x:.4g}, %{y:.4g}<extra></extra>"


def dots(
    name: str, x: Any, y: Any, colour: str, size: Any, symbol: Any = "circle", **trace: Any
) -> go.Scatter:
    marker = {"color": colour, "size": size, "symbol": symbol}
    trace = {"hovertemplate": HOVER} | trace
    return go.Scatter(name=name, x=x, y=y, mode="markers", marker=marker, **trace)


def ring(name: str, x: ArrayLike, y: ArrayLike) -> go.Scatter:
    """Picks out points that another trace draws."""
    marker = {"color": style.ACCENT, "size": 18, "symbol": "circle-open", "line": {"width": 2}}
    return go.Scatter(name=name, x=x, y=y, mode="markers", marker=marker, hoverinfo="skip")


def points(name: str, x: Floats, y: Floats, **marker: Any) -> go.Scatter:
    """Rows; the more there are, the smaller and fainter."""
    size, opacity = (8, 0.75) if len(x) <= 150 else (6, 0.5) if len(x) <= 1000 else (4, 0.35)
    return dots(name, x, y, style.KEPT, size).update(marker={"opacity": opacity} | marker)


def line(
    name: str, x: ArrayLike, y: ArrayLike, colour: str, *, marked: bool = False, **look: Any
) -> go.Scatter:
    mode, look = "lines+markers" if marked else "lines", {"color": colour, "width": 3} | look
    return go.Scatter(name=name, x=x, y=y, mode=mode, line=look, hovertemplate=HOVER)


def guide(name: str, x: ArrayLike, y: ArrayLike) -> go.Scatter:
    return line(name, x, y, style.GUIDE, width=2, dash="dash")


def named(names: Iterable[object], then: str) -> dict[str, Any]:
    """A trace's hover: each point's name, which may be the user's, and `then` our own template."""
    texts = [style.text(name) for name in names]
    return {"hovertext": texts, "hovertemplate": f"%{{hovertext}}: {then}<extra></extra>"}


def whiskers(middle: pd.Series, low: pd.Series, high: pd.Series) -> dict[str, Any]:
    return {
        "array": (high - middle).to_numpy(),
        "arrayminus": (middle - low).to_numpy(),
        "width": 0,
    }


def padded(low: float, high: float, share: float = 0.08) -> list[float]:
    margin = share * (high - low) or 1.0
    return [low - margin, high + margin]
