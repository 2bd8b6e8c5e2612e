"""The charts that every search has: who is in at each size, and the error at each size."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from featsel_core.charts import style
from featsel_core.charts.curve import curve_chart
from featsel_core.wrappers.search import SIZE, SearchPath

MOST_SIZES = 100


def order_chart(path: SearchPath, kept: Collection[str]) -> go.Figure:
    """A row a column, with a tile at each size whose subset holds it."""
    shown = path.order[: style.MOST_BARS]
    names, largest = [path.names[j] for j in shown], min(len(shown), path.sizes[-1])
    tiles = [
        (size, int(row))
        for size in range(1, largest + 1)
        for row in np.flatnonzero(np.isin(shown, path.subset(size)))
    ]
    traces = []
    for title, colour, wanted in (("Kept", style.KEPT, True), ("Dropped", style.DROPPED, False)):
        own = [(size, row) for size, row in tiles if (names[row] in kept) == wanted]
        traces.append(
            go.Bar(
                name=title,
                x=[0.88] * len(own),
                base=[size - 0.44 for size, _ in own],
                y=[row for _, row in own],
                width=0.8,
                orientation="h",
                marker={"color": colour, "line": {"width": 0}},
                hovertext=[f"{style.text(names[row])} is in at size {size}" for size, row in own],
                hovertemplate="%{hovertext}<extra></extra>",
            )
        )
    cut = len(shown) < len(path.order)
    figure = style.figure(
        traces,
        x=SIZE,
        y=f"Top {len(shown)} of {len(path.order):,} columns" if cut else "Column",
        xaxis={"range": [0.4, largest + 0.6], "tick0": 0, "dtick": 1 if largest <= 15 else 5},
        yaxis=style.name_axis(names, range=[len(shown) - 0.4, -0.6]),
        height=style.bars_height(len(shown)),
        barmode="overlay",
        showlegend=True,
    )
    if 0 < len(kept) <= largest:
        outline = {"color": style.ACCENT, "width": 2}
        figure.add_vrect(
            len(kept) - 0.5, len(kept) + 0.5, line=outline, name="In use", showlegend=True
        )
    return figure


def size_chart(path: SearchPath, size: int) -> go.Figure:
    """The search's own curve, with `size` marked. The tail of a very long one is left off."""
    whole = path.curve
    shown = whole.settings <= max(MOST_SIZES, size, whole.settings[whole.best])
    title = SIZE if shown.all() else f"{SIZE} (the search began at {path.sizes[-1]:,})"
    curve = replace(
        whole, setting=title, settings=whole.settings[shown], by_fold=whole.by_fold[shown]
    )
    figure = curve_chart(curve, size if size in path.sizes else None)
    lowest, first = curve.mean.min(), curve.mean[0]
    if curve.by_fold.shape[1] > 1 and curve.mean.max() > 3 * first:  # least squares near saturation
        figure.update_yaxes(range=[0.8 * lowest, 3 * first])
    if path.most is not None and path.most < curve.settings[curve.best]:
        figure.add_vrect(
            path.most + 0.5,
            curve.settings[-1] + 0.5,
            fillcolor=style.DROPPED,
            opacity=0.2,
            line_width=0,
            name="No better than luck",
            showlegend=True,
        )
    return figure
