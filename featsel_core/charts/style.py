"""The look that every chart shares. Colours suit colour-blind readers, on light and dark."""

import textwrap
from collections.abc import Collection, Iterable, Sequence
from html import escape, unescape
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from featsel_core.arrays import Floats, Ints, Mask

KEPT = "#2f7ed8"
DROPPED = "rgba(132, 142, 155, 0.62)"  # see-through, so it is fainter than KEPT on any page
EMPTY = "rgba(132, 142, 155, 0.16)"
CLEAR = "rgba(0, 0, 0, 0)"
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
_FONT = {"family": "Source Sans, sans-serif"}
_WIDTHS = dict.fromkeys("fijlrtI .,:()-", 3.8) | dict.fromkeys("mwMW…", 10.0)  # in pixels


def figure(traces: Sequence[Any] = (), *, x: str, y: str, **layout: Any) -> go.Figure:
    """A figure with titled axes. `x` and `y` are plain text; `layout` goes to Plotly as it is."""
    defaults: dict[str, Any] = {
        "template": {},  # Plotly's own is slow to copy
        "height": 320,  # what is left of a 720-pixel screen under an answer and its tabs
        "dragmode": False,  # so that a swipe over a chart scrolls the page
        "colorway": SERIES,
        "font": _FONT,
        "hoverlabel": {"bgcolor": "#31333f", "bordercolor": "white", "font": _FONT},
        "modebar": {"bgcolor": CLEAR, "color": GUIDE, "activecolor": KEPT},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "bgcolor": CLEAR},
    }
    if layout.get("height", 0) > TALL and "side" not in layout.get("xaxis", {}):
        layout["xaxis"] = layout.get("xaxis", {}) | {"side": "top"}
        defaults["legend"] |= {"yref": "container", "yanchor": "top"}
    layout["legend"] = defaults.pop("legend") | layout.get("legend", {})
    # Beside a column of names, a phone has room for only a short line.
    lines = textwrap.wrap(x, SHORT_TITLE) if "ticktext" in layout.get("yaxis", {}) else [x]
    for name, title, gap in (("xaxis", "<br>".join(map(text, lines)), 10), ("yaxis", text(y), 22)):
        axis = {"title": {"text": title, "standoff": gap}, "automargin": True, "zeroline": False}
        grid = {"showgrid": name == "yaxis", "gridcolor": EMPTY, "zerolinecolor": EMPTY}
        layout[name] = axis | grid | layout.get(name, {})
    layout["margin"] = _margins(layout, len(lines)) | layout.get("margin", {})
    return go.Figure(list(traces), defaults | layout)


def _margins(layout: dict[str, Any], title_lines: int) -> dict[str, int]:
    """Room for the axes' labels. Plotly would find it, but only by drawing everything twice."""
    labels = layout["yaxis"].get("ticktext", ["−0.00"])
    widest = max((sum(_WIDTHS.get(c, 6.4) for c in unescape(name)) for name in labels), default=0)
    across = 38 + 18 * title_lines
    top, bottom = (across + 30, 10) if layout["xaxis"].get("side") == "top" else (40, across)
    return {"l": 56 + round(widest), "r": 20, "t": top, "b": bottom, "pad": 8}


def top_of(count: int, total: int, what: str = "column") -> str:
    """The title of an axis of names."""
    return f"Top {count} of {total:,} {what}s" if count < total else what.capitalize()


def named_rows(
    names: Collection[object], total: int = 0, what: str = "column", **axis: Any
) -> dict[str, Any]:
    """Arguments for a `figure` with a row for each of `names`, the top ones of `total`."""
    count = len(names)
    return {
        "y": top_of(count, total, what),
        "yaxis": name_axis(names, range=[count - 0.4, -0.6]) | axis,
        "height": bars_height(count),
    }


def kept_and_dropped(selected: ArrayLike) -> list[tuple[str, str, Mask]]:
    """The name, colour and rows of each of the two traces."""
    kept = np.asarray(selected, dtype=bool)
    return [("Kept", KEPT, kept), ("Dropped", DROPPED, ~kept)]


def error_band(x: Floats, middle: Floats, margin: Floats) -> go.Scatter:
    return go.Scatter(
        x=np.concatenate([x, x[::-1]]),
        y=np.concatenate([middle + margin, (middle - margin)[::-1]]),
        mode="none",
        fill="toself",
        fillcolor=BAND,
        hoverinfo="skip",
        showlegend=False,
    )


def upright(x: float, colour: str = GUIDE, name: str | None = None, **look: Any) -> dict[str, Any]:
    """A dashed line for a figure's `shapes`. Plotly's `add_vline` is several times slower."""
    line = {"color": colour, "dash": "dash"}
    place = {"x0": x, "x1": x, "yref": "y domain", "y0": 0, "y1": 1}
    return {"type": "line", **place, "line": line, "name": name, "showlegend": bool(name), **look}


def span(left: float, right: float, name: str, **look: Any) -> dict[str, Any]:
    """Like `upright`, a rectangle."""
    return upright(left, name=name, type="rect", x1=right, **look)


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
    # Or Plotly would have the page laid out again for each name, to see whether to hide it.
    return {**ticks, "ticklabeloverflow": "allow", "ticks": "", "showgrid": False, **axis}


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
