"""The look that every chart shares. Colours suit colour-blind readers, on light and dark."""

import textwrap
from collections.abc import Collection, Iterable, Sequence
from html import escape
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from featsel_core.arrays import Ints

KEPT = "#2f7ed8"
DROPPED = "rgba(132, 142, 155, 0.62)"  # see-through, so it is fainter than KEPT on any page
EMPTY = "rgba(132, 142, 155, 0.16)"
ACCENT = "#e08a00"  # a cut, a choice, or a second thing to compare with
GUIDE = "#808893"  # reference lines
BAND = "rgba(47, 126, 216, 0.18)"
SERIES = (KEPT, ACCENT, "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8a6fdf", "#a39a16")
# The scales of cells are see-through: nothing is faint, and text legible, on light and dark alike.
RISING = [[0, "rgba(47, 126, 216, 0.04)"], [1, "rgba(47, 126, 216, 0.58)"]]
DIVERGING = [[0, "rgba(224, 138, 0, 0.55)"], [0.5, "rgba(132, 142, 155, 0.08)"], RISING[-1]]

MOST_BARS = 30
MOST_POINTS = 3000
LONGEST_NAME = 28
SHORT_TITLE = 36
TALL = 450  # pixels; the foot of a taller chart is off the screen


def figure(traces: Sequence[Any] = (), *, x: str, y: str, **layout: Any) -> go.Figure:
    """A figure with titled axes. `x` and `y` are plain text; `layout` goes to Plotly as it is."""
    defaults: dict[str, Any] = {
        "template": {},  # Plotly's own is slow to copy, and the page's theme replaces it
        "height": 340,  # what is left of a 720-pixel screen under an answer and its tabs
        "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
        "dragmode": False,  # so that a swipe over a chart scrolls the page
        "colorway": SERIES,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    }
    if layout.get("height", 0) > TALL and "side" not in layout.get("xaxis", {}):
        layout["xaxis"] = layout.get("xaxis", {}) | {"side": "top"}
        defaults["legend"] |= {"yref": "container", "yanchor": "top"}
    # Beside a column of names, a phone has room for only a short line.
    lines = textwrap.wrap(x, SHORT_TITLE) if "ticktext" in layout.get("yaxis", {}) else [x]
    for name, title, gap in (("xaxis", "<br>".join(map(text, lines)), 10), ("yaxis", text(y), 22)):
        axis = {"title": {"text": title, "standoff": gap}, "automargin": True, "zeroline": False}
        layout[name] = axis | layout.get(name, {})
    return go.Figure(list(traces), defaults | layout)


def text(value: object) -> str:
    """The user's text, made safe for Plotly, which reads HTML, %{templates} and $TeX$."""
    return escape(str(value), quote=False).replace("%{", "&#37;{").replace("$", "&#36;")


def label(name: object) -> str:
    """A name for an axis or a legend; a long one loses its middle."""
    whole, half = str(name), LONGEST_NAME // 2
    return text(whole if len(whole) <= LONGEST_NAME else f"{whole[:half]}…{whole[1 - half :]}")


def name_axis(names: Iterable[object], **axis: Any) -> dict[str, Any]:
    """An axis that shows `names` at 0, 1, 2..., so that 2020 or two alike stay as they are."""
    labels = [label(name) for name in names]
    ticks = {"tickvals": list(range(len(labels))), "ticktext": labels, "ticklabelstandoff": 4}
    return {**ticks, "showgrid": False, **axis}


def cell_texts(texts: ArrayLike) -> go.Scatter:
    """Our own text on a heatmap's cells, in the page's colour, which the heatmap's is not."""
    texts = np.asarray(texts)
    rows, columns = np.indices(texts.shape).reshape(2, -1)
    look = {"textfont": {"size": 12, "weight": 600}, "hoverinfo": "skip", "showlegend": False}
    return go.Scatter(x=columns, y=rows, text=texts.ravel().tolist(), mode="text", **look)


def fraction(value: float) -> str:
    """From −1 to 1, short enough for a cell on a phone: .85, −.07, 1."""
    return f"{value:z.2f}".replace(".00", "").replace("0.", ".").replace("-", "−")


def cell_axis(names: Collection[object], *, down: bool = False, **axis: Any) -> dict[str, Any]:
    """A `name_axis` that ends where a heatmap's cells do."""
    ends = [-0.5, len(names) - 0.5]
    return name_axis(names, range=ends[::-1] if down else ends, **axis)


def bars_height(bars: int) -> int:
    return max(220, 100 + 22 * bars)


def thinned(rows: int) -> Ints:
    """The rows to draw in a scatter: all of them, or a seeded sample of MOST_POINTS."""
    if rows <= MOST_POINTS:
        return np.arange(rows)
    return np.sort(np.random.default_rng(0).choice(rows, MOST_POINTS, replace=False))
