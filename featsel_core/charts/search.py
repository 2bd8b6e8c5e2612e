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
    """A row a column, with a bar over the sizes whose subsets hold it."""
    shown = path.order[: style.MOST_BARS]
    names, largest = [path.names[j] for j in shown], min(len(shown), path.sizes[-1])
    held = np.zeros((len(shown), largest + 2), dtype=int)
    for size in range(1, largest + 1):
        held[:, size] = np.isin(shown, path.subset(size))
    changes = np.diff(held)
    (rows, before), (_, last) = np.nonzero(changes == 1), np.nonzero(changes == -1)
    traces = [
        go.Bar(
            name=title,
            x=(last - before)[own],
            base=before[own] + 0.5,
            y=rows[own],
            width=0.7,
            orientation="h",
            marker={"color": colour},
            hovertext=[
                f"{style.text(names[rows[bar]])} is in from size {before[bar] + 1} to {last[bar]}"
                for bar in np.flatnonzero(own)
            ],
            hovertemplate="%{hovertext}<extra></extra>",
        )
        for title, colour, own in style.kept_and_dropped([names[row] in kept for row in rows])
    ]
    outline = {"color": style.ACCENT, "width": 2}
    in_use = style.span(len(kept) - 0.5, len(kept) + 0.5, "In use", line=outline)
    return style.figure(
        traces,
        x=SIZE,
        **style.named_rows(names, len(path.order)),
        xaxis={"range": [0.4, largest + 0.6], "tick0": 0, "dtick": 1 if largest <= 15 else 5},
        barmode="overlay",
        showlegend=True,
        shapes=[in_use] if 0 < len(kept) <= largest else [],
    )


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
        left, right = path.most + 0.5, curve.settings[-1] + 0.5
        luck = style.span(left, right, "No better than luck", line={"width": 0})
        figure.add_shape(luck, fillcolor=style.EMPTY)
    return figure
