"""Gradient descent: its cost by iteration, and its walk over the bowl."""

import numpy as np
import plotly.graph_objects as go

from featsel_core.charts import style
from featsel_core.charts.marks import MODEL, dots, guide, line, padded
from featsel_core.regression.kinds.gradient_descent import Descent

_FRAMES = 60
_SHAPE = np.array([1.5, 1.0])  # about that of the plot
_FARTHEST = 2.5  # times the distance to the answer: how much of a runaway walk is kept in view


def cost_chart(walk: Descent) -> go.Figure:
    iterations = walk.visited
    floor = max(walk.lowest_cost, 1e-16 * walk.costs[0])  # a logarithmic axis has no zero
    shown = iterations <= max(2 * (walk.arrival or iterations[-1]), 10)
    traces = [
        line("Gradient descent", iterations[shown], walk.costs[iterations[shown]], MODEL),
        guide("Normal equation", [0, iterations[shown][-1]], [floor, floor]),
    ]
    axis = {"type": "log", "exponentformat": "power", "dtick": 1}
    return style.figure(traces, x="Iteration", y="Cost (logarithmic scale)", yaxis=axis)


def bowl_chart(walk: Descent, pair: tuple[int, int]) -> go.Figure:
    """The contours of the cost over two coefficients, and the walk, which Play retraces."""
    path, best = walk.path[:, pair], walk.best[list(pair)]
    reach = _FARTHEST * np.maximum(np.abs(best), 0.1 * np.abs(best).max())
    outside = np.any(np.abs(path - best) > 2 * reach, axis=1)
    path = path[np.cumsum(outside) <= 2]  # further jumps would only scribble over the bowl
    seen = np.vstack([np.clip(path, best - reach, best + reach), best + 0.6 * best])
    ranges = [padded(seen[:, axis].min(), seen[:, axis].max(), 0.15) for axis in (0, 1)]
    if walk.scaled:  # one unit on both axes, so that each step is seen to cross the rings squarely
        halves = np.max(np.ptp(ranges, axis=1) / _SHAPE) * _SHAPE / 2
        ranges = [[m - half, m + half] for m, half in zip(np.mean(ranges, 1), halves, strict=True)]
    first, second = (np.linspace(low, high, 70) for low, high in ranges)
    contours = go.Contour(
        x=first,
        y=second,
        z=np.sqrt(walk.bowl(pair, first, second) - walk.lowest_cost),  # for evenly spaced rings
        ncontours=12,
        colorscale=[[0, "rgba(47, 126, 216, 0.55)"], [1, "rgba(47, 126, 216, 0.02)"]],
        contours={"coloring": "heatmap"},
        line={"color": "rgba(47, 126, 216, 0.5)", "width": 1},
        showscale=False,
        hoverinfo="skip",
    )
    steps = line("Steps", path[:, 0], path[:, 1], MODEL, marked=True, width=2)
    answer = dots("Normal equation", best[:1], best[1:], "white", 16, "star")
    answer.marker.line = {"color": "#222", "width": 1}
    unit = " (scaled)" if walk.scaled else ""
    play = {"frame": {"duration": 160, "redraw": False}, "transition": {"duration": 0}}
    button = {"label": "▶ Play", "method": "animate", "args": [None, play | {"mode": "immediate"}]}
    menu = {"x": 1, "y": 1, "xanchor": "right", "yanchor": "top", "pad": {"r": 6, "t": 6}}
    look = {"bgcolor": "white", "font": {"color": "#222"}, "showactive": False}
    figure = style.figure(
        [contours, answer, steps],
        x=f"Coefficient of {walk.names[pair[0]]}{unit}" if pair[0] else "Intercept",
        y=f"Coefficient of {walk.names[pair[1]]}{unit}" if pair[1] else "Intercept",
        xaxis={"range": ranges[0], "showgrid": False},
        yaxis={"range": ranges[1], "showgrid": False},
        updatemenus=[{"type": "buttons", "buttons": [button], **menu, **look}],
    )
    arrived = np.searchsorted(walk.visited, walk.arrival or walk.visited[-1]) + 1
    ends = np.unique([*np.geomspace(1, arrived, _FRAMES).round(), len(path)]).astype(int)
    figure.frames = [
        {"data": [{"type": "scatter", "x": path[:end, 0], "y": path[:end, 1]}], "traces": [2]}
        for end in ends
    ]
    return figure
